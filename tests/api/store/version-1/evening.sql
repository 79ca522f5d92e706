BEGIN TRANSACTION;
CREATE TABLE contortionists (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, record TEXT NOT NULL);
INSERT INTO "contortionists" VALUES(1,'8e9a8a552ee1','{"owner":"Red","made_of":"printed","folds":1,"counters":0,"earlier_folds":[0],"camera_folds":null,"id":"8e9a8a552ee1"}');
CREATE TABLE games (number INTEGER PRIMARY KEY);
INSERT INTO "games" VALUES(1);
INSERT INTO "games" VALUES(2);
CREATE TABLE settings (trusting INTEGER NOT NULL, answered_at_position INTEGER NOT NULL);
INSERT INTO "settings" VALUES(0,0);
CREATE TABLE uploads (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, status TEXT NOT NULL, record TEXT NOT NULL);
INSERT INTO "uploads" VALUES(1,'33031ef1dfa3','done','{"status":"done","kind":"video","error":null,"hint":null,"warnings":[],"id":"33031ef1dfa3"}');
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
INSERT INTO "verdicts" VALUES(1,'59331ce68621',1,'live',NULL,'cleared',5,30.0,'past','{"original":{"outcome":"cleared","creatures":5,"counters":5,"margin_mm":30.0,"uncertainty_mm":0.85,"flick":"hand","airborne":true,"reason":"past","leaning":null,"launch_s":0.1,"rest_s":0.2,"summary":"Cleared 5 creatures by 30 mm (±1): five +1/+1 counters.","rulings":["J9","J4","J10","H2"],"trusted":false},"source":"live","game":1,"upload_id":null,"footage_start_s":0.0,"remeasured":null,"override":null,"revision":0,"id":"59331ce68621","created_at":"2026-12-26T12:14:42.101052Z"}');
INSERT INTO "verdicts" VALUES(2,'ac8e0f91efce',1,'live',NULL,'no_attempt',3,14.0,'tool','{"original":{"outcome":"illegal","creatures":3,"counters":0,"margin_mm":14.0,"uncertainty_mm":0.85,"flick":"tool","airborne":true,"reason":"tool","leaning":null,"launch_s":0.1,"rest_s":0.2,"summary":"Illegal: a tool launched Devil, and only a hand may; the attempt is still unused.","rulings":["J7","H4"],"trusted":false},"source":"live","game":1,"upload_id":null,"footage_start_s":0.0,"remeasured":null,"override":{"outcome":"no_attempt","creatures":null,"note":null},"revision":1,"id":"ac8e0f91efce","created_at":"2026-12-26T12:14:42.252419Z"}');
INSERT INTO "verdicts" VALUES(3,'d37216692277',2,'live',NULL,'failed',2,40.0,'past','{"original":{"outcome":"failed","creatures":3,"counters":0,"margin_mm":-20.0,"uncertainty_mm":0.85,"flick":"hand","airborne":true,"reason":"short","leaning":null,"launch_s":0.1,"rest_s":0.2,"summary":"Fell 20 mm (±1) short of clearing 3 creatures: no counters.","rulings":["J11","J9","J4"],"trusted":false},"source":"live","game":2,"upload_id":null,"footage_start_s":0.0,"remeasured":{"outcome":"cleared","creatures":2,"counters":2,"margin_mm":40.0,"uncertainty_mm":0.85,"flick":"hand","airborne":true,"reason":"past","leaning":null,"launch_s":0.1,"rest_s":0.2,"summary":"Cleared 2 creatures by 40 mm (±1): two +1/+1 counters.","rulings":["J9","J4","J10","H2"],"trusted":false},"override":{"outcome":"failed","creatures":2,"note":"Zoë''s \"sleeve\" touched"},"revision":2,"id":"d37216692277","created_at":"2026-12-26T12:14:42.402461Z"}');
INSERT INTO "verdicts" VALUES(4,'6f6bed621b69',2,'upload','33031ef1dfa3','undecided',3,0.2,'too_close','{"original":{"outcome":"undecided","creatures":3,"counters":0,"margin_mm":0.2,"uncertainty_mm":0.85,"flick":"hand","airborne":true,"reason":"too_close","leaning":"cleared","launch_s":0.1,"rest_s":0.2,"summary":"Too close to call, 0.2 mm (±0.8) past the line: you decide.","rulings":["J9","J4"],"trusted":false},"source":"upload","game":2,"upload_id":"33031ef1dfa3","footage_start_s":0.0,"remeasured":null,"override":null,"revision":0,"id":"6f6bed621b69","created_at":"2026-12-26T12:14:42.982890Z"}');
CREATE INDEX verdicts_by_length ON verdicts (outcome, creatures, margin_mm);
CREATE INDEX verdicts_by_game ON verdicts (game);
CREATE INDEX verdicts_by_upload ON verdicts (upload_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('verdicts',4);
COMMIT;
PRAGMA user_version = 1;
