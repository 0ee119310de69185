-- The record itself.

CREATE TABLE revisions (
    rev TEXT PRIMARY KEY,
    memory_id TEXT NOT NULL,
    -- 1 while a revision from elsewhere is held back as a suspected secret.
    held INTEGER NOT NULL DEFAULT 0,
    body TEXT NOT NULL
);
CREATE INDEX revisions_by_memory ON revisions (memory_id);

CREATE TABLE parents (
    memory_id TEXT NOT NULL,
    parent TEXT NOT NULL,
    PRIMARY KEY (memory_id, parent)
) WITHOUT ROWID;

CREATE TABLE tombstones (
    memory_id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    purged TEXT NOT NULL
) WITHOUT ROWID;

-- Holds no text. The random mark tells an entry from the one that had its number before a restore.
CREATE TABLE changelog (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    mark TEXT NOT NULL DEFAULT (lower(hex(randomblob(4)))),
    memory_id TEXT NOT NULL,
    scope TEXT NOT NULL,
    -- The memory's current revision from here on; NULL for a purge.
    head TEXT,
    -- For an edit by hand, the generation of MEMORY.md that it was made on.
    generation TEXT
);
CREATE INDEX changelog_by_memory ON changelog (memory_id, seq);

CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    first_commit TEXT,
    merged_into TEXT
) WITHOUT ROWID;

CREATE TABLE project_keys (
    key TEXT NOT NULL,
    project_id TEXT NOT NULL,
    PRIMARY KEY (key, project_id)
) WITHOUT ROWID;

-- The main work trees seen on this machine. While the digest of git's config holds, git is not asked.
CREATE TABLE checkouts (
    root TEXT PRIMARY KEY,
    project_id TEXT NOT NULL,
    config_digest TEXT NOT NULL,
    first_commit TEXT
) WITHOUT ROWID;

CREATE TABLE uses (
    memory_id TEXT PRIMARY KEY,
    count INTEGER NOT NULL,
    last_used TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE proposals (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    memory_id TEXT,
    fingerprint TEXT NOT NULL UNIQUE,
    -- NULL once rejected: the fingerprint alone keeps it from coming back.
    body TEXT
);
CREATE INDEX proposals_pending ON proposals (scope) WHERE body IS NOT NULL;

CREATE TABLE summaries (
    scope TEXT PRIMARY KEY,
    generation TEXT NOT NULL,
    -- Of the files as they last agreed with the record; NULL while MEMORY.md is behind it.
    digest TEXT
) WITHOUT ROWID;

-- What follows is derived from the revisions, in the same transaction.

CREATE TABLE memories (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    name TEXT NOT NULL,
    type TEXT NOT NULL,
    source TEXT NOT NULL,
    trust INTEGER NOT NULL,
    confidence REAL NOT NULL,
    importance INTEGER NOT NULL,
    pinned INTEGER NOT NULL,
    retired INTEGER NOT NULL,
    secret INTEGER NOT NULL,
    expires TEXT,
    updated TEXT NOT NULL,
    digest TEXT NOT NULL,
    heads INTEGER NOT NULL,
    uses INTEGER NOT NULL,
    snapshot TEXT NOT NULL
);
CREATE INDEX memories_by_name ON memories (name, scope);
CREATE INDEX memories_by_digest ON memories (digest);
CREATE INDEX memories_by_update ON memories (scope, retired, updated, id, expires);
CREATE INDEX memories_by_standing ON memories (scope, type, trust, confidence, uses, importance, updated)
    WHERE retired = 0 AND secret = 0;
CREATE INDEX memories_pinned ON memories (scope, updated, type, expires) WHERE pinned = 1;
CREATE INDEX memories_expiring ON memories (expires) WHERE expires IS NOT NULL;
CREATE INDEX memories_ambiguous ON memories (scope) WHERE heads > 1;
CREATE INDEX memories_by_successor ON memories (json_extract(snapshot, '$.supersededBy')) WHERE retired = 1;

-- What each memory that is not retired points at: symbols that it names, tags, anchored paths and symbols.
CREATE TABLE links (
    kind TEXT NOT NULL,
    target TEXT NOT NULL,
    scope TEXT NOT NULL,
    standing INTEGER NOT NULL,
    memory_id TEXT NOT NULL,
    PRIMARY KEY (kind, target, scope, standing, memory_id)
) WITHOUT ROWID;
CREATE INDEX links_by_memory ON links (memory_id);

-- Counts of the memories that can be primed, so that prime does not slow down as the store grows.
CREATE TABLE tallies (
    scope TEXT NOT NULL,
    type TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (scope, type)
) WITHOUT ROWID;

CREATE TRIGGER tally_added AFTER INSERT ON memories WHEN new.retired = 0 AND new.secret = 0 BEGIN
    INSERT INTO tallies VALUES (new.scope, new.type, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;

CREATE TRIGGER tally_removed AFTER DELETE ON memories WHEN old.retired = 0 AND old.secret = 0 BEGIN
    UPDATE tallies SET count = count - 1 WHERE scope = old.scope AND type = old.type;
END;
