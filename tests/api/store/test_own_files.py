"""The data folder may be one that holds other things. The store deletes only what it wrote."""

import os
import subprocess
import sys

import pytest

from api.store.evidence import Part
from api.store.records import CallRecord, Source, UploadRecord, UploadStatus
from api.store.store import Store
from api.store.uploads import PHOTOS_KEPT
from referee.dexterity.verdict import decide
from tests import scripted
from tests.serving import ROOT

FOLDERS = ("evidence", "replays", "scratch", "uploads")
LOOKALIKES = [f"0123456789ab.{ending}" for ending in (*Part, "upload", "expected", "unstored")]
NAMES = ("holiday.jpg", ".hidden", "0123456789abcdef-0123456789abcdef.mp4", "album.jpg/a.jpg", *LOOKALIKES)

DIES_WHILE_STORING = """
import os, pathlib, sys
from api.store import history
from api.store.evidence import Part
from api.store.records import CallRecord, Source
from api.store.store import Store
from referee.dexterity.facts import Attempt, Layout
from referee.dexterity.verdict import decide

history._insert = lambda *_: os._exit(9)
record = CallRecord(decide(Attempt(Layout((), None))), Source.LIVE, 1)
Store(pathlib.Path(sys.argv[1])).history.add(record, {Part.PICTURE: b"picture", Part.SCENE: b"scene"})
"""


def files_in(data_dir):
    return {path for folder in FOLDERS for path in (data_dir / folder).rglob("*") if path.is_file()}


@pytest.fixture
def strangers(tmp_path):
    for path in (tmp_path / folder / name for folder in FOLDERS for name in NAMES):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(5000))
        os.utime(path, (1, 1))  # the oldest, and so the first to go
    return files_in(tmp_path)


def add_with_replay(store):
    record = CallRecord(decide(scripted.attempt()), Source.LIVE, 1)
    store.history.add(record, {Part.PICTURE: b"picture", Part.SCENE: b"scene"})
    store.evidence.write_video(record.id, Part.REPLAY, lambda path: path.write_bytes(bytes(1000)))
    return record


def test_a_start_clears_away_what_a_crash_left_and_nothing_else(tmp_path, strangers):
    assert subprocess.run([sys.executable, "-c", DIES_WHILE_STORING, tmp_path], cwd=ROOT).returncode == 9
    with Store(tmp_path) as store:
        draft, done = store.scratch.new_path(".mp4"), UploadRecord(UploadStatus.DONE)
        store.uploads.save(done)
        for path in (draft, draft.with_name(f".{draft.name}.partial"), store.uploads.file(done.id)):
            path.touch()
        assert {path.parent.name for path in files_in(tmp_path) - strangers} == set(FOLDERS) - {"replays"}
        store.claim()
    assert files_in(tmp_path) == strangers


def test_strangers_videos_neither_count_against_the_budget_nor_make_way(tmp_path, strangers):
    with Store(tmp_path, video_budget_bytes=1500) as store:
        first = store.evidence.path(add_with_replay(store).id, Part.REPLAY)
        os.utime(first, (2, 2))
        second = store.evidence.path(add_with_replay(store).id, Part.REPLAY)
    assert (first.exists(), second.exists()) == (False, True)
    assert strangers <= files_in(tmp_path)


def test_only_the_stores_own_photos_make_way(tmp_path, strangers):
    with Store(tmp_path) as store:
        for _ in range(PHOTOS_KEPT + 2):
            store.uploads.save(upload := UploadRecord())
            store.uploads.keep_photo(upload.id, b"photo")
    assert strangers <= files_in(tmp_path)
    assert len(files_in(tmp_path) - strangers) == PHOTOS_KEPT


def test_the_evidence_outlives_a_missing_history(tmp_path):
    with Store(tmp_path) as store:
        add_with_replay(store)
    evidence = files_in(tmp_path)
    (tmp_path / "history.sqlite3").unlink()
    with Store(tmp_path, video_budget_bytes=0) as store:
        store.claim()
        store.evidence.make_room()
    assert len(evidence) == 3 and files_in(tmp_path) == evidence
