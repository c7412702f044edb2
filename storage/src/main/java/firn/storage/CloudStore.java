package firn.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/// Holds a cloud's [Bucket] to the contract of a store.
///
/// A library's exception may quote a request, and so its credentials. None is passed on, not even as a cause.
final class CloudStore implements ObjectStore {
    /// For what no library tries again: a read that breaks off, and a write that meets another.
    private static final int ATTEMPTS = 4;

    private static final int NOT_FOUND = 404;
    private static final int CONFLICT = 409;
    private static final int PRECONDITION_FAILED = 412;
    private static final int RANGE_NOT_SATISFIABLE = 416;
    private static final Set<String> NO_BUCKET = Set.of("NoSuchBucket", "ContainerNotFound");

    private static final Cache<Client, CloudStore> OPEN = Caffeine.newBuilder()
            .maximumSize(100)
            .expireAfterAccess(Duration.ofMinutes(10))
            .build();

    private final Bucket bucket;

    private record Client(StoreLocation location, Retries retries) {
        Bucket open() {
            return switch (location) {
                case StoreLocation.S3 s3 -> S3Bucket.open(s3, retries);
                case StoreLocation.Gcs gcs -> GcsBucket.open(gcs, retries);
                case StoreLocation.Azure azure -> AzureBucket.open(azure, retries);
                default -> throw new IllegalArgumentException("Not a cloud's bucket");
            };
        }
    }

    private interface Request<T> {
        T send() throws IOException;
    }

    private CloudStore(Bucket bucket) {
        this.bucket = bucket;
    }

    static ObjectStore shared(StoreLocation location, Retries retries) {
        try {
            return OPEN.get(new Client(location, retries), client -> new CloudStore(client.open()));
        } catch (RuntimeException _) {
            throw new SqlException(
                    ErrorCode.STORAGE_FAILURE, "The external location's credentials or endpoint are malformed.");
        }
    }

    @Override
    public StoredObject put(String key, InputStream content) {
        return spooled(key, content, file -> put(key, file));
    }

    @Override
    public StoredObject put(String key, Path file) {
        return send("write", key, () -> bucket.upload(key, file, false), _ -> false)
                .orElseThrow();
    }

    @Override
    public boolean putIfAbsent(String key, InputStream content) {
        return spooled(key, content, file -> {
            // A conflict may be with a write that is still under way, and that may yet fail.
            for (int attempt = 1; ; attempt++) {
                boolean last = attempt == ATTEMPTS;
                if (find(key).isPresent()) {
                    return false;
                }
                if (send(
                                "write",
                                key,
                                () -> bucket.upload(key, file, true),
                                refusal -> !last
                                        && (refusal.status() == PRECONDITION_FAILED || refusal.status() == CONFLICT))
                        .isPresent()) {
                    return true;
                }
            }
        });
    }

    @Override
    public InputStream open(String key, long offset, long length) {
        return new Resuming(key, null, offset, length);
    }

    @Override
    public InputStream openVersion(String key, String version, long offset, long length) {
        return new Resuming(key, version, offset, length);
    }

    @Override
    public Optional<StoredObject> find(String key) {
        return send("read", key, () -> bucket.describe(key), CloudStore::isMissing);
    }

    /// Leaves out the empty objects with which tools mark a folder.
    @Override
    public List<StoredObject> list(String prefix) {
        PortableKeys.requirePrefix(prefix);
        try {
            return bucket.list(prefix).stream()
                    .filter(object -> object.key().startsWith(prefix))
                    .filter(object -> !object.key().endsWith("/") || object.sizeBytes() > 0)
                    .sorted(Comparator.comparing(StoredObject::key))
                    .toList();
        } catch (IOException | RuntimeException e) {
            throw failure("list", prefix, e);
        }
    }

    @Override
    public void delete(String key) {
        Request<Boolean> request = () -> {
            bucket.delete(key);
            return true;
        };
        var _ = send("delete", key, request, CloudStore::isMissing);
    }

