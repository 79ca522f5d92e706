"""Run Table Referee from a checkout, with nothing but Python installed.

    python3 run.py demo        the whole experience, without a camera
    python3 run.py test        the quick tests; any arguments go to pytest instead, such as -m slow
    python3 run.py COMMAND     any other table-referee command, such as serve or judge

The first run makes .venv beside this file and installs into it.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = ENVIRONMENT / "installed.txt"
IN_PARALLEL = ("--numprocesses", "logical", "--maxprocesses", "6", "--dist", "worksteal")
QUICK_ONLY = ("-m", "not slow")


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (whichever Python the user has runs this file)
        sys.exit(f"Table Referee needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    arguments = sys.argv[1:]
    if not arguments:
        print(__doc__, file=sys.stderr)
        return 2
    if arguments[0] == "test":
        set_up("[dev]")
        check_system_libraries()
        os.chdir(ROOT)
        return become([str(PYTHON), "-m", "pytest", *IN_PARALLEL, *(arguments[1:] or QUICK_ONLY)])
    set_up("")
    return become([str(PYTHON.with_name("table-referee" + PYTHON.suffix)), *arguments])


def set_up(extra: str) -> None:
    """Install, unless this very recipe is installed already."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = hashlib.sha256(recipe + os.fsencode(ROOT)).hexdigest()
    installed = INSTALLED.read_text() if INSTALLED.exists() and PYTHON.exists() else ""
    if installed in (stamp + extra, stamp + "[dev]"):
        return
    print(f"Setting up in {ENVIRONMENT}. The first time takes a minute or two...", file=sys.stderr)
    if not installed:
        make_environment()
    if not install(extra, "--constraint", "constraints.txt"):
        # Some systems have no wheel of a pinned version, and are better served by the nearest that they have.
        print("The tested versions did not install. Trying others, which are untested...", file=sys.stderr)
        if not install(extra):
            sys.exit("The installation failed. Check the internet connection, and read pip's message above.")
    INSTALLED.write_text(stamp + extra)


def make_environment() -> None:
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("This Python cannot make environments: run `sudo apt install python3-venv`, then try again.")
    except OSError as error:
        sys.exit(f"Cannot make {ENVIRONMENT}: {error.strerror}.")


def install(extra: str, *options: str) -> bool:
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    command = [*pip, "--only-binary", ":all:", *options, "--editable", f".{extra}"]
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode == 0


def check_system_libraries() -> None:
    """Otherwise every test that looks at a picture fails, each with a traceback."""
    if subprocess.run([str(PYTHON), "-m", "api.cli.system_libraries"], cwd=ROOT, check=False).returncode:
        sys.exit(1)


def become(command: list[str]) -> int:
    """Hand this process over, so that Ctrl-C and other signals reach the command itself."""
    if os.name != "nt":
        os.execv(command[0], command)
    with subprocess.Popen(command) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the command heard it too, and is shutting down
            return process.wait()


if __name__ == "__main__":
    sys.exit(main())
