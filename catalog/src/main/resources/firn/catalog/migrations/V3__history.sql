CREATE INDEX commits_by_time ON commits (committed_at);
CREATE INDEX commits_by_query ON commits (query_id) WHERE query_id IS NOT NULL;
CREATE INDEX objects_ended ON objects (valid_to) WHERE valid_to IS NOT NULL;

-- Statements that made no commit of their own. With is_included = 1 the commit published the statement's changes;
-- with 0 it is the snapshot that the statement read.
CREATE TABLE statement_points (
    query_id ${text} NOT NULL PRIMARY KEY,
    commit_number BIGINT NOT NULL,
    is_included INTEGER NOT NULL,
    happened_at BIGINT NOT NULL
);
CREATE INDEX statement_points_by_age ON statement_points (happened_at);

CREATE TABLE oldest_versions (
    table_id BIGINT NOT NULL PRIMARY KEY,
    commit_number BIGINT NOT NULL
);

-- The commit that purged the file. Such garbage waits only until no one reads an earlier snapshot.
ALTER TABLE garbage ADD COLUMN commit_number BIGINT;
CREATE INDEX stage_files_by_location ON stage_files (location);

-- While a row has not expired, no garbage is deleted.
CREATE TABLE file_holds (
    hold_id BIGINT NOT NULL PRIMARY KEY,
    expires_at BIGINT NOT NULL
);
