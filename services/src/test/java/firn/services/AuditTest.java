package firn.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.catalog.Event;
import firn.catalog.Events;
import firn.planner.Bindings;
import firn.services.query.Query;
import firn.services.query.QueryRequest;
import firn.services.session.Login;
import firn.sql.SqlException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The views and functions of history. Columns and values are those of Snowflake's reference for each.
class AuditTest extends SharedServices {
    private static final String USAGE = "snowflake.account_usage.";

    private Client admin;

    @BeforeEach
    void connect() {
        admin = new Client(firn);
    }

    @Test
    void aStatementIsOnRecordAsSoonAsItHasEnded() {
        admin.run(
                "CREATE TABLE counted (a INT)",
                "INSERT INTO counted VALUES (9)",
                "ALTER SESSION SET QUERY_TAG = 'nightly'");
        assertThat(recorded(
                        "INSERT INTO counted VALUES (1), (2)",
                        "query_text, query_type, user_name, role_name, database_name, schema_name, warehouse_name,"
                                + " warehouse_size, query_tag, execution_status, rows_inserted, rows_produced"))
                .isEqualTo("INSERT INTO counted VALUES (1), (2):INSERT:ADMIN:ACCOUNTADMIN:D:PUBLIC:COMPUTE_WH:X-Small"
                        + ":nightly:SUCCESS:2:2");
        for (int run = 0; run < 2; run++) {
            assertThat(
                            recorded(
                                    "SELECT a FROM counted WHERE a < 3",
                                    "rows_produced, partitions_scanned, partitions_total, sign(bytes_scanned),"
                                            + " compilation_time + queued_overload_time + execution_time - datediff(ms, start_time, end_time)"))
                    .isEqualTo("2:1:2:1:0");
        }
        assertThat(recorded(
                        "MERGE INTO counted USING (SELECT column1 b FROM VALUES (1), (2), (3)) ON a = b WHEN MATCHED AND"
                                + " b = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET a = 0 WHEN NOT MATCHED THEN INSERT VALUES (b)",
                        "rows_inserted, rows_updated, rows_deleted, rows_produced"))
                .isEqualTo("1:1:1:3");
        assertThat(recorded("SELECT nope", "execution_status, error_code, warehouse_size"))
                .isEqualTo("FAIL:904:NULL");
        assertThat(recorded("SELEC 1", "query_text, query_type, error_code")).isEqualTo("SELEC 1:UNKNOWN:1003");
        assertThat(recorded("SELECT 1; SELECT 2", "query_type")).isEqualTo("MULTI_STATEMENT");
        assertThat(admin.answer("SELECT count(*) FROM " + USAGE + "query_history WHERE trim(query_text) = 'SELECT 2'"))
                .isEqualTo("1");
    }

    @Test
    void partitionsAreCountedAfterEveryKindOfPruning() {
        admin.run(
                "CREATE TABLE facts (k INT)",
                "CREATE TABLE keys AS SELECT $1 k, $2 tag FROM VALUES (11, 'a'), (31, 'b')");
        for (int start = 10; start <= 40; start += 10) {
            admin.run("INSERT INTO facts VALUES (%d), (%d)".formatted(start, start + 1));
        }
        admin.run("ALTER SESSION SET USE_CACHED_RESULT = TRUE");
        String figures = "rows_produced, partitions_scanned, partitions_total";
        String join = "SELECT k FROM facts JOIN keys USING (k) WHERE tag = 'b'";
        assertThat(recorded(join, figures + ", percentage_scanned_from_cache::INT"))
                .isEqualTo("1:2:5:1");
        assertThat(recorded(join, figures)).as("from the result cache").startsWith("1:0:");
        admin.run("ALTER SESSION SET USE_CACHED_RESULT = FALSE");
        assertThat(recorded("SELECT k FROM facts WHERE k IN (SELECT k FROM keys)", figures))
                .isEqualTo("2:3:5");
        assertThat(recorded("SELECT k FROM facts ORDER BY k DESC LIMIT 3", figures))
                .isEqualTo("3:2:4");
        assertThat(recorded("SELECT SUM(k) FROM facts WHERE k > 10", figures)).isEqualTo("1:1:4");
    }

