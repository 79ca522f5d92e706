"""One throw has one record, with the real judge. It is fed by hand, so that a minute passes at once."""

from functools import cache

import cv2
import numpy as np
import pytest

from api.service.errors import ConflictError
from api.service.judging.said import Said
from api.service.judging.table_judge import TableJudge
from api.service.live.watch import Watch
from referee.dexterity.thrown_cards import Flipped
from tests.grading import hand_finder, labelled_clips, timed_pictures
from tests.media import CLIPS, picture_at
from tests.serving import ThreadServer, address
from vision.video.frame import Frame

pytestmark = pytest.mark.slow
SIZE_PX = (1280, 720)


@cache
def truth(name):
    return dict(labelled_clips(CLIPS))[CLIPS / name]["attempts"]


def devil_at(name, number=0):
    return tuple(np.mean(truth(name)[number]["devil_corners_px"], axis=0) / SIZE_PX)


class Table:
    def __init__(self, server):
        self.server, self.time_s, self.picture = server, 0.0, None
        self.watch = Watch("camera", SIZE_PX, TableJudge(hand_finder(), trusting=lambda: False))

    @property
    def calls(self):
        return self.server.table.live._calls

    def play(self, pictures, until_s=np.inf):
        start_s = self.time_s + 0.1
        for time_s, self.picture in pictures:
            if time_s > until_s:
                return
            self.time_s = start_s + time_s
            for judged in self.watch.judge.feed(Frame.from_picture(self.time_s, self.picture)):
                self.calls.seen(self.watch, judged)

    def hold(self, for_s, picture=None):
        picture = self.picture if picture is None else picture
        self.play((time_s, picture) for time_s in np.arange(0, for_s, 0.5 if for_s > 10 else 0.1))

    def call(self, said, same=None, moment=None):
        return self.calls.called(self.watch, self.watch.judge.call_now(said, moment), said, None, same)

    def is_asked_about(self, said):
        with pytest.raises(ConflictError) as asked:
            self.call(said)
        assert asked.value.code == "same_throw"
        return asked.value.current.id


@pytest.fixture
def table(tmp_path):
    with ThreadServer(tmp_path, real=True) as server:
        yield Table(server)


def test_a_foul_outlives_its_footage_and_a_restart(table):
    said = Said(devil_at=devil_at("slide.mp4"))
    table.play(timed_pictures(CLIPS / "slide.mp4"))
    [slide] = table.server.verdicts()
    table.hold(63)
    assert (table.call(said).id, table.call(said).reason) == (slide["id"], "slide")

    table.server.restart()
    restarted = Table(table.server)
    restarted.hold(1, table.picture)
    assert restarted.is_asked_about(said) == slide["id"]
    assert restarted.call(said, same=True).reason == "slide"
    assert len(table.server.verdicts()) == 1


def test_a_missed_jump_is_not_written_over_one_that_landed_out_of_view(table):
    table.play(timed_pictures(CLIPS / "out-of-view.mp4"))
    table.hold(3)
    [lost] = table.server.verdicts()
    settled = table.server.api.put(f"{address(lost)}/override", json={"outcome": "failed"}).json()
    # The next Devil comes to rest unseen: a copy of a creature, on bare table beside the row.
    scene = table.watch.judge.moment().table.scene()
    card_px = min(
        (card.corners_px for card in scene.cards), key=lambda px: np.abs(px.mean(axis=0) - (640, 360)).sum()
    )
    card_mm = scene.plane.to_mm(card_px)
    # Moved on the plane, or it would have the wrong size for its new place.
    copy_px = scene.plane.to_px(card_mm + 1.4 * (card_mm[2] - card_mm[1]))
    to_copy = cv2.getPerspectiveTransform(card_px.astype(np.float32), copy_px.astype(np.float32))
    moved = cv2.warpPerspective(table.picture, to_copy, SIZE_PX)
    place = cv2.fillConvexPoly(np.zeros(SIZE_PX[::-1], np.uint8), copy_px.astype(np.int32), 1)
    table.hold(2, cv2.copyTo(moved, place, table.picture.copy()))
    said = Said(None, *(tuple(px.mean(axis=0) / SIZE_PX) for px in (copy_px, card_px)))
    assert table.is_asked_about(said) == lost["id"]
    assert table.call(said, same=False).margin_mm is not None
    assert [each["revision"] for each in table.server.verdicts()] == [0, settled["revision"]]


def test_a_tap_on_a_held_picture_is_read_there_after_devil_has_gone(table):
    name = "glove-clears.mp4"
    table.hold(1, picture_at(name, truth(name)[0]["rest_s"] + 0.8))
    moment, bare = table.watch.judge.moment(), picture_at(name, 0)
    table.hold(2, bare)
    called = table.call(Said(devil_at=devil_at(name)), moment=moment)
    assert (called.creatures, called.margin_mm) == (3, pytest.approx(truth(name)[0]["margin_mm"], abs=3))


def test_a_flip_s_picture_and_replay_follow_its_aim_to_any_card_and_through_the_star(table):
    api = table.server.api
    table.watch.judge.expect(Said(Flipped.ORB))
    table.play(timed_pictures(CLIPS / "orb-flip.mp4"))
    [flip] = table.server.get("/flips")["items"]
    assert table.call(Said(Flipped.ORB)).id == flip["id"]
    assert len(flip["permanents"]) == len(table.watch.judge.moment().table.model.cards) - 1
    assert all(0 < at < 1 for card in flip["permanents"] for at in np.mean(card["outline"], axis=0))

    def shown():
        return [table.server.video(flip, part).raise_for_status().content for part in ("evidence", "replay")]

    before, farthest = shown(), flip["permanents"][-1]["number"]
    aimed = api.put(f"{address(flip)}/aim", json={"card": "orb", "aimed_at": farthest}).json()
    assert aimed["outcome"] == "missed" and f"card {farthest}" in aimed["summary"]
    after = shown()
    assert after[0] != before[0] and after[1] != before[1]
    assert api.put(f"{address(flip)}/aim", json={"card": "star"}).json()["outcome"] == "hit"
    assert api.put(f"{address(flip)}/aim", json={"card": "orb"}).json()["aimed_at"] == farthest
    assert shown()[0] == after[0]
