package firn.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import firn.services.reply.Outcome;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Alteration;
import firn.sql.tree.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/// Runs every kind of statement with all that it needs, without each of those, and from another account. What each
/// needs is from the "Access control requirements" of Snowflake's reference.
class AccessMatrixTest extends SharedServices {
    /// Insufficient privileges, no such object, no such function, and no warehouse.
    private static final List<String> DENIALS =
            List.of("error 003001", "error 002003", "error 002043", "error 002140", "error 000606");

    private static final String FIXTURE = """
        CREATE OR REPLACE DATABASE d; CREATE SCHEMA d.other; CREATE SCHEMA d.s;
        CREATE TABLE t (a INT PRIMARY KEY, b INT, CONSTRAINT k UNIQUE (b)); CREATE TABLE u (a INT, b INT) CLUSTER BY (a);
        CREATE VIEW v AS SELECT * FROM t; CREATE FUNCTION f(x INT) RETURNS INT AS 'x'; CREATE SEQUENCE q;
        CREATE STAGE files; CREATE FILE FORMAT ff;
        CREATE OR REPLACE WAREHOUSE w; USE WAREHOUSE compute_wh; CREATE OR REPLACE ROLE target; CREATE OR REPLACE USER someone;
        CREATE OR REPLACE SHARE sh; DROP DATABASE IF EXISTS made; DROP WAREHOUSE IF EXISTS made; DROP ROLE IF EXISTS made;
        DROP USER IF EXISTS made; DROP SHARE IF EXISTS made;
        ALTER ACCOUNT UNSET NETWORK_POLICY; CREATE OR REPLACE NETWORK POLICY p; DROP NETWORK POLICY IF EXISTS made""";

    private static final Map<String, String> SHORTHANDS = Map.of(
            "$D",
            "USAGE ON DATABASE d",
            "$S",
            "USAGE ON DATABASE d, USAGE ON SCHEMA d.s",
            "$W",
            "USAGE ON WAREHOUSE compute_wh",
            "$TOKENS",
            "MODIFY PROGRAMMATIC AUTHENTICATION METHODS ON USER someone",
            "$OWN",
            "USAGE ON DATABASE d, USAGE ON SCHEMA d.s, OWNERSHIP ON TABLE d.s.t");

