-- Only types and syntax that SQLite and PostgreSQL share. Times are microseconds since 1970, in UTC.

CREATE TABLE installation (
    installation_id ${text} NOT NULL PRIMARY KEY,
    last_commit BIGINT NOT NULL,
    last_commit_at BIGINT NOT NULL,
    last_id BIGINT NOT NULL,
    definitions_version BIGINT NOT NULL DEFAULT 0,
    -- New at each restore. The store repeats it, so that only one of two copies of a catalog can use the store.
    copy_id ${text} NOT NULL DEFAULT 'original',
    -- A release whose last migration is earlier than this must not use the catalog.
    oldest_format BIGINT NOT NULL DEFAULT 1
);

-- PostgreSQL only: each process's last transaction, which tells it how a COMMIT ended whose answer was lost.
CREATE TABLE writers (
    writer_id BIGINT NOT NULL PRIMARY KEY,
    last_transaction BIGINT NOT NULL
);

CREATE TABLE commits (
    commit_number BIGINT NOT NULL PRIMARY KEY,
    committed_at BIGINT NOT NULL,
    query_id ${text}
);

CREATE TABLE sessions (
    session_id BIGINT NOT NULL PRIMARY KEY,
    user_id BIGINT NOT NULL,
    client ${text} NOT NULL,
    state ${text} NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE session_tokens (
    token_hash ${text} NOT NULL PRIMARY KEY,
    session_id BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    kind ${text} NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX session_tokens_by_session ON session_tokens (session_id);

CREATE TABLE objects (
    object_id BIGINT NOT NULL,
    valid_from BIGINT NOT NULL,
    valid_to BIGINT,
    parent_id BIGINT NOT NULL,
    namespace ${text} NOT NULL,
    name ${text} NOT NULL,
    kind ${text} NOT NULL,
    created_at BIGINT NOT NULL,
    owner_id BIGINT NOT NULL,
    comment ${text},
    definition ${text} NOT NULL,
    PRIMARY KEY (object_id, valid_from)
);
CREATE INDEX objects_by_name ON objects (parent_id, namespace, name, valid_from);
CREATE INDEX objects_by_end ON objects (parent_id, namespace, valid_to);
CREATE UNIQUE INDEX objects_live ON objects (parent_id, namespace, name) WHERE valid_to IS NULL;

CREATE TABLE files (
    file_id BIGINT NOT NULL PRIMARY KEY,
    location ${text} NOT NULL UNIQUE,
    row_count BIGINT NOT NULL,
    size_bytes BIGINT NOT NULL,
    layout ${text} NOT NULL
);

CREATE TABLE table_versions (
    table_id BIGINT NOT NULL,
    commit_number BIGINT NOT NULL,
    row_count BIGINT NOT NULL,
    size_bytes BIGINT NOT NULL,
    PRIMARY KEY (table_id, commit_number)
);
CREATE INDEX table_versions_by_commit ON table_versions (commit_number);

CREATE TABLE table_partitions (
    table_id BIGINT NOT NULL,
    valid_from BIGINT NOT NULL,
    file_id BIGINT NOT NULL REFERENCES files,
    valid_to BIGINT,
    PRIMARY KEY (table_id, valid_from, file_id)
);
CREATE INDEX table_partitions_by_end ON table_partitions (table_id, valid_to);
CREATE INDEX table_partitions_by_file ON table_partitions (file_id);

CREATE TABLE stage_files (
    stage_id BIGINT NOT NULL,
    path ${text} NOT NULL,
    location ${text} NOT NULL,
    size_bytes BIGINT NOT NULL,
    md5 ${text} NOT NULL,
    checksum INTEGER NOT NULL,
    modified_at BIGINT NOT NULL,
    PRIMARY KEY (stage_id, path)
);

CREATE TABLE load_history (
    table_id BIGINT NOT NULL,
    stage_id BIGINT NOT NULL,
    path ${text} NOT NULL,
    md5 ${text} NOT NULL,
    commit_number BIGINT NOT NULL,
    row_count BIGINT NOT NULL,
    PRIMARY KEY (table_id, stage_id, path, md5, commit_number)
);

CREATE TABLE queries (
    query_id ${text} NOT NULL PRIMARY KEY,
    user_id BIGINT NOT NULL,
    session_id BIGINT NOT NULL,
    request_id ${text},
    reply ${text},
    stored_at BIGINT NOT NULL,
    UNIQUE (session_id, request_id)
);
CREATE INDEX queries_by_age ON queries (stored_at);
CREATE INDEX queries_running ON queries (query_id) WHERE reply IS NULL;

CREATE TABLE garbage (
    location ${text} NOT NULL PRIMARY KEY,
    discarded_at BIGINT NOT NULL
);
