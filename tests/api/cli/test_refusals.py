"""What `judge` says when its input is no video, or its output has nowhere to go."""

import errno
import subprocess
from pathlib import Path

import pillow_heif
import pytest
from PIL import Image
from typer.testing import CliRunner

from api.cli.app import app
from tests.api.cli.command import COMMAND, ROOT, json_lines
from tests.media import CLIPS, quartered

FULL = Path("/dev/full")


@pytest.mark.parametrize("name", ["photo.heic", "photo.avif"])
def test_a_photo_in_a_video_s_container_is_no_video(tmp_path, name):
    photo = Image.fromarray(quartered())
    (pillow_heif.from_pillow(photo) if name.endswith("heic") else photo).save(tmp_path / name)
    result = CliRunner().invoke(app, ["judge", str(tmp_path / name), "--json"])
    assert result.exit_code == 1
    assert json_lines(result.stdout)[0]["error"] == "this is a picture, not a video"


@pytest.mark.skipif(not FULL.exists(), reason="this system has no device that is always full")
def test_a_full_standard_output_is_named_in_one_line():
    with FULL.open("w") as full:
        command = [*COMMAND, "judge", "missing.mp4", "--json"]
        done = subprocess.run(command, cwd=ROOT, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr == "table-referee: cannot write to standard output: No space left on device\n"


def test_a_full_disk_leaves_no_empty_evidence(tmp_path, monkeypatch):
    def no_space(path, _):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", no_space)
    result = CliRunner().invoke(app, ["judge", str(CLIPS / "blown.mp4"), "--out", str(tmp_path)])
    assert "Illegal" in result.stdout and "was not saved" in result.stdout
    assert not list(tmp_path.iterdir())
