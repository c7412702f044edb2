package firn.cli.load;

import firn.sql.parser.Spelling;
import firn.sql.type.TypeKind;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/// Matches the files' columns with the table's, which it designs if there is none. It gathers every refusal, so that
/// one more run can settle them all.
final class TablePlan {
    private static final String DOCUMENT_COLUMN = "V";
    private static final int MAX_NAME_LENGTH = 240;

    private final LoadOptions options;
    private final Report report;
    private final Set<String> refusals = new LinkedHashSet<>();
    private final Map<String, ColumnType> columns = new LinkedHashMap<>();
    private final Map<Survey, Map<String, String>> values = new LinkedHashMap<>();

    /// Names such as `id` and `ID`, which one file tells apart and so every file must, with their columns' names.
    private final Map<String, String> lookalikes = new HashMap<>();

    /// @param existing empty if the table is to be made
    TablePlan(List<Survey> surveys, Map<String, ColumnType> existing, LoadOptions options, Report report) {
        this.options = options;
        this.report = report;
        columns.putAll(existing);
        surveys.forEach(this::noteLookalikes);
        Map<Survey, Map<String, Survey.Column>> matches = new LinkedHashMap<>();
        surveys.forEach(survey -> matches.put(survey, existing.isEmpty() ? named(survey) : matched(survey)));
        if (existing.isEmpty()) {
            design(matches);
        } else if (!options.types.isEmpty()) {
            refusals.add("--type is for a new table, and this one exists.");
        }
        matches.forEach((survey, matched) -> values.put(survey, read(survey, matched)));
        if (!refusals.isEmpty()) {
            throw new LoadRefusal(List.copyOf(refusals));
        }
    }

    String createTable(String table) {
        return columns.entrySet().stream()
                .map(column ->
                        Spelling.name(column.getKey()) + " " + column.getValue().sql())
                .collect(Collectors.joining(",\n  ", "CREATE TABLE " + table + " (\n  ", ")"));
    }

    /// Each column's type, by its name.
    Map<String, String> types() {
        Map<String, String> types = new LinkedHashMap<>();
        columns.forEach((name, type) -> types.put(name, type.sql()));
        return types;
    }

    /// The SQL for each column that a file fills, by its name.
    Map<String, String> values(Survey survey) {
        return values.getOrDefault(survey, Map.of());
    }

    /// Names are the same if only case, blanks and punctuation set them apart.
    static String key(String name) {
        return identifier(name).replace("_", "");
    }

    /// As in `ORDER_DATE` for `Order date` or `orderDate`.
    private static String identifier(String name) {
        String words = Normalizer.normalize(name, Normalizer.Form.NFC)
                .replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", "_")
                .replaceAll("[^\\p{L}\\p{M}\\p{N}]+", "_")
                .replaceAll("^_|_$", "")
                .toUpperCase(Locale.ROOT);
        return words.substring(0, Math.min(words.length(), MAX_NAME_LENGTH));
    }

    private void noteLookalikes(Survey survey) {
        Map<String, List<String>> byKey = survey.columns().stream()
                .map(Survey.Column::name)
                .distinct()
                .filter(name -> !key(name).isEmpty())
                .collect(Collectors.groupingBy(TablePlan::key));
        byKey.values().stream()
                .filter(names -> names.size() > 1)
                .flatMap(List::stream)
                .forEach(name -> {
                    long earlier = lookalikes.keySet().stream()
                            .filter(other -> key(other).equals(key(name)))
                            .count();
                    lookalikes.putIfAbsent(name, identifier(name) + (earlier == 0 ? "" : "_" + (earlier + 1)));
                });
    }

    /// The columns that are loaded, each under a name of its own.
    private Map<String, Survey.Column> named(Survey survey) {
        Map<String, Survey.Column> named = new LinkedHashMap<>();
        if (survey.columns().isEmpty()) {
            named.put(DOCUMENT_COLUMN, new Survey.Column(DOCUMENT_COLUMN, "$1", null, ColumnType.VARIANT));
        }
        Set<String> taken = new HashSet<>();
        int place = 0;
        for (Survey.Column column : survey.columns()) {
            place++;
            String own = lookalikes.getOrDefault(column.name(), identifier(column.name()));
            String base = own.isEmpty() ? "C" + place : own;
            String name = base;
            for (int number = 2; !taken.add(key(name)); number++) {
                name = base + "_" + number;
            }
            boolean padding = column.name().isEmpty()
                    && column.isEmpty()
                    && (survey.named() || place == survey.columns().size());
            if (!padding && find(name, options.skippedColumns).isEmpty()) {
                named.put(name, column);
            }
        }
        return named;
    }

