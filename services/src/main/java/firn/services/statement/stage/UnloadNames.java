package firn.services.statement.stage;

import firn.storage.PortableKeys;
import firn.warehouse.api.FileFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Names the files of one unload.
///
/// @param path the location's: a folder, or the start of a name
/// @param queryId empty unless it is to be in the names
record UnloadNames(String path, FileFormat format, boolean single, boolean partitioned, String queryId) {
    private static final String STEM = "data";
    private static final String NULL_PARTITION = "__NULL__";

    /// The path of a file in its stage.
    String of(int number, @Nullable String partition) {
        String name = stem(partition)
                + (single ? "" : (queryId.isEmpty() ? "" : "_" + queryId) + "_0_0_" + number + extension());
        // A partition's text comes from the data, and must not lead out of the location once the files are copied.
        PortableKeys.require(name);
        return name;
    }

    private String stem(@Nullable String partition) {
        if (partitioned) {
            String folder = partition == null ? NULL_PARTITION : partition.replaceFirst("^/+", "");
            return StagePath.join(path, StagePath.join(folder, STEM));
        }
        return path.isEmpty() || path.endsWith("/") ? path + STEM : path;
    }

    private String extension() {
        String chosen = format.fileExtension();
        if (!chosen.isEmpty() && !chosen.equalsIgnoreCase("NONE")) {
            return chosen.startsWith(".") ? chosen : "." + chosen;
        }
        if (format instanceof FileFormat.Parquet) {
            return format.compression() == FileFormat.Compression.NONE ? ".parquet" : ".snappy.parquet";
        }
        return "." + format.type().name().toLowerCase(Locale.ROOT)
                + switch (format.compression()) {
                    case NONE -> "";
                    case AUTO, GZIP -> ".gz";
                    case ZSTD -> ".zst";
                    default -> "." + format.compression().name().toLowerCase(Locale.ROOT);
                };
    }
}
