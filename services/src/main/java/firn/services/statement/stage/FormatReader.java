package firn.services.statement.stage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import firn.planner.Planner;
import firn.services.statement.Errors;
import firn.services.statement.Options;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.Option;
import firn.warehouse.api.FileEncoding;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.FormatOption;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Checks the options that a statement gives a file format, and spells their values canonically.
record FormatReader(Options options) {
    private static final int MAX_DELIMITER_LENGTH = 20;
    private static final List<String> TYPES = List.of("CSV", "JSON", "AVRO", "ORC", "PARQUET", "XML");
    private static final List<String> FILE_COMPRESSIONS =
            List.of("AUTO", "GZIP", "BZ2", "BROTLI", "ZSTD", "DEFLATE", "RAW_DEFLATE", "NONE");
    /// GZIP is not documented, but Snowflake's Python connector sends it.
    private static final List<String> COLUMN_COMPRESSIONS = List.of("AUTO", "LZO", "SNAPPY", "GZIP", "NONE");

    private static final Pattern ESCAPE = Pattern.compile("\\\\([xX]\\p{XDigit}{2}|[0-3][0-7]{2}|[tnr])");

    /// An option may be repeated with the same value.
    static Options options(Planner planner, List<Option> written) {
        var reader = new Options(planner, List.of());
        Map<String, Option> first = new HashMap<>();
        List<Option> distinct = new ArrayList<>();
        for (Option option : written) {
            Option earlier = first.putIfAbsent(option.name(), option);
            if (earlier == null) {
                distinct.add(option);
            } else if (!reader.texts(earlier).equals(reader.texts(option))) {
                throw SqlException.compilation(
                        ErrorCode.INVALID_PARAMETER,
                        option.position(),
                        "conflicting values for file format option '%s'".formatted(option.name()));
            }
        }
        return new Options(planner, distinct);
    }

    /// Takes all the options that are left.
    FileFormat read() {
        FileFormat.Type type = options.take(FileFormats.TYPE).map(this::type).orElse(FileFormat.Type.CSV);
        return FileFormat.of(type, changesTo(FileFormat.of(type, Map.of())));
    }

    /// Takes all the options that are left, as changes to a format whose type stays.
    Map<FormatOption, List<String>> changesTo(FileFormat base) {
        Optional<Option> type = options.take(FileFormats.TYPE);
        if (type.isPresent() && type(type.get()) != base.type()) {
            throw Errors.refused(
                    type.get().position(), "The file format's TYPE is %s, and cannot change.".formatted(base.type()));
        }
        options.only(Map.of(FormatOption.VALIDATE_UTF8.name(), "TRUE"));
        Map<FormatOption, List<String>> changes = new EnumMap<>(FormatOption.class);
        FileFormat changed = base;
        List<Option> given = options.takeRest();
        for (Option option : given) {
            FormatOption known = FormatOption.of(base.type()).stream()
                    .filter(candidate -> candidate.name().equals(option.name()))
                    .findFirst()
                    .orElseThrow(() -> SqlException.compilation(
                            ErrorCode.INVALID_PARAMETER,
                            option.position(),
                            "Option %s is not valid for file format type %s.".formatted(option.name(), base.type())));
            List<String> value = value(known, option, base.type());
            changes.put(known, value);
            changed = changed.with(known, value);
        }
        if (changed instanceof FileFormat.Csv csv && !given.isEmpty()) {
            checkTogether(csv, given.getLast());
        }
        return changes;
    }

    private FileFormat.Type type(Option option) {
        String type = options.choice(option, TYPES);
        if (type.equals("ORC")) {
            throw SqlException.unsupported(option.position(), "TYPE = ORC");
        }
        return FileFormat.Type.valueOf(type);
    }

    private static void checkTogether(FileFormat.Csv csv, Option last) {
        String field = csv.fieldDelimiter();
        String record = csv.recordDelimiter();
        String fault = null;
        if (!field.isEmpty() && !record.isEmpty() && (field.contains(record) || record.contains(field))) {
            fault = "One of FIELD_DELIMITER and RECORD_DELIMITER is part of the other.";
        } else if (!csv.enclosedBy().isEmpty() && (field + record).contains(csv.enclosedBy())) {
            fault = "FIELD_OPTIONALLY_ENCLOSED_BY is part of a delimiter.";
        } else if (csv.parseHeader() && csv.skipHeader() > 0) {
            fault = "SKIP_HEADER cannot be used with PARSE_HEADER = TRUE.";
        }
        if (fault != null) {
            throw SqlException.compilation(ErrorCode.INVALID_PARAMETER_VALUE, last.position(), fault);
        }
    }

    private List<String> value(FormatOption known, Option option, FileFormat.Type type) {
        return switch (known.domain()) {
            case TEXTS -> options.texts(option);
            case FLAG -> List.of(String.valueOf(options.flag(option)));
            case COUNT -> List.of(String.valueOf(options.number(option, 0, Integer.MAX_VALUE)));
            case TEXT -> {
                String text = options.text(option);
                yield List.of(known == FormatOption.FILE_EXTENSION && text.equalsIgnoreCase("NONE") ? "" : text);
            }
            case DELIMITER -> List.of(characters(option, MAX_DELIMITER_LENGTH));
            case CHARACTER -> {
                String character = characters(option, 1);
                if (character.chars().anyMatch(code -> code > Byte.MAX_VALUE)) {
                    throw SqlException.unsupported(option.position(), option.name() + " outside ASCII");
                }
                yield List.of(character);
            }
            case COMPRESSION ->
                List.of(options.choice(
                        option, type == FileFormat.Type.PARQUET ? COLUMN_COMPRESSIONS : FILE_COMPRESSIONS));
            case BINARY_FORMAT ->
                List.of(options.choice(option, List.of("HEX", "BASE64", "UTF8", "UTF-8"))
                        .replace("-", ""));
            case ENCODING ->
                List.of(FileEncoding.named(options.text(option))
                        .orElseThrow(() -> Options.invalid(option, options.text(option)))
                        .name());
        };
    }

    /// Besides a string literal's own escapes, a format takes `0x7c`, and escapes whose backslash was doubled.
    private String characters(Option option, int maxLength) {
        String written = options.text(option);
        if (written.equalsIgnoreCase("NONE")) {
            return "";
        }
        String codes = written.matches("0[xX](\\p{XDigit}{2}){1,80}")
                ? new String(HexFormat.of().parseHex(written.substring(2)), ISO_8859_1)
                : ESCAPE.matcher(written).replaceAll(escape -> Matcher.quoteReplacement(unescape(escape.group(1))));
        // Codes that spell UTF-8, as `\xC2\xA2` does, stand for its characters.
        String decoded = new String(codes.getBytes(ISO_8859_1), UTF_8);
        String characters = new String(decoded.getBytes(UTF_8), ISO_8859_1).equals(codes) ? decoded : codes;
        if (characters.codePointCount(0, characters.length()) > maxLength) {
            throw Options.invalid(option, written);
        }
        return characters;
    }

    private static String unescape(String escape) {
        return escape.toLowerCase(Locale.ROOT).startsWith("x")
                ? Character.toString(Integer.parseInt(escape.substring(1), 16))
                : ("\\" + escape).translateEscapes();
    }
}