    /// A statement, and after `|` what it needs. One that names nothing of the fixture's account starts with `~`.
    private static final String ENTRIES = """
        SELECT * FROM d.s.t | $S, +INSERT ON TABLE d.s.t, SELECT ON TABLE d.s.t
        SELECT * FROM d.s.v | $S, SELECT ON VIEW d.s.v
        SELECT d.s.f(1) | $S, USAGE ON FUNCTION d.s.f(INT)
        SELECT $1 FROM @d.s.files (FILE_FORMAT => d.s.ff) | $S, READ ON STAGE d.s.files, USAGE ON FILE FORMAT d.s.ff
        SELECT SYSTEM$CLUSTERING_INFORMATION('d.s.t', '(a)') | $S, +REFERENCES ON TABLE d.s.t, SELECT ON TABLE d.s.t
        SELECT SYSTEM$CLUSTERING_DEPTH('d.s.t', '(a)') | $S, +REFERENCES ON TABLE d.s.t, SELECT ON TABLE d.s.t
        SELECT GET_DDL('TABLE', 'd.s.t') | $S, REFERENCES ON TABLE d.s.t
        SET x = (SELECT MAX(a) FROM d.s.t) | $S, SELECT ON TABLE d.s.t
        EXPLAIN INSERT INTO d.s.t SELECT * FROM d.s.u | $S, INSERT ON TABLE d.s.t, SELECT ON TABLE d.s.u
        INSERT INTO d.s.t VALUES (d.s.q.NEXTVAL, 1) | $S, INSERT ON TABLE d.s.t, $W, !USAGE ON SEQUENCE d.s.q
        INSERT OVERWRITE INTO d.s.t VALUES (1, 1) | $S, INSERT ON TABLE d.s.t, DELETE ON TABLE d.s.t
        INSERT OVERWRITE INTO d.s.t DELETING WHERE (a = 1) VALUES (1, 1) | $S, INSERT ON TABLE d.s.t, DELETE ON TABLE d.s.t
        INSERT ALL INTO d.s.t INTO d.s.u SELECT 1, 2 | $S, INSERT ON TABLE d.s.t, INSERT ON TABLE d.s.u
        UPDATE d.s.t SET b = u.b FROM d.s.u | $S, UPDATE ON TABLE d.s.t, SELECT ON TABLE d.s.u
        DELETE FROM d.s.t | $S, DELETE ON TABLE d.s.t
        DELETE FROM d.s.t WHERE a = 1 | $S, DELETE ON TABLE d.s.t
        MERGE INTO d.s.t USING d.s.u ON t.a = u.a WHEN MATCHED AND u.b = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET b = 1 WHEN NOT MATCHED THEN INSERT VALUES (1, 1) | $S, SELECT ON TABLE d.s.u, INSERT ON TABLE d.s.t, UPDATE ON TABLE d.s.t, DELETE ON TABLE d.s.t
        TRUNCATE d.s.t | $S, TRUNCATE ON TABLE d.s.t
        COPY INTO d.s.t FROM @d.s.files FILE_FORMAT = d.s.ff | $S, INSERT ON TABLE d.s.t, READ ON STAGE d.s.files, USAGE ON FILE FORMAT d.s.ff
        COPY INTO d.s.t FROM @d.s.files PURGE = TRUE | $S, INSERT ON TABLE d.s.t, +READ ON STAGE d.s.files, WRITE ON STAGE d.s.files
        COPY INTO d.s.t | +INSERT ON TABLE d.s.t, $OWN
        COPY INTO @d.s.files FROM d.s.t | $S, SELECT ON TABLE d.s.t, +READ ON STAGE d.s.files, WRITE ON STAGE d.s.files
        PUT file:///a.csv @d.s.files | $S, +READ ON STAGE d.s.files, WRITE ON STAGE d.s.files
        REMOVE @d.s.files | $S, +READ ON STAGE d.s.files, WRITE ON STAGE d.s.files
        GET @d.s.files file:///a | $S, READ ON STAGE d.s.files
        LIST @d.s.files | $S, READ ON STAGE d.s.files
        LIST @d.s.%t | +SELECT ON TABLE d.s.t, $OWN
        ~CREATE DATABASE made | CREATE DATABASE ON ACCOUNT
        ~CREATE WAREHOUSE made | CREATE WAREHOUSE ON ACCOUNT
        ~CREATE ROLE made | CREATE ROLE ON ACCOUNT
        ~CREATE USER made | CREATE USER ON ACCOUNT
        ~CREATE SHARE made | CREATE SHARE ON ACCOUNT
        CREATE ACCOUNT made ADMIN_NAME = boss ADMIN_PASSWORD = 'Local-Passw0rd-only' EMAIL = 'boss@example.com' EDITION = STANDARD | ROLE orgadmin
        DROP ACCOUNT made GRACE_PERIOD_IN_DAYS = 3 | ROLE orgadmin
        UNDROP ACCOUNT made | ROLE orgadmin
        CREATE DATABASE made FROM SHARE tenant.offer | CREATE DATABASE ON ACCOUNT, IMPORT SHARE ON ACCOUNT
        CREATE SCHEMA d.made | CREATE SCHEMA ON DATABASE d
        CREATE TABLE d.s.made (a INT) | $D, CREATE TABLE ON SCHEMA d.s
        CREATE TEMPORARY TABLE d.s.made (a INT) | $S
        CREATE TABLE d.s.made (a INT REFERENCES d.s.t) | $D, CREATE TABLE ON SCHEMA d.s, +SELECT ON TABLE d.s.t, REFERENCES ON TABLE d.s.t
        CREATE TABLE d.s.made AS SELECT * FROM d.s.t | $D, CREATE TABLE ON SCHEMA d.s, SELECT ON TABLE d.s.t
        CREATE OR REPLACE TABLE d.s.t (a INT) | $D, CREATE TABLE ON SCHEMA d.s, OWNERSHIP ON TABLE d.s.t
        CREATE OR ALTER TABLE d.s.u (a INT, b INT, c INT) | $S, OWNERSHIP ON TABLE d.s.u
        CREATE TABLE d.s.made LIKE d.s.t | $D, CREATE TABLE ON SCHEMA d.s, +INSERT ON TABLE d.s.t, SELECT ON TABLE d.s.t
        CREATE TABLE d.s.made CLONE d.s.t | $D, CREATE TABLE ON SCHEMA d.s, +INSERT ON TABLE d.s.t, SELECT ON TABLE d.s.t
        CREATE SCHEMA d.made CLONE d.s | CREATE SCHEMA ON DATABASE d, +MONITOR ON SCHEMA d.s, USAGE ON SCHEMA d.s
        CREATE DATABASE made CLONE d | CREATE DATABASE ON ACCOUNT, $D
        CREATE VIEW d.s.made AS SELECT * FROM t | $D, CREATE VIEW ON SCHEMA d.s, SELECT ON TABLE d.s.t
        CREATE STAGE d.s.made | $D, CREATE STAGE ON SCHEMA d.s
        CREATE FILE FORMAT d.s.made | $D, CREATE FILE FORMAT ON SCHEMA d.s
        CREATE SEQUENCE d.s.made | $D, CREATE SEQUENCE ON SCHEMA d.s
        CREATE FUNCTION d.s.made() RETURNS INT AS 'SELECT MAX(a) FROM t' | $D, CREATE FUNCTION ON SCHEMA d.s, SELECT ON TABLE d.s.t
        CREATE OR REPLACE FUNCTION d.s.f(y INT) RETURNS INT AS '2' | $D, CREATE FUNCTION ON SCHEMA d.s, OWNERSHIP ON FUNCTION d.s.f(INT)
        DROP DATABASE d | +$D, OWNERSHIP ON DATABASE d
        DROP SCHEMA d.s | $D, +USAGE ON SCHEMA d.s, OWNERSHIP ON SCHEMA d.s
        DROP TABLE d.s.t | +ALL ON TABLE d.s.t, $OWN
        DROP WAREHOUSE w | +ALL ON WAREHOUSE w, OWNERSHIP ON WAREHOUSE w
        ALTER WAREHOUSE w SUSPEND | +MODIFY ON WAREHOUSE w, +MONITOR ON WAREHOUSE w, +USAGE ON WAREHOUSE w, OPERATE ON WAREHOUSE w
        ALTER WAREHOUSE w ABORT ALL QUERIES | +MODIFY ON WAREHOUSE w, OPERATE ON WAREHOUSE w
        ~ALTER WAREHOUSE RESUME IF SUSPENDED | OPERATE ON WAREHOUSE compute_wh
        ALTER WAREHOUSE w SET WAREHOUSE_SIZE = SMALL | +OPERATE ON WAREHOUSE w, +USAGE ON WAREHOUSE w, MODIFY ON WAREHOUSE w
        ALTER WAREHOUSE w UNSET AUTO_SUSPEND; ALTER WAREHOUSE w SUSPEND | MANAGE WAREHOUSES ON ACCOUNT
        ALTER WAREHOUSE w RENAME TO made | +ALL ON WAREHOUSE w, OWNERSHIP ON WAREHOUSE w
        DESCRIBE WAREHOUSE w | +USAGE ON WAREHOUSE w, +OPERATE ON WAREHOUSE w, MONITOR ON WAREHOUSE w
        SHOW PARAMETERS IN WAREHOUSE w | USAGE ON WAREHOUSE w
        DROP ROLE target | OWNERSHIP ON ROLE target
        DROP USER someone | +MONITOR ON USER someone, OWNERSHIP ON USER someone
        DROP SHARE sh | OWNERSHIP ON SHARE sh
        ALTER DATABASE d SET COMMENT = 'x' | +$D, MODIFY ON DATABASE d
        ALTER SCHEMA d.s UNSET COMMENT | $D, +USAGE ON SCHEMA d.s, MODIFY ON SCHEMA d.s
        ALTER DATABASE d RENAME TO made | OWNERSHIP ON DATABASE d, CREATE DATABASE ON ACCOUNT
        ALTER SCHEMA d.s ENABLE MANAGED ACCESS | $D, OWNERSHIP ON SCHEMA d.s, MANAGE GRANTS ON ACCOUNT
        ALTER TABLE d.s.t RENAME TO d.other.t | $OWN, +USAGE ON SCHEMA d.other, CREATE TABLE ON SCHEMA d.other
        ALTER TABLE d.s.t SWAP WITH d.s.u | $OWN, +ALL ON TABLE d.s.u, OWNERSHIP ON TABLE d.s.u
        COMMENT ON TABLE d.s.t IS 'x' | +ALL ON TABLE d.s.t, $OWN
        ALTER TABLE d.s.t CLUSTER BY (a) | +ALL ON TABLE d.s.t, $OWN
        ALTER TABLE d.s.u SUSPEND RECLUSTER | $S, +ALL ON TABLE d.s.u, OWNERSHIP ON TABLE d.s.u
        ALTER TABLE d.s.t ADD COLUMN c INT | +ALL ON TABLE d.s.t, $OWN
        ALTER TABLE d.s.u DROP COLUMN b | $S, +ALL ON TABLE d.s.u, OWNERSHIP ON TABLE d.s.u
        ALTER TABLE d.s.t RENAME COLUMN b TO c | +ALL ON TABLE d.s.t, $OWN
        ALTER TABLE d.s.t ALTER b COMMENT 'x' | +ALL ON TABLE d.s.t, $OWN
        ALTER TABLE d.s.t ADD UNIQUE (a, b) | +ALL ON TABLE d.s.t, $OWN
        ALTER TABLE d.s.t RENAME CONSTRAINT k TO l | +ALL ON TABLE d.s.t, $OWN
        ALTER TABLE d.s.t DROP CONSTRAINT k | +ALL ON TABLE d.s.t, $OWN
        ALTER VIEW d.s.v SET SECURE | $S, +ALL ON VIEW d.s.v, OWNERSHIP ON VIEW d.s.v
        ALTER SEQUENCE d.s.q SET INCREMENT = 2 | $S, +ALL ON SEQUENCE d.s.q, OWNERSHIP ON SEQUENCE d.s.q
        ALTER SHARE sh ADD ACCOUNTS = tenant | OWNERSHIP ON SHARE sh
        ALTER SHARE sh SET ACCOUNTS = tenant | MANAGE SHARE TARGET ON ACCOUNT
        GRANT SELECT ON TABLE d.s.t TO ROLE target | +ALL ON TABLE d.s.t, $OWN
        GRANT SELECT ON TABLE d.s.t TO ROLE target | MANAGE GRANTS ON ACCOUNT
        GRANT SELECT ON FUTURE TABLES IN SCHEMA d.s TO ROLE target | +$D, +OWNERSHIP ON SCHEMA d.s, MANAGE GRANTS ON ACCOUNT
        GRANT CREATE ROLE ON ACCOUNT TO ROLE target | +CREATE ROLE ON ACCOUNT, MANAGE GRANTS ON ACCOUNT
        GRANT USAGE ON DATABASE d TO SHARE sh | OWNERSHIP ON DATABASE d, OWNERSHIP ON SHARE sh
        REVOKE SELECT ON TABLE d.s.t FROM ROLE target | +ALL ON TABLE d.s.t, $OWN
        GRANT OWNERSHIP ON TABLE d.s.t TO ROLE target REVOKE CURRENT GRANTS | $OWN, ROLE target
        GRANT ROLE target TO USER someone | OWNERSHIP ON ROLE target
        REVOKE ROLE target FROM USER someone | OWNERSHIP ON ROLE target
        ALTER USER someone SET EMAIL = 'a@example.com' | +MONITOR ON USER someone, OWNERSHIP ON USER someone
        ALTER USER someone UNSET TIMEZONE | +ALL ON USER someone, OWNERSHIP ON USER someone
        ALTER USER someone SET NETWORK_POLICY = p | OWNERSHIP ON USER someone, USAGE ON NETWORK POLICY p
        ALTER USER someone ADD PAT k | +MONITOR ON USER someone, $TOKENS
        ALTER USER someone ROTATE PAT IF EXISTS k | +MONITOR ON USER someone, $TOKENS
        ALTER USER someone MODIFY PAT IF EXISTS k SET DISABLED = TRUE | +MONITOR ON USER someone, $TOKENS
        ALTER USER someone REMOVE PAT IF EXISTS k | +MONITOR ON USER someone, $TOKENS
        ALTER USER someone ENROLL MFA | +ALL ON USER someone, OWNERSHIP ON USER someone
        ALTER USER someone ENROLL MFA; ALTER USER someone REMOVE MFA METHOD TOTP | +ALL ON USER someone, OWNERSHIP ON USER someone
        ALTER USER someone ABORT ALL QUERIES | +ALL ON USER someone, OWNERSHIP ON USER someone
        DESCRIBE USER someone | +$TOKENS, MONITOR ON USER someone
        SHOW USER PATS FOR USER someone | $TOKENS
        SHOW MFA METHODS FOR USER someone | +$TOKENS, MONITOR ON USER someone
        SHOW PARAMETERS IN USER someone | +$TOKENS, MONITOR ON USER someone
        ~ALTER USER SET QUERY_TAG = 'own'; ALTER USER UNSET QUERY_TAG |
        ~CREATE NETWORK POLICY made | CREATE NETWORK POLICY ON ACCOUNT
        ALTER NETWORK POLICY p SET BLOCKED_IP_LIST = ('192.0.2.1') | +USAGE ON NETWORK POLICY p, OWNERSHIP ON NETWORK POLICY p
        DESCRIBE NETWORK POLICY p | +USAGE ON NETWORK POLICY p, OWNERSHIP ON NETWORK POLICY p
        DROP NETWORK POLICY p | +USAGE ON NETWORK POLICY p, OWNERSHIP ON NETWORK POLICY p
        ALTER ACCOUNT SET NETWORK_POLICY = p | ATTACH POLICY ON ACCOUNT, USAGE ON NETWORK POLICY p
        ALTER ACCOUNT firn UNSET NETWORK_POLICY | ATTACH POLICY ON ACCOUNT
        USE DATABASE d | $D
        USE SCHEMA d.s | $S
        USE WAREHOUSE w | USAGE ON WAREHOUSE w
        USE ROLE target | ROLE target
        USE SECONDARY ROLES target | ROLE target
        SHOW TABLES IN SCHEMA d.s | $S
        SHOW GRANTS ON TABLE d.s.t | $S, SELECT ON TABLE d.s.t
        SHOW GRANTS TO USER someone | MONITOR ON USER someone
        DESCRIBE TABLE d.s.t | $S, REFERENCES ON TABLE d.s.t
        ~SELECT 1; DESCRIBE RESULT LAST_QUERY_ID() |
        ~SET (x) = (1); UNSET x |
        ~ALTER SESSION SET TIMEZONE = 'UTC'; ALTER SESSION UNSET TIMEZONE |
        ~BEGIN; COMMIT; ROLLBACK |
        """;

