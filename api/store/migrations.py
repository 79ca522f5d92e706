"""The history's schema, version by version."""

from collections.abc import Sequence

Migration = Sequence[str]

# Entry N takes a database from version N to N + 1. Append to change the schema; never edit an entry.
MIGRATIONS: tuple[Migration, ...] = (
    (
        "CREATE TABLE games (number INTEGER PRIMARY KEY)",
        "INSERT INTO games VALUES (1)",
        """CREATE TABLE verdicts (
            position INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            game INTEGER NOT NULL REFERENCES games,
            source TEXT NOT NULL,
            upload_id TEXT,
            outcome TEXT NOT NULL,
            creatures INTEGER NOT NULL,
            margin_mm REAL,
            reason TEXT NOT NULL,
            record TEXT NOT NULL
        )""",
        "CREATE INDEX verdicts_by_length ON verdicts (outcome, creatures, margin_mm)",
        "CREATE INDEX verdicts_by_game ON verdicts (game)",
        "CREATE INDEX verdicts_by_upload ON verdicts (upload_id)",
        "CREATE TABLE uploads (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, status TEXT NOT NULL,"
        " record TEXT NOT NULL)",
        "CREATE TABLE contortionists (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,"
        " record TEXT NOT NULL)",
        "CREATE TABLE settings (trusting INTEGER NOT NULL, answered_at_position INTEGER NOT NULL)",
        "INSERT INTO settings VALUES (0, 0)",
    ),
    # A verdict's record gains `entered` and `player`, which read as false and null where they are absent.
    # Version 1 would drop them at the next correction, so it must not open this history.
    (),
    # Players. A name leaves the verdict's record for a column that follows a renaming, as any other table
    # of a player's deeds can. Records gain `shown_at`, `earlier_overrides`, `photo_only`, and a token's
    # `revision` and `removed_at`, which all have defaults.
    (
        """CREATE TABLE players (
            position INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            name TEXT NOT NULL UNIQUE,
            away INTEGER NOT NULL DEFAULT 0
        )""",
        "ALTER TABLE settings ADD COLUMN up TEXT REFERENCES players (name)"
        " ON UPDATE CASCADE ON DELETE SET NULL",
        "ALTER TABLE verdicts ADD COLUMN player TEXT REFERENCES players (name)"
        " ON UPDATE CASCADE ON DELETE SET NULL",
        "ALTER TABLE verdicts ADD COLUMN shown_at_s REAL",
        "CREATE INDEX verdicts_by_player ON verdicts (player)",
        "CREATE INDEX verdicts_by_showing ON verdicts (shown_at_s) WHERE shown_at_s IS NOT NULL",
        """INSERT OR IGNORE INTO players (position, id, name)
            SELECT min(position), lower(hex(randomblob(6))), json_extract(record, '$.player') AS name
            FROM verdicts WHERE json_valid(record) GROUP BY lower(name)""",
        """UPDATE verdicts SET record = json_remove(record, '$.player'),
            player = (SELECT name FROM players WHERE lower(name) = lower(json_extract(record, '$.player')))
            WHERE json_valid(record)""",
    ),
    # Flips. An upload's record gains `flipped`, which has a default.
    (
        """CREATE TABLE flips (
            position INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            game INTEGER NOT NULL REFERENCES games,
            source TEXT NOT NULL,
            upload_id TEXT,
            outcome TEXT NOT NULL,
            player TEXT REFERENCES players (name) ON UPDATE CASCADE ON DELETE SET NULL,
            at_table_s REAL,
            record TEXT NOT NULL
        )""",
        "CREATE INDEX flips_by_upload ON flips (upload_id)",
        "CREATE INDEX flips_by_player ON flips (player)",
        "CREATE INDEX flips_at_table ON flips (at_table_s)",
    ),
    # One table of calls, in the order in which they were made. A flip's facts become its `original`. Calls'
    # records gain `recording_s` and `features`, and uploads' `player_id` and `repeated`, all with defaults.
    (
        """CREATE TABLE calls (
            position INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            kind TEXT NOT NULL,
            game INTEGER NOT NULL REFERENCES games,
            source TEXT NOT NULL,
            upload_id TEXT,
            outcome TEXT NOT NULL,
            creatures INTEGER NOT NULL,
            margin_mm REAL,
            reason TEXT,
            player TEXT REFERENCES players (name) ON UPDATE CASCADE ON DELETE SET NULL,
            shown_at_s REAL,
            record TEXT NOT NULL
        )""",
        """UPDATE flips SET
            at_table_s = CASE WHEN json_extract(record, '$.shown_at') IS NOT NULL THEN at_table_s END,
            record = json_set(
                json_remove(record, '$.flip', '$.outlines'),
                '$.original',
                json_set(json_extract(record, '$.flip'), '$.outlines', json_extract(record, '$.outlines'))
            ) WHERE json_valid(record)""",
        # The latest time so far, so that a damaged record, or a clock that was set back, keeps its turn.
        """INSERT INTO calls (
                id, kind, game, source, upload_id, outcome, creatures, margin_mm, reason, player, shown_at_s,
                record
            ) SELECT
                id, kind, game, source, upload_id, outcome, creatures, margin_mm, reason, player, shown_at_s,
                record
            FROM (
                SELECT position, id, 'jump' AS kind, game, source, upload_id, outcome, creatures, margin_mm,
                    reason, player, shown_at_s, record FROM verdicts
                UNION ALL SELECT position, id, 'flip', game, source, upload_id, outcome, 0, NULL,
                    NULL, player, at_table_s, record FROM flips
            ) ORDER BY
                max(CASE WHEN json_valid(record) THEN julianday(json_extract(record, '$.created_at')) END)
                    OVER (PARTITION BY kind ORDER BY position),
                position""",
        """UPDATE settings SET answered_at_position = (
            SELECT coalesce(max(calls.position), 0) FROM calls JOIN verdicts USING (id)
            WHERE verdicts.position <= answered_at_position)""",
        "DROP TABLE verdicts",
        "DROP TABLE flips",
        "CREATE INDEX calls_by_length ON calls (outcome, creatures, margin_mm)",
        "CREATE INDEX calls_by_game ON calls (game)",
        "CREATE INDEX calls_by_upload ON calls (upload_id)",
        "CREATE INDEX calls_by_player ON calls (player)",
        "CREATE INDEX calls_by_showing ON calls (shown_at_s) WHERE shown_at_s IS NOT NULL",
    ),
    # A table's rules, and flip-offs and practice. Until now, every call counted in its player's record.
    (
        "ALTER TABLE settings ADD COLUMN old_school INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE settings ADD COLUMN series TEXT",
        "ALTER TABLE calls ADD COLUMN series_id TEXT",
        "ALTER TABLE calls ADD COLUMN in_records INTEGER NOT NULL DEFAULT 1",
        "CREATE INDEX calls_by_series ON calls (series_id) WHERE series_id IS NOT NULL",
    ),
)
