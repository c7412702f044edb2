package firn.services.statement.listing;

import firn.catalog.Event;
import firn.catalog.Event.Figure;
import firn.catalog.Events;
import firn.services.statement.Listing;
import firn.services.statement.Statements;
import firn.sql.ErrorCode;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The columns of the histories of statements, accesses and logins. What Firn does not measure is NULL.
final class EventListings {
    static final Listing<Event.Query> QUERY_VIEW = queries("FAIL", "INCIDENT").pick("""
            QUERY_ID QUERY_TEXT DATABASE_ID DATABASE_NAME SCHEMA_ID SCHEMA_NAME QUERY_TYPE SESSION_ID AUTHN_EVENT_ID
            USER_NAME ROLE_NAME WAREHOUSE_ID WAREHOUSE_NAME WAREHOUSE_SIZE WAREHOUSE_TYPE CLUSTER_NUMBER QUERY_TAG
            EXECUTION_STATUS ERROR_CODE ERROR_MESSAGE START_TIME END_TIME TOTAL_ELAPSED_TIME BYTES_SCANNED
            PERCENTAGE_SCANNED_FROM_CACHE BYTES_WRITTEN BYTES_WRITTEN_TO_RESULT BYTES_READ_FROM_RESULT ROWS_PRODUCED
            ROWS_INSERTED ROWS_UPDATED ROWS_DELETED ROWS_UNLOADED BYTES_DELETED PARTITIONS_SCANNED PARTITIONS_TOTAL
            BYTES_SPILLED_TO_LOCAL_STORAGE BYTES_SPILLED_TO_REMOTE_STORAGE BYTES_SENT_OVER_THE_NETWORK COMPILATION_TIME
            EXECUTION_TIME QUEUED_PROVISIONING_TIME QUEUED_REPAIR_TIME QUEUED_OVERLOAD_TIME TRANSACTION_BLOCKED_TIME
            CREDITS_USED_CLOUD_SERVICES RELEASE_VERSION IS_CLIENT_GENERATED_STATEMENT TRANSACTION_ID ROLE_TYPE QUERY_HASH
            QUERY_PARAMETERIZED_HASH ROWS_WRITTEN_TO_RESULT USER_TYPE BYTES_FROM_CACHE""");

    static final Listing<Event.Query> QUERY_FUNCTION =
            queries("FAILED_WITH_ERROR", "FAILED_WITH_INCIDENT").pick("""
            QUERY_ID QUERY_TEXT DATABASE_NAME SCHEMA_NAME QUERY_TYPE SESSION_ID AUTHN_EVENT_ID USER_NAME USER_TYPE
            ROLE_NAME WAREHOUSE_NAME WAREHOUSE_SIZE WAREHOUSE_TYPE CLUSTER_NUMBER QUERY_TAG EXECUTION_STATUS ERROR_CODE
            ERROR_MESSAGE START_TIME END_TIME TOTAL_ELAPSED_TIME BYTES_SCANNED ROWS_PRODUCED COMPILATION_TIME
            EXECUTION_TIME QUEUED_PROVISIONING_TIME QUEUED_REPAIR_TIME QUEUED_OVERLOAD_TIME TRANSACTION_BLOCKED_TIME
            CREDITS_USED_CLOUD_SERVICES RELEASE_VERSION IS_CLIENT_GENERATED_STATEMENT QUERY_HASH QUERY_PARAMETERIZED_HASH
            TRANSACTION_ID BYTES_WRITTEN_TO_RESULT ROWS_WRITTEN_TO_RESULT ROWS_INSERTED PARTITIONS_SCANNED
            PARTITIONS_TOTAL PERCENTAGE_SCANNED_FROM_CACHE BYTES_FROM_CACHE""");

    /// For the statements that have accesses.
    static final Listing<Event.Query> ACCESSES = new Listing<Event.Query>()
            .text("QUERY_ID", Event.Query::queryId)
            .timestamp("QUERY_START_TIME", query -> Instant.ofEpochMilli(query.startTime()))
            .text("USER_NAME", query -> query.caller().userName())
            .document(
                    "DIRECT_OBJECTS_ACCESSED",
                    DataType.ARRAY,
                    query -> accesses(query).direct())
            .document(
                    "BASE_OBJECTS_ACCESSED",
                    DataType.ARRAY,
                    query -> accesses(query).base())
            .document(
                    "OBJECTS_MODIFIED", DataType.ARRAY, query -> accesses(query).modified())
            .document(
                    "OBJECT_MODIFIED_BY_DDL",
                    DataType.OBJECT,
                    query -> accesses(query).modifiedByDdl())
            .document("POLICIES_REFERENCED", DataType.ARRAY, _ -> "[]")
            .absent("PARENT_QUERY_ID", "ROOT_QUERY_ID");

    static final Listing<Events.Stored<Event.Login>> LOGIN_VIEW = logins(new Listing<Events.Stored<Event.Login>>()
            .number("EVENT_ID", Events.Stored::id)
            .timestamp(
                    "EVENT_TIMESTAMP",
                    login -> Instant.ofEpochMilli(login.event().time())));

    static final Listing<Events.Stored<Event.Login>> LOGIN_FUNCTION =
            logins(LOGIN_VIEW.pick("EVENT_TIMESTAMP EVENT_ID"));

    private EventListings() {}

