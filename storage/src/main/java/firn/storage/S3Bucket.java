package firn.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.retries.api.RetryStrategy;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// Amazon S3, and the stores that speak its protocol. The bucket is in the path, so the host is always the endpoint's.
final class S3Bucket implements Bucket {
    private static final long PART_BYTES = 64L << 20;
    private static final long MAX_PARTS = 10_000;

    private final StoreLocation.S3 location;
    private final String bucket;
    private final S3Client client;

    private S3Bucket(StoreLocation.S3 location, Retries retries) {
        this.location = location;
        this.bucket = location.bucket();
        this.client = S3Client.builder()
                .endpointOverride(URI.create(location.endpoint()))
                .region(Region.of(location.region()))
                .credentialsProvider(credentials(location.credentials()))
                .defaultsMode(DefaultsMode.STANDARD)
                .disableS3ExpressSessionAuth(true)
                // Few other stores know Amazon's newer checksums or its chunked bodies. All know Content-MD5.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.pathStyleAccessEnabled(true).chunkedEncodingEnabled(false))
                .overrideConfiguration(all ->
                        all.defaultProfileFile(ProfileFile.aggregator().build()).retryStrategy(strategy(retries)))
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(CONNECT_TIMEOUT)
                        .socketTimeout(READ_TIMEOUT))
                .build();
    }

    static Bucket open(StoreLocation.S3 location, Retries retries) {
        return new S3Bucket(location, retries);
    }

    /// Without the library's circuit breaker, which would end all retries after a hundred that failed.
    private static RetryStrategy strategy(Retries retries) {
        var pauses = BackoffStrategy.exponentialDelayHalfJitter(Retries.FIRST_PAUSE, Retries.LONGEST_PAUSE);
        return AwsRetryStrategy.standardRetryStrategy().toBuilder()
                .maxAttempts(retries.attempts)
                .backoffStrategy(pauses)
                .throttlingBackoffStrategy(pauses)
                .circuitBreakerEnabled(false)
                .retryOnException(failure -> failure instanceof S3Exception refused
                        && refused.awsErrorDetails() != null
                        && "OperationAborted".equals(refused.awsErrorDetails().errorCode()))
                .build();
    }

    private static AwsCredentialsProvider credentials(Credentials given) {
        String id = given.part(Credentials.AWS_KEY_ID);
        String secret = given.part(Credentials.AWS_SECRET_KEY);
        String token = given.part(Credentials.AWS_TOKEN);
        if (id == null) {
            return AnonymousCredentialsProvider.create();
        }
        return StaticCredentialsProvider.create(
                token == null
                        ? AwsBasicCredentials.create(id, secret)
                        : AwsSessionCredentials.create(id, secret, token));
    }

    @Override
    public StoredObject upload(String key, Path file, boolean onlyIfAbsent) throws IOException {
        long size = Files.size(file);
        String condition = onlyIfAbsent ? "*" : null;
        if (size > PART_BYTES) {
            return object(key, size, Instant.now(), uploadInParts(key, file, size, condition));
        }
        String md5 = Md5.base64(part(file, 0, size));
        String tag = client.putObject(
                        put -> put.bucket(bucket)
                                .key(key)
                                .contentMD5(md5)
                                .ifNoneMatch(condition)
                                .serverSideEncryption(location.encryption())
                                .ssekmsKeyId(location.kmsKey()),
                        body(file, 0, size))
                .eTag();
        return object(key, size, Instant.now(), tag);
    }

    private String uploadInParts(String key, Path file, long size, @Nullable String condition) throws IOException {
        String id = client.createMultipartUpload(start -> start.bucket(bucket)
                        .key(key)
                        .serverSideEncryption(location.encryption())
                        .ssekmsKeyId(location.kmsKey()))
                .uploadId();
        try {
            long partBytes = Math.max(PART_BYTES, Math.ceilDiv(size, MAX_PARTS));
            List<CompletedPart> parts = new ArrayList<>();
            for (long start = 0; start < size; start += partBytes) {
                int number = parts.size() + 1;
                long length = Math.min(partBytes, size - start);
                String md5 = Md5.base64(part(file, start, length));
                String tag = client.uploadPart(
                                part -> part.bucket(bucket)
                                        .key(key)
                                        .uploadId(id)
                                        .partNumber(number)
                                        .contentMD5(md5),
                                body(file, start, length))
                        .eTag();
                parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
            }
            return client.completeMultipartUpload(end -> end.bucket(bucket)
                            .key(key)
                            .uploadId(id)
                            .ifNoneMatch(condition)
                            .multipartUpload(all -> all.parts(parts)))
                    .eTag();
        } catch (IOException | RuntimeException failure) {
            try {
                client.abortMultipartUpload(
                        abort -> abort.bucket(bucket).key(key).uploadId(id));
            } catch (RuntimeException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }

    @Override
    public Download download(String key, long start, long end) {
        var bytes = client.getObject(get -> get.bucket(bucket).key(key).range(Bucket.range(start, end)));
        var head = bytes.response();
        return Download.of(bytes, version(head.eTag()), head.contentRange(), head.contentLength());
    }

    @Override
    public StoredObject describe(String key) {
        HeadObjectResponse head =
                client.headObject(request -> request.bucket(bucket).key(key));
        return object(key, head.contentLength(), head.lastModified(), head.eTag());
    }

    @Override
    public List<StoredObject> list(String prefix) {
        return client
                .listObjectsV2Paginator(
                        list -> list.bucket(bucket).prefix(prefix).encodingType(EncodingType.URL))
                .contents()
                .stream()
                .map(entry -> object(entry.key(), entry.size(), entry.lastModified(), entry.eTag()))
                .toList();
    }

    @Override
    public void delete(String key) {
        client.deleteObject(delete -> delete.bucket(bucket).key(key));
    }

    @Override
    public Optional<Refusal> refusalIn(Throwable failure) {
        return failure instanceof S3Exception refused
                ? Optional.of(new Refusal(
                        refused.statusCode(),
                        refused.awsErrorDetails() == null
                                ? null
                                : refused.awsErrorDetails().errorCode()))
                : Optional.empty();
    }

    private static StoredObject object(String key, long size, Instant modified, String tag) {
        return new StoredObject(key, size, modified, version(tag), null);
    }

    private static String version(String tag) {
        return Objects.requireNonNull(tag).replace("\"", "");
    }

    private static RequestBody body(Path file, long start, long length) {
        return RequestBody.fromContentProvider(() -> part(file, start, length), length, "application/octet-stream");
    }

    private static InputStream part(Path file, long start, long length) {
        try {
            return new LimitedStream(
                    Channels.newInputStream(FileChannel.open(file).position(start)), length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