    private Client admin;
    private Client tenant;

    /// Needs that start with `+` are held throughout, to show that they are not enough. One with `!` gives another
    /// error.
    private record Entry(String sql, boolean namesNothing, List<String> needs) {
        static List<Entry> all() {
            return ENTRIES.lines()
                    .map(line -> {
                        String needs = line.substring(line.indexOf('|') + 1);
                        for (Map.Entry<String, String> shorthand : SHORTHANDS.entrySet()) {
                            needs = needs.replace(shorthand.getKey(), shorthand.getValue());
                        }
                        return new Entry(
                                line.substring(line.startsWith("~") ? 1 : 0, line.indexOf('|'))
                                        .strip(),
                                line.startsWith("~"),
                                Stream.of(needs.split(","))
                                        .map(String::strip)
                                        .filter(need -> !need.isEmpty())
                                        .toList());
                    })
                    .toList();
        }
    }

    @BeforeAll
    void makeAccounts() {
        admin = new Client(firn);
        tenant = admin.newAccount("tenant");
        tenant.run(
                "CREATE DATABASE offered",
                "CREATE SHARE offer",
                "GRANT USAGE ON DATABASE offered TO SHARE offer",
                "ALTER SHARE offer ADD ACCOUNTS = firn");
    }

    @Test
    void everyKindHasAnEntry() {
        List<Statement> statements = Entry.all().stream()
                .flatMap(entry -> SqlParser.split(entry.sql()).stream())
                .map(sql -> SqlParser.DEFAULT.statement(sql).statement())
                .toList();
        assertThat(statements.stream().<Class<?>>map(Object::getClass)).containsAll(kinds(Statement.class));
        assertThat(statements.stream()
                        .filter(Statement.Alter.class::isInstance)
                        .<Class<?>>map(
                                alter -> ((Statement.Alter) alter).alteration().getClass()))
                .containsAll(kinds(Alteration.class));
    }

