-- The console's worksheets. The title and the text are sealed.
CREATE TABLE worksheets (
    account_id BIGINT NOT NULL,
    worksheet_id ${text} NOT NULL,
    user_id BIGINT NOT NULL,
    is_shared INTEGER NOT NULL,
    revision BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    title ${text} NOT NULL,
    sql_text ${text} NOT NULL,
    PRIMARY KEY (account_id, worksheet_id)
);
CREATE INDEX worksheets_by_user ON worksheets (user_id);
