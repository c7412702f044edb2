package firn.storage;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Turns an operator's URL into a store. Credentials come from these variables alone: no profile or metadata service
/// is asked.
///
/// @param endpoint null for the cloud's own
/// @param region null for the one in the endpoint's name
public record StorageSettings(
        @Nullable String endpoint, @Nullable String region, Map<String, String> variables) {
    /// Starts the name of each variable that holds a credential.
    public static final String VARIABLES = "FIRN_STORAGE_";

    /// Throws `IllegalArgumentException`, with a message for the operator that quotes nothing.
    public StoreLocation.Own locate(String text) {
        ExternalUrl url = ExternalUrl.parse(text)
                .filter(parsed -> parsed.cloud() != ExternalUrl.Cloud.LOCAL
                        && !parsed.path().contains("?"))
                .orElseThrow(
                        () -> new IllegalArgumentException(
                                "Its URL must be s3://BUCKET/PREFIX, gcs://BUCKET/PREFIX or azure://ACCOUNT-HOST/CONTAINER/PREFIX."));
        StoreLocation bucket = switch (url.cloud()) {
            case AWS -> s3(url.bucket());
            case GCP ->
                new StoreLocation.Gcs(
                        address(server("https://storage.googleapis.com")), url.bucket(), gcsCredentials(), null);
            case AZURE ->
                new StoreLocation.Azure(
                        address(server("https://" + url.host())),
                        url.bucket(),
                        new Credentials(Map.of(Credentials.AZURE_SAS_TOKEN, required("FIRN_STORAGE_SAS_TOKEN"))));
            case LOCAL -> throw new IllegalStateException();
        };
        String path = url.path();
        String prefix = path.isEmpty() || path.endsWith("/") ? path : path + "/";
        PortableKeys.requirePrefix(prefix);
        return new StoreLocation.Own(bucket, prefix);
    }

    private StoreLocation s3(String bucket) {
        Optional<String> named = given(region).or(() -> variable("AWS_REGION"));
        if (!named.orElse("").matches("[\\w-]*")) {
            throw new IllegalArgumentException("Its region must be a name such as eu-west-1.");
        }
        Endpoint server = server(variable("AWS_ENDPOINT_URL_S3")
                .or(() -> variable("AWS_ENDPOINT_URL"))
                .or(() -> named.map("https://s3.%s.amazonaws.com"::formatted))
                .orElse(null));
        boolean usesAws = variable("FIRN_STORAGE_KEY_ID").isEmpty()
                && variable("AWS_ACCESS_KEY_ID").isPresent();
        Map<String, String> parts = new HashMap<>();
        parts.put(Credentials.AWS_KEY_ID, required(usesAws ? "AWS_ACCESS_KEY_ID" : "FIRN_STORAGE_KEY_ID"));
        parts.put(Credentials.AWS_SECRET_KEY, required(usesAws ? "AWS_SECRET_ACCESS_KEY" : "FIRN_STORAGE_SECRET_KEY"));
        variable(usesAws ? "AWS_SESSION_TOKEN" : "FIRN_STORAGE_TOKEN")
                .ifPresent(token -> parts.put(Credentials.AWS_TOKEN, token));
        return new StoreLocation.S3(
                address(server), named.orElseGet(server::region), bucket, new Credentials(parts), null, null);
    }

    private Credentials gcsCredentials() {
        return new Credentials(variable("FIRN_STORAGE_TOKEN")
                .map(token -> Map.of(Credentials.GCS_ACCESS_TOKEN, token))
                .orElseGet(() ->
                        Map.of(Credentials.GCS_SERVICE_ACCOUNT_KEY, required("FIRN_STORAGE_SERVICE_ACCOUNT_KEY"))));
    }

    private Endpoint server(@Nullable String usual) {
        String text = given(endpoint)
                .or(() -> given(usual))
                .orElseThrow(() -> new IllegalArgumentException(
                        "It needs --storage-endpoint, or --storage-region for Amazon S3."));
        return Endpoint.parse(text)
                .filter(parsed -> !parsed.scheme().isEmpty())
                .orElseThrow(() ->
                        new IllegalArgumentException("Its endpoint must be of the form http[s]://host[:port][/path]."));
    }

    private static String address(Endpoint server) {
        return server.url(server.path());
    }

    private String required(String name) {
        return variable(name).orElseThrow(() -> new IllegalArgumentException("It needs %s to be set.".formatted(name)));
    }

    private Optional<String> variable(String name) {
        return given(variables.get(name));
    }

    private static Optional<String> given(@Nullable String text) {
        return Optional.ofNullable(text).map(String::strip).filter(value -> !value.isEmpty());
    }

    /// Without the variables.
    @Override
    public String toString() {
        return "StorageSettings";
    }
}
