package firn.storage;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.HttpBackOffIOExceptionHandler;
import com.google.api.client.http.HttpBackOffUnsuccessfulResponseHandler;
import com.google.api.client.http.HttpHeaders;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponse;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.client.util.BackOff;
import com.google.api.client.util.ExponentialBackOff;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.StorageObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/// A bucket of Google Cloud Storage, through its JSON API.
final class GcsBucket implements Bucket {
    private static final int REQUEST_TIMEOUT = 408;
    private static final int TOO_MANY_REQUESTS = 429;

    private final StoreLocation.Gcs location;
    private final Retries retries;
    private final GcsTokens tokens;
    private final Storage.Objects objects;

    private GcsBucket(StoreLocation.Gcs location, Retries retries) {
        this.location = location;
        this.retries = retries;
        this.tokens = new GcsTokens(location.credentials());
        this.objects = new Storage.Builder(new NetHttpTransport(), GsonFactory.getDefaultInstance(), this::prepare)
                .setRootUrl(location.endpoint() + "/")
                .setApplicationName("Firn")
                .build()
                .objects();
    }

    static Bucket open(StoreLocation.Gcs location, Retries retries) {
        return new GcsBucket(location, retries);
    }

    private void prepare(HttpRequest request) throws IOException {
        request.setFollowRedirects(false)
                .setLoggingEnabled(false)
                .setConnectTimeout((int) CONNECT_TIMEOUT.toMillis())
                .setReadTimeout((int) READ_TIMEOUT.toMillis())
                .setNumberOfRetries(retries.attempts - 1)
                .setIOExceptionHandler(new HttpBackOffIOExceptionHandler(pauses()))
                .setUnsuccessfulResponseHandler(new HttpBackOffUnsuccessfulResponseHandler(pauses())
                        .setBackOffRequired(answer -> answer.getStatusCode() / 100 == 5
                                || answer.getStatusCode() == REQUEST_TIMEOUT
                                || answer.getStatusCode() == TOO_MANY_REQUESTS));
        tokens.current().ifPresent(token -> request.getHeaders().setAuthorization("Bearer " + token));
    }

    private static BackOff pauses() {
        return new ExponentialBackOff.Builder()
                .setInitialIntervalMillis((int) Retries.FIRST_PAUSE.toMillis())
                .setMaxIntervalMillis((int) Retries.LONGEST_PAUSE.toMillis())
                .setMultiplier(2)
                .build();
    }

    /// In one request, since a resumable upload goes on at whatever address the server names.
    @Override
    public StoredObject upload(String key, Path file, boolean onlyIfAbsent) throws IOException {

        var bytes = new com.google.api.client.http.FileContent("application/octet-stream", file.toFile());
        Storage.Objects.Insert insert = objects.insert(location.bucket(), null, bytes)
                .setName(key)
                .setIfGenerationMatch(onlyIfAbsent ? Long.valueOf(0) : null)
                .setKmsKeyName(location.kmsKey());
        insert.setDisableGZipContent(true);
        insert.getRequestHeaders().set("x-goog-hash", "md5=" + Md5.base64(Files.newInputStream(file)));
        insert.getMediaHttpUploader().setDirectUploadEnabled(true);
        return object(insert.execute());
    }

    /// Gives the bytes as they are stored, also of an object that is marked as encoded with gzip.
    @Override
    public Download download(String key, long start, long end) throws IOException {
        Storage.Objects.Get get = objects.get(location.bucket(), key);
        get.setReturnRawInputStream(true);
        get.getRequestHeaders().setRange(Bucket.range(start, end));
        HttpResponse answer = get.executeMedia();
        HttpHeaders head = answer.getHeaders();
        String generation = Objects.requireNonNull(head.getFirstHeaderStringValue("x-goog-generation"));
        Long length = head.getContentLength();
        long objectBytes = length != null || head.getContentRange() != null
                ? Objects.requireNonNullElse(length, 0L)
                : describe(key).sizeBytes();
        return Download.of(answer.getContent(), generation, head.getContentRange(), objectBytes);
    }

    @Override
    public StoredObject describe(String key) throws IOException {
        return object(objects.get(location.bucket(), key).execute());
    }

    @Override
    public List<StoredObject> list(String prefix) throws IOException {
        List<StoredObject> found = new ArrayList<>();
        Storage.Objects.List request = objects.list(location.bucket()).setPrefix(prefix);
        do {
            var page = request.execute();
            Objects.requireNonNullElse(page.getItems(), List.<StorageObject>of())
                    .forEach(item -> found.add(object(item)));
            request.setPageToken(page.getNextPageToken());
        } while (request.getPageToken() != null);
        return found;
    }

    @Override
    public void delete(String key) throws IOException {
        objects.delete(location.bucket(), key).execute();
    }

    @Override
    public Optional<Refusal> refusalIn(Throwable failure) {
        if (!(failure instanceof HttpResponseException refused)) {
            return Optional.empty();
        }
        String code = Optional.ofNullable(
                        refused instanceof GoogleJsonResponseException json ? json.getDetails() : null)
                .map(details -> details.getErrors())
                .flatMap(errors -> errors.stream().findFirst())
                .map(error -> error.getReason())
                .orElse(null);
        return Optional.of(new Refusal(refused.getStatusCode(), code));
    }

    private static StoredObject object(StorageObject object) {
        String md5 = object.getMd5Hash();
        return new StoredObject(
                object.getName(),
                object.getSize().longValueExact(),
                Instant.ofEpochMilli(object.getUpdated().getValue()),
                object.getGeneration().toString(),
                md5 == null ? null : Md5.hex(Base64.getDecoder().decode(md5)));
    }
}
