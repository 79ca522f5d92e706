BEGIN TRANSACTION;
CREATE TABLE contortionists (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, record TEXT NOT NULL);
INSERT INTO "contortionists" VALUES(1,'b6d328e9c590','{"owner":"North","made_of":"printed","folds":1,"counters":0,"earlier_folds":[0],"camera_folds":null,"id":"b6d328e9c590"}');
CREATE TABLE games (number INTEGER PRIMARY KEY);
INSERT INTO "games" VALUES(1);
CREATE TABLE settings (trusting INTEGER NOT NULL, answered_at_position INTEGER NOT NULL);
INSERT INTO "settings" VALUES(1,1);
CREATE TABLE uploads (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, status TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE verdicts (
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
        );
INSERT INTO "verdicts" VALUES(1,'2c86cacfba87',1,'live',NULL,'cleared',2,-2.88,'short','{"original":{"outcome":"failed","creatures":2,"counters":0,"margin_mm":-2.88,"uncertainty_mm":0.76,"flick":"hand","airborne":true,"reason":"short","leaning":null,"launch_s":2.35,"rest_s":2.8,"summary":"Fell 2.9 mm (±0.8) short of clearing 2 creatures: no counters.","rulings":["J11","J9","J4"],"trusted":false},"source":"live","game":1,"upload_id":null,"footage_start_s":0.9,"remeasured":null,"override":{"outcome":"cleared","creatures":null,"note":"It moved afterwards."},"revision":1,"id":"2c86cacfba87","created_at":"2026-12-25T09:10:39.803066Z"}');
CREATE INDEX verdicts_by_length ON verdicts (outcome, creatures, margin_mm);
CREATE INDEX verdicts_by_game ON verdicts (game);
CREATE INDEX verdicts_by_upload ON verdicts (upload_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('verdicts',1);
COMMIT;
PRAGMA user_version = 1;
