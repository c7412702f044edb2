package firn.services.statement.stage;

import firn.catalog.Definition;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.sql.SqlException;
import firn.sql.tree.Identifier;
import firn.sql.tree.Option;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// A stage's FILE_FORMAT and COPY_OPTIONS, which a COPY uses unless it has its own.
public final class StageDefaults {
    /// An option of COPY INTO a table that a stage can have.
    public record CopyOption(String name, String type, String defaultValue) {}

    public static final List<CopyOption> COPY_OPTIONS = List.of(
            new CopyOption("ON_ERROR", "String", "ABORT_STATEMENT"),
            new CopyOption("SIZE_LIMIT", "Long", ""),
            new CopyOption("PURGE", "Boolean", "false"),
            new CopyOption("RETURN_FAILED_ONLY", "Boolean", "false"),
            new CopyOption("ENFORCE_LENGTH", "Boolean", "true"),
            new CopyOption("TRUNCATECOLUMNS", "Boolean", "false"),
            new CopyOption("FORCE", "Boolean", "false"),
            new CopyOption("MATCH_BY_COLUMN_NAME", "String", "NONE"));

    /// What a table puts before the names of the two.
    public static final String OF_TABLE = "STAGE_";

    private static final String COPY = "COPY_OPTIONS";

    /// Two names for one setting.
    private static final List<String> LENGTH_RULES = List.of("ENFORCE_LENGTH", "TRUNCATECOLUMNS");

    private StageDefaults() {}

    /// Takes the two options, and gives what they do to a stage.
    public static UnaryOperator<Definition.Stage> take(StatementContext context, Options options, String prefix) {
        Optional<Map<String, List<String>>> format =
                options.take(prefix + FileFormats.OPTION).map(new FileFormats(context)::toStore);
        Optional<Map<String, String>> copy = options.take(prefix + COPY).map(option -> copyOptions(options, option));
        return stage -> stage.withDefaults(format.orElse(stage.fileFormat()), copy.orElse(stage.copyOptionsGiven()));
    }

    /// What UNSET does to a stage, for a property that its owner does not know.
    public static Definition.Stage unset(Definition.Stage stage, String prefix, Identifier property) {
        if (property.text().equals(prefix + FileFormats.OPTION)) {
            return stage.withDefaults(Map.of(), stage.copyOptionsGiven());
        }
        if (property.text().equals(prefix + COPY)) {
            return stage.withDefaults(stage.fileFormat(), Map.of());
        }
        throw SqlException.unsupported(property.position(), property.text());
    }

    /// Adds the stage's copy options to those of a statement.
    static void addTo(Options statement, Definition.Stage stage) {
        boolean hasLengthRule = LENGTH_RULES.stream().anyMatch(statement::has);
        stage.copyOptionsGiven().forEach((name, value) -> {
            if (!(hasLengthRule && LENGTH_RULES.contains(name))) {
                statement.addUnlessGiven(name, value);
            }
        });
    }

    private static Map<String, String> copyOptions(Options outer, Option written) {
        LoadOptions.take(outer.nested(written));
        Options options = outer.nested(written);
        Map<String, String> values = new HashMap<>();
        for (Option option : options.takeRest()) {
            CopyOption known = COPY_OPTIONS.stream()
                    .filter(candidate -> candidate.name().equals(option.name()))
                    .findFirst()
                    .orElseThrow(() -> SqlException.unsupported(option.position(), option.name() + " in a stage"));
            String text = options.text(option);
            values.put(
                    known.name(),
                    known.type().equals("Boolean") ? text.toLowerCase(Locale.ROOT) : text.toUpperCase(Locale.ROOT));
        }
        return values;
    }
}
