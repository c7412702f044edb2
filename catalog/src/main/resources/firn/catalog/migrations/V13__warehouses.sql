-- A warehouse with no row has never been started.
CREATE TABLE warehouse_states (
    warehouse_id BIGINT NOT NULL PRIMARY KEY,
    is_started INTEGER NOT NULL,
    resumed_at BIGINT NOT NULL,
    changed_at BIGINT NOT NULL
);

-- A lease holds for as long as its server is alive. The contact is sealed: an address, and the key to the lines there.
CREATE TABLE warehouse_leases (
    warehouse_id BIGINT NOT NULL PRIMARY KEY,
    server_id BIGINT NOT NULL,
    lease_id BIGINT NOT NULL,
    contact ${text} NOT NULL
);

-- Sums of milliseconds within an interval, with the warehouse's name at that time.
CREATE TABLE warehouse_use (
    account_id BIGINT NOT NULL,
    span_seconds BIGINT NOT NULL,
    starts_at BIGINT NOT NULL,
    warehouse_id BIGINT NOT NULL,
    warehouse_name ${text} NOT NULL,
    last_batch BIGINT NOT NULL,
    nodes BIGINT NOT NULL,
    busy_nodes BIGINT NOT NULL,
    running BIGINT NOT NULL,
    queued_load BIGINT NOT NULL,
    queued_provisioning BIGINT NOT NULL,
    blocked BIGINT NOT NULL,
    PRIMARY KEY (account_id, span_seconds, starts_at, warehouse_id)
);
