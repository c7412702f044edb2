-- A server is alive for as long as it has a row. Its times are the database's, so that servers' clocks need not agree.
CREATE TABLE servers (
    server_id BIGINT NOT NULL PRIMARY KEY,
    release_name ${text} NOT NULL,
    started_at BIGINT NOT NULL,
    heartbeat_at BIGINT NOT NULL,
    is_draining INTEGER NOT NULL,
    oldest_snapshot BIGINT NOT NULL
);
