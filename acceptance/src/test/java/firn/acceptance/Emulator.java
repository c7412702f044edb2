package firn.acceptance;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.common.StorageSharedKeyCredential;
import firn.storage.Credentials;
import firn.storage.StoreLocation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/// A stand-in for a cloud's storage, on loopback, with one bucket. Each starts at its first use and ends with the
/// tests.
enum Emulator {
    /// SeaweedFS.
    S3 {
        @Override
        List<String> command(Path folder, int port) throws IOException {
            Path identities = Files.writeString(folder.resolve("identities.json"), """
                    {"identities": [{"name": "firn", "actions": ["Admin"],
                                     "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
                    """.formatted(KEY_ID, SECRET_KEY));
            List<String> command = new ArrayList<>(List.of(
                    Installed.path("../.tools/seaweedfs/bin/weed").toString(),
                    "server",
                    "-dir=" + folder,
                    "-ip=127.0.0.1",
                    "-ip.bind=127.0.0.1",
                    "-master.telemetry=false",
                    "-master.raftHashicorp",
                    "-master.electionTimeout=200ms",
                    "-master.heartbeatInterval=50ms",
                    "-master.volumeSizeLimitMB=256",
                    "-volume.max=20",
                    "-filer.localSocket=" + folder.resolve("filer.sock"),
                    "-s3",
                    "-s3.config=" + identities,
                    "-s3.ip.bind=127.0.0.1",
                    "-s3.localSocket=" + folder.resolve("s3.sock"),
                    "-s3.port.iceberg=0",
                    "-s3.port=" + port));
            for (String flag : List.of("master.port", "volume.port", "filer.port")) {
                command.add("-%s=%d".formatted(flag, freePort()));
                command.add("-%s.grpc=%d".formatted(flag, freePort()));
            }
            command.add("-s3.port.grpc=" + freePort());
            return command;
        }

        @Override
        StoreLocation createBucket(String origin) {
            try (S3Client client = S3Client.builder()
                    .endpointOverride(URI.create(origin))
                    .region(Region.US_EAST_1)
                    .forcePathStyle(true)
                    .credentialsProvider(
                            StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY_ID, SECRET_KEY)))
                    .build()) {
                client.createBucket(create -> create.bucket(BUCKET));
            }
            var keys = new Credentials(Map.of(Credentials.AWS_KEY_ID, KEY_ID, Credentials.AWS_SECRET_KEY, SECRET_KEY));
            return new StoreLocation.S3(origin, "us-east-1", BUCKET, keys, null, null);
        }
    },

    /// Azurite.
    AZURE {
        @Override
        List<String> command(Path folder, int port) {
            return List.of(
                    "node",
                    Installed.path("emulators/node_modules/azurite/dist/src/blob/main.js")
                            .toString(),
                    "--blobHost=127.0.0.1",
                    "--blobPort=" + port,
                    "--inMemoryPersistence",
                    "--disableTelemetry",
                    "--silent");
        }

        @Override
        StoreLocation createBucket(String origin) {
            String endpoint = origin + "/" + ACCOUNT;
            BlobContainerClient container = new BlobServiceClientBuilder()
                    .endpoint(endpoint)
                    .serviceVersion(BlobServiceVersion.V2023_11_03)
                    .credential(new StorageSharedKeyCredential(ACCOUNT, ACCOUNT_KEY))
                    .buildClient()
                    .createBlobContainer(BUCKET);
            String token = container.generateSas(new BlobServiceSasSignatureValues(
                    OffsetDateTime.now(ZoneOffset.UTC).plusDays(1), BlobContainerSasPermission.parse("rcwdl")));
            return new StoreLocation.Azure(
                    endpoint, BUCKET, new Credentials(Map.of(Credentials.AZURE_SAS_TOKEN, "?" + token)));
        }
    },

    /// Firebase's. It checks no credential and no precondition, and makes a bucket when one is named.
    GCS {
        @Override
        List<String> command(Path folder, int port) {
            Installed.path("emulators/node_modules/firebase-tools");
            return List.of("node", Installed.path("emulators/gcs.js").toString(), Integer.toString(port));
        }

        @Override
        StoreLocation createBucket(String origin) {
            return new StoreLocation.Gcs(
                    origin, BUCKET, new Credentials(Map.of(Credentials.GCS_ACCESS_TOKEN, "owner")), null);
        }
    };

    static final String BUCKET = "lake";
    static final String ACCOUNT = "firntest";

    private static final String KEY_ID = "firn-key-id";
    private static final String SECRET_KEY = "firn-secret-key";
    private static final String ACCOUNT_KEY = Base64.getEncoder().encodeToString(new byte[32]);
    private static final Map<Emulator, StoreLocation> RUNNING = new EnumMap<>(Emulator.class);

    abstract List<String> command(Path folder, int port) throws IOException;

    abstract StoreLocation createBucket(String origin);

    StoreLocation location() {
        synchronized (RUNNING) {
            return RUNNING.computeIfAbsent(this, Emulator::start);
        }
    }

    /// The variables that put an installation's files under a new prefix of the bucket.
    Map<String, String> newStorage() {
        String place = BUCKET + "/" + UUID.randomUUID();
        return switch (location()) {
            case StoreLocation.S3 s3 ->
                Map.of(
                        "FIRN_STORAGE",
                        "s3://" + place,
                        "FIRN_STORAGE_ENDPOINT",
                        s3.endpoint(),
                        "FIRN_STORAGE_KEY_ID",
                        KEY_ID,
                        "FIRN_STORAGE_SECRET_KEY",
                        SECRET_KEY);
            case StoreLocation.Azure azure ->
                Map.of(
                        "FIRN_STORAGE", "azure://" + ACCOUNT + "/" + place,
                        "FIRN_STORAGE_ENDPOINT", azure.endpoint(),
                        "FIRN_STORAGE_SAS_TOKEN", azure.credentials().parts().get(Credentials.AZURE_SAS_TOKEN));
            case StoreLocation.Gcs gcs ->
                Map.of(
                        "FIRN_STORAGE",
                        "gcs://" + place,
                        "FIRN_STORAGE_ENDPOINT",
                        gcs.endpoint(),
                        "FIRN_STORAGE_TOKEN",
                        "owner");
            default -> throw new AssertionError();
        };
    }

    private StoreLocation start() {
        return createBucket(Daemon.start(this::command, Map.of("AZURITE_ACCOUNTS", ACCOUNT + ":" + ACCOUNT_KEY)));
    }

    static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }
}
