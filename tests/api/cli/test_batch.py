import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
import typer

from api.cli.batch import run_batch
from api.cli.out_folder import OutFolder
from tests.api.cli.command import ROOT, json_lines
from tests.api.cli.tasks import act_out

SCRIPT = (
    "import sys; from api.cli.batch import run_batch; from tests.api.cli.tasks import act_out; "
    "run_batch(act_out, sys.argv[1:], doing='Working', jobs=2, as_json=True)"
)


def batch(files, jobs=1, as_json=True):
    """The exit status."""
    try:
        run_batch(act_out, files, doing="Working", jobs=jobs, as_json=as_json)
    except typer.Exit as ended:
        return ended.exit_code
    return 0


def test_files_run_side_by_side_and_are_reported_in_the_order_given(tmp_path, capsys):
    files = [f"await {tmp_path / 'flag'}", f"touch {tmp_path / 'flag'}"]  # the first can only finish last
    assert batch(files, jobs=2) == 0
    lines = json_lines(capsys.readouterr().out)
    assert [line["file"] for line in lines] == files
    assert len({line["pid"] for line in lines} - {os.getpid()}) == 2


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_file_or_a_defect_costs_only_that_file(capsys, jobs):
    assert batch(["refuse", "break", "./fine"], jobs) == 1
    refused, broken, fine = json_lines(capsys.readouterr().out)
    assert refused == {"file": "refuse", "error": "it is refused"}
    assert broken["error"].startswith("internal error (ZeroDivisionError: two lines)")
    assert (fine["file"], "error" in fine) == ("./fine", False)


def test_a_crash_costs_only_its_own_file(capsys):
    assert batch(["a", "crash", "b", "c"], jobs=2) == 1
    assert ["error" in line for line in json_lines(capsys.readouterr().out)] == [False, True, False, False]


def test_people_get_results_on_standard_output_and_errors_on_standard_error(capsys):
    batch(["refuse", "a\x1b[2J\n[bold]"], as_json=False)
    assert capsys.readouterr() == ("a?[2J?[bold]: done\n", "refuse: it is refused\n")


def test_a_terminal_gets_a_progress_bar_that_stays_out_of_the_json(capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    batch(["a", "b"])
    shown = capsys.readouterr()
    assert len(json_lines(shown.out)) == 2
    assert "Working" in shown.err
    assert "75%" in shown.err


@pytest.mark.skipif(os.name == "nt", reason="it sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_workers_end_with_the_command(tmp_path, name):
    files = [f"await {tmp_path / 'never'}", f"touch {tmp_path / 'started'}", f"await {tmp_path / 'never'}"]
    # A test run in the background inherits an ignored Ctrl-C, which a terminal's command would not.
    script = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {SCRIPT}"
    with psutil.Popen([sys.executable, "-c", script, *files], cwd=ROOT, stderr=subprocess.PIPE) as command:
        while not (tmp_path / "started").exists():
            assert command.poll() is None
            time.sleep(0.02)
        assert len(command.children()) >= 2
        command.send_signal(signal.Signals[name])
        try:
            command.communicate(timeout=30)  # returns only when every worker has let go of the pipe too
        finally:
            (tmp_path / "never").touch()


def test_files_of_one_name_do_not_share_their_output(tmp_path):
    files = ["a/clip.mp4", "b/CLIP.mov", "clip-2.mp4", "я" * 126 + ".ts"]
    out = OutFolder.prepare(tmp_path / "new" / "folder", files)
    for file in files:
        out.path(file, "jump-1.jpg").touch(exist_ok=False)
    assert len({path.name.casefold() for path in out.folder.iterdir()}) == len(files)
