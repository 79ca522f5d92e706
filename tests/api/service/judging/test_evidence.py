"""What the real judge shows for a call: the foul, the line after measuring again, and its saved footage."""

import io
import json
import shutil
import sqlite3
from contextlib import closing
from functools import cache

import av
import cv2
import numpy as np
import pytest

from api.service.calls.archive import OneVideo, store_videos
from api.service.judging.measuring_again import unpack_scene
from api.service.judging.recordings import judge_recording
from api.store.records import Source
from fixtures.generator.jumps import Kind
from tests import generated
from tests.grading import hand_finder, judge_pictures, remeasure
from tests.media import CLIPS
from tests.serving import ROOT, ThreadServer
from vision.drawing import pen
from vision.drawing.replay import PAUSE_S
from vision.games.jump.privacy import FLICK_MM

VERSION_1 = ROOT / "tests" / "api" / "store" / "version-1"


def judge_file(path):
    found = []
    judge_recording(path, hand_finder(), on_judged=found.append)
    [only] = found
    return only


@cache
def judged(name):
    return judge_file(CLIPS / f"{name}.mp4")


@pytest.fixture(scope="module", autouse=True)
def _let_the_footage_go():
    yield
    judged.cache_clear()


def evidence(call):
    return call.exhibit.evidence(call.measurement)


def places_px(picture, colour, within=45):
    return np.argwhere(np.abs(picture.astype(int) - colour).max(axis=2) < within)[:, ::-1]


def frames(content):
    with av.open(io.BytesIO(content)) as video:
        return [(frame.time, frame.to_ndarray(format="bgr24")) for frame in video.decode(video=0)]


def tap_on(resting, card):
    return tuple((card.corners_px.mean(axis=0) / resting.picture.shape[1::-1]).tolist())


@pytest.mark.slow
@pytest.mark.parametrize(("name", "reason"), [("pen", "tool"), ("blown", "no_contact"), ("slide", "slide")])
def test_an_illegal_call_shows_its_foul_in_the_picture_and_stops_on_it_in_the_replay(name, reason, tmp_path):
    jump = judged(name)
    assert jump.exhibit.foul.reason == jump.verdict.reason == reason
    assert len(places_px(evidence(jump), pen.FOUL)) > 3000
    jump.write_replay(tmp_path / "replay.mp4")
    times_s, pictures = zip(*frames((tmp_path / "replay.mp4").read_bytes())[:-1], strict=True)
    [paused] = np.flatnonzero(np.diff(times_s) > PAUSE_S)
    ringed = [len(places_px(picture, pen.FOUL)) > 200 for picture in pictures[:-1]]
    assert np.flatnonzero(ringed).tolist() == [paused]


def test_footage_that_must_wait_is_packed_small_and_still_gives_its_replay(tmp_path):
    held_bytes = []

    def keep(jump):
        for _ in range(2):
            held_bytes.append(sum(frame.nbytes for frame, _ in jump.film.frames))
            jump.pack_footage()
        jump.write_replay(tmp_path / "replay.mp4")

    judge_recording(CLIPS / "close-fail.mp4", hand_finder(), on_judged=keep)
    assert held_bytes[1] < held_bytes[0] / 4
    assert len(frames((tmp_path / "replay.mp4").read_bytes())) > 10


def test_the_frame_with_the_pen_is_from_the_launch_and_shows_the_pen():
    foul = judged("pen").exhibit.foul
    assert foul.time_s == pytest.approx(2.325, abs=0.05)
    blue, green, red = cv2.split(foul.picture.astype(np.int16))
    assert ((red > 60) & (red > 3 * green) & (red > 2 * blue)).sum() > 200  # the pen is red


def test_a_slide_s_track_leads_from_the_table_s_edge_to_devil():
    slide = judged("slide")
    track_mm = slide.exhibit.foul.track_mm
    assert len(track_mm) > 3 and (np.diff(track_mm[:, 1]) > 0).all() and abs(track_mm[0, 1]) < 25
    assert np.linalg.norm(track_mm[-1] - slide.exhibit.resting.devil_mm.mean(axis=0)) < 30


def test_a_foul_is_still_shown_after_measuring_again_and_a_legal_jump_has_none():
    resting = judged("pen").exhibit.resting
    again = remeasure(judged("pen").scene(), None, tap_on(resting, resting.row[2]), trusting=False)
    assert again.verdict.creatures == 3 and len(places_px(evidence(again), pen.FOUL)) > 3000
    assert not len(places_px(evidence(judged("handheld")), pen.FOUL, within=10))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pen", "out-of-view", "blown", "slide"])
