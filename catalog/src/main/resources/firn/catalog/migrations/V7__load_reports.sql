CREATE TABLE load_reports (
    table_id BIGINT NOT NULL,
    query_id ${text} NOT NULL,
    commit_number BIGINT NOT NULL,
    loaded_at BIGINT NOT NULL,
    document ${text} NOT NULL,
    PRIMARY KEY (table_id, query_id)
);
