package firn.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// What tools learn of a database through the unmodified JDBC driver.
class JdbcMetadataTest {
    private static Connection connection;
    private static DatabaseMetaData metadata;
    private static String database;

    @BeforeAll
    static void create() throws SQLException {
        connection = Server.shared().connectToNewDatabase(Map.of("$greeting", "hello"));
        metadata = connection.getMetaData();
        database = connection.getCatalog();
        Rows.execute(
                connection,
                "CREATE TABLE authors (id INT AUTOINCREMENT CONSTRAINT pk PRIMARY KEY, name VARCHAR(40) NOT NULL COMMENT 'Full')",
                "CREATE TABLE books (author INT CONSTRAINT fk REFERENCES authors, price NUMBER(6,2) DEFAULT 1, day DATE, doc VARIANT)",
                "CREATE VIEW names COMMENT = 'Only names' AS SELECT name FROM authors",
                "CREATE FUNCTION taxed(price NUMBER(6,2), region TEXT) RETURNS FLOAT AS 'price * 1.2'",
                "CREATE FUNCTION shelf(n INT) RETURNS TABLE (title TEXT, pages INT) AS 'SELECT ''t'', n'");
    }

    @AfterAll
    static void disconnect() throws SQLException {
        connection.close();
    }

    @Test
    void listsContainersAndRelations() throws SQLException {
        assertThat(read(metadata.getCatalogs(), "TABLE_CAT")).contains(database);
        assertThat(read(metadata.getSchemas(database, "%"), "TABLE_SCHEM"))
                .containsExactly("INFORMATION_SCHEMA", "PUBLIC");
        assertThat(read(metadata.getTables(database, "PUBLIC", "%", null), "TABLE_NAME", "TABLE_TYPE", "REMARKS"))
                .containsExactly("AUTHORS TABLE ", "BOOKS TABLE ", "NAMES VIEW Only names");
        assertThat(read(metadata.getTables(database, null, "NAM%", new String[] {"VIEW"}), "TABLE_NAME"))
                .containsExactly("NAMES");
        assertThat(read(metadata.getTables(database, "NOWHERE", "%", null), "TABLE_NAME"))
                .isEmpty();
        assertThat(read(metadata.getTablePrivileges(database, "PUBLIC", "BOOKS"), "GRANTEE", "PRIVILEGE"))
                .containsExactly("ACCOUNTADMIN OWNERSHIP");
    }

    @Test
    void listsColumns() throws SQLException {
        assertThat(read(
                        metadata.getColumns(database, "PUBLIC", "AUTHORS", "%"),
                        "COLUMN_NAME",
                        "DATA_TYPE",
                        "COLUMN_SIZE",
                        "IS_NULLABLE",
                        "IS_AUTOINCREMENT",
                        "REMARKS"))
                .containsExactly("ID " + Types.BIGINT + " 38 NO YES ", "NAME " + Types.VARCHAR + " 40 NO NO Full");
        assertThat(read(
                        metadata.getColumns(database, "PUBLIC", "BOOKS", null),
                        "ORDINAL_POSITION",
                        "TYPE_NAME",
                        "DECIMAL_DIGITS",
                        "COLUMN_DEF"))
                .containsExactly("1 NUMBER 0 null", "2 NUMBER 2 1", "3 DATE 0 null", "4 VARIANT 0 null");
    }

    @Test
    void listsKeys() throws SQLException {
        assertThat(read(metadata.getPrimaryKeys(database, "PUBLIC", "AUTHORS"), "COLUMN_NAME", "KEY_SEQ", "PK_NAME"))
                .containsExactly("ID 1 PK");
        for (ResultSet keys : List.of(
                metadata.getImportedKeys(database, "PUBLIC", "BOOKS"),
                metadata.getExportedKeys(database, "PUBLIC", "AUTHORS"),
                metadata.getCrossReference(database, "PUBLIC", "AUTHORS", database, "PUBLIC", "BOOKS"))) {
            assertThat(read(keys, "PKTABLE_NAME", "PKCOLUMN_NAME", "FKTABLE_NAME", "FKCOLUMN_NAME", "FK_NAME"))
                    .containsExactly("AUTHORS ID BOOKS AUTHOR FK");
        }
    }

