package firn.services.statement.stage;

import firn.catalog.StageFile;
import firn.planner.load.FileField;
import firn.planner.load.MetadataColumn;
import firn.services.statement.Options;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Identifier;
import firn.sql.tree.Option;
import firn.sql.tree.Statement;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.OnError;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The options of COPY INTO a table, other than those that name its files and their format.
///
/// @param match null for NONE
/// @param validation null for a COPY that loads
record LoadOptions(
        OnError onError,
        long sizeLimit,
        boolean purge,
        boolean force,
        boolean failedOnly,
        boolean truncates,
        FileField.@Nullable Match match,
        Map<Identifier, MetadataColumn> metadata,
        @Nullable Validation validation) {
    private static final Pattern SKIP_FILE = Pattern.compile("SKIP_FILE(?:_(\\d{1,18})(%?))?");
    private static final Pattern RETURN_ROWS = Pattern.compile("RETURN_(\\d{1,18})_ROWS");
    private static final Map<String, String> FIXED =
            Map.of("LOAD_MODE", "FULL_INGEST", "CLUSTER_AT_INGEST_TIME", "FALSE", "INFER_NESTED_TYPES", "FALSE");

    sealed interface Validation {}

    record ReturnRows(long count) implements Validation {}

    /// RETURN_ERRORS or RETURN_ALL_ERRORS.
    record ReturnErrors(boolean partlyLoadedToo) implements Validation {}

    static LoadOptions take(Options options) {
        options.only(FIXED);
        // The load of a file that is still staged is never forgotten, so no file is uncertain.
        options.flag("LOAD_UNCERTAIN_FILES", false);
        boolean enforces = options.flag("ENFORCE_LENGTH", true);
        boolean truncates = options.flag("TRUNCATECOLUMNS", false);
        return new LoadOptions(
                options.take("ON_ERROR").map(option -> onError(options, option)).orElse(OnError.ABORT),
                options.take("SIZE_LIMIT")
                        .filter(option -> !options.text(option).equals("NULL"))
                        .map(option -> options.number(option, 0, Long.MAX_VALUE))
                        .orElse(Long.MAX_VALUE),
                options.flag("PURGE", false),
                options.flag("FORCE", false),
                options.flag("RETURN_FAILED_ONLY", false),
                truncates || !enforces,
                options.take("MATCH_BY_COLUMN_NAME")
                        .map(option -> options.choice(option, List.of("CASE_SENSITIVE", "CASE_INSENSITIVE", "NONE")))
                        .map(LoadOptions::match)
                        .orElse(null),
                options.take("INCLUDE_METADATA")
                        .map(option -> metadata(options, option))
                        .orElse(Map.of()),
                options.take("VALIDATION_MODE")
                        .map(option -> validation(options, option))
                        .orElse(null));
    }

    /// Null for any other text than MATCH_BY_COLUMN_NAME's two.
    static FileField.@Nullable Match match(String written) {
        return switch (written) {
            case "CASE_SENSITIVE" -> FileField.Match.COLUMN;
            case "CASE_INSENSITIVE" -> FileField.Match.COLUMN_IN_ANY_CASE;
            default -> null;
        };
    }

    /// Refuses what cannot go together.
    void check(Statement.CopyInto copy, FileFormat format) {
        boolean transforms = copy.transformation() != null;
        refuseIf(match != null && transforms, copy, "match_by_column_name is not supported with copy transform.");
        refuseIf(validation != null && transforms, copy, "VALIDATION_MODE does not support COPY with transform.");
        refuseIf(validation != null && match != null, copy, "VALIDATION_MODE does not support MATCH_BY_COLUMN_NAME.");
        refuseIf(!metadata.isEmpty() && match == null, copy, "INCLUDE_METADATA needs MATCH_BY_COLUMN_NAME.");
        refuseIf(
                match != null && format instanceof FileFormat.Xml,
                copy,
                "MATCH_BY_COLUMN_NAME does not support XML files.");
        refuseIf(
                match != null && format instanceof FileFormat.Csv csv && !csv.parseHeader(),
                copy,
                "MATCH_BY_COLUMN_NAME needs the names of a CSV file's columns: set PARSE_HEADER = TRUE.");
    }

    /// As in [LoadReport].
    String mapping(Statement.CopyInto copy) {
        if (match == null) {
            return copy.transformation() == null ? "POSITION" : "SELECT";
        }
        return match == FileField.Match.COLUMN ? "CASE_SENSITIVE" : "CASE_INSENSITIVE";
    }

    /// The files up to the one with which SIZE_LIMIT is exceeded.
    List<StageFile> withinSizeLimit(List<StageFile> files) {
        int count = 0;
        for (long bytes = 0; count < files.size() && bytes <= sizeLimit; count++) {
            bytes += files.get(count).sizeBytes();
        }
        return files.subList(0, count);
    }

    private static void refuseIf(boolean refused, Statement.CopyInto copy, String message) {
        if (refused) {
            throw SqlException.compilation(ErrorCode.UNSUPPORTED_FEATURE, copy.position(), message);
        }
    }

    private static OnError onError(Options options, Option option) {
        String text = options.text(option).toUpperCase(Locale.ROOT);
        Matcher skip = SKIP_FILE.matcher(text);
        if (!skip.matches()) {
            return options.choice(option, List.of("ABORT_STATEMENT", "CONTINUE"))
                            .equals("CONTINUE")
                    ? OnError.CONTINUE
                    : OnError.ABORT;
        }
        long limit = skip.group(1) == null ? 1 : Long.parseLong(skip.group(1));
        boolean percentage = text.endsWith("%");
        if (percentage ? limit > 100 : limit == 0) {
            throw Options.invalid(option, text);
        }
        return new OnError(
                percentage ? OnError.Action.SKIP_FILE_ABOVE_PERCENTAGE : OnError.Action.SKIP_FILE_AT_COUNT, limit);
    }

    private static Validation validation(Options options, Option option) {
        Matcher rows = RETURN_ROWS.matcher(options.text(option).toUpperCase(Locale.ROOT));
        return rows.matches()
                ? new ReturnRows(Long.parseLong(rows.group(1)))
                : new ReturnErrors(options.choice(option, List.of("RETURN_ERRORS", "RETURN_ALL_ERRORS"))
                        .equals("RETURN_ALL_ERRORS"));
    }

    private static Map<Identifier, MetadataColumn> metadata(Options options, Option option) {
        if (!(option.value() instanceof Option.Nested nested)) {
            throw Options.invalid(option, String.join(", ", options.texts(option)));
        }
        List<MetadataColumn> all = List.of(MetadataColumn.values());
        List<String> names = Lists.map(all, MetadataColumn::sqlName);
        Map<Identifier, MetadataColumn> columns = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        for (Option entry : nested.options()) {
            if (!seen.add(entry.name())) {
                throw Options.invalid(option, entry.name() + " twice");
            }
            columns.put(
                    new Identifier(entry.position(), entry.name(), false),
                    all.get(names.indexOf(options.choice(entry, names))));
        }
        return columns;
    }
}
