BEGIN TRANSACTION;
CREATE TABLE contortionists (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, record TEXT NOT NULL);
INSERT INTO "contortionists" VALUES(1,'1f13ec60282a','{"owner":"Blue","made_of":"printed","folds":0,"counters":0,"earlier_folds":[],"camera_folds":null,"revision":0,"removed_at":null,"id":"1f13ec60282a"}');
CREATE TABLE flips (
            position INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            game INTEGER NOT NULL REFERENCES games,
            source TEXT NOT NULL,
            upload_id TEXT,
            outcome TEXT NOT NULL,
            player TEXT REFERENCES players (name) ON UPDATE CASCADE ON DELETE SET NULL,
            at_table_s REAL,
            record TEXT NOT NULL
        );
INSERT INTO "flips" VALUES(1,'e0536fb689ea',1,'live',NULL,'hit','Blue',1798878638.11957,'{"flip":{"permanents":[],"card":"star","aimed_at":null,"height_mm":null,"height_uncertainty_mm":null,"turned_over":null,"doubt":"out_of_view","cards_unclear":false,"launch_s":null,"rest_s":null},"outlines":[],"source":"live","game":1,"upload_id":null,"override":{"outcome":"hit","note":null},"earlier_overrides":[],"revision":0,"entered":true,"shown_at":null,"id":"e0536fb689ea","created_at":"2027-01-02T08:30:38.119570Z"}');
INSERT INTO "flips" VALUES(2,'85c81acdca80',1,'upload','0123456789ab','illegal','Zoë',1.79887863860393691067e+09,'{"flip":{"permanents":[{"number":1,"corners":[[538.6,463.1],[542.7,391.0],[644.6,393.4],[643.1,465.2]],"gap_mm":-28.4,"uncertainty_mm":1.4},{"number":2,"corners":[[687.5,381.4],[759.9,383.1],[760.6,483.6],[685.7,482.0]],"gap_mm":-7.8,"uncertainty_mm":1.2},{"number":3,"corners":[[684.2,510.6],[759.2,514.6],[757.3,622.6],[679.9,618.5]],"gap_mm":78.3,"uncertainty_mm":2.7},{"number":4,"corners":[[533.1,607.5],[535.4,529.4],[641.9,529.4],[642.0,607.4]],"gap_mm":79.5,"uncertainty_mm":2.7}],"card":"orb","aimed_at":3,"height_mm":354.0,"height_uncertainty_mm":107.0,"turned_over":true,"doubt":null,"cards_unclear":false,"launch_s":1.467,"rest_s":1.867},"outlines":[[[0.24,0.7525],[0.2512,0.536],[0.5319,0.5432],[0.5278,0.7588]],[[0.6501,0.5071],[0.8495,0.5125],[0.8514,0.8142],[0.6451,0.8092]],[[0.641,0.8953],[0.8477,0.9073],[0.8423,1.2316],[0.6292,1.2193]],[[0.2247,1.1863],[0.2311,0.9518],[0.5245,0.9518],[0.5247,1.1859]]],"source":"upload","game":1,"upload_id":"0123456789ab","override":{"outcome":"illegal","note":"Too low"},"earlier_overrides":[{"outcome":"hit","note":"Too low"}],"revision":5,"entered":false,"shown_at":"2027-01-02T08:30:38.603937Z","id":"85c81acdca80","created_at":"2027-01-02T08:30:38.243430Z"}');
INSERT INTO "flips" VALUES(3,'96220c950891',2,'live',NULL,'hit',NULL,1.79887863849197506905e+09,'{"flip":{"permanents":[{"number":1,"corners":[[538.6,463.1],[542.7,391.0],[644.6,393.4],[643.1,465.2]],"gap_mm":-28.4,"uncertainty_mm":1.4},{"number":2,"corners":[[687.5,381.4],[759.9,383.1],[760.6,483.6],[685.7,482.0]],"gap_mm":-7.8,"uncertainty_mm":1.2},{"number":3,"corners":[[684.2,510.6],[759.2,514.6],[757.3,622.6],[679.9,618.5]],"gap_mm":78.3,"uncertainty_mm":2.7},{"number":4,"corners":[[533.1,607.5],[535.4,529.4],[641.9,529.4],[642.0,607.4]],"gap_mm":79.5,"uncertainty_mm":2.7}],"card":"orb","aimed_at":null,"height_mm":354.0,"height_uncertainty_mm":107.0,"turned_over":true,"doubt":null,"cards_unclear":false,"launch_s":1.467,"rest_s":1.867},"outlines":[[[0.24,0.7525],[0.2512,0.536],[0.5319,0.5432],[0.5278,0.7588]],[[0.6501,0.5071],[0.8495,0.5125],[0.8514,0.8142],[0.6451,0.8092]],[[0.641,0.8953],[0.8477,0.9073],[0.8423,1.2316],[0.6292,1.2193]],[[0.2247,1.1863],[0.2311,0.9518],[0.5245,0.9518],[0.5247,1.1859]]],"source":"live","game":2,"upload_id":null,"override":null,"earlier_overrides":[],"revision":0,"entered":false,"shown_at":null,"id":"96220c950891","created_at":"2027-01-02T08:30:38.491975Z"}');
CREATE TABLE games (number INTEGER PRIMARY KEY);
INSERT INTO "games" VALUES(1);
INSERT INTO "games" VALUES(2);
CREATE TABLE players (
            position INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            name TEXT NOT NULL UNIQUE,
            away INTEGER NOT NULL DEFAULT 0
        );
