CREATE TABLE grants (
    object_id BIGINT NOT NULL,
    future_kind ${text} NOT NULL,
    privilege ${text} NOT NULL,
    grantee_id BIGINT NOT NULL,
    grantor_id BIGINT NOT NULL,
    with_option INTEGER NOT NULL,
    is_derived INTEGER NOT NULL,
    granted_at BIGINT NOT NULL,
    PRIMARY KEY (object_id, future_kind, privilege, grantee_id, grantor_id)
);
CREATE INDEX grants_by_grantee ON grants (grantee_id, privilege);
CREATE INDEX objects_by_owner ON objects (owner_id);

CREATE TABLE passwords (
    user_id BIGINT NOT NULL PRIMARY KEY,
    password_hash ${text} NOT NULL
);

CREATE VIEW roles AS
SELECT object_id AS role_id, parent_id AS account_id, name AS role_name
FROM objects WHERE namespace = 'ROLE' AND valid_to IS NULL;

CREATE VIEW users AS
SELECT member.object_id AS user_id, member.name AS user_name, member.definition AS user_definition,
    account.object_id AS account_id, account.name AS account_name
FROM objects member JOIN objects account ON account.object_id = member.parent_id
WHERE member.namespace = 'USER' AND member.valid_to IS NULL AND account.valid_to IS NULL;
