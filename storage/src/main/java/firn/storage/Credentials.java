package firn.storage;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a cloud's storage is reached with, by the names that SQL gives the parts. Without any, requests are
/// anonymous: none is ever looked for in the environment.
public record Credentials(Map<String, String> parts) {
    public static final String AWS_KEY_ID = "AWS_KEY_ID";
    public static final String AWS_SECRET_KEY = "AWS_SECRET_KEY";
    public static final String AWS_TOKEN = "AWS_TOKEN";
    public static final String AZURE_SAS_TOKEN = "AZURE_SAS_TOKEN";
    public static final String GCS_ACCESS_TOKEN = "GCS_ACCESS_TOKEN";

    /// The JSON of a service account's key file.
    public static final String GCS_SERVICE_ACCOUNT_KEY = "GCS_SERVICE_ACCOUNT_KEY";

    @Nullable
    String part(String name) {
        return parts.get(name);
    }

    /// So that no record that holds these can put them into a log.
    @Override
    public String toString() {
        return "Credentials" + parts.keySet();
    }
}
