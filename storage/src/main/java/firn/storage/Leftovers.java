package firn.storage;

import java.io.File;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Deletes disposable files and folders, and follows no link. What cannot be deleted costs only space, so it is logged.
public final class Leftovers {
    private static final System.Logger LOG = System.getLogger(Leftovers.class.getName());

    private Leftovers() {}

    /// Takes null for none, as a listing gives it.
    public static void deleteAll(File @Nullable [] files) {
        if (files != null) {
            Arrays.stream(files).map(File::toPath).forEach(Leftovers::delete);
        }
    }

    public static void delete(Path path) {
        if (!Files.isSymbolicLink(path)) {
            deleteAll(path.toFile().listFiles());
        }
        if (!path.toFile().delete() && Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            LOG.log(Level.WARNING, "Could not delete {0}", path);
        }
    }
}
