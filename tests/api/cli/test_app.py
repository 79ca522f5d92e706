import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from api.cli.app import app
from api.cli.demo_clips import demo_clips, flip_clip, fold_clip
from tests.api.cli.command import ROOT, run

HEAVY = {"av", "cv2", "mediapipe", "numpy", "PIL", "shapely", "fastapi", "uvicorn"}
COMMANDS = ("demo", "serve", "judge", "cards", "hands", "folds", "rules", "calibrate")


def test_help_names_every_command_and_loads_no_vision_library():
    done = run("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert all(command in done.stdout for command in COMMANDS)
    assert "typer" in imported
    assert not imported & HEAVY


@pytest.mark.parametrize(
    "arguments",
    [
        "judge",
        "juggle",
        "judge a.mp4 --jobs 0",
        "folds a.jpg --at here",
        "folds a.jpg --at nan,1",
        "hands a.jpg --models missing",
    ],
)
def test_a_wrong_call_exits_with_2(arguments):
    assert CliRunner().invoke(app, arguments.split()).exit_code == 2


@pytest.mark.parametrize(
    "arguments",
    ["api.cli cards a.jpg", "api.cli judge a.mp4 b.mp4 --jobs 2 --models .", "api.cli.system_libraries"],
)
def test_a_missing_system_library_gets_one_line(tmp_path, arguments):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object file')")
    done = subprocess.run(
        [sys.executable, "-m", *arguments.split()],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "libGL.so.1 is missing: run `sudo apt install libgl1" in line


def test_the_wheel_is_given_every_demo_clip():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]["targets"][
        "wheel"
    ]
    assert {*demo_clips(), flip_clip(), fold_clip()} == {
        ROOT / path for path in wheel["force-include"] if Path(path).suffix == ".mp4"
    }
