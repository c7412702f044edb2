-- What happened in an account. The document is sealed; the other columns find it.
CREATE TABLE events (
    event_id BIGINT NOT NULL PRIMARY KEY,
    account_id BIGINT NOT NULL,
    kind ${text} NOT NULL,
    happened_at BIGINT NOT NULL,
    size_bytes BIGINT NOT NULL,
    document ${text} NOT NULL
);
CREATE INDEX events_by_time ON events (account_id, kind, happened_at, event_id, size_bytes);

-- With the names of that moment, since the parties may be gone.
CREATE TABLE revoked_grants (
    account_id BIGINT NOT NULL,
    object_id BIGINT NOT NULL,
    object_kind ${text} NOT NULL,
    object_name ${text} NOT NULL,
    privilege ${text} NOT NULL,
    grantee_kind ${text} NOT NULL,
    grantee_name ${text} NOT NULL,
    grantor_name ${text} NOT NULL,
    with_option INTEGER NOT NULL,
    granted_at BIGINT NOT NULL,
    revoked_at BIGINT NOT NULL
);
CREATE INDEX revoked_grants_by_account ON revoked_grants (account_id, revoked_at);

-- The sums of a day's samples. Days count from 1970, in UTC.
CREATE TABLE storage_days (
    account_id BIGINT NOT NULL,
    epoch_day BIGINT NOT NULL,
    samples BIGINT NOT NULL,
    table_bytes BIGINT NOT NULL,
    stage_bytes BIGINT NOT NULL,
    PRIMARY KEY (account_id, epoch_day)
);