    /// A file has a length and can be sent again, and a source that fails has then changed nothing.
    private static <T> T spooled(String key, InputStream content, Function<Path, T> upload) {
        try {
            Path file = Files.createTempFile("upload", null);
            try {
                try (var spool = Files.newOutputStream(file, StandardOpenOption.WRITE)) {
                    content.transferTo(spool);
                }
                return upload.apply(file);
            } finally {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw StorageErrors.failure("write", key, e);
        }
    }

    /// Empty if the server's refusal is one that the caller expects.
    private <T> Optional<T> send(String action, String key, Request<T> request, Predicate<Bucket.Refusal> expected) {
        PortableKeys.require(key);
        try {
            return Optional.of(request.send());
        } catch (IOException | RuntimeException e) {
            if (refusalIn(e).filter(expected).isPresent()) {
                return Optional.empty();
            }
            throw failure(action, key, e);
        }
    }

    private static boolean isMissing(Bucket.Refusal refusal) {
        return refusal.status() == NOT_FOUND && !NO_BUCKET.contains(String.valueOf(refusal.code()));
    }

    private Optional<Bucket.Refusal> refusalIn(Throwable failure) {
        return causes(failure)
                .flatMap(cause -> bucket.refusalIn(cause).stream())
                .findFirst();
    }

    private SqlException failure(String action, String key, Throwable failure) {
        String reason = refusalIn(failure)
                .map(CloudStore::reason)
                .or(() ->
                        causes(failure).flatMap(cause -> reason(cause).stream()).reduce((_, deeper) -> deeper))
                .orElse("The request failed with "
                        + causes(failure).toList().getLast().getClass().getSimpleName());
        return StorageErrors.failure(action, key, reason);
    }

    private static String reason(Bucket.Refusal refusal) {
        String code = Objects.requireNonNullElse(refusal.code(), "");
        return "The store answered with status %d%s%s"
                .formatted(
                        refusal.status(),
                        code.matches("[A-Za-z]{1,60}") ? " (" + code + ")" : "",
                        switch (refusal.status()) {
                            case 301, 302, 303, 307, 308 ->
                                ". Redirects are not followed: the bucket may be in another region";
                            case 401, 403 -> ". Check the credentials, and what they permit";
                            default -> "";
                        });
    }

    private static Optional<String> reason(Throwable cause) {
        return Optional.ofNullable(
                switch (cause) {
                    case UnknownHostException _, UnresolvedAddressException _ -> "The endpoint's host is not known";
                    case ConnectException _ -> "The endpoint cannot be reached";
                    case SocketTimeoutException _, HttpTimeoutException _ -> "The endpoint did not answer in time";
                    case SSLException _ -> "No secure connection to the endpoint could be made";
                    case EOFException _ -> "The connection ended early";
                    default -> null;
                });
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }

    /// Reads one version of an object to the end of a range, on a new connection whenever one breaks.
    private final class Resuming extends BulkInputStream {
        private final String key;
        private @Nullable String version;
        private long position;
        private long end;
        private InputStream bytes = InputStream.nullInputStream();

        Resuming(String key, @Nullable String version, long offset, long length) {
            this.key = key;
            this.version = version;
            this.position = offset;
            this.end = length > Long.MAX_VALUE - offset ? Long.MAX_VALUE : offset + length;
            connect();
        }

        @Override
        public int read(byte[] buffer, int offset, int length) {
            if (length == 0) {
                return 0;
            }
            for (int attempt = 1; position < end; attempt++) {
                try {
                    int count = bytes.read(buffer, offset, (int) Math.min(length, end - position));
                    if (count < 0) {
                        throw new EOFException();
                    }
                    position += count;
                    return count;
                } catch (IOException | RuntimeException e) {
                    if (attempt == ATTEMPTS) {
                        throw failure("read", key, e);
                    }
                }
                close();
                connect();
            }
            return -1;
        }

        @Override
        public void close() {
            try {
                bytes.close();
            } catch (IOException _) {
                // All that was wanted has been read, or will be asked for again.
            }
        }

        private void connect() {
            Optional<Bucket.Download> answer = position == end
                    ? Optional.empty()
                    : send(
                            "read",
                            key,
                            () -> bucket.download(key, position, end),
                            refusal -> isMissing(refusal) || refusal.status() == RANGE_NOT_SATISFIABLE);
            Bucket.Download download = answer.orElseGet(() -> {
                StoredObject object = find(key).orElseThrow(() -> StorageErrors.notFound(key));
                return new Bucket.Download(
                        InputStream.nullInputStream(), object.version(), position, object.sizeBytes());
            });
            bytes = download.bytes();
            end = Math.min(end, download.objectBytes());
            if (version != null && !version.equals(download.version())) {
                close();
                throw StorageErrors.changed(key);
            }
            if (position < end && download.start() != position) {
                close();
                throw StorageErrors.failure("read", key, "The store does not serve parts of an object");
            }
            version = download.version();
        }
    }
}
