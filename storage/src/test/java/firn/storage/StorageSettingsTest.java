package firn.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StorageSettingsTest {
    private static final Map<String, String> AWS =
            Map.of("AWS_ACCESS_KEY_ID", "aws", "AWS_SECRET_ACCESS_KEY", "hush", "AWS_SESSION_TOKEN", "hush");

    @Test
    void aRegionGivesAmazonsEndpointAndFirnsOwnKeysComeFirst() {
        var variables = new HashMap<>(AWS);
        variables.putAll(Map.of("FIRN_STORAGE_KEY_ID", "id", "FIRN_STORAGE_SECRET_KEY", "secret"));
        var keys = new Credentials(Map.of(Credentials.AWS_KEY_ID, "id", Credentials.AWS_SECRET_KEY, "secret"));

        assertThat(new StorageSettings(null, "eu-west-1", variables).locate("s3://lake/a/b"))
                .isEqualTo(new StoreLocation.Own(
                        new StoreLocation.S3(
                                "https://s3.eu-west-1.amazonaws.com", "eu-west-1", "lake", keys, null, null),
                        "a/b/"));
    }

    @Test
    void whatIsMissingOrMalformedIsNamedAndNotQuoted() {
        var local = new StorageSettings("http://127.0.0.1:1", null, Map.of());
        refused(local, "s3://lake", "FIRN_STORAGE_KEY_ID");
        refused(local, "gcs://lake", "FIRN_STORAGE_SERVICE_ACCOUNT_KEY");
        refused(local, "azure://host/lake", "FIRN_STORAGE_SAS_TOKEN");
        refused(new StorageSettings(null, null, AWS), "s3://lake", "--storage-endpoint");
        refused(new StorageSettings("http://id:hush@127.0.0.1", null, AWS), "s3://lake", "Its endpoint");
        refused(new StorageSettings(null, "hush/", AWS), "s3://lake", "Its region");
        List.of("lake", "file:///lake", "s3://id:hush@lake", "s3://lake/a?key=hush", "azure://host/lake?sig=hush")
                .forEach(url -> refused(local, url, "Its URL"));
    }

    private static void refused(StorageSettings settings, String url, String reason) {
        assertThatThrownBy(() -> settings.locate(url))
                .hasMessageContaining(reason)
                .hasMessageNotContaining("hush");
    }
}
