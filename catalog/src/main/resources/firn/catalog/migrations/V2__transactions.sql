-- A row lasts until its session ends the transaction. One with a query_id belongs to that statement alone.
CREATE TABLE transactions (
    transaction_id BIGINT NOT NULL PRIMARY KEY,
    session_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    query_id ${text} UNIQUE,
    name ${text} NOT NULL,
    isolation ${text} NOT NULL,
    snapshot_commit BIGINT,
    started_at BIGINT NOT NULL,
    write_count BIGINT NOT NULL,
    abort_reason ${text}
);
CREATE UNIQUE INDEX transactions_by_session ON transactions (session_id) WHERE query_id IS NULL;

CREATE TABLE pending_writes (
    transaction_id BIGINT NOT NULL REFERENCES transactions,
    write_number BIGINT NOT NULL,
    query_id ${text} NOT NULL,
    document ${text} NOT NULL,
    PRIMARY KEY (transaction_id, write_number)
);

CREATE TABLE pending_files (
    location ${text} NOT NULL PRIMARY KEY,
    transaction_id BIGINT NOT NULL REFERENCES transactions
);
CREATE INDEX pending_files_by_transaction ON pending_files (transaction_id);

CREATE TABLE table_locks (
    table_id BIGINT NOT NULL PRIMARY KEY,
    transaction_id BIGINT NOT NULL REFERENCES transactions,
    resource ${text} NOT NULL,
    query_id ${text} NOT NULL,
    acquired_at BIGINT NOT NULL,
    used_by ${text}
);

CREATE TABLE lock_waits (
    ticket BIGINT NOT NULL PRIMARY KEY,
    table_id BIGINT NOT NULL,
    transaction_id BIGINT NOT NULL REFERENCES transactions,
    resource ${text} NOT NULL,
    query_id ${text} NOT NULL
);

CREATE TABLE locked_changes (
    table_id BIGINT NOT NULL PRIMARY KEY,
    commit_number BIGINT NOT NULL
);

CREATE TABLE writes_in_flight (
    key_prefix ${text} NOT NULL PRIMARY KEY,
    started_at BIGINT NOT NULL
);
