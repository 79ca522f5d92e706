"""run.py's decisions. CI runs it for real, on a fresh clone."""

import shutil

import pytest

import run


class Checkout:
    """Records the installs that run.py asks for."""

    def __init__(self, folder):
        self.folder, self.installs, self.pins_resolve, self.online = folder, [], True, True

    def install(self, extra, *options):
        self.installs.append((extra, "pinned" if options else "unpinned"))
        return self.online and (self.pins_resolve or not options)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for name in ("pyproject.toml", "constraints.txt"):
        shutil.copy(run.ROOT / name, tmp_path)
    checkout = Checkout(tmp_path)
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(run, "INSTALLED", tmp_path / "installed.txt")
    monkeypatch.setattr(run, "make_environment", (tmp_path / "python").touch)
    monkeypatch.setattr(run, "install", checkout.install)
    return checkout


def test_each_recipe_is_installed_once(checkout):
    for extra in ("", "", "[dev]", "", "[dev]"):
        run.set_up(extra)
    assert checkout.installs == [("", "pinned"), ("[dev]", "pinned")]
    (checkout.folder / "constraints.txt").write_text("numpy==2.0.0")
    run.set_up("")
    assert len(checkout.installs) == 3


def test_a_system_without_the_pinned_wheels_gets_the_nearest_and_is_told(checkout, capsys):
    checkout.pins_resolve = False
    run.set_up("")
    assert checkout.installs == [("", "pinned"), ("", "unpinned")]
    assert "untested" in capsys.readouterr().err


def test_a_failed_install_says_so_and_is_tried_again(checkout):
    checkout.online = False
    with pytest.raises(SystemExit, match="installation failed"):
        run.set_up("")
    checkout.online = True
    run.set_up("")
    assert len(checkout.installs) == 3