    @Test
    void noSecretIsRecorded() {
        for (String sql : List.of(
                "CREATE USER hushed PASSWORD = 'Hush-hush-47zq'",
                "CREATE USER PASSWORD = 'Hush-hush-47zq' oops",
                "SELECT 1; ALTER USER hushed SET PASSWORD = 'Hush-hush-47zqx'",
                "SELECT ENCRYPT('a', 'Hush-hush-47zq')")) {
            admin.answer(sql);
        }
        assertThat(admin.answer("SELECT query_text, error_message FROM " + USAGE + "query_history"))
                .contains("CREATE USER hushed PASSWORD = '***'")
                .doesNotContain("47zq");
    }

    @Test
    void accessesNameWhatWasReadThroughViewsAndWhatWasChanged() {
        admin.run(
                "CREATE TABLE people (id INT, name TEXT, pay INT, born DATE)",
                "CREATE VIEW paid AS SELECT id, name FROM people WHERE pay > 0",
                "CREATE TABLE names (name TEXT)",
                "CREATE STAGE outbox");
        assertThat(accesses("INSERT INTO names SELECT name FROM paid"))
                .isEqualTo("base:Table:D.PUBLIC.PEOPLE:NAME base:Table:D.PUBLIC.PEOPLE:PAY"
                        + " direct:View:D.PUBLIC.PAID:NAME modified:Table:D.PUBLIC.NAMES:NULL");
        assertThat(accesses("COPY INTO @outbox FROM names"))
                .isEqualTo("base:Table:D.PUBLIC.NAMES:NAME direct:Table:D.PUBLIC.NAMES:NAME"
                        + " modified:Stage:D.PUBLIC.OUTBOX:NULL");
        assertThat(accesses("SELECT 1 / 0 FROM names UNION ALL SELECT 'x'::INT"))
                .isEqualTo("nothing");
        assertThat(accesses("CREATE VIEW unread AS SELECT * FROM people")).isEqualTo("nothing");
        Map.of(
                        "CREATE OR REPLACE VIEW unread AS SELECT 1 a", "REPLACE:View:D.PUBLIC.UNREAD",
                        "ALTER TABLE names ADD COLUMN b INT", "ALTER:Table:D.PUBLIC.NAMES",
                        "CREATE SCHEMA more", "CREATE:Schema:D.MORE",
                        "DROP STAGE d.public.outbox", "DROP:Stage:D.PUBLIC.OUTBOX")
                .forEach((sql, expected) -> {
                    Query query = admin.submit(sql);
                    firn.rows(query);
                    admin.run("USE SCHEMA d.public");
                    assertThat(admin.answer("""
                                    SELECT ddl:operationType::TEXT, ddl:objectDomain::TEXT, ddl:objectName::TEXT
                                    FROM (SELECT object_modified_by_ddl ddl FROM %saccess_history WHERE query_id = '%s')
                                    """.formatted(USAGE, query.id()))).isEqualTo(expected);
                });
    }

    @Test
    void rowsThatAreTakenWithoutAQueryAreOnRecordToo() {
        admin.run("CREATE TABLE wages AS SELECT 1 AS id, 70 AS pay");
        String read = "base:Table:D.PUBLIC.WAGES:ID base:Table:D.PUBLIC.WAGES:PAY"
                + " direct:Table:D.PUBLIC.WAGES:ID direct:Table:D.PUBLIC.WAGES:PAY";
        assertThat(accesses("CREATE TRANSIENT TABLE taken CLONE wages"))
                .isEqualTo(read + " modified:Table:D.PUBLIC.TAKEN:NULL");
        assertThat(accesses("CREATE SCHEMA taken CLONE public")).contains("base:Table:D.PUBLIC.WAGES:PAY");
        admin.run("USE SCHEMA d.public");

        Function<String, String> recordsOfDescribing = sql -> {
            Query query = firn.submit(new QueryRequest(null, sql, new Bindings(List.of(), true), Map.of(), 0, false));
            firn.rows(query);
            return admin.answer(
                    "SELECT COUNT(*) FROM %saccess_history WHERE query_id = '%s'".formatted(USAGE, query.id()));
        };
        assertThat(recordsOfDescribing.apply("SELECT * FROM d.public.wages")).isEqualTo("0");
        assertThat(recordsOfDescribing.apply("SELECT * FROM d.public.wages PIVOT (COUNT(id) FOR pay IN (ANY))"))
                .isEqualTo("1");
    }