    private Map<String, Survey.Column> matched(Survey survey) {
        List<Survey.Column> loaded = List.copyOf(named(survey).values());
        List<String> names = List.copyOf(columns.keySet());
        Map<String, Survey.Column> matched = new LinkedHashMap<>();
        if (survey.columns().isEmpty()) {
            List<String> holders = names.stream()
                    .filter(name -> type(name).kind().isSemiStructured())
                    .toList();
            if (holders.size() == 1) {
                matched.put(holders.getFirst(), loaded.getFirst());
            } else {
                refuse(survey, "Its documents are loaded whole, so the table needs exactly one VARIANT column.");
            }
        } else if (survey.named()) {
            named(survey).forEach((name, column) -> {
                Optional<String> target =
                        names.contains(column.name()) ? Optional.of(column.name()) : find(name, names);
                if (target.isEmpty() || matched.putIfAbsent(target.get(), column) != null) {
                    refuse(
                            survey,
                            "The table has no column for %s, only %s. Add one, or pass --skip-column %s."
                                    .formatted(Tally.quote(column.name()), String.join(", ", names), name));
                }
            });
        } else {
            boolean lastIsEmpty = loaded.size() + 1 == names.size()
                    && survey.columns().size() == names.size()
                    && options.skippedColumns.isEmpty();
            if (loaded.size() == names.size() || lastIsEmpty) {
                (lastIsEmpty ? survey.columns() : loaded)
                        .forEach(column -> matched.put(names.get(matched.size()), column));
            } else {
                refuse(
                        survey,
                        "It has %d columns and no header, and the table has %d."
                                .formatted(loaded.size(), names.size()));
            }
        }
        List<String> unfilled =
                names.stream().filter(name -> !matched.containsKey(name)).toList();
        if (!unfilled.isEmpty()) {
            report.note(
                    survey.file(), "It has nothing for " + String.join(", ", unfilled) + ", which take their defaults");
        }
        return matched;
    }

    /// Also renames each file's columns to those of the first file that has them.
    private void design(Map<Survey, Map<String, Survey.Column>> matches) {
        Map<String, List<ColumnType>> found = new LinkedHashMap<>();
        matches.replaceAll((survey, named) -> {
            Map<String, Survey.Column> renamed = new LinkedHashMap<>();
            named.forEach((own, column) -> {
                String name = find(own, found.keySet()).orElse(own);
                List<ColumnType> types = found.computeIfAbsent(name, _ -> new ArrayList<>());
                attempt(() -> typeOf(survey, name, column)).ifPresent(type -> {
                    type.ifPresent(types::add);
                    renamed.put(name, column);
                });
            });
            return renamed;
        });
        found.forEach((name, types) ->
                columns.put(name, types.stream().reduce(ColumnType::widened).orElse(ColumnType.TEXT)));
        options.types.keySet().stream()
                .filter(name -> find(name, found.keySet()).isEmpty())
                .forEach(name -> refusals.add(
                        "--type names %s, but the columns are %s.".formatted(name, String.join(", ", found.keySet()))));
    }

    private Optional<ColumnType> typeOf(Survey survey, String name, Survey.Column column) {
        Optional<ColumnReading> reading = reading(survey, name, column);
        Optional<String> given = find(name, options.types.keySet()).map(options.types::get);
        if (given.isEmpty()) {
            return reading.isPresent() ? reading.get().type() : Optional.ofNullable(column.declared());
        }
        if (given.get().equalsIgnoreCase(TypeKind.NUMBER.name()) && reading.isPresent()) {
            return Optional.of(reading.get().numberType());
        }
        return Optional.of(ColumnType.parse(given.get())
                .filter(type -> type.sql().equalsIgnoreCase(given.get().strip()))
                .orElseThrow(() -> new LoadRefusal("--type does not know the type " + given.get() + ".")));
    }

    private Map<String, String> read(Survey survey, Map<String, Survey.Column> matched) {
        Map<String, String> sql = new LinkedHashMap<>();
        matched.forEach((name, column) -> attempt(() -> reading(survey, name, column)
                        .map(reading -> reading.as(type(name)))
                        .orElse(column.sql()
                                + (type(name).kind().isSemiStructured()
                                        ? ""
                                        : "::" + type(name).sql())))
                .ifPresent(value -> sql.put(name, value)));
        if (sql.isEmpty() && refusals.isEmpty()) {
            refuse(survey, "None of its columns would be loaded.");
        }
        return sql;
    }

    private Optional<ColumnReading> reading(Survey survey, String name, Survey.Column column) {
        return Optional.ofNullable(column.profile())
                .map(profile -> new ColumnReading(survey, name, column.sql(), profile, options, report));
    }

    private ColumnType type(String name) {
        return columns.getOrDefault(name, ColumnType.TEXT);
    }

    private <T> Optional<T> attempt(Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (LoadRefusal refusal) {
            refusals.add(String.valueOf(refusal.getMessage()));
            return Optional.empty();
        }
    }

    private void refuse(Survey survey, String why) {
        refusals.add(survey.file().name() + ": " + why);
    }

    private static Optional<String> find(String name, Collection<String> names) {
        String key = key(name);
        return names.contains(name)
                ? Optional.of(name)
                : names.stream().filter(other -> key(other).equals(key)).findFirst();
    }
}
