"""One table in the recording of a video call."""

import numpy as np
import pytest

from tests.api.cli.command import json_lines, run
from tests.calls import TILE_PX, grid_of
from tests.filming import held
from tests.flip_tables import ORB_CLIP, ORB_TRUTH
from tests.generated_flips import grade
from tests.media import encode, picture_at


@pytest.mark.slow
def test_only_the_box_is_judged_and_nothing_once_the_layout_has_changed(tmp_path):
    blank, jump = np.full((720, 1280, 3), 90, np.uint8), picture_at("slide.mp4", 0)
    flip = list(held(ORB_CLIP.name, 0, 0.2))
    after_s = flip[-1][0] + 0.04
    pictures = [(time_s, grid_of(jump, blank, blank, it)) for time_s, it in flip]
    pictures += [(after_s + time_s, grid_of(jump, blank, blank, it[::-1, ::-1])) for time_s, it in flip]
    path = encode(tmp_path / "call.mp4", pictures)
    [boxed], [beside] = (
        json_lines(run("flip", path, "--crop", it, "--json").stdout) for it in (".5,.5,1,1", "0,0,.5,.5")
    )
    want = ORB_TRUTH | {it: np.array(ORB_TRUTH[it]) / 2 + TILE_PX for it in ("touched_px", "orb_corners_px")}
    assert grade("hit", want, boxed["flips"]) == "right"
    assert len(boxed["warnings"]) == 1 and "layout changes" in boxed["warnings"][0]
    assert (beside["flips"], beside["warnings"]) == ([], [])


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ("0,0,640,360", "not pixels"),
        ("0.5 0 1 1", "four numbers"),
        ("1,0,0,1", "top left"),
        ("nan,0,1,1", "fractions"),
    ],
)
def test_a_bad_box_is_refused_with_the_remedy(typed, remedy):
    done = run("judge", "any.mp4", "--crop", typed, env={"COLUMNS": "300"})
    assert done.returncode == 2 and remedy in done.stderr
