from pathlib import Path

import pytest

from api.store.evidence import Part
from api.store.store import Store
from tests.api.cli.command import json_lines, run
from tests.flip_tables import ORB_CLIP, ORB_TRUTH
from tests.generated_flips import grade
from tests.media import clip, encode, quartered, still


@pytest.mark.slow
def test_each_file_gets_its_flips_or_a_hint_or_an_error(tmp_path):
    blank = encode(tmp_path / "blank.mp4", still(quartered(), 5))
    early = encode(tmp_path / "early.mp4", clip(ORB_CLIP.name, end_s=0.3))
    (text := tmp_path / "notes.mp4").write_text("not a video")
    options = ("--out", tmp_path / "out", "--store", "--data-dir", tmp_path / "data", "--card", "star")
    done = run("flip", ORB_CLIP, blank, early, text, *options, "--json", "--jobs", 1)
    flipped, no_cards, no_fall, broken = json_lines(done.stdout)
    assert done.returncode == 1
    assert "not a video" in broken["error"]
    assert (no_cards["flips"], no_fall["flips"]) == ([], [])
    assert no_cards["hint"].startswith("No card was found")
    assert no_fall["hint"].startswith("No card was seen to fall")

    [flip] = flipped["flips"]
    assert (grade("hit", ORB_TRUTH, [flip]), flipped["hint"], flip["card"]) == ("right", None, "star")
    assert flip["closest"]["gap_mm"] == pytest.approx(ORB_TRUTH["closest_call_mm"], abs=1)
    assert flip["height_mm"] == pytest.approx(ORB_TRUTH["height_mm"], abs=flip["height_uncertainty_mm"])
    assert all(Path(flip[kind]).stat().st_size for kind in ("evidence", "replay"))
    with Store(tmp_path / "data") as store:
        assert store.history.get(flip["id"]).outcome == "hit"
        assert store.evidence.path(flip["id"], Part.REPLAY).exists()
        assert [record.kind for record in store.history.page(10).records] == ["flip"]
