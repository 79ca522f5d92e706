"""The commands that take a picture."""

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from api.cli.app import app
from fixtures.generator.folds import Case, fold_still
from fixtures.generator.tokens import Folding
from tests import generated
from tests.api.cli.command import json_lines
from tests.media import picture_at


def ask(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"])
    return result.exit_code, json_lines(result.stdout)[0]


def saved(path, picture):
    cv2.imwrite(str(path), picture)
    return path


@pytest.fixture
def table(tmp_path):
    return saved(tmp_path / "table.png", picture_at("glove-clears.mp4", 2.4))


@pytest.mark.parametrize(("command", "least"), [("cards", 4), ("hands", 1)])
def test_what_is_seen_is_listed_and_drawn(table, tmp_path, command, least):
    status, line = ask(command, table, "--out", tmp_path / "out")
    assert status == 0 and len(line[command]) >= least
    assert cv2.imread(str(tmp_path / "out" / f"table-{command}.jpg")).shape == (720, 1280, 3)


def test_calibrate_rates_the_view_or_says_what_is_missing(table, tmp_path):
    status, line = ask("calibrate", table, "--data-dir", tmp_path / "data")
    assert (status, line["quality"]) == (0, "good") and line["tilt_deg"] == pytest.approx(11, abs=3)
    status, line = ask(
        "calibrate",
        saved(tmp_path / "dark.png", np.zeros((90, 160, 3), np.uint8)),
        "--data-dir",
        tmp_path / "data",
    )
    assert status == 1 and "Too dark" in line["error"]


def test_folds_gives_a_fraction_or_says_what_would_help(tmp_path):
    def count(case, at=None):
        still = fold_still(generated.stock(500), np.random.default_rng(2), case, Folding(3))
        return ask(
            "folds",
            saved(tmp_path / "a.png", still.picture),
            "--at",
            at or "{:.0f},{:.0f}".format(*still.at_px),
        )[1]

    counted, alone = count(Case.AMONG_CARDS), count(Case.ALONE)
    assert (counted["folds"], counted["power"], counted["draw"]) == (3, "1/2", 4)
    assert (alone["folds"], alone["power"]) == (None, None) and "whole card" in alone["summary"]
    assert "outside the picture" in count(Case.ALONE, "5000,1")["error"]
