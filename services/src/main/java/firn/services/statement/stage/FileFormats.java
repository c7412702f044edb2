package firn.services.statement.stage;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.sql.parser.SqlParser;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Option;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.FormatOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Resolves every way of naming or writing a file format.
///
/// Stages and named formats store a map: the options that were written, with TYPE, or with FORMAT_NAME and the three
/// parts of a name. The name is looked up at each use. The empty map is CSV with its defaults.
public record FileFormats(StatementContext context) {
    public static final String OPTION = "FILE_FORMAT";
    public static final String TYPE = "TYPE";
    public static final String FORMAT_NAME = "FORMAT_NAME";

    /// Takes a statement's FILE_FORMAT. If it has none, the stage's applies; the two are never mixed.
    FileFormat resolve(Options statement, Map<String, List<String>> ofStage) {
        return resolve(statement.take(OPTION).map(this::toStore).orElse(ofStage));
    }

    /// `FILE_FORMAT = (…)` or `FILE_FORMAT = name`.
    public FileFormat resolve(Option fileFormat) {
        return resolve(toStore(fileFormat));
    }

    public FileFormat resolve(Map<String, List<String>> stored) {
        List<String> name = stored.get(FORMAT_NAME);
        return name == null ? read(stored) : withOptions(named(name), stored);
    }

    /// By a name that was given as a text, as in `FILE_FORMAT => 'db.schema.format'`.
    FileFormat named(String name) {
        return named(fullName(name));
    }

    /// Checks a FILE_FORMAT option, and gives what a stage stores for it.
    Map<String, List<String>> toStore(Option fileFormat) {
        List<Option> written = switch (fileFormat.value()) {
            case Option.Nested nested -> nested.options();
            case Option.Items list when list.items().isEmpty() -> List.of();
            case Option.Items list
            when list.items().size() == 1 ->
                List.of(new Option(
                        fileFormat.position(), FORMAT_NAME, list.items().getFirst()));
            case Option.Items _, Option.Word _, Option.Constant _ ->
                List.of(new Option(fileFormat.position(), FORMAT_NAME, fileFormat.value()));
        };
        Options options = FormatReader.options(context.planner(), written);
        Optional<Option> reference = options.take(FORMAT_NAME);
        if (reference.isEmpty()) {
            return store(new FormatReader(options).read());
        }
        List<String> name = reference.get().value() instanceof Option.Word word
                ? context.fullName(ObjectKind.FILE_FORMAT, word.name(), OPTION)
                : fullName(options.text(reference.get()));
        Map<String, List<String>> stored = byName(new FormatReader(options).changesTo(named(name)));
        stored.put(FORMAT_NAME, name);
        return stored;
    }

    static Map<String, List<String>> store(FileFormat format) {
        Map<String, List<String>> stored = byName(format.written());
        stored.put(TYPE, List.of(format.type().name()));
        return stored;
    }

    public static FileFormat of(CatalogObject named) {
        return read(((Definition.FileFormat) named.definition()).options());
    }

    private FileFormat named(List<String> name) {
        return of(context.names().require(ObjectKind.FILE_FORMAT, name));
    }

    private List<String> fullName(String name) {
        return context.fullName(
                ObjectKind.FILE_FORMAT, SqlParser.of(context.settings()).objectName(name), OPTION);
    }

    private static FileFormat read(Map<String, List<String>> stored) {
        var type = FileFormat.Type.valueOf(
                stored.getOrDefault(TYPE, List.of("CSV")).getFirst());
        return withOptions(FileFormat.of(type, Map.of()), stored);
    }

    private static FileFormat withOptions(FileFormat base, Map<String, List<String>> stored) {
        FileFormat format = base;
        for (FormatOption option : FormatOption.of(base.type())) {
            List<String> value = stored.get(option.name());
            format = value == null ? format : format.with(option, value);
        }
        return format;
    }

    private static Map<String, List<String>> byName(Map<FormatOption, List<String>> options) {
        Map<String, List<String>> named = new HashMap<>();
        options.forEach((option, value) -> named.put(option.name(), value));
        return named;
    }
}
