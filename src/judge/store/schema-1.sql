-- Version 1 of the store. Users keep these files, so this one never changes: a later version is a
-- further script that upgrades it.

-- Every reply, also those of no use. A key is the hash of a request's prompt, model and settings.
CREATE TABLE replies (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL,
    judge TEXT NOT NULL,
    model TEXT,
    -- finished, cut_off, refused, too_long or prompt_cut
    ending TEXT NOT NULL,
    text TEXT NOT NULL,
    input_tokens INTEGER,
    cached_tokens INTEGER,
    output_tokens INTEGER,
    cost REAL,
    received TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX replies_by_key ON replies (key);

CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    judge TEXT NOT NULL,
    -- The uploaded file, for a provider that takes one.
    file TEXT,
    -- The provider's id. NULL from just before the batch is sent until that id is known.
    remote TEXT,
    requests INTEGER NOT NULL,
    worst_cost REAL NOT NULL,
    collected INTEGER NOT NULL DEFAULT 0
);

-- The requests that wait in a batch.
CREATE TABLE queued (
    key BLOB PRIMARY KEY,
    batch INTEGER NOT NULL,
    worst_cost REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX queued_by_batch ON queued (batch);
