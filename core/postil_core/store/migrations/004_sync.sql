-- What this machine knows about its exchanges with others. None of it leaves.

-- A scope with no row takes in what arrives, and sends nothing.
CREATE TABLE sync_scopes (
    scope TEXT PRIMARY KEY,
    included INTEGER NOT NULL
) WITHOUT ROWID;

-- How far the last sync got. It is kept here so that a restored backup takes it back too.
CREATE TABLE sync_state (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    body TEXT NOT NULL
);

CREATE TABLE look_alikes (
    id TEXT PRIMARY KEY,
    arrived_id TEXT NOT NULL,
    other_id TEXT NOT NULL
) WITHOUT ROWID;

-- Of any two memories that share a name, at least one is here, so finding them needs no scan.
CREATE TABLE namesakes (memory_id TEXT PRIMARY KEY) WITHOUT ROWID;

INSERT INTO namesakes SELECT a.id FROM memories a WHERE a.retired = 0 AND EXISTS
    (SELECT 1 FROM memories b WHERE b.name = a.name AND b.scope = a.scope AND b.id != a.id AND +b.retired = 0);

CREATE TRIGGER namesake_added AFTER INSERT ON memories WHEN new.retired = 0 BEGIN
    INSERT OR IGNORE INTO namesakes SELECT new.id FROM memories INDEXED BY memories_by_name
        WHERE name = new.name AND scope = new.scope AND id != new.id AND retired = 0;
END;

CREATE TRIGGER namesake_removed AFTER DELETE ON memories BEGIN
    DELETE FROM namesakes WHERE memory_id = old.id;
END;

CREATE INDEX revisions_held ON revisions (memory_id) WHERE held;