    private static Listing<Event.Query> queries(String failed, String incident) {
        Listing<Event.Query> listing = new Listing<Event.Query>()
                .text("QUERY_ID", Event.Query::queryId)
                .text("QUERY_TEXT", Event.Query::text)
                .text("QUERY_TYPE", Event.Query::type)
                .number("SESSION_ID", query -> query.caller().sessionId())
                .text("USER_NAME", query -> query.caller().userName())
                .text("USER_TYPE", query -> query.caller().userType())
                .text("ROLE_NAME", query -> query.caller().role())
                .constant("ROLE_TYPE", "ROLE")
                .text(
                        "WAREHOUSE_SIZE",
                        query -> query.usedWarehouse() ? query.caller().warehouseSize() : null)
                .text("WAREHOUSE_TYPE", query -> query.usedWarehouse() ? "STANDARD" : null)
                .text("QUERY_TAG", query -> query.caller().tag())
                .text("EXECUTION_STATUS", query -> status(query, failed, incident))
                .number("ERROR_CODE", query -> code(query.error()))
                .text("ERROR_MESSAGE", query -> message(query.error()))
                .timestamp("START_TIME", query -> Instant.ofEpochMilli(query.startTime()))
                .timestamp("END_TIME", query -> Instant.ofEpochMilli(query.time()))
                .number("TOTAL_ELAPSED_TIME", query -> query.time() == 0 ? null : query.time() - query.startTime())
                .constant("RELEASE_VERSION", Statements.DIALECT_VERSION)
                .truth("IS_CLIENT_GENERATED_STATEMENT", _ -> false)
                .number("TRANSACTION_ID", Event.Query::transactionId)
                .absent("QUERY_HASH", "QUERY_PARAMETERIZED_HASH")
                .with("PERCENTAGE_SCANNED_FROM_CACHE", DataType.FLOAT, EventListings::shareFromCache)
                .absent(DataType.FLOAT, "CREDITS_USED_CLOUD_SERVICES")
                .absent(
                        DataType.INTEGER,
                        "AUTHN_EVENT_ID",
                        "BYTES_WRITTEN",
                        "BYTES_WRITTEN_TO_RESULT",
                        "BYTES_READ_FROM_RESULT",
                        "BYTES_DELETED",
                        "BYTES_SPILLED_TO_REMOTE_STORAGE",
                        "BYTES_SENT_OVER_THE_NETWORK");
        for (Figure figure : Figure.values()) {
            listing = listing.number(figure.name(), query -> query.figures().get(figure));
        }
        listing = named(listing, "DATABASE", Event.Caller::database);
        listing = named(listing, "SCHEMA", Event.Caller::schema);
        return named(listing, "WAREHOUSE", Event.Caller::warehouse);
    }

    private static Listing<Event.Query> named(
            Listing<Event.Query> listing, String kind, Function<Event.Caller, Event.@Nullable Named> part) {
        Function<Event.Query, Optional<Event.Named>> named = query -> Optional.ofNullable(part.apply(query.caller()));
        return listing.number(
                        kind + "_ID",
                        query -> named.apply(query).map(Event.Named::id).orElse(null))
                .text(
                        kind + "_NAME",
                        query -> named.apply(query).map(Event.Named::name).orElse(null));
    }

    private static Value shareFromCache(Event.Query query) {
        Long cached = query.figures().get(Figure.BYTES_FROM_CACHE);
        return cached == null
                ? Value.NULL
                : new Value.Real((double) cached / Math.max(1, query.figures().getOrDefault(Figure.BYTES_SCANNED, 0L)));
    }

    private static String status(Event.Query query, String failed, String incident) {
        Event.Fault error = query.error();
        if (error == null) {
            return query.time() == 0 ? "RUNNING" : "SUCCESS";
        }
        return error.code().equals(ErrorCode.INTERNAL_ERROR.code()) ? incident : failed;
    }

    private static Listing<Events.Stored<Event.Login>> logins(Listing<Events.Stored<Event.Login>> start) {
        return start.constant("EVENT_TYPE", "LOGIN")
                .text(
                        "USER_NAME",
                        login -> Optional.ofNullable(login.event().user())
                                .map(Event.Named::name)
                                .orElse(null))
                .text("CLIENT_IP", login -> login.event().address())
                .text("REPORTED_CLIENT_TYPE", login -> clientType(login.event().client()))
                .text("REPORTED_CLIENT_VERSION", login -> login.event().client().replaceFirst("^[^ ]* ?", ""))
                .text("FIRST_AUTHENTICATION_FACTOR", login -> login.event().firstFactor())
                .text("SECOND_AUTHENTICATION_FACTOR", login -> login.event().secondFactor())
                .yesOrNo("IS_SUCCESS", login -> login.event().error() == null)
                .number("ERROR_CODE", login -> code(login.event().error()))
                .text("ERROR_MESSAGE", login -> message(login.event().error()))
                .absent(DataType.INTEGER, "RELATED_EVENT_ID")
                .absent("CONNECTION");
    }

    private static String clientType(String client) {
        return switch (client.split(" ", 2)[0]) {
            case "JDBC" -> "JDBC_DRIVER";
            case "ODBC" -> "ODBC_DRIVER";
            case "PythonConnector" -> "PYTHON_DRIVER";
            case "JavaScript" -> "JAVASCRIPT_DRIVER";
            default -> "OTHER";
        };
    }

    private static Event.Accesses accesses(Event.Query query) {
        return Objects.requireNonNull(query.accesses());
    }

    private static @Nullable Long code(Event.@Nullable Fault error) {
        return error == null ? null : Long.valueOf(error.code());
    }

    private static @Nullable String message(Event.@Nullable Fault error) {
        return error == null ? null : error.message();
    }
}