INSERT INTO "players" VALUES(1,'67c606c8b422','Blue',0);
INSERT INTO "players" VALUES(2,'497575d384e5','Zoë',0);
CREATE TABLE settings (trusting INTEGER NOT NULL, answered_at_position INTEGER NOT NULL, up TEXT REFERENCES players (name) ON UPDATE CASCADE ON DELETE SET NULL);
INSERT INTO "settings" VALUES(0,1,'Zoë');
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
        , player TEXT REFERENCES players (name) ON UPDATE CASCADE ON DELETE SET NULL, shown_at_s REAL);
INSERT INTO "verdicts" VALUES(1,'e26270f0162b',1,'live',NULL,'illegal',1,32.6,'slide','{"original":{"outcome":"illegal","creatures":1,"counters":0,"margin_mm":32.6,"uncertainty_mm":1.4,"flick":"hand","airborne":false,"reason":"slide","leaning":null,"launch_s":2.383,"rest_s":2.8,"summary":"Illegal: Devil slid and never left the table, so it gets no counters.","rulings":["J8","H4"],"trusted":false},"source":"live","game":1,"upload_id":null,"footage_start_s":0.9333333333333333,"remeasured":null,"override":null,"revision":1,"entered":false,"earlier_overrides":[],"shown_at":null,"id":"e26270f0162b","created_at":"2027-01-02T08:30:38.162471Z"}','Zoë',NULL);
INSERT INTO "verdicts" VALUES(2,'4988eda48bf0',2,'live',NULL,'cleared',4,NULL,'rest_unseen','{"original":{"outcome":"undecided","creatures":4,"counters":0,"margin_mm":null,"uncertainty_mm":null,"flick":"unknown","airborne":null,"reason":"rest_unseen","leaning":null,"launch_s":null,"rest_s":null,"summary":"The camera did not measure this jump: you decide.","rulings":["J9","H3"],"trusted":false},"source":"live","game":2,"upload_id":null,"footage_start_s":0.0,"remeasured":null,"override":{"outcome":"cleared","creatures":4,"note":null},"revision":0,"entered":true,"earlier_overrides":[],"shown_at":null,"id":"4988eda48bf0","created_at":"2027-01-02T08:30:38.468711Z"}','Blue',NULL);
CREATE INDEX verdicts_by_length ON verdicts (outcome, creatures, margin_mm);
CREATE INDEX verdicts_by_game ON verdicts (game);
CREATE INDEX verdicts_by_upload ON verdicts (upload_id);
CREATE INDEX verdicts_by_player ON verdicts (player);
CREATE INDEX verdicts_by_showing ON verdicts (shown_at_s) WHERE shown_at_s IS NOT NULL;
CREATE INDEX flips_by_upload ON flips (upload_id);
CREATE INDEX flips_by_player ON flips (player);
CREATE INDEX flips_at_table ON flips (at_table_s);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('flips',3);
INSERT INTO "sqlite_sequence" VALUES('verdicts',2);
COMMIT;
PRAGMA user_version = 4;
