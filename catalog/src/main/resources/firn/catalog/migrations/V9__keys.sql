-- Wrapped by the root key. Account 0 is the installation itself. Ids are random, so that none is used again after a
-- rollback.
CREATE TABLE account_keys (
    key_id BIGINT NOT NULL PRIMARY KEY,
    account_id BIGINT NOT NULL,
    wrapped_key ${text} NOT NULL,
    created_at BIGINT NOT NULL,
    retired_at BIGINT
);
CREATE UNIQUE INDEX account_keys_active ON account_keys (account_id) WHERE retired_at IS NULL;

-- Wrapped by an account's key, and active as long as that is. The owner is a table or a stage, or NULL while its table
-- is being created.
CREATE TABLE table_keys (
    key_id BIGINT NOT NULL PRIMARY KEY,
    account_key_id BIGINT NOT NULL,
    owner_id BIGINT,
    wrapped_key ${text} NOT NULL
);
CREATE INDEX table_keys_by_owner ON table_keys (account_key_id, owner_id);

-- A file's object is its location, a dot and this id.
ALTER TABLE files ADD COLUMN key_id BIGINT REFERENCES table_keys;
ALTER TABLE pending_files ADD COLUMN key_id BIGINT REFERENCES table_keys;
ALTER TABLE stage_files ADD COLUMN key_id BIGINT REFERENCES table_keys;
CREATE INDEX files_by_key ON files (key_id, location);
CREATE INDEX pending_files_by_key ON pending_files (key_id);
CREATE INDEX stage_files_by_key ON stage_files (key_id, location);

-- Here the location is the object's. One that lingers waits for its age as well as for its commit.
ALTER TABLE garbage ADD COLUMN key_id BIGINT;
ALTER TABLE garbage ADD COLUMN lingers INTEGER NOT NULL DEFAULT 0;