    @Test
    void anotherAccountLearnsNothingOfThisOneOrOfTheInsideOfItsShares() {
        Client other = admin.newAccount("tenant");
        admin.run(
                "CREATE DATABASE lent",
                "CREATE TABLE hidden_base AS SELECT 1 a",
                "CREATE SECURE VIEW shown AS SELECT a FROM hidden_base",
                "CREATE SHARE s",
                "GRANT USAGE ON DATABASE lent TO SHARE s",
                "GRANT USAGE ON SCHEMA public TO SHARE s",
                "GRANT SELECT ON VIEW shown TO SHARE s",
                "ALTER SHARE s ADD ACCOUNTS = tenant");
        other.run("CREATE DATABASE borrowed FROM SHARE firn.s", "SELECT * FROM borrowed.public.shown");
        assertThat(other.answer(
                        "SELECT base_objects_accessed[0]:objectName::TEXT, partitions_total FROM %saccess_history"
                                        .formatted(USAGE)
                                + " JOIN %squery_history USING (query_id) WHERE query_type = 'SELECT'"
                                        .formatted(USAGE)))
                .isEqualTo("BORROWED.PUBLIC.SHOWN:NULL");
        for (String view : other.show("SHOW VIEWS IN SCHEMA snowflake.account_usage", "\"name\"")
                .split(" ", -1)) {
            assertThat(other.answer("SELECT * FROM " + USAGE + view).toUpperCase(Locale.ROOT))
                    .as(view)
                    .doesNotStartWith("ERROR")
                    .doesNotContain("HIDDEN_BASE", ":ADMIN:", "LENT");
        }
    }

    @Test
    void theUsageViewsTakeImportedPrivilegesAndCannotBeChanged() {
        Client auditor = admin.newUser("firn", "auditor");
        String query = "SELECT sign(count(*)) FROM " + USAGE + "users";
        assertThat(auditor.answer(query)).isEqualTo("error 002003");
        admin.run("GRANT IMPORTED PRIVILEGES ON DATABASE snowflake TO ROLE auditor");
        Query seen = auditor.submit(query);
        assertThat(auditor.answer(seen)).isEqualTo("1");
        admin.run("REVOKE IMPORTED PRIVILEGES ON DATABASE snowflake FROM ROLE auditor");
        assertThat(auditor.answer(query)).isEqualTo("error 002003");
        assertThat(auditor.answer("SELECT * FROM TABLE(RESULT_SCAN('%s'))".formatted(seen.id())))
                .isEqualTo("error 003001");
        for (String change : List.of(
                "DROP DATABASE snowflake",
                "CREATE OR REPLACE DATABASE snowflake",
                "ALTER DATABASE snowflake RENAME TO other",
                "ALTER DATABASE snowflake SET COMMENT = 'x'",
                "GRANT OWNERSHIP ON DATABASE snowflake TO ROLE auditor",
                "CREATE DATABASE copy CLONE snowflake",
                "CREATE SCHEMA snowflake.more",
                "DROP SCHEMA snowflake.account_usage",
                "ALTER SCHEMA snowflake.account_usage RENAME TO other",
                "DROP VIEW snowflake.account_usage.users",
                "ALTER VIEW snowflake.account_usage.users SET COMMENT = 'x'",
                "GRANT SELECT ON VIEW snowflake.account_usage.users TO ROLE auditor",
                "DELETE FROM snowflake.account_usage.query_history",
                "CREATE TEMPORARY TABLE snowflake.account_usage.users (a INT)")) {
            assertThat(admin.answer(change)).as(change).startsWith("error").isNotEqualTo("error 000603");
        }
    }