def test_saved_footage_gets_the_same_call_again_in_spite_of_its_blur(name, tmp_path):
    judged(name).write_footage(tmp_path / "case.mp4")
    first, again = judged(name).verdict, judge_file(tmp_path / "case.mp4").verdict
    assert (again.reason, again.creatures, again.flick) == (first.reason, first.creatures, first.flick)


@pytest.mark.slow
def test_saved_footage_keeps_enough_detail_for_a_thin_pen_on_a_full_table(tmp_path):
    [jump] = judge_pictures(generated.film_jump(3, Kind.PEN, 711, midgame=True)[1])
    jump.write_footage(tmp_path / "case.mp4")
    assert judge_file(tmp_path / "case.mp4").verdict.reason == jump.verdict.reason == "tool"


def test_the_hand_that_holds_the_pen_is_not_blurred_and_the_corners_are():
    jump = judged("pen")
    masked, lane = next(pair for pair in jump.film.frames if pair[0].time_s == jump.exhibit.foul.time_s)
    picture = masked._frame.colour()
    kept = (masked.colour() == picture).all(axis=2)
    hand = max(hand_finder().find(picture), key=lambda hand: hand.score)
    x, y = hand.landmarks_px.round().astype(int).T
    assert np.abs(lane.to_mm(hand.landmarks_px)[:, 0]).max() > FLICK_MM[:, 0].max()
    assert kept[y, x].all() and kept[:60, -60:].mean() < 0.5


@pytest.mark.slow
def test_the_replay_follows_a_new_measurement_and_its_undo_with_a_camera_that_moves(tmp_path):
    jump = judged("handheld")
    taps = {"last_creature_at": tap_on(jump.exhibit.resting, jump.exhibit.resting.row[1])}
    with ThreadServer(tmp_path, real=True) as server:
        record, _ = OneVideo(Source.REPLAY).keep(server.store, jump)
        store_videos(server.store, record.id, jump)
        path = f"/verdicts/{record.id}"
        first = server.api.get(f"{path}/replay").content
        assert server.api.put(f"{path}/remeasure", json=taps).json()["creatures"] == 2
        again = server.api.get(f"{path}/replay").content
        server.api.delete(f"{path}/remeasure")
        assert server.api.get(f"{path}/replay").content == first
    # The same measurement, drawn on the frames themselves with their own lanes.
    measured = remeasure(jump.scene(), None, taps["last_creature_at"], trusting=False)
    replay = measured.exhibit.replay(measured.verdict, jump.verdict.launch_s, jump.verdict.rest_s)
    wanted = [picture for _, picture in replay.pictures(jump.film.frames)]
    assert len(unpack_scene(jump.scene()).camera) > 10
    assert len(frames(again)) == len(wanted)
    for right, (_, old), (_, new) in list(zip(wanted, frames(first), frames(again), strict=True))[:-2]:
        x, y = places_px(right, pen.LINE, within=15).T
        old_error, new_error = (np.abs(each[y, x].astype(int) - pen.LINE).mean() for each in (old, new))
        assert new_error < 0.4 * old_error


def test_a_version_1_verdict_that_is_measured_again_shows_the_new_line_only_at_rest(tmp_path):
    shutil.copytree(VERSION_1 / "evidence", tmp_path / "evidence")
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as database:
        database.executescript((VERSION_1 / "history.sql").read_text("utf-8"))
    with ThreadServer(tmp_path, real=True) as server:
        [verdict] = server.verdicts()
        path = f"/verdicts/{verdict['id']}"
        assert server.api.get(f"{path}/clip").status_code == 200
        shutil.copy(CLIPS / "close-fail.mp4", tmp_path / "replays" / f"{verdict['id']}.footage.mp4")
        server.api.put(f"{path}/remeasure", json={"last_creature_at": [0.63, 0.53]}).raise_for_status()
        replay = frames(server.api.get(f"{path}/replay").content)
    lined = [len(places_px(picture, pen.LINE)) > 50 for _, picture in replay]
    assert len(lined) > 10 and lined == [False] * (len(lined) - 2) + [True] * 2


def test_the_sentence_the_picture_and_the_json_give_the_same_figures(monkeypatch):
    jump, labels = judged("handheld"), []
    monkeypatch.setattr(pen, "label", lambda _, text, *__, **___: labels.append(text))
    evidence(jump)
    fields = json.loads(json.dumps(jump.verdict.to_json()), parse_float=lambda text: text.removesuffix(".0"))
    figures = f"{fields['margin_mm']} mm (±{fields['uncertainty_mm']})"
    assert figures in fields["summary"] and f"{figures} past" in labels
