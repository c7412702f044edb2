package firn.catalog;

import firn.planner.plan.OperatorRun;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Something that happened in an account. The names of the records and of their components are stored. Times are
/// milliseconds since 1970.
public sealed interface Event {
    long time();

    /// A statement, or a request of several.
    ///
    /// @param time when it ended; 0 while it runs
    /// @param error null unless it failed
    /// @param accesses null unless it succeeded, and read or changed an object
    /// @param operators null if no warehouse ran any, or they would tell what a secure object hides
    record Query(
            long time,
            long startTime,
            String queryId,
            String text,
            String type,
            Caller caller,
            boolean usedWarehouse,
            long transactionId,
            @Nullable Fault error,
            Map<Figure, Long> figures,
            @Nullable Accesses accesses,
            @Nullable List<OperatorRun> operators)
            implements Event {}

    /// A session, as a statement found it.
    record Caller(
            long sessionId,
            long userId,
            String userName,
            String userType,
            String role,
            @Nullable Named database,
            @Nullable Named schema,
            @Nullable Named warehouse,
            @Nullable String warehouseSize,
            String tag) {}

    /// An object. Its id is null if the name is of nothing that is stored
    record Named(@Nullable Long id, String name) {}

    record Fault(String code, String message) {}

    /// What is measured of a statement, by the names of QUERY_HISTORY's columns.
    enum Figure {
        BYTES_SCANNED,
        BYTES_FROM_CACHE,
        BYTES_SPILLED_TO_LOCAL_STORAGE,
        PARTITIONS_SCANNED,
        PARTITIONS_TOTAL,
        ROWS_PRODUCED,
        ROWS_INSERTED,
        ROWS_UPDATED,
        ROWS_DELETED,
        ROWS_UNLOADED,
        ROWS_WRITTEN_TO_RESULT,
        COMPILATION_TIME,
        QUEUED_OVERLOAD_TIME,
        QUEUED_PROVISIONING_TIME,
        QUEUED_REPAIR_TIME,
        TRANSACTION_BLOCKED_TIME,
        CLUSTER_NUMBER,
        EXECUTION_TIME
    }

    /// ACCESS_HISTORY's cells, as canonical text.
    record Accesses(
            String direct,
            String base,
            String modified,
            @Nullable String modifiedByDdl) {}

    /// An attempt to log in.
    ///
    /// @param user null if it named none that exists
    record Login(
            long time,
            @Nullable Named user,
            String address,
            String client,
            String firstFactor,
            @Nullable String secondFactor,
            @Nullable Fault error)
            implements Event {}

    /// A row of WAREHOUSE_EVENTS_HISTORY.
    ///
    /// @param cluster null if it concerns all
    /// @param size null, like `clusters`, unless the warehouse has become consistent
    record Warehouse(
            long time,
            Named warehouse,
            @Nullable Integer cluster,
            String name,
            @Nullable String reason,
            boolean completed,
            @Nullable Initiator initiator,
            @Nullable String size,
            @Nullable Integer clusters)
            implements Event {}

    /// The statement that brought something about.
    record Initiator(String userName, String role, String queryId) {}

    /// A user or role was dropped.
    ///
    /// @param user a user's properties; null for a role
    record Departure(
            long time, Named who, long createdAt, @Nullable String comment, Definition.@Nullable User user)
            implements Event {}
}