    @Test
    void theFunctionsShowOwnStatementsAndThoseThatMayBeMonitored() {
        Client ann = admin.newUser("firn", "ann");
        Client bob = admin.newUser("firn", "bob");
        ann.run("SELECT 'of ann'");
        String ofAnn =
                "SELECT query_text FROM TABLE(information_schema.query_history_by_user('ann', RESULT_LIMIT => 1))";
        assertThat(bob.answer(ofAnn)).isEqualTo("nothing");
        assertThat(admin.answer(ofAnn)).isEqualTo("SELECT 'of ann'");
        admin.run("GRANT MONITOR ON WAREHOUSE compute_wh TO bob");
        assertThat(bob.answer(ofAnn)).isEqualTo("SELECT 'of ann'");
        assertThat(ann.answer("SELECT execution_status FROM TABLE(information_schema.query_history())"))
                .isEqualTo("RUNNING SUCCESS");
        assertThat(
                        ann.answer(
                                "SELECT execution_status FROM TABLE(information_schema.query_history_by_session("
                                        + "END_TIME_RANGE_START => dateadd(day, -7, current_timestamp()), END_TIME_RANGE_END => current_timestamp()))"))
                .isEqualTo("SUCCESS SUCCESS");
        assertThat(ann.answer(
                        "SELECT * FROM TABLE(information_schema.query_history(dateadd(day, -8, current_timestamp())))"))
                .startsWith("error");
        admin.run("REVOKE ROLE ann FROM USER ann");
        assertThat(ann.answer("SELECT count(*) FROM TABLE(information_schema.query_history())"))
                .isEqualTo("0");
    }

    @Test
    void loginsAreRecordedWithTheirFailures() {
        Client cy = admin.newUser("firn", "cy");
        for (String user : List.of("cy", "nobody")) {
            var login = new Login("firn", user, "JDBC 3.1", null, null, null, null, Map.of(), Map.of());
            assertThatThrownBy(() -> firn.services().sessions().login(login, "wrong"))
                    .isInstanceOf(SqlException.class);
        }
        String columns = "SELECT user_name, is_success, error_code, first_authentication_factor FROM ";
        assertThat(cy.answer(columns + "TABLE(information_schema.login_history())"))
                .isEqualTo("CY:NO:390100:PASSWORD CY:YES:NULL:PASSWORD");
        assertThat(admin.answer(columns + USAGE + "login_history"
                        + " WHERE reported_client_type = 'JDBC_DRIVER' AND reported_client_version = '3.1'"))
                .isEqualTo("CY:NO:390100:PASSWORD NULL:NO:390100:PASSWORD");
    }

    @Test
    void grantsUsersAndRolesStayOnRecordWhenTheyAreGone() {
        Client dee = admin.newUser("firn", "dee");
        assertThat(dee.answer("SELECT role_name FROM snowflake.information_schema.enabled_roles"))
                .isEqualTo("error 002003");
        admin.run(
                "CREATE TABLE granted (a INT)",
                "GRANT USAGE ON DATABASE d TO dee",
                "GRANT SELECT, INSERT ON granted TO dee");
        assertThat(dee.answer("SELECT role_name FROM d.information_schema.enabled_roles"))
                .isEqualTo("DEE PUBLIC");
        assertThat(dee.answer("SELECT grantee, role_name FROM d.information_schema.applicable_roles"))
                .isEqualTo("DEE:DEE");
        assertThat(admin.answer("SELECT object_name FROM d.information_schema.usage_privileges WHERE grantee = 'DEE'"))
                .isEqualTo("COMPUTE_WH D");
        admin.run("REVOKE INSERT ON granted FROM dee", "GRANT OWNERSHIP ON granted TO sysadmin COPY CURRENT GRANTS");
        assertThat(admin.answer(
                        "SELECT DISTINCT privilege, grantee_name, table_schema, nvl2(deleted_on, 'gone', 'held') FROM "
                                + USAGE + "grants_to_roles WHERE name = 'GRANTED' AND privilege <> 'SELECT'"))
                .isEqualTo("INSERT:DEE:PUBLIC:gone OWNERSHIP:ACCOUNTADMIN:PUBLIC:gone OWNERSHIP:SYSADMIN:PUBLIC:held");
        admin.run("DROP USER dee", "DROP ROLE dee");
        firn.services().upkeep().sweep();
        for (String rows : List.of("users WHERE login_name", "roles WHERE name", "grants_to_users WHERE role")) {
            assertThat(admin.answer("SELECT count(*), count(deleted_on) FROM %s%s = 'DEE'".formatted(USAGE, rows)))
                    .as(rows)
                    .isEqualTo("1:1");
        }
    }

