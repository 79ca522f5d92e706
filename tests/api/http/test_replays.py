"""Clips, frames and lost videos, with the scripted judge."""

import io

import av
import numpy as np
import pytest

from api.store.evidence import MADE_VIDEOS_KEPT, Part
from api.store.records import UploadRecord
from tests import scripted
from tests.serving import ThreadServer


def pictures(response):
    with av.open(io.BytesIO(response.raise_for_status().content)) as video:
        return [(frame.time, frame.to_ndarray(format="rgb24")) for frame in video.decode(video=0)]


def title_colour(clip):
    """The strongest channel of the caption's coloured letters."""
    band = pictures(clip)[0][1][410:].reshape(-1, 3).astype(int)
    return "RGB"[band[np.ptp(band, axis=1) > 60].mean(axis=0).argmax()]


def test_a_clip_is_a_download_that_an_iphone_plays(server):
    verdict = server.jump()
    clip = server.video(verdict, "clip")
    assert clip.headers["content-disposition"] == f'attachment; filename="jump-{verdict["id"]}.mp4"'
    assert clip.content.index(b"moov") < clip.content.index(b"mdat")
    with av.open(io.BytesIO(clip.content)) as video:
        codec = video.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")
    part = server.api.get(f"/verdicts/{verdict['id']}/clip", headers={"Range": "bytes=0-1"})
    assert (part.status_code, part.content) == (206, clip.content[:2])


def test_the_caption_is_the_call_that_stands(server):
    verdict = server.jump()
    assert title_colour(server.video(verdict, "clip")) == "G"
    server.api.put(f"/verdicts/{verdict['id']}/override", json={"outcome": "failed"}).raise_for_status()
    assert title_colour(server.video(verdict, "clip")) == "R"
    server.api.delete(f"/verdicts/{verdict['id']}/override").raise_for_status()
    assert title_colour(server.video(verdict, "clip")) == "G"


def test_a_jump_without_a_video_gets_a_clip_of_its_picture_with_the_player_s_name(desk):
    def height_px(**player):
        verdict = desk.api.post("/verdicts", json={"outcome": "cleared", "creatures": 2, **player}).json()
        return len(pictures(desk.video(verdict, "clip"))[0][1])

    assert height_px(player="<Zoë>") > height_px()


def test_the_frames_are_those_of_the_replay(server):
    verdict = server.jump()
    times_s = [time_s for time_s, _ in pictures(server.video(verdict))]
    assert server.get(f"/verdicts/{verdict['id']}/replay/frames")["times_s"] == pytest.approx(times_s)


@pytest.mark.parametrize("part", ["clip", "replay/frames"])
def test_a_damaged_replay_is_named(server, part):
    verdict = server.jump()
    server.video(verdict, "footage")
    server.store.evidence.path(verdict["id"], Part.REPLAY).write_bytes(b"not a video")
    response = server.video(verdict, part)
    assert response.status_code == 404 and "damaged" in response.json()["detail"]


def test_only_the_latest_made_videos_are_kept_and_each_is_made_once(desk):
    made = []

    def make(number):
        return desk.store.evidence.made_video(str(number), lambda path: made.append(path.write_bytes(b"x")))

    paths = [make(number) for number in (0, 0, *range(MADE_VIDEOS_KEPT + 1))]
    assert len(made) == MADE_VIDEOS_KEPT + 1
    assert [path.exists() for path in paths[2:]] == [False] + [True] * MADE_VIDEOS_KEPT


def test_a_server_that_died_just_after_an_upload_s_verdict_makes_its_replay_on_restart(tmp_path):
    clip = scripted.video(tmp_path / "clip.mp4", "failed", "cleared")
    with ThreadServer(tmp_path / "data") as server:
        upload, store = server.upload(clip), server.store
        # As a kill leaves it: the verdicts stored, the upload still queued, and the last videos not made.
        store.uploads.save(UploadRecord(id=upload["id"]))
        store.uploads.file(upload["id"]).write_bytes(clip.read_bytes())
        for part in (Part.REPLAY, Part.FOOTAGE):
            store.evidence.path(upload["verdicts"][-1], part).unlink()
        server.restart()
        assert server.wait_for_upload(upload["id"])["verdicts"] == upload["verdicts"]
        assert [verdict["replay"] for verdict in server.verdicts()] == ["ready", "ready"]


def test_subfolders_among_the_evidence_do_no_harm(tmp_path, camera):
    strangers = [tmp_path / name for name in ("evidence/old", "evidence/a.jpg", "replays/a.replay.mp4")]
    for folder in strangers:
        folder.mkdir(parents=True)
    with ThreadServer(tmp_path, camera) as server:
        assert server.video(server.jump()).status_code == 200
    assert all(folder.is_dir() for folder in strangers)
