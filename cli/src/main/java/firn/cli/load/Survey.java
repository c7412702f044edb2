package firn.cli.load;

import firn.warehouse.api.FileFormat;
import firn.warehouse.api.FormatOption;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// What was learnt of one file.
///
/// @param content what is uploaded: the file, or a copy without the rows that COPY could not skip
/// @param columns none if each document is loaded whole
/// @param named false if the columns have only places
/// @param firstLine that of the first row of a CSV file, and otherwise 0
record Survey(
        SourceFile file,
        Path content,
        FileFormat format,
        List<Column> columns,
        boolean named,
        OptionalLong rows,
        long firstLine,
        long lastLine) {

    /// It has a profile or, where the file declares its types, a type.
    ///
    /// @param name as the file has it
    /// @param sql reads it from a staged record
    record Column(
            String name,
            String sql,
            @Nullable ColumnProfile profile,
            @Nullable ColumnType declared) {
        /// Of a Parquet or Avro file, with its type as INFER_SCHEMA gives it.
        static Column declared(String name, String type) {
            return new Column(name, JsonSurvey.path(name), null, ColumnType.described(type));
        }

        boolean isEmpty() {
            return profile != null && !profile.values.any() && profile.nullWords.isEmpty();
        }
    }

    static boolean declaresColumns(FileFormat.Type type) {
        return type == FileFormat.Type.PARQUET || type == FileFormat.Type.AVRO;
    }

    /// How to read a file that declares its columns.
    static FileFormat declaringFormat(FileFormat.Type type) {
        FileFormat plain = FileFormat.of(type, Map.of());
        return type == FileFormat.Type.AVRO ? plain : plain.with(FormatOption.USE_VECTORIZED_SCANNER, List.of("true"));
    }

    /// For the formats that declare no columns.
    ///
    /// @param columns the table's; empty if it is to be made
    static Survey ofText(
            SourceFile file,
            FileFormat.Type type,
            Map<String, ColumnType> columns,
            LoadOptions options,
            Report report,
            Path scratch)
            throws IOException {
        return switch (type) {
            case CSV -> CsvSurvey.of(file, columns.keySet(), options, report, scratch);
            case JSON ->
                options.keepsDocumentsWhole(columns)
                        ? unread(file, JsonSurvey.format(file), List.of())
                        : JsonSurvey.of(file, options, report);
            case XML ->
                unread(
                        file,
                        FileFormat.of(type, Map.of())
                                .with(
                                        FormatOption.STRIP_OUTER_ELEMENT,
                                        List.of(String.valueOf(options.stripOuterElement))),
                        List.of());
            case AVRO, PARQUET -> throw new IllegalArgumentException(type + " is not text");
        };
    }

    /// For a file that is not read here.
    static Survey unread(SourceFile file, FileFormat format, List<Column> columns) {
        return new Survey(file, file.path(), format, columns, true, OptionalLong.empty(), 0, 0);
    }

    boolean isCsv() {
        return format instanceof FileFormat.Csv;
    }
}
