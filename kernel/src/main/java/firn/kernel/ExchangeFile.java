package firn.kernel;

import firn.kernel.emit.EmittedQuery;
import firn.kernel.emit.KernelColumn;
import firn.kernel.emit.Literals;
import firn.kernel.emit.Range;
import firn.kernel.emit.StagedTable;
import firn.planner.table.Encoding;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/// Rows on their way from one kernel to another, as a Parquet file in the physical types that they had.
///
/// @param ranges of each column's values
public record ExchangeFile(Path path, int bucket, long rowCount, List<Encoding> encodings, List<Range> ranges) {
    /// Dictionaries of many values cost more time than their bytes do.
    private static final String OPTIONS =
            "FORMAT parquet, COMPRESSION lz4, DICTIONARY_SIZE_LIMIT 256, WRITE_BLOOM_FILTER false";

    /// Writes a query whose last column is each row's bucket into a folder that exists. No file is empty.
    ///
    /// @param isDivided false if all rows are of bucket 0; they then keep their order
    public static List<ExchangeFile> write(KernelSession session, EmittedQuery query, boolean isDivided, Path folder)
            throws IOException {
        int width = query.columns().size() - 1;
        String bucket = StagedTable.columnName(width);
        Path target = folder.resolve(isDivided ? "buckets" : "0");
        String division =
                isDivided ? ", PARTITION_BY (%s), WRITE_PARTITION_COLUMNS %s".formatted(bucket, width == 0) : "";
        long written = session.export(
                "COPY (%s) TO %s (%s%s)".formatted(query.sql(), Literals.text(target.toString()), OPTIONS, division));
        List<Encoding> encodings = Lists.map(query.columns().subList(0, width), KernelColumn::encoding);
        List<ExchangeFile> files = new ArrayList<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.filter(Files::isRegularFile).sorted().toList()) {
                String name = isDivided ? String.valueOf(folder.relativize(path).getName(1)) : "0";
                try (FileChannel bytes = FileChannel.open(path)) {
                    files.add(new ExchangeFile(
                            path,
                            Integer.parseInt(name.substring(name.indexOf('=') + 1)),
                            PartitionFile.footer(bytes).getNum_rows(),
                            encodings,
                            query.ranges().subList(0, width)));
                }
            }
        }
        if (files.stream().mapToLong(ExchangeFile::rowCount).sum() != written) {
            throw new IllegalStateException("An exchange's files lack some of its " + written + " rows");
        }
        return files.stream().filter(file -> file.rowCount() > 0).toList();
    }

    /// The files' rows in their order, with each column in the widest type that any of them has.
    public static StagedTable read(List<DataType> types, List<ExchangeFile> files) {
        List<KernelColumn> columns = new ArrayList<>();
        List<Range> ranges = new ArrayList<>();
        for (DataType type : types) {
            int index = columns.size();
            // Of a type's encodings, the wider are declared later.
            columns.add(files.stream()
                    .map(file -> file.encodings().get(index))
                    .max(Comparator.naturalOrder())
                    .map(encoding -> new KernelColumn(type, encoding))
                    .orElseGet(() -> new KernelColumn(type, Literals.encoding(Value.NULL, type))));
            ranges.add(files.stream()
                    .map(file -> file.ranges().get(index))
                    .reduce(Range::union)
                    .orElse(Range.ZERO));
        }
        StringJoiner runs = new StringJoiner(" UNION ALL ", "(", ")");
        for (int from = 0, to = 1; to <= files.size(); to++) {
            List<Encoding> held = files.get(from).encodings();
            if (to == files.size() || !files.get(to).encodings().equals(held)) {
                runs.add("%s FROM read_parquet([%s], union_by_name = true, hive_partitioning = false)"
                        .formatted(
                                select(
                                        columns,
                                        index -> new KernelColumn(types.get(index), held.get(index))
                                                .convert(
                                                        StagedTable.columnName(index),
                                                        columns.get(index).encoding())),
                                String.join(
                                        ", ",
                                        Lists.map(
                                                files.subList(from, to),
                                                file -> Literals.text(
                                                        file.path().toString())))));
                from = to;
            }
        }
        if (files.isEmpty()) {
            runs.add(select(
                            columns,
                            index -> "CAST(NULL AS " + columns.get(index).sqlType() + ")") + " WHERE false");
        }
        return new StagedTable(
                runs.toString(),
                columns,
                files.stream().mapToLong(ExchangeFile::rowCount).sum(),
                ranges);
    }

    private static String select(List<KernelColumn> columns, IntFunction<String> value) {
        StringJoiner items = new StringJoiner(", ").setEmptyValue("1");
        for (int index = 0; index < columns.size(); index++) {
            items.add(value.apply(index) + " AS " + StagedTable.columnName(index));
        }
        return "SELECT " + items;
    }
}
