import pytest

from api.service.uploads.uploads import UploadLimits
from api.store.errors import StoreError
from api.store.records import UploadStatus
from api.store.uploads import UploadStore
from tests import scripted
from tests.serving import ThreadServer


def test_a_video_gives_its_verdicts_in_order(desk, tmp_path):
    upload = desk.upload(scripted.video(tmp_path / "two.mp4", "failed", "cleared"), "../名前 <b>.mov")
    verdicts = [desk.get(f"/verdicts/{each}") for each in upload["verdicts"]]
    assert (upload["status"], upload["progress"], upload["kind"]) == ("done", 1, "video")
    assert [(each["outcome"], each["source"]) for each in verdicts] == [
        ("failed", "upload"),
        ("cleared", "upload"),
    ]
    assert not list((desk.data_dir / "scratch").iterdir())


def test_a_video_without_a_jump_says_what_was_missing(desk, tmp_path):
    upload = desk.upload(scripted.video(tmp_path / "none.mp4"))
    assert (upload["verdicts"], upload["hint"]) == ([], scripted.NO_JUMP)


def test_a_photo_is_measured_after_a_tap_and_its_flick_is_unseen(desk):
    upload = desk.upload(scripted.jpeg(scripted.picture()))
    path = f"/uploads/{upload['id']}"
    assert upload["kind"] == "photo" and desk.api.get(f"{path}/photo").content.startswith(b"\xff\xd8")
    assert desk.api.post(f"{path}/jump", json={"devil_at": [0.01, 0.5]}).status_code == 422
    verdict = desk.api.post(f"{path}/jump", json={"devil_at": [0.5, 0.5]}).json()
    assert (verdict["source"], verdict["reason"], verdict["replay"]) == ("photo", "hand_unseen", "none")


def test_a_photo_that_is_said_to_be_done_opens_before_that_is_stored(desk, monkeypatch):
    save = UploadStore.save

    def save_all_but_results(store, record):
        if record.status is UploadStatus.DONE:
            raise StoreError("the history is busy")
        save(store, record)

    monkeypatch.setattr(UploadStore, "save", save_all_but_results)
    path = f"/uploads/{desk.upload(scripted.jpeg(scripted.picture()))['id']}"
    assert desk.api.get(f"{path}/photo").status_code == 200
    assert desk.api.post(f"{path}/jump", json={"devil_at": [0.5, 0.5]}).status_code == 201


def test_a_playlist_opens_nothing_else(desk, camera, tmp_path):
    clip = scripted.video(tmp_path / "private.mp4", "cleared")
    playlists = (
        f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{camera.url}\n#EXT-X-ENDLIST\n",
        f"ffconcat version 1.0\nfile '{clip}'\n",
    )
    for playlist in playlists:
        upload = desk.upload(playlist.encode(), "clip.m3u8")
        assert (upload["status"], upload["verdicts"]) == ("error", []) and "not a video" in upload["error"]
    assert camera.openings == 0


@pytest.mark.parametrize("request_parts", [{"content": b"raw"}, {"files": {"other": b"x"}}, {"json": {}}])
def test_a_malformed_upload_says_how_to_send_one(desk, request_parts):
    response = desk.api.post("/uploads", **request_parts)
    assert response.status_code == 422 and "multipart" in response.json()["detail"]


def test_each_limit_is_held(tmp_path):
    limits = UploadLimits(size_bytes=50_000, duration_s=0.3, queue_depth=1)
    with ThreadServer(tmp_path / "data", limits=limits) as server:
        assert server.api.post("/uploads", files={"file": b"x" * 60_000}).status_code == 413
        long = server.upload(scripted.video(tmp_path / "long.mp4", *["failed"] * 5))
        assert "longer than the limit" in long["error"]
        server.send(scripted.video(tmp_path / "stuck.mp4", "hang"))
        full = server.api.post("/uploads", files={"file": b"x"})
        assert full.status_code == 429 and "already waiting" in full.json()["detail"]


def test_a_file_that_crashes_the_judge_costs_only_itself(desk, tmp_path):
    assert "crashed" in desk.upload(scripted.video(tmp_path / "bad.mp4", "defect"))["error"]
    assert desk.upload(scripted.video(tmp_path / "good.mp4", "cleared"))["status"] == "done"
