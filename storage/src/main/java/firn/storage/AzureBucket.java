package firn.storage;

import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.BlockBlobItem;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.models.ParallelTransferOptions;
import com.azure.storage.blob.options.BlobInputStreamOptions;
import com.azure.storage.blob.options.BlobUploadFromFileOptions;
import com.azure.storage.blob.specialized.BlobInputStream;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A container of Azure Blob Storage.
final class AzureBucket implements Bucket {
    private static final long BLOCK_BYTES = 8L << 20;
    private static final int BLOCKS_AT_ONCE = 2;

    /// Every deployment and emulator knows it, and nothing here needs a later one.
    private static final BlobServiceVersion VERSION = BlobServiceVersion.V2023_11_03;

    private static final HttpClient HTTP = new JdkHttpClientBuilder()
            .connectionTimeout(CONNECT_TIMEOUT)
            .responseTimeout(READ_TIMEOUT)
            .readTimeout(READ_TIMEOUT)
            .build();

    private final BlobContainerClient container;

    private AzureBucket(StoreLocation.Azure location, Retries retries) {
        var service = new BlobServiceClientBuilder()
                .endpoint(location.endpoint())
                .serviceVersion(VERSION)
                .httpClient(HTTP)
                .retryOptions(new RequestRetryOptions(
                        RetryPolicyType.EXPONENTIAL,
                        retries.attempts,
                        null,
                        Retries.FIRST_PAUSE,
                        Retries.LONGEST_PAUSE,
                        null));
        String token = location.credentials().part(Credentials.AZURE_SAS_TOKEN);
        container = (token == null ? service : service.sasToken(token))
                .buildClient()
                .getBlobContainerClient(location.container());
    }

    static Bucket open(StoreLocation.Azure location, Retries retries) {
        return new AzureBucket(location, retries);
    }

    @Override
    public StoredObject upload(String key, Path file, boolean onlyIfAbsent) throws IOException {
        var options = new BlobUploadFromFileOptions(file.toString())
                .setParallelTransferOptions(new ParallelTransferOptions()
                        .setMaxSingleUploadSizeLong(BLOCK_BYTES)
                        .setBlockSizeLong(BLOCK_BYTES)
                        .setMaxConcurrency(BLOCKS_AT_ONCE))
                .setRequestConditions(new BlobRequestConditions().setIfNoneMatch(onlyIfAbsent ? "*" : null));
        BlockBlobItem blob = container
                .getBlobClient(key)
                .uploadFromFileWithResponse(options, null, Context.NONE)
                .getValue();
        return object(key, Files.size(file), blob.getLastModified(), blob.getETag(), null);
    }

    @Override
    public Download download(String key, long start, long end) {
        var range = new BlobRange(start, end == Long.MAX_VALUE ? null : end - start);
        BlobInputStream bytes =
                container.getBlobClient(key).openInputStream(new BlobInputStreamOptions().setRange(range));
        BlobProperties blob = bytes.getProperties();
        return new Download(bytes, version(blob.getETag()), start, blob.getBlobSize());
    }

    @Override
    public StoredObject describe(String key) {
        BlobProperties blob = container.getBlobClient(key).getProperties();
        return object(key, blob.getBlobSize(), blob.getLastModified(), blob.getETag(), blob.getContentMd5());
    }

    @Override
    public List<StoredObject> list(String prefix) {
        var options = new ListBlobsOptions()
                .setPrefix(prefix.isEmpty() ? null : prefix)
                .setDetails(new BlobListDetails().setRetrieveMetadata(true));
        return container.listBlobs(options, null).stream()
                .filter(item -> !isFolder(item))
                .map(item -> {
                    BlobItemProperties blob = item.getProperties();
                    return object(
                            item.getName(),
                            blob.getContentLength(),
                            blob.getLastModified(),
                            blob.getETag(),
                            blob.getContentMd5());
                })
                .toList();
    }

    /// An account with a hierarchical namespace lists its folders as blobs.
    private static boolean isFolder(BlobItem item) {
        return item.getMetadata() != null && item.getMetadata().containsKey("hdi_isfolder");
    }

    @Override
    public void delete(String key) {
        container.getBlobClient(key).delete();
    }

    @Override
    public Optional<Refusal> refusalIn(Throwable failure) {
        return failure instanceof BlobStorageException refused
                ? Optional.of(new Refusal(refused.getStatusCode(), Objects.toString(refused.getErrorCode(), null)))
                : Optional.empty();
    }

    private static StoredObject object(
            String key, long size, OffsetDateTime modified, String tag, byte @Nullable [] md5) {
        return new StoredObject(key, size, modified.toInstant(), version(tag), Md5.hex(md5));
    }

    private static String version(String tag) {
        return tag.replace("\"", "");
    }
}
