package firn.warehouse.api;

import firn.planner.dml.RowAction;
import firn.planner.table.Counter;
import firn.planner.table.CounterSource;
import firn.planner.table.Partition;
import firn.sql.ErrorCode;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.storage.DigestedObject;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The outcome of a [Task].
public sealed interface Reply
        permits QueryResult,
                Reply.Written,
                Reply.WrittenMany,
                Reply.Modified,
                Reply.Loaded,
                Reply.Unloaded,
                Reply.Inferred,
                Reply.Exported,
                Reply.Measured,
                Reply.Failed,
                Reply.Question {
    /// The items of several replies of one kind, in order.
    static <R extends Reply, T> List<T> all(List<Reply> replies, Class<R> kind, Function<R, List<T>> items) {
        return replies.stream().map(kind::cast).map(items).flatMap(List::stream).toList();
    }

    /// Durable partitions, in the order of their rows. None is empty.
    record Written(List<Partition> partitions) implements Reply {
        public long rowCount() {
            return partitions.stream().mapToLong(Partition::rowCount).sum();
        }
    }

    /// One for each of the task's targets.
    record WrittenMany(List<Written> tables) implements Reply {}

    /// The partitions that replace those at some locations, and how many rows had each action.
    record Modified(List<Partition> added, List<String> removed, Map<RowAction, Long> counts) implements Reply {}

    /// The partitions of a load, as in [Written].
    ///
    /// @param files one for each of the task's files
    record Loaded(List<Partition> partitions, List<FileOutcome> files) implements Reply {}

    record Exported(List<Blob> blobs) implements Reply {}

    record Inferred(List<InferredColumn> columns) implements Reply {}

    /// Durable files, in the order of their rows. None is empty.
    record Unloaded(List<UnloadedFile> files) implements Reply {}

    /// One file of an unload.
    ///
    /// @param partition null for NULL, and if there is none
    /// @param inputBytes its size before compression
    record UnloadedFile(@Nullable String partition, DigestedObject object, long rowCount, long inputBytes) {}

    /// Another reply in transit; [TaskRunner] takes it out.
    record Measured(Reply reply, Usage usage) implements Reply {}

    /// Not yet the outcome: the task waits for a `CounterSource.Block`.
    sealed interface Question extends Reply {}

    /// An empty block fails the task.
    record Takes(Counter counter, long count) implements Question {}

    /// Any block will do.
    record GivesBack(Counter counter, CounterSource.Block unused) implements Question {}

    /// A `SqlException` in transit; [TaskRunner] throws it again.
    ///
    /// @param trace in full, of a failure that is not the user's doing
    record Failed(
            ErrorCode errorCode,
            String message,
            @Nullable Position position,
            @Nullable String trace) implements Reply {
        public SqlException exception() {
            return new SqlException(
                    errorCode,
                    message,
                    position,
                    trace == null ? null : new IllegalStateException("In the warehouse: " + trace));
        }
    }
}
