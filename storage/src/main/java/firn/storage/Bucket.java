package firn.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The requests that [CloudStore] needs of a cloud's library. Each throws what that library throws, after its retries.
interface Bucket {
    Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    Duration READ_TIMEOUT = Duration.ofSeconds(60);

    /// The start of an answer to a read.
    ///
    /// @param start the offset of the first byte, which a server that ignores ranges gives as 0
    /// @param objectBytes the size of the whole object
    record Download(InputStream bytes, String version, long start, long objectBytes) {
        /// @param contentRange such as `bytes 2-4/10`; null if the answer has the whole object
        static Download of(InputStream bytes, String version, @Nullable String contentRange, long contentLength) {
            if (contentRange == null) {
                return new Download(bytes, version, 0, contentLength);
            }
            List<String> numbers = List.of(contentRange.split("[ /-]"));
            return new Download(bytes, version, Long.parseLong(numbers.get(1)), Long.parseLong(numbers.getLast()));
        }
    }

    /// A server's answer that is no success.
    record Refusal(int status, @Nullable String code) {}

    StoredObject upload(String key, Path file, boolean onlyIfAbsent) throws IOException;

    /// The bytes before `end`, which is `Long.MAX_VALUE` for the rest of the object.
    Download download(String key, long start, long end) throws IOException;

    StoredObject describe(String key) throws IOException;

    List<StoredObject> list(String prefix) throws IOException;

    void delete(String key) throws IOException;

    Optional<Refusal> refusalIn(Throwable failure);

    static String range(long start, long end) {
        return "bytes=" + start + "-" + (end == Long.MAX_VALUE ? "" : end - 1);
    }
}
