package firn.warehouse;

import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.Traces;
import firn.storage.StorageErrors;
import firn.warehouse.api.Reply;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.util.Objects;
import java.util.function.Supplier;

/// Turns whatever a task throws into a reply.
final class Failures {
    private static final System.Logger LOG = System.getLogger(Failures.class.getName());

    private Failures() {}

    static Reply asReply(String taskId, Supplier<Reply> task) {
        try {
            return task.get();
        } catch (SqlException e) {
            boolean isIncident =
                    e.errorCode() == ErrorCode.INTERNAL_ERROR || e.errorCode() == ErrorCode.STORAGE_FAILURE;
            return new Reply.Failed(
                    e.errorCode(),
                    String.valueOf(e.getMessage()),
                    e.position().orElse(null),
                    isIncident ? report(taskId, e) : null);
        } catch (UncheckedIOException e) {
            String reason = StorageErrors.reason(Objects.requireNonNull(e.getCause()));
            return new Reply.Failed(
                    ErrorCode.STORAGE_FAILURE,
                    "The warehouse failed to read or write a file: %s.".formatted(reason),
                    null,
                    report(taskId, e));
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            return new Reply.Failed(
                    ErrorCode.INTERNAL_ERROR,
                    "SQL execution internal error. The server's incidents.log has the cause.",
                    null,
                    report(taskId, e));
        }
    }

    /// Logs a failure without its messages, and gives all of it for the server to keep apart from its logs.
    private static String report(String taskId, Throwable failure) {
        LOG.log(Level.ERROR, "Task " + taskId + " failed: " + Traces.withoutValues(failure));
        return Traces.inFull(failure);
    }
}
