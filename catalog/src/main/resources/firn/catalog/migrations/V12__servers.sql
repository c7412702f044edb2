-- A server is alive for as long as it has a row. Its times are the database's, so that servers' clocks need not agree.
CREATE TABLE servers (
    server_id BIGINT NOT NULL PRIMARY KEY,
    release_name ${text} NOT NULL,
    started_at BIGINT NOT NULL,
    heartbeat_at BIGINT NOT NULL,
    is_draining INTEGER NOT NULL,
    oldest_snapshot BIGINT NOT NULL,
    runs_upkeep INTEGER NOT NULL
);

ALTER TABLE writes_in_flight ADD COLUMN server_id BIGINT NOT NULL DEFAULT 0;

-- Set only in a catalog that servers share, where every query has a row from its start.
ALTER TABLE queries ADD COLUMN server_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE queries ADD COLUMN parent_id ${text};
ALTER TABLE queries ADD COLUMN statement_number BIGINT;
ALTER TABLE queries ADD COLUMN is_async INTEGER NOT NULL DEFAULT 0;
ALTER TABLE queries ADD COLUMN is_canceled INTEGER NOT NULL DEFAULT 0;
ALTER TABLE queries ADD COLUMN aborts_if_lost INTEGER NOT NULL DEFAULT 0;
ALTER TABLE queries ADD COLUMN progress ${text};
CREATE INDEX queries_by_number ON queries (session_id, statement_number) WHERE statement_number IS NOT NULL;
ALTER TABLE sessions ADD COLUMN statement_count BIGINT NOT NULL DEFAULT 0;

-- The last commit that gave files new keys: of any table, and of each.
ALTER TABLE installation ADD COLUMN last_rekeying BIGINT NOT NULL DEFAULT 0;
CREATE TABLE rekeyed_tables (
    table_id BIGINT NOT NULL PRIMARY KEY,
    commit_number BIGINT NOT NULL
);

CREATE TABLE clustering_errors (
    error_id BIGINT NOT NULL PRIMARY KEY,
    table_id BIGINT NOT NULL,
    failed_at BIGINT NOT NULL,
    message ${text} NOT NULL
);
CREATE INDEX clustering_errors_by_table ON clustering_errors (table_id, error_id);

CREATE TABLE password_changes (
    user_id BIGINT NOT NULL PRIMARY KEY,
    ticket_hash ${text} NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE secrets (
    name ${text} NOT NULL PRIMARY KEY,
    secret ${text} NOT NULL
);
