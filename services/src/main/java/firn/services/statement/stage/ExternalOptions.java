package firn.services.statement.stage;

import firn.catalog.Definition;
import firn.services.statement.Errors;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Option;
import firn.storage.Credentials;
import firn.storage.ExternalAccess;
import firn.storage.ExternalUrl;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Reads what a stage or a COPY says about an external location. No error shows a value that could be a credential.
public record ExternalOptions(StatementContext context, Options options) {
    static final List<String> NAMES =
            List.of("URL", "ENDPOINT", "CREDENTIALS", "ENCRYPTION", "USE_PRIVATELINK_ENDPOINT");

    private static final String NO_ENCRYPTION = "NONE";
    private static final Map<String, String> S3_ENCRYPTIONS = Map.of("AWS_SSE_S3", "AES256", "AWS_SSE_KMS", "aws:kms");

    /// Takes the options that go with a URL, and checks that the operator allows it.
    ///
    /// @param old what stands unless the options say otherwise
    Definition.External take(Position position, String written, Definition.@Nullable External old) {
        ExternalUrl url = ExternalUrl.parse(written).orElseThrow(() -> invalid(position, "URL", """
                        s3://bucket/path, s3compat://bucket/path, gcs://bucket/path, \
                        azure://account.blob.core.windows.net/container/path or file:///folder"""));
        if (old != null && url(old).cloud() != url.cloud()) {
            throw cannotMove(position);
        }
        options.only(Map.of("USE_PRIVATELINK_ENDPOINT", "FALSE"));
        Optional<Definition.External> before = Optional.ofNullable(old);
        String endpoint = options.take("ENDPOINT")
                .map(option -> endpoint(url, option))
                .or(() -> before.map(Definition.External::endpoint))
                .orElse(null);
        if (endpoint == null && url.scheme() == ExternalUrl.Scheme.S3COMPAT) {
            throw Errors.refused(position, "An s3compat:// location needs an ENDPOINT.");
        }
        var external = new Definition.External(
                written,
                endpoint,
                options.take("CREDENTIALS")
                        .map(option -> credentials(url.cloud(), option))
                        .or(() -> before.map(Definition.External::credentials))
                        .orElse(Map.of()),
                options.take("ENCRYPTION")
                        .map(option -> encryption(url.cloud(), option))
                        .or(() -> before.map(Definition.External::encryption))
                        .orElse(Map.of()));
        options.take("STORAGE_INTEGRATION").ifPresent(option -> {
            throw SqlException.unsupported(option.position(), option.name());
        });
        place(context, external);
        return external;
    }

    /// Asked at each use, since the operator may have changed what is allowed.
    static ExternalAccess.Place place(StatementContext context, Definition.External external) {
        return context.environment()
                .externalAccess()
                .require(new ExternalAccess.Request(
                        url(external),
                        external.endpoint(),
                        new Credentials(external.credentials()),
                        S3_ENCRYPTIONS.get(external.encryption().getOrDefault("TYPE", NO_ENCRYPTION)),
                        external.encryption().get("KMS_KEY_ID")));
    }

    public static ExternalUrl url(Definition.External external) {
        return ExternalUrl.parse(external.url()).orElseThrow();
    }

    static SqlException cannotMove(Position position) {
        return Errors.refused(position, "A stage cannot move to another kind of storage. Replace it instead.");
    }

    private String endpoint(ExternalUrl url, Option option) {
        String text = options.text(option);
        if (url.cloud() == ExternalUrl.Cloud.LOCAL || !ExternalAccess.isEndpoint(text)) {
            throw invalid(option.position(), option.name(), "a cloud's [http[s]://]host[:port][/folder]");
        }
        return text;
    }

    private Map<String, String> credentials(ExternalUrl.Cloud cloud, Option option) {
        List<List<String>> forms = switch (cloud) {
            case AWS ->
                List.of(
                        List.of(Credentials.AWS_KEY_ID, Credentials.AWS_SECRET_KEY),
                        List.of(Credentials.AWS_KEY_ID, Credentials.AWS_SECRET_KEY, Credentials.AWS_TOKEN));
            case GCP -> List.of(List.of(Credentials.GCS_SERVICE_ACCOUNT_KEY), List.of(Credentials.GCS_ACCESS_TOKEN));
            case AZURE -> List.of(List.of(Credentials.AZURE_SAS_TOKEN));
            case LOCAL -> List.of();
        };
        Map<String, String> parts = new HashMap<>();
        for (Option part : options.nested(option).takeRest()) {
            if (part.name().equals("AWS_ROLE")) {
                throw SqlException.unsupported(part.position(), part.name());
            }
            parts.put(part.name(), part.value() instanceof Option.Constant ? options.text(part) : "");
        }
        if (parts.containsValue("")
                || !(parts.isEmpty() || forms.stream().map(Set::copyOf).anyMatch(parts.keySet()::equals))) {
            throw invalid(
                    option.position(),
                    option.name(),
                    forms.isEmpty()
                            ? "none for a local folder"
                            : String.join(
                                    " or ",
                                    Lists.map(forms, form -> "(" + String.join(" = '...' ", form) + " = '...')")));
        }
        return parts;
    }

    private Map<String, String> encryption(ExternalUrl.Cloud cloud, Option option) {
        Options parts = options.nested(option);
        parts.take("MASTER_KEY").ifPresent(key -> {
            throw SqlException.unsupported(key.position(), "client-side encryption");
        });
        List<String> types = switch (cloud) {
            case AWS -> List.of(NO_ENCRYPTION, "AWS_SSE_S3", "AWS_SSE_KMS", "AWS_CSE");
            case GCP -> List.of(NO_ENCRYPTION, "GCS_SSE_KMS");
            case AZURE -> List.of(NO_ENCRYPTION, "AZURE_CSE");
            case LOCAL -> List.of(NO_ENCRYPTION);
        };
        String type =
                parts.take("TYPE").map(given -> parts.choice(given, types)).orElse(NO_ENCRYPTION);
        if (type.endsWith("_CSE")) {
            throw SqlException.unsupported(option.position(), "client-side encryption");
        }
        Map<String, String> encryption = new HashMap<>(type.equals(NO_ENCRYPTION) ? Map.of() : Map.of("TYPE", type));
        if (type.endsWith("_KMS")) {
            parts.text("KMS_KEY_ID").ifPresent(key -> encryption.put("KMS_KEY_ID", key));
        }
        parts.refuseRest();
        return encryption;
    }

    private static SqlException invalid(Position position, String name, String expected) {
        return SqlException.compilation(
                ErrorCode.INVALID_PARAMETER_VALUE,
                position,
                "invalid value for parameter '%s': expected %s".formatted(name, expected));
    }
}
