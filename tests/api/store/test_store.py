import os
from contextlib import closing

import pytest

from api.store.database import Database
from api.store.errors import StoreError
from api.store.evidence import Part
from api.store.migrations import MIGRATIONS
from api.store.records import CallRecord, Source
from api.store.store import Store
from referee.dexterity.verdict import decide
from tests import scripted


def add(store):
    record = CallRecord(decide(scripted.attempt()), Source.LIVE, 1)
    store.history.add(record, {Part.PICTURE: b"picture", Part.SCENE: b"scene"})
    return record


def test_the_oldest_videos_go_first_and_verdicts_stay(tmp_path):
    with Store(tmp_path, video_budget_bytes=2500) as store:
        records = []
        for second in range(4):
            records.append(add(store))
            store.evidence.write_video(
                records[-1].id, Part.REPLAY, lambda path: path.write_bytes(bytes(1000))
            )
            os.utime(store.evidence.path(records[-1].id, Part.REPLAY), (second, second))
        assert [store.evidence.path(each.id, Part.REPLAY).exists() for each in records] == [
            False,
            False,
            True,
            True,
        ]
        assert [store.history.get(each.id) for each in records] == records


def test_a_migration_keeps_the_history_and_a_failed_one_changes_nothing(tmp_path):
    with Store(tmp_path) as store:
        record = add(store)
    path, step = tmp_path / "history.sqlite3", "ALTER TABLE calls ADD COLUMN later TEXT"
    with pytest.raises(StoreError):
        Database(path, (*MIGRATIONS, (step, "NOT SQL")))
    with closing(Database(path, (*MIGRATIONS, (step,)))) as database, database.reading() as connection:
        assert connection.execute("SELECT id, later FROM calls").fetchall() == [(record.id, None)]


def test_a_damaged_history_is_named_and_left_alone(tmp_path):
    (tmp_path / "history.sqlite3").write_text("not a database, but somebody's file" * 9)
    with pytest.raises(StoreError, match=r"history\.sqlite3"):
        Store(tmp_path)
    assert (tmp_path / "history.sqlite3").read_text().startswith("not a database")
