package firn.services;

import static org.assertj.core.api.Assertions.assertThat;

import firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What a role or an account cannot see must not show anywhere. Each such name or value has SECRET in it.
class SecrecyTest extends SharedServices {
    private Client admin;
    private Client reader;
    private Client tenant;

    @BeforeAll
    void makeObjects() {
        admin = new Client(firn);
        reader = admin.newUser("firn", "reader");
        tenant = admin.newAccount("tenant");
        admin.run("""
            CREATE DATABASE secret_database; CREATE WAREHOUSE secret_warehouse; USE WAREHOUSE compute_wh;
            CREATE USER secret_user; CREATE SHARE secret_share; CREATE SCHEMA d.secret_schema; USE SCHEMA d.public;
            CREATE TABLE secret_rows (id INT PRIMARY KEY, seen_by VARCHAR, note VARCHAR);
            INSERT INTO secret_rows VALUES (1, 'READER', '10'), (2, 'OTHER', 'secret'), (3, 'TENANT', '30');
            CREATE TABLE secret_access AS SELECT 1 AS id UNION ALL SELECT 3;
            CREATE TABLE open_rows (id INT REFERENCES secret_rows); INSERT INTO open_rows VALUES (1), (2), (3);
            CREATE TABLE secret_child (id INT REFERENCES open_rows (id)); CREATE TABLE secret_gone (a INT); DROP TABLE secret_gone;
            CREATE STAGE secret_stage; CREATE FILE FORMAT secret_format; CREATE SEQUENCE secret_sequence;
            CREATE FUNCTION secret_function() RETURNS INT AS '1'; CREATE VIEW secret_view AS SELECT 1 AS a;
            CREATE SECURE VIEW filtered AS SELECT id, note FROM secret_rows WHERE seen_by IN (CURRENT_ROLE(), CURRENT_ACCOUNT());
            CREATE SECURE VIEW joined AS SELECT r.id, note FROM secret_rows r JOIN secret_access a ON a.id = r.id;
            CREATE SECURE VIEW probed AS SELECT id, note FROM secret_rows WHERE id IN (SELECT id FROM secret_access);
            CREATE SECURE VIEW failing AS SELECT note::INT AS number FROM secret_rows;
            CREATE SECURE FUNCTION listed() RETURNS TABLE (id INT, note VARCHAR) AS 'SELECT id, note FROM secret_rows JOIN secret_access USING (id)';
            CREATE SECURE FUNCTION counted() RETURNS INT AS 'SELECT COUNT(*) FROM secret_rows';
            GRANT ROLE sysadmin TO USER secret_user; GRANT SELECT ON open_rows TO USER secret_user;
            GRANT USAGE ON DATABASE d TO SHARE secret_share; CREATE SHARE offer""");
        for (String grantee : List.of("ROLE reader", "SHARE offer")) {
            for (String what : List.of(
                    "USAGE ON DATABASE d",
                    "USAGE ON SCHEMA public",
                    "SELECT ON open_rows",
                    "SELECT ON VIEW filtered",
                    "SELECT ON VIEW joined",
                    "SELECT ON VIEW probed",
                    "SELECT ON VIEW failing",
                    "USAGE ON FUNCTION listed()",
                    "USAGE ON FUNCTION counted()")) {
                admin.run("GRANT %s TO %s".formatted(what, grantee));
            }
        }
        admin.run("ALTER SHARE offer ADD ACCOUNTS = tenant");
        tenant.run("CREATE DATABASE lent FROM SHARE firn.offer", "USE DATABASE lent");
        reader.run("USE DATABASE d");
    }

