package firn.sql;

import static firn.sql.ParameterDomain.BINARY_INPUT;
import static firn.sql.ParameterDomain.BINARY_OUTPUT;
import static firn.sql.ParameterDomain.CENTURY_START;
import static firn.sql.ParameterDomain.CLIENT_TIMESTAMP;
import static firn.sql.ParameterDomain.COUNT;
import static firn.sql.ParameterDomain.DAY_OF_WEEK;
import static firn.sql.ParameterDomain.FLAG;
import static firn.sql.ParameterDomain.INDENT;
import static firn.sql.ParameterDomain.ISOLATION;
import static firn.sql.ParameterDomain.NULL_ORDER;
import static firn.sql.ParameterDomain.POLICY;
import static firn.sql.ParameterDomain.RESULT_FORMAT;
import static firn.sql.ParameterDomain.SECONDS_IN_A_WEEK;
import static firn.sql.ParameterDomain.TEXT;
import static firn.sql.ParameterDomain.TIMESTAMP_KIND;
import static firn.sql.ParameterDomain.TIME_ZONE;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/// The parameters that a session can set, with Snowflake's defaults. The names are stored.
public enum SessionParameter {
    ABORT_DETACHED_QUERY(FLAG, "false", "Whether a query is canceled when its client disappears."),
    AUTOCOMMIT(FLAG, "true", "Whether each statement outside a transaction commits by itself."),
    BINARY_INPUT_FORMAT(BINARY_INPUT, "HEX", "How text converts to BINARY."),
    BINARY_OUTPUT_FORMAT(BINARY_OUTPUT, "HEX", "How BINARY converts to text."),
    CLIENT_ENABLE_LOG_INFO_STATEMENT_PARAMETERS(FLAG, "false", "Whether JDBC logs bound values."),
    CLIENT_HONOR_CLIENT_TZ_FOR_TIMESTAMP_NTZ(FLAG, "true", "Whether JDBC reads TIMESTAMP_NTZ in the client's zone."),
    CLIENT_MEMORY_LIMIT(COUNT, "1536", "The megabytes that JDBC may use for a result."),
    CLIENT_METADATA_REQUEST_USE_CONNECTION_CTX(FLAG, "false", "Whether JDBC's metadata keeps to the current schema."),
    CLIENT_METADATA_USE_SESSION_DATABASE(FLAG, "false", "Whether JDBC's metadata keeps to the current database."),
    CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED(FLAG, "false", "Whether drivers report usage to their maker."),
    CLIENT_PREFETCH_THREADS(COUNT, "4", "How many chunks of a result a driver fetches at once."),
    CLIENT_RESULT_CHUNK_SIZE(COUNT, "160", "The megabytes that JDBC allows for one chunk of a result."),
    CLIENT_RESULT_COLUMN_CASE_INSENSITIVE(FLAG, "false", "Whether JDBC finds a result's columns in any case."),
    CLIENT_SESSION_KEEP_ALIVE(FLAG, "false", "Whether the driver keeps an idle session alive."),
    CLIENT_SESSION_KEEP_ALIVE_HEARTBEAT_FREQUENCY(COUNT, "3600", "The seconds between a driver's heartbeats."),
    CLIENT_STAGE_ARRAY_BINDING_THRESHOLD(COUNT, "2147483647", "How many bound values make a driver stage them."),
    CLIENT_TELEMETRY_ENABLED(FLAG, "false", "Whether drivers report usage to the server, which discards it."),
    CLIENT_TIMESTAMP_TYPE_MAPPING(CLIENT_TIMESTAMP, "TIMESTAMP_LTZ", "The type of a timestamp that JDBC binds."),
    DATE_INPUT_FORMAT(TEXT, "AUTO", "How text converts to DATE."),
    DATE_OUTPUT_FORMAT(TEXT, "YYYY-MM-DD", "How DATE converts to text."),
    DEFAULT_NULL_ORDERING(NULL_ORDER, "LAST", "Where NULL sorts in ascending order."),
    ERROR_ON_NONDETERMINISTIC_MERGE(FLAG, "true", "Whether MERGE fails when several rows match one."),
    ERROR_ON_NONDETERMINISTIC_UPDATE(FLAG, "false", "Whether UPDATE fails when several rows match one."),
    JDBC_ENABLE_PUT_GET(FLAG, "true", "Whether JDBC runs PUT and GET."),
    JDBC_QUERY_RESULT_FORMAT(RESULT_FORMAT, "JSON", "How results travel to JDBC."),
    JDBC_TREAT_DECIMAL_AS_INT(FLAG, "true", "Whether JDBC reports a NUMBER of scale 0 as BIGINT."),
    JDBC_TREAT_TIMESTAMP_NTZ_AS_UTC(FLAG, "false", "Whether JDBC reads TIMESTAMP_NTZ as UTC."),
    JDBC_USE_SESSION_TIMEZONE(FLAG, "true", "Whether JDBC reads dates and times in the session's zone."),
    JS_TREAT_INTEGER_AS_BIGINT(FLAG, "false", "Whether Node reads a NUMBER of scale 0 as a big integer."),
    JSON_INDENT(INDENT, "2", "The blanks for each level of a semi-structured value in a result."),
    LOCK_TIMEOUT(COUNT, "43200", "The seconds that a statement waits for a lock."),
    MULTI_STATEMENT_COUNT(COUNT, "1", "How many statements a request holds; 0 for any number."),
    ODBC_QUERY_RESULT_FORMAT(RESULT_FORMAT, "JSON", "How results travel to ODBC."),
    ODBC_TREAT_BIG_NUMBER_AS_STRING(FLAG, "false", "Whether ODBC reports a NUMBER too long for BIGINT as text."),
    ODBC_TREAT_DECIMAL_AS_INT(FLAG, "false", "Whether ODBC reports a NUMBER of scale 0 as BIGINT."),
    PYTHON_CONNECTOR_QUERY_RESULT_FORMAT(RESULT_FORMAT, "ARROW", "How results travel to Python."),
    QUERY_TAG(TEXT, "", "A label for the session's statements."),
    QUOTED_IDENTIFIERS_IGNORE_CASE(FLAG, "false", "Whether quoted names are folded to upper case too."),
    ROWS_PER_RESULTSET(COUNT, "0", "The most rows that a query returns; 0 for no limit."),
    SEARCH_PATH(TEXT, "$current, $public", "The schemas in which a query looks for a name of one part."),
    STATEMENT_QUEUED_TIMEOUT_IN_SECONDS(COUNT, "0", "The seconds that a statement may queue; 0 for no limit."),
    STATEMENT_TIMEOUT_IN_SECONDS(SECONDS_IN_A_WEEK, "172800", "The seconds that a statement may take; 0 for a week."),
    TIME_INPUT_FORMAT(TEXT, "AUTO", "How text converts to TIME."),
    TIME_OUTPUT_FORMAT(TEXT, "HH24:MI:SS", "How TIME converts to text."),
    TIMESTAMP_DAY_IS_ALWAYS_24H(FLAG, "false", "Whether adding a day to a timestamp ignores daylight saving."),
    TIMESTAMP_INPUT_FORMAT(TEXT, "AUTO", "How text converts to a timestamp."),
    TIMESTAMP_LTZ_OUTPUT_FORMAT(TEXT, "", "How TIMESTAMP_LTZ converts to text; empty for TIMESTAMP_OUTPUT_FORMAT."),
    TIMESTAMP_NTZ_OUTPUT_FORMAT(
            TEXT,
            "YYYY-MM-DD HH24:MI:SS.FF3",
            "How TIMESTAMP_NTZ converts to text; empty for TIMESTAMP_OUTPUT_FORMAT."),
    TIMESTAMP_OUTPUT_FORMAT(TEXT, "YYYY-MM-DD HH24:MI:SS.FF3 TZHTZM", "How a timestamp converts to text."),
    TIMESTAMP_TYPE_MAPPING(TIMESTAMP_KIND, "TIMESTAMP_NTZ", "The type that TIMESTAMP stands for."),
    TIMESTAMP_TZ_OUTPUT_FORMAT(TEXT, "", "How TIMESTAMP_TZ converts to text; empty for TIMESTAMP_OUTPUT_FORMAT."),
    TIMEZONE(TIME_ZONE, "America/Los_Angeles", "The session's time zone."),
    TRANSACTION_ABORT_ON_ERROR(FLAG, "false", "Whether a failed statement ends its transaction."),
    TRANSACTION_DEFAULT_ISOLATION_LEVEL(ISOLATION, "READ COMMITTED", "What a transaction sees of others."),
    TWO_DIGIT_CENTURY_START(CENTURY_START, "1970", "The earliest year that two digits stand for."),
    USE_CACHED_RESULT(FLAG, "true", "Whether an earlier result may answer a query."),
    WEEK_OF_YEAR_POLICY(POLICY, "0", "Week 1 holds four days of the year (0) or 1 January (1)."),
    WEEK_START(DAY_OF_WEEK, "0", "The first day of the week, from 1 for Monday; 0 for ISO weeks.");

