CREATE TABLE logins (
    user_id BIGINT NOT NULL PRIMARY KEY,
    account_id BIGINT NOT NULL,
    login_name ${text} NOT NULL,
    password_set_at BIGINT,
    locked_until BIGINT,
    succeeded_at BIGINT,
    UNIQUE (account_id, login_name)
);

CREATE TABLE login_failures (
    subject ${text} NOT NULL PRIMARY KEY,
    failures INTEGER NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE access_tokens (
    token_hash ${text} NOT NULL PRIMARY KEY,
    user_id BIGINT NOT NULL,
    name ${text} NOT NULL,
    role_id BIGINT,
    lifetime_days INTEGER NOT NULL,
    created_at BIGINT NOT NULL,
    created_by ${text} NOT NULL,
    expires_at BIGINT NOT NULL,
    is_disabled INTEGER NOT NULL,
    comment ${text},
    rotated_to ${text},
    UNIQUE (user_id, name)
);

CREATE TABLE second_factors (
    user_id BIGINT NOT NULL PRIMARY KEY,
    secret ${text} NOT NULL,
    created_at BIGINT NOT NULL,
    last_step BIGINT NOT NULL
);

ALTER TABLE sessions ADD COLUMN origin ${text} NOT NULL DEFAULT '';

DROP VIEW users;
CREATE VIEW users AS
SELECT member.object_id AS user_id, member.name AS user_name, member.definition AS user_definition,
    account.object_id AS account_id, account.name AS account_name, account.definition AS account_definition
FROM objects member JOIN objects account ON account.object_id = member.parent_id
WHERE member.namespace = 'USER' AND member.valid_to IS NULL AND account.valid_to IS NULL;

-- With those that were dropped, whose transactions must still be found to be ended.
CREATE VIEW all_users AS
SELECT member.object_id AS user_id, member.name AS user_name, member.definition AS user_definition,
    account.object_id AS account_id, account.name AS account_name, account.definition AS account_definition
FROM objects member JOIN objects account ON account.object_id = member.parent_id
WHERE member.namespace = 'USER'
    AND member.valid_from = (SELECT max(valid_from) FROM objects WHERE object_id = member.object_id)
    AND account.valid_from = (SELECT max(valid_from) FROM objects WHERE object_id = account.object_id);