    @Test
    void storageCountsEachFileOnce() {
        Client own = admin.newAccount("measured");
        own.run("CREATE DATABASE e", "CREATE TABLE t AS SELECT 1 a", "CREATE TABLE twin CLONE t");
        long bytes = Long.parseLong(own.show("SHOW TABLES LIKE 't'", "\"bytes\""));
        String metrics = "SELECT table_name, active_bytes, time_travel_bytes, deleted::TEXT FROM " + USAGE
                + "table_storage_metrics";
        assertThat(own.answer(metrics)).isEqualTo("T:%d:0:false TWIN:0:0:false".formatted(bytes));
        own.run("DELETE FROM t", "DROP SCHEMA public");
        assertThat(own.answer(metrics)).isEqualTo("T:0:%d:true TWIN:0:0:true".formatted(bytes));
        assertThat(own.answer("SELECT storage_bytes, stage_bytes FROM " + USAGE
                        + "storage_usage ORDER BY usage_date DESC LIMIT 1"))
                .isEqualTo(bytes + ":0");
    }

    @Test
    void historyIsBoundedByAgeAndCountAndSurvivesARestart(@TempDir Path scratch) {
        try (var own = new LocalServices(scratch)) {
            String marked = USAGE + "query_history WHERE query_text LIKE 'SELECT -%'";
            own.run("SELECT -1");
            own.pass(Duration.ofDays(200));
            own.run("SELECT -2");
            own.restart(() -> {});
            assertThat(own.count(marked)).isEqualTo(2);
            own.pass(Duration.ofDays(200));
            own.services().upkeep().sweep();
            own.setClockAhead(Duration.ofDays(200));
            assertThat(own.count(marked)).isEqualTo(1);

            // Long enough to be read in several chunks.
            own.setClockAhead(Duration.ofDays(400));
            long now = own.services().clock().millis();
            Events events = own.services().catalog().events();
            long accountId = own.session().user().accountId();
            for (int index = 0; index < 1000; index++) {
                events.add(
                        accountId, new Event.Login(now + index, null, "x".repeat(30_000), "", "PASSWORD", null, null));
            }
            assertThat(own.count(USAGE + "login_history WHERE length(client_ip) = 30000"))
                    .isEqualTo(1000);
            events.trim(own.services().clock().instant(), 700, Events.MAX_BYTES);
            assertThat(own.count(USAGE + "login_history")).isEqualTo(700);
            events.trim(own.services().clock().instant(), 700, 100_000);
            assertThat(own.count(USAGE + "login_history")).isEqualTo(2);
        }
    }

    private String recorded(String sql, String columns) {
        Query query = admin.submit(sql);
        LocalServices.outcome(query);
        return admin.answer(
                "SELECT %s FROM %squery_history WHERE query_id = '%s'".formatted(columns, USAGE, query.id()));
    }

    private String accesses(String sql) {
        Query query = admin.submit(sql);
        LocalServices.outcome(query);
        return admin.answer("""
                SELECT way.key, one.value:objectDomain::TEXT, one.value:objectName::TEXT, part.value:columnName::TEXT
                FROM %saccess_history,
                    LATERAL FLATTEN(OBJECT_CONSTRUCT(
                        'direct', direct_objects_accessed, 'base', base_objects_accessed, 'modified', objects_modified)) way,
                    LATERAL FLATTEN(way.value) one,
                    LATERAL FLATTEN(one.value:columns, OUTER => TRUE) part
                WHERE query_id = '%s'""".formatted(USAGE, query.id()));
    }
}
