-- The outcomes of following workflows. A row never changes.

CREATE TABLE workflow_runs (
    -- The order in which this store learned of them.
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    memory_id TEXT NOT NULL,
    time TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX workflow_runs_by_memory ON workflow_runs (memory_id, time);
