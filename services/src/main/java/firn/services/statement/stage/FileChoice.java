package firn.services.statement.stage;

import firn.catalog.StageFile;
import firn.services.statement.Options;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.Option;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// The files that FILES or PATTERN choose. As in Snowflake, FILES wins.
///
/// @param missing the paths that FILES names in vain
record FileChoice(List<StageFile> found, List<String> missing) {
    private static final int MAX_NAMED_FILES = 1000;

    static FileChoice take(StagePath location, Options options) {
        Optional<Option> named = options.take("FILES");
        if (named.isEmpty()) {
            return new FileChoice(location.files(options), List.of());
        }
        options.take("PATTERN");
        List<String> names = options.texts(named.get());
        if (names.size() > MAX_NAMED_FILES) {
            throw Options.invalid(named.get(), "more than %d files".formatted(MAX_NAMED_FILES));
        }
        Set<StageFile> found = new LinkedHashSet<>();
        Set<String> missing = new LinkedHashSet<>();
        for (String name : names) {
            location.find(name).ifPresentOrElse(found::add, () -> missing.add(location.inside(name)));
        }
        return new FileChoice(List.copyOf(found), List.copyOf(missing));
    }

    static SqlException notFound(String path) {
        return new SqlException(ErrorCode.REMOTE_FILE_NOT_FOUND, "Remote file '%s' was not found.".formatted(path));
    }

    /// Throws if one is missing.
    List<StageFile> all() {
        if (!missing.isEmpty()) {
            throw notFound(missing.getFirst());
        }
        return found;
    }
}
