package firn.warehouse.api;

import firn.sql.SessionParameter;
import firn.sql.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// How staged files spell their rows, for loading and unloading. [FormatOption] declares the options, and one that a
/// type lacks reads as its default. An accessor is a look-up in a map, so a tight loop keeps its result.
public sealed interface FileFormat {
    enum Type {
        CSV,
        JSON,
        AVRO,
        PARQUET,
        XML
    }

    /// LZO and SNAPPY are for Parquet's columns alone.
    enum Compression {
        AUTO,
        GZIP,
        BZ2,
        BROTLI,
        ZSTD,
        DEFLATE,
        RAW_DEFLATE,
        NONE,
        LZO,
        SNAPPY
    }

    /// The options that were given, already checked, and spelled as their [FormatOption.Domain] says.
    Map<FormatOption, List<String>> written();

    static FileFormat of(Type type, Map<FormatOption, List<String>> written) {
        Map<FormatOption, List<String>> options = Map.copyOf(written);
        return switch (type) {
            case CSV -> new Csv(options);
            case JSON -> new Json(options);
            case AVRO -> new Avro(options);
            case PARQUET -> new Parquet(options);
            case XML -> new Xml(options);
        };
    }

    default Type type() {
        return switch (this) {
            case Csv _ -> Type.CSV;
            case Json _ -> Type.JSON;
            case Avro _ -> Type.AVRO;
            case Parquet _ -> Type.PARQUET;
            case Xml _ -> Type.XML;
        };
    }

    default FileFormat with(FormatOption option, List<String> value) {
        Map<FormatOption, List<String>> changed = new HashMap<>(written());
        changed.put(option, value);
        return of(type(), changed);
    }

    default List<String> value(FormatOption option) {
        List<String> value = written().get(option);
        return value == null ? option.defaultValue(type()) : value;
    }

    default String text(FormatOption option) {
        return value(option).getFirst();
    }

    default boolean flag(FormatOption option) {
        return Boolean.parseBoolean(text(option));
    }

    /// The type and the options that differ from their defaults, each as a statement would give it.
    default List<String> clauses() {
        List<String> clauses = new ArrayList<>();
        if (type() != Type.CSV) {
            clauses.add("TYPE = " + type());
        }
        for (FormatOption option : FormatOption.of(type())) {
            if (!value(option).equals(option.defaultValue(type()))) {
                clauses.add(option + " = " + option.literal(value(option)));
            }
        }
        return clauses;
    }

    default Compression compression() {
        Compression named = Compression.valueOf(text(FormatOption.COMPRESSION));
        return named == Compression.AUTO && !flag(FormatOption.SNAPPY_COMPRESSION) ? Compression.NONE : named;
    }

    default FileEncoding encoding() {
        return FileEncoding.valueOf(text(FormatOption.ENCODING));
    }

    default boolean replaceInvalidCharacters() {
        return flag(FormatOption.REPLACE_INVALID_CHARACTERS) || flag(FormatOption.IGNORE_UTF8_ERRORS);
    }

    default boolean skipByteOrderMark() {
        return flag(FormatOption.SKIP_BYTE_ORDER_MARK);
    }

    default long skipHeader() {
        return Long.parseLong(text(FormatOption.SKIP_HEADER));
    }

    default boolean multiLine() {
        return flag(FormatOption.MULTI_LINE);
    }

    /// Outside CSV, this and [#nullIf] apply only under MATCH_BY_COLUMN_NAME.
    default boolean trimSpace() {
        return flag(FormatOption.TRIM_SPACE);
    }

    default List<String> nullIf() {
        return value(FormatOption.NULL_IF);
    }

    /// Empty for the type's usual one.
    default String fileExtension() {
        return text(FormatOption.FILE_EXTENSION);
    }

    /// The settings under which a file's texts convert. AUTO leaves the session's format in force, but binary is
    /// hexadecimal unless the file format says otherwise.
    default Settings forLoading(Settings session) {
        return over(session, option -> switch (option) {
            case DATE_FORMAT -> List.of(SessionParameter.DATE_INPUT_FORMAT);
            case TIME_FORMAT -> List.of(SessionParameter.TIME_INPUT_FORMAT);
            case TIMESTAMP_FORMAT -> List.of(SessionParameter.TIMESTAMP_INPUT_FORMAT);
            case BINARY_FORMAT -> List.of(SessionParameter.BINARY_INPUT_FORMAT);
            default -> List.of();
        });
    }

