package firn.warehouse;

import java.io.File;
import java.nio.file.Files;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Deletes disposable files. What cannot be deleted now is never read, and goes with its process's folder.
public final class Leftovers {
    private Leftovers() {}

    public static void deleteAll(File @Nullable [] files) {
        if (files != null) {
            Arrays.stream(files).forEach(Leftovers::delete);
        }
    }

    /// Follows no link.
    public static void delete(File file) {
        if (!Files.isSymbolicLink(file.toPath())) {
            deleteAll(file.listFiles());
        }
        var _ = file.delete();
    }
}