    /// Metabase logs in with these parameters, and escapes the underscores of every name that it asks about.
    @Test
    void answersMetabasesSync() throws SQLException {
        Map<String, String> options = Map.of(
                "client_metadata_request_use_connection_ctx", "true",
                "client_session_keep_alive", "true",
                "timezone", "UTC",
                "week_start", "7",
                "enablePutGet", "false");
        try (Connection tool = Server.shared().connectToNewDatabase(options)) {
            String name = tool.getCatalog();
            Rows.execute(
                    tool,
                    "CREATE SCHEMA my_shop",
                    "CREATE TABLE a_b (id INT PRIMARY KEY, up INT REFERENCES a_b, tz TIMESTAMP_TZ, ltz TIMESTAMP_LTZ)",
                    "CREATE TABLE axb (other INT PRIMARY KEY)",
                    "USE SCHEMA public");
            tool.setReadOnly(true);
            tool.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            DatabaseMetaData sync = tool.getMetaData();
            String[] types = {"TABLE", "VIEW", "MATERIALIZED VIEW", "EXTERNAL TABLE", "DYNAMIC_TABLE"};
            assertThat(read(sync.getTables(name, "%", "%", types), "TABLE_SCHEM", "TABLE_NAME"))
                    .contains("MY_SHOP A_B", "MY_SHOP AXB");
            assertThat(read(sync.getColumns(name, "MY\\_SHOP", "A\\_B", null), "COLUMN_NAME", "TYPE_NAME"))
                    .containsExactly("ID NUMBER", "UP NUMBER", "TZ TIMESTAMPTZ", "LTZ TIMESTAMPLTZ");
            assertThat(read(sync.getPrimaryKeys(name, "MY\\_SHOP", "A\\_B"), "COLUMN_NAME"))
                    .containsExactly("ID");
            assertThat(read(sync.getImportedKeys(name, "MY\\_SHOP", "A\\_B"), "FKCOLUMN_NAME", "PKTABLE_NAME"))
                    .containsExactly("UP A_B");
            try (PreparedStatement zone = tool.prepareStatement("show parameters like 'TIMEZONE' in user;")) {
                assertThat(read(zone.executeQuery(), "value")).containsExactly("America/Los_Angeles");
            }
            assertThat(Rows.query(tool, "SELECT DAYOFWEEK('2024-03-10'::DATE)")).containsExactly("1");
        }
    }

    @Test
    void listsFunctions() throws SQLException {
        assertThat(read(metadata.getFunctions(database, "PUBLIC", "%"), "FUNCTION_NAME", "FUNCTION_TYPE"))
                .contains(
                        "TAXED " + DatabaseMetaData.functionNoTable, "SHELF " + DatabaseMetaData.functionReturnsTable);
        assertThat(read(metadata.getFunctionColumns(database, "PUBLIC", "TAXED", "%"), "COLUMN_NAME", "TYPE_NAME"))
                .containsExactly(" FLOAT", "PRICE NUMBER", "REGION VARCHAR");
        assertThat(read(metadata.getFunctionColumns(database, "PUBLIC", "SHELF", "%"), "COLUMN_NAME"))
                .containsExactly("TITLE", "PAGES", "N");
        assertThat(read(metadata.getProcedures(database, "PUBLIC", "%"), "PROCEDURE_NAME"))
                .isEmpty();
    }

    @Test
    void bindsNames() throws SQLException {
        try (PreparedStatement select = connection.prepareStatement(
                "SELECT count(IDENTIFIER(?)) AS IDENTIFIER(?), $greeting AS g FROM TABLE(?)")) {
            select.setString(1, "name");
            select.setString(2, "total");
            select.setString(3, "authors");
            assertThat(read(select.executeQuery(), "TOTAL", "G")).containsExactly("0 hello");
        }
        Rows.execute(connection, "CREATE SCHEMA scratch", "CREATE TABLE t (n INT)");
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO IDENTIFIER(?) VALUES (1)")) {
            insert.setString(1, "t");
            assertThat(insert.executeUpdate()).isOne();
        } finally {
            Rows.execute(connection, "DROP SCHEMA scratch", "USE SCHEMA public");
        }
    }

    @Test
    void givesDdlThatMakesTheSameSchema() throws SQLException {
        String ask = "SELECT get_ddl('schema', 'public') AS ddl";
        String ddl;
        try (PreparedStatement select = connection.prepareStatement(ask)) {
            ddl = read(select.executeQuery(), "DDL").getFirst();
        }
        try (Connection other = Server.shared().connectToNewDatabase(Map.of("MULTI_STATEMENT_COUNT", "0"))) {
            Rows.execute(other, ddl);
            assertThat(Rows.query(other, ask)).isEqualTo(Rows.query(connection, ask));
            assertThat(Rows.query(other, "SELECT taxed(pages, title) FROM TABLE(shelf(5))"))
                    .containsExactly("6.0");
        }
    }

    private static List<String> read(ResultSet rows, String... columns) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (rows) {
            while (rows.next()) {
                List<String> cells = new ArrayList<>();
                for (String column : columns) {
                    cells.add(rows.getString(column));
                }
                lines.add(String.join(" ", cells));
            }
        }
        return lines;
    }
}
