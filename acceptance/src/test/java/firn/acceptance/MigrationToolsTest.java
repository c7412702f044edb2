package firn.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import liquibase.Liquibase;
import liquibase.Scope;
import liquibase.database.jvm.JdbcConnection;
import liquibase.resource.ClassLoaderResourceAccessor;
import liquibase.snapshot.SnapshotControl;
import liquibase.snapshot.SnapshotGeneratorFactory;
import liquibase.structure.core.Table;
import liquibase.structure.core.View;
import liquibase.ui.LoggerUIService;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;

/// Flyway and Liquibase, unmodified, with their own support for Snowflake.
class MigrationToolsTest {
    /// Held, so that its level is not forgotten.
    private static final Logger LIQUIBASE_LOG = Logger.getLogger("liquibase");

    @Test
    void flywayMigratesValidatesAndCleans() throws SQLException {
        try (Connection connection = Server.shared().connectToNewDatabase()) {
            String url = "jdbc:snowflake://127.0.0.1:" + Server.shared().port() + "/?ssl=off&account=firn"
                    + "&disablePlatformDetection=true&disableOCSPChecks=true&db=" + connection.getCatalog();
            Flyway flyway = Flyway.configure()
                    .dataSource(url, "ADMIN", Server.PASSWORD)
                    .schemas("SHOP")
                    .locations("classpath:migrations/flyway")
                    .cleanDisabled(false)
                    .load();

            assertThat(flyway.migrate().migrationsExecuted).isEqualTo(3);
            assertThat(flyway.migrate().migrationsExecuted).isZero();
            assertThat(flyway.validateWithResult().validationSuccessful).isTrue();
            assertThat(Rows.query(connection, "SELECT * FROM shop.names ORDER BY 1"))
                    .containsExactly("ADA | Oslo", "BO; JR | Oslo");

            flyway.clean();
            assertThat(Rows.query(connection, "SHOW SCHEMAS LIKE 'SHOP'")).isEmpty();

            // Flyway drops a schema that it made, and empties any other, object by object.
            Rows.execute(connection, "CREATE SCHEMA shop");
            assertThat(flyway.migrate().migrationsExecuted).isEqualTo(3);
            flyway.clean();
            assertThat(Rows.query(connection, "SHOW OBJECTS IN SCHEMA shop")).isEmpty();
            assertThat(Rows.query(connection, "SHOW SEQUENCES IN SCHEMA shop")).isEmpty();
            assertThat(Rows.query(connection, "SHOW USER FUNCTIONS IN SCHEMA shop"))
                    .isEmpty();
        }
    }

    @Test
    void liquibaseUpdatesInspectsAndRollsBack() throws Exception {
        System.setProperty("liquibase.analytics.enabled", "false");
        LIQUIBASE_LOG.setLevel(Level.OFF);
        Scope.child(Map.of(Scope.Attr.ui.name(), new LoggerUIService()), MigrationToolsTest::runLiquibase);
    }

    private static void runLiquibase() throws Exception {
        try (Connection connection = Server.shared().connectToNewDatabase();
                var liquibase = new Liquibase(
                        "migrations/liquibase.yaml",
                        new ClassLoaderResourceAccessor(),
                        new JdbcConnection(connection))) {
            var database = liquibase.getDatabase();
            assertThat(database.getShortName()).isEqualTo("snowflake");

            liquibase.update();
            liquibase.update();
            assertThat(Rows.query(connection, "SELECT * FROM names")).containsExactly("Ada | Oslo");

            var snapshot = SnapshotGeneratorFactory.getInstance()
                    .createSnapshot(database.getDefaultSchema(), database, new SnapshotControl(database));
            assertThat(snapshot.get(Table.class)).extracting(Table::getName).contains("CUSTOMERS", "SALES");
            assertThat(snapshot.get(View.class)).extracting(View::getName).containsExactly("NAMES");

            liquibase.rollback(1, "");
            assertThat(Rows.query(connection, "SELECT id FROM databasechangelog"))
                    .containsExactly("tables");
            assertThat(Rows.describe(connection, "SELECT * FROM orders"))
                    .containsExactly("CUSTOMER | NUMBER(38,0)", "AMOUNT | NUMBER(8,2)");
        }
    }
}
