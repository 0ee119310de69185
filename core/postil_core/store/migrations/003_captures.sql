-- Raw records, and what became of them. They stay on this machine.

CREATE TABLE captures (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    -- Not unique, since linking two projects may bring one key together twice.
    key TEXT NOT NULL,
    time TEXT NOT NULL,
    -- The curation run that took it up; NULL while it waits.
    run TEXT,
    body TEXT NOT NULL
);
CREATE INDEX captures_by_key ON captures (scope, key);
CREATE INDEX captures_by_time ON captures (scope, time);
CREATE INDEX captures_waiting ON captures (scope) WHERE run IS NULL;

-- Curation runs and scans. They hold ids and counts, and no text of a memory.
CREATE TABLE events (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    time TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX events_by_time ON events (scope, time);

-- Keeps a rejected text away even after the memory that it would have replaced has changed.
CREATE TABLE proposed_texts (
    proposal TEXT PRIMARY KEY,
    digest TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX proposed_texts_by_digest ON proposed_texts (digest);