    private static final Map<String, SessionParameter> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(Enum::name, parameter -> parameter));

    private final ParameterDomain domain;
    private final String defaultValue;
    private final String description;

    SessionParameter(ParameterDomain domain, String defaultValue, String description) {
        this.domain = domain;
        this.defaultValue = defaultValue;
        this.description = description;
    }

    /// The name may be in any case.
    public static Optional<SessionParameter> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name.toUpperCase(Locale.ROOT)));
    }

    public ParameterDomain.Type type() {
        return domain.type();
    }

    public String defaultValue() {
        return defaultValue;
    }

    public String description() {
        return description;
    }

    /// The value in its canonical spelling. Throws if the parameter cannot take it, or Firn would not honour it.
    public String validate(String value) {
        String canonical = domain.canonical(value)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_PARAMETER_VALUE,
                        "SQL compilation error:\ninvalid value [%s] for parameter '%s'".formatted(value, name())));
        if (onlyDefaultIsHonoured() && !canonical.equals(defaultValue)) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED_FEATURE, "Unsupported feature '%s = %s'.".formatted(name(), canonical));
        }
        return canonical;
    }

    private boolean onlyDefaultIsHonoured() {
        return switch (this) {
            case ABORT_DETACHED_QUERY, CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED, CLIENT_STAGE_ARRAY_BINDING_THRESHOLD ->
                true;
            default -> false;
        };
    }
}