    Stream<Client> outsiders() {
        return Stream.of(reader, tenant);
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("outsiders")
    void noListingNamesIt(Client client) {
        List<String> statements = new ArrayList<>(List.of(
                "SHOW TABLES HISTORY IN ACCOUNT",
                "SHOW DATABASES HISTORY",
                "SHOW GRANTS",
                "SHOW GRANTS TO ROLE accountadmin",
                "SHOW GRANTS ON TABLE open_rows",
                "SHOW GRANTS ON ROLE sysadmin",
                "SHOW GRANTS OF ROLE sysadmin",
                "DESCRIBE SCHEMA public",
                "DESCRIBE VIEW joined",
                "DESCRIBE FUNCTION counted()",
                "SELECT GET_DDL('DATABASE', CURRENT_DATABASE())",
                "EXPLAIN SELECT * FROM joined WHERE id = 2",
                "EXPLAIN USING JSON SELECT * FROM TABLE(listed())"));
        for (Statement.ShowKind kind : Statement.ShowKind.values()) {
            String scope = switch (kind) {
                case PARAMETERS, VARIABLES, USER_PATS, MFA_METHODS -> "";
                default -> " IN ACCOUNT";
            };
            statements.add("SHOW " + kind.name().replace('_', ' ') + scope);
        }
        for (String view : client.answer(
                        "SELECT table_name FROM information_schema.views WHERE table_schema = 'INFORMATION_SCHEMA'")
                .split(" ", -1)) {
            statements.add("SELECT * FROM information_schema." + view);
        }
        for (String sql : statements) {
            assertThat(client.answer(sql)).as(sql).doesNotStartWith("error").doesNotContainIgnoringCase("secret_");
        }
        assertThat(client.show("SHOW VIEWS", "\"name\"")).isEqualTo("FAILING FILTERED JOINED PROBED");
        assertThat(client.answer("SELECT GET_DDL('VIEW', 'joined')")).startsWith("error");
        assertThat(client.answer("EXPLAIN SELECT counted()")).startsWith("error");
        assertThat(admin.answer("SELECT GET_DDL('VIEW', 'joined')")).contains("secret_access");
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("outsiders")
    void noExpressionMeetsAHiddenRow(Client client) {
        for (String source : List.of("filtered", "joined", "probed", "TABLE(listed())")) {
            for (String probe : List.of(
                    "SELECT COUNT(*) FROM %s WHERE note::INT < 0",
                    "SELECT COUNT(*) FROM %s WHERE 1 / (id - 2) = 7",
                    "SELECT COUNT(*) FROM %s s JOIN open_rows o ON o.id = s.note::INT",
                    "SELECT COUNT(*) FROM open_rows WHERE id IN (SELECT note::INT FROM %s)",
                    "SELECT COUNT(*) FROM open_rows o WHERE EXISTS (SELECT 1 FROM %s s WHERE s.id = o.id AND s.note::INT = o.id)",
                    "SELECT COUNT(*) FROM (SELECT note::INT AS n, MAX(id) FROM %s GROUP BY 1) WHERE n = 0",
                    "WITH c AS (SELECT * FROM %s) SELECT COUNT(*) FROM c a, c b WHERE a.note::INT = b.note::INT + 1",
                    "SELECT COUNT(*) FROM %s WHERE id = 2")) {
                assertThat(client.answer(probe.formatted(source)))
                        .as(probe.formatted(source))
                        .isEqualTo("0");
            }
        }
        assertThat(client.answer("SELECT note FROM filtered")).isEqualTo(client.equals(reader) ? "10" : "30");
        assertThat(client.answer("SELECT counted()")).isEqualTo("3");
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("outsiders")
    void noErrorTellsOfTheInside(Client client) {
        assertThat(client.failure("SELECT * FROM failing")).isEqualTo("100038 Error in secure object");
        assertThat(admin.failure("SELECT * FROM failing")).contains("'secret'");
        assertThat(client.answer("SELECT * FROM joined AT(OFFSET => 0)")).isEqualTo("error 000002");
        admin.run("ALTER TABLE secret_access RENAME TO secret_away");
        try {
            assertThat(client.failure("SELECT * FROM joined") + client.failure("SELECT * FROM TABLE(listed())"))
                    .doesNotContainIgnoringCase("secret");
        } finally {
            admin.run("ALTER TABLE secret_away RENAME TO secret_access");
        }
    }

    @Test
    void aTemporaryTableCannotStandInForOneThatAViewTrusts() {
        try (var session = new Client(firn, firn.connect("firn", "reader"))) {
            session.run(
                    "USE DATABASE d",
                    "CREATE TEMPORARY TABLE secret_access AS SELECT 2 AS id",
                    "GRANT SELECT ON secret_access TO public");
            assertThat(session.answer("SELECT id FROM joined")).isEqualTo("1 3");
        }
    }

    @Test
    void resultScanReachesNothingThatAViewRead() {
        admin.run("""
            CREATE DATABASE peek; CREATE TABLE secret_name (a INT); CREATE STAGE files;
            CREATE SECURE VIEW names AS SELECT table_name FROM information_schema.tables WHERE table_name = 'NAMES';
            CREATE SECURE VIEW staged AS SELECT $1 AS a FROM @files;
            GRANT USAGE ON DATABASE peek TO sysadmin; GRANT USAGE ON SCHEMA public TO sysadmin;
            GRANT SELECT ON ALL VIEWS IN SCHEMA public TO sysadmin; USE DATABASE d""");
        Client guest = admin.newUser("firn", "guest");
        admin.run("GRANT ROLE sysadmin TO ROLE guest");
        assertThat(guest.answer("SELECT * FROM peek.public.names")).isEqualTo("NAMES");
        for (String view : List.of("names", "staged")) {
            assertThat(guest.failure("SELECT r.* FROM peek.public.%s, TABLE(RESULT_SCAN('@0')) r".formatted(view)))
                    .isEqualTo("000709 Statement @0 not found");
        }
    }

    /// A temporary table of the same name would get such a default past its author's own check.
    @ParameterizedTest
    @ValueSource(strings = {"SYSTEM$CLUSTERING_DEPTH", "SYSTEM$CLUSTERING_INFORMATION"})
    void aDefaultCannotMeasureATableWithTheInsertersRights(String function) {
        assertThat(admin.failure("CREATE TABLE trap (a TEXT DEFAULT %s('secret_rows', '(id)'))".formatted(function)))
                .contains(function + " in a column default");
    }

    @Test
    void aViewHasItsOwnersRightsAndNoMore() {
        Client author = admin.newUser("firn", "author");
        admin.run(
                "CREATE DATABASE work",
                "CREATE TABLE t AS SELECT 5 AS a",
                "GRANT USAGE ON DATABASE work TO public",
                "GRANT ALL ON SCHEMA public TO author",
                "GRANT SELECT ON t TO author",
                "USE DATABASE d");
        author.run(
                "CREATE VIEW work.public.v AS SELECT a, INVOKER_ROLE() AS invoker, CURRENT_ROLE() AS caller FROM t",
                "GRANT SELECT ON work.public.v TO sysadmin");
        assertThat(admin.answer("SELECT * FROM work.public.v")).isEqualTo("5:AUTHOR:ACCOUNTADMIN");
        admin.run("REVOKE SELECT ON work.public.t FROM author");
        assertThat(admin.answer("SELECT * FROM work.public.v")).isEqualTo("error 002037");
    }
}