    /// As [#forLoading], for the texts that values become.
    default Settings forUnloading(Settings session) {
        return over(session, option -> switch (option) {
            case DATE_FORMAT -> List.of(SessionParameter.DATE_OUTPUT_FORMAT);
            case TIME_FORMAT -> List.of(SessionParameter.TIME_OUTPUT_FORMAT);
            case TIMESTAMP_FORMAT ->
                List.of(
                        SessionParameter.TIMESTAMP_NTZ_OUTPUT_FORMAT,
                        SessionParameter.TIMESTAMP_LTZ_OUTPUT_FORMAT,
                        SessionParameter.TIMESTAMP_TZ_OUTPUT_FORMAT);
            case BINARY_FORMAT -> List.of(SessionParameter.BINARY_OUTPUT_FORMAT);
            default -> List.of();
        });
    }

    private Settings over(Settings session, Function<FormatOption, List<SessionParameter>> parameters) {
        Map<SessionParameter, String> changed = new HashMap<>(session.changed());
        for (FormatOption option : FormatOption.values()) {
            for (SessionParameter parameter : parameters.apply(option)) {
                if (!text(option).equalsIgnoreCase("AUTO")) {
                    changed.put(parameter, text(option));
                }
            }
        }
        changed.entrySet()
                .removeIf(entry -> entry.getValue().equals(entry.getKey().defaultValue()));
        return new Settings(changed);
    }

    /// NONE is the empty text. A record delimiter of `\n` also matches `\r\n`.
    record Csv(Map<FormatOption, List<String>> written) implements FileFormat {
        public static final Csv DEFAULTS = new Csv(Map.of());

        public String fieldDelimiter() {
            return text(FormatOption.FIELD_DELIMITER);
        }

        public String recordDelimiter() {
            return text(FormatOption.RECORD_DELIMITER);
        }

        public String enclosedBy() {
            return text(FormatOption.FIELD_OPTIONALLY_ENCLOSED_BY);
        }

        public String escape() {
            return text(FormatOption.ESCAPE);
        }

        public String escapeUnenclosed() {
            return text(FormatOption.ESCAPE_UNENCLOSED_FIELD);
        }

        public boolean parseHeader() {
            return flag(FormatOption.PARSE_HEADER);
        }

        public boolean skipBlankLines() {
            return flag(FormatOption.SKIP_BLANK_LINES);
        }

        public boolean emptyFieldAsNull() {
            return flag(FormatOption.EMPTY_FIELD_AS_NULL);
        }

        public boolean errorOnColumnCountMismatch() {
            return flag(FormatOption.ERROR_ON_COLUMN_COUNT_MISMATCH);
        }
    }

    record Json(Map<FormatOption, List<String>> written) implements FileFormat {
        public static final Json DEFAULTS = new Json(Map.of());

        public boolean enableOctal() {
            return flag(FormatOption.ENABLE_OCTAL);
        }

        public boolean allowDuplicate() {
            return flag(FormatOption.ALLOW_DUPLICATE);
        }

        public boolean stripOuterArray() {
            return flag(FormatOption.STRIP_OUTER_ARRAY);
        }

        public boolean stripNullValues() {
            return flag(FormatOption.STRIP_NULL_VALUES);
        }
    }

    record Avro(Map<FormatOption, List<String>> written) implements FileFormat {
        public static final Avro DEFAULTS = new Avro(Map.of());
    }

    /// The vectorized scanner overrides BINARY_AS_TEXT and USE_LOGICAL_TYPE.
    record Parquet(Map<FormatOption, List<String>> written) implements FileFormat {
        public boolean useVectorizedScanner() {
            return flag(FormatOption.USE_VECTORIZED_SCANNER);
        }

        public boolean binaryAsText() {
            return flag(FormatOption.BINARY_AS_TEXT) && !useVectorizedScanner();
        }

        public boolean useLogicalType() {
            return flag(FormatOption.USE_LOGICAL_TYPE) || useVectorizedScanner();
        }
    }

    record Xml(Map<FormatOption, List<String>> written) implements FileFormat {
        public static final Xml DEFAULTS = new Xml(Map.of());

        public boolean preserveSpace() {
            return flag(FormatOption.PRESERVE_SPACE);
        }

        public boolean stripOuterElement() {
            return flag(FormatOption.STRIP_OUTER_ELEMENT);
        }

        public boolean disableAutoConvert() {
            return flag(FormatOption.DISABLE_AUTO_CONVERT);
        }
    }
}