    @TestFactory
    Stream<DynamicTest> eachPrivilegeIsNeededAndAllAreEnough() {
        Client user = admin.newUser("firn", "tester");
        return Entry.all().stream()
                .map(entry -> dynamicTest(entry.sql(), () -> {
                    admin.run(
                            FIXTURE,
                            "CREATE OR REPLACE ROLE tester",
                            "GRANT ROLE tester TO ROLE accountadmin",
                            "GRANT ROLE tester TO USER tester",
                            "GRANT USAGE ON WAREHOUSE compute_wh TO tester");
                    user.run("USE ROLE tester", "USE SECONDARY ROLES NONE", "USE WAREHOUSE compute_wh");
                    entry.needs().forEach(need -> admin.run(granting(need.replaceFirst("^[+!]", ""))));
                    for (String need : entry.needs()) {
                        if (!need.startsWith("+")) {
                            String plain = need.replaceFirst("^!", "");
                            admin.run(revoking(plain));
                            assertThat(outcome(user, entry))
                                    .as("without " + need)
                                    .isIn(need.startsWith("!") ? List.of("error 000904") : DENIALS);
                            admin.run(granting(plain));
                        }
                    }
                    if (entry.namesNothing()) {
                        assertThat(outcome(tenant, entry))
                                .as("in another account")
                                .isEqualTo("done");
                    } else {
                        assertThat(outcome(tenant, entry))
                                .as("from another account")
                                .isIn(DENIALS);
                    }
                    assertThat(outcome(user, entry)).as("with all").isEqualTo("done");
                }));
    }

    private static String outcome(Client client, Entry entry) {
        return LocalServices.outcome(client.submit(entry.sql())) instanceof Outcome.Failure failure
                ? "error " + failure.code()
                : "done";
    }

    private static String granting(String need) {
        return "GRANT %s TO ROLE tester%s".formatted(need, need.startsWith("OWNERSHIP") ? " COPY CURRENT GRANTS" : "");
    }

    private static String revoking(String need) {
        return (need.startsWith("OWNERSHIP")
                        ? "GRANT %s TO ROLE accountadmin COPY CURRENT GRANTS"
                        : "REVOKE %s FROM ROLE tester")
                .formatted(need);
    }

    private static List<Class<?>> kinds(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses())
                        .flatMap(kind -> kinds(kind).stream())
                        .toList()
                : List.of(type);
    }
}
