package firn.planner.plan;

import firn.planner.load.FileColumn;
import firn.planner.table.Partition;
import firn.planner.table.TableColumn;
import firn.sql.Lists;
import firn.sql.value.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A relational operator and its inputs.
public sealed interface Plan {
    List<Column> output();

    /// Reads partitions, and keeps the rows that pass every predicate.
    ///
    /// @param table the table's name, for people
    /// @param predicates read only this scan's columns, and neither fail nor vary between runs
    /// @param partitions those that pruning kept
    record Scan(
            long tableId,
            String table,
            List<Field> fields,
            List<Expression> predicates,
            List<Partition> partitions,
            int partitionsTotal)
            implements Plan {
        @Override
        public List<Column> output() {
            return fields.stream().map(Field::column).toList();
        }

        /// The same scan, with its partitions described only as far as it reads them.
        public Scan narrowed() {
            Set<Integer> fieldIds = fields.stream().map(Field::fieldId).collect(Collectors.toSet());
            return of(Lists.map(partitions, partition -> partition.keeping(fieldIds)));
        }

        /// Before the predicates.
        public long rowCount() {
            return partitions.stream().mapToLong(Partition::rowCount).sum();
        }

        public Scan of(List<Partition> others) {
            return new Scan(tableId, table, fields, predicates, others, partitionsTotal);
        }

        public Scan reading(List<Field> others) {
            return new Scan(tableId, table, others, predicates, partitions, partitionsTotal);
        }

        /// The same scan, with other ids for the columns that the map has.
        public Scan renaming(Map<Column, Column> ids) {

            return reading(Lists.map(
                            fields,
                            field -> new Field(
                                    field.fieldId(),
                                    ids.getOrDefault(field.column(), field.column()),
                                    field.backfill(),
                                    field.path())))
                    .where(Lists.map(predicates, test -> Expressions.rename(test, ids)));
        }

        public Scan where(List<Expression> others) {
            return new Scan(tableId, table, fields, others, partitions, partitionsTotal);
        }
    }

    /// A column of a table, as a scan reads it.
    ///
    /// @param backfill its value in the partitions that lack it
    /// @param path for a part of a shred, what it is read for
    record Field(
            int fieldId,
            Column column,
            Value backfill,
            @Nullable Path path) {
        /// A path in the table's column with this id, spelled for people.
        public record Path(int fieldId, String spelling) {}

        public Field(int fieldId, Column column, Value backfill) {
            this(fieldId, column, backfill, null);
        }

        public static Field of(TableColumn stored, Column column) {
            return new Field(stored.fieldId(), column, stored.backfill());
        }
    }

    /// Rows that whoever runs the plan supplies under a name, such as an earlier result or the fields of a file.
    record Input(String name, List<Column> output) implements Plan {}

    /// Reads the staged files that whoever runs the plan supplies under a name.
    ///
    /// @param assignments read only the fields, and neither fail nor vary
    record FileScan(String input, List<FileColumn> fields, List<Assignment> assignments) implements Plan {
        @Override
        public List<Column> output() {
            return assignments.stream().map(Assignment::column).toList();
        }

        /// Without the fields that only other columns need.
        public FileScan keeping(Set<Column> columns) {
            List<Assignment> kept = assignments.stream()
                    .filter(assignment -> columns.contains(assignment.column()))
                    .toList();
            Set<Column> read = new HashSet<>();
            kept.forEach(assignment -> read.addAll(Expressions.freeColumns(assignment.expression())));
            return new FileScan(
                    input,
                    fields.stream()
                            .filter(field -> read.contains(field.column()))
                            .toList(),
                    kept);
        }
    }

    record Values(List<Column> output, List<List<Expression>> rows) implements Plan {
        /// What a SELECT without FROM reads.
        public static final Values EMPTY_ROW = new Values(List.of(), List.of(List.of()));
    }

    /// So many rows, numbered from 0.
    record Generate(Column rowNumber, long rowCount) implements Plan {
        @Override
        public List<Column> output() {
            return List.of(rowNumber);
        }
    }

    /// A conjunct that can fail sees only the rows that pass those that cannot, and those before it.
    record Filter(Plan input, List<Expression> conjuncts) implements Plan {
        @Override
        public List<Column> output() {
            return input.output();
        }
    }

    record Project(Plan input, List<Assignment> assignments) implements Plan {
        @Override
        public List<Column> output() {
            return assignments.stream().map(Assignment::column).toList();
        }
    }

    /// Defines a column, or passes one through under its own id.
    record Assignment(Column column, Expression expression) {
        public static Assignment keep(Column column) {
            return new Assignment(column, column.ref());
        }
    }

    /// A join. The right side of a lateral one reads columns of the left.
    record Join(JoinKind kind, Plan left, Plan right, List<Expression> conjuncts, boolean lateral) implements Plan {
        @Override
        public List<Column> output() {
            return Stream.concat(left.output().stream(), right.output().stream())
                    .toList();
        }
    }

    enum JoinKind {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        /// As LEFT, but a row meets only the match that is nearest by the last conjunct, which is an inequality. The
        /// others are equalities, and each compares a column of the left with one of the right.
        ASOF;

        /// Whether a row of the right that matches none is kept, with NULLs for the left.
        public boolean padsLeft() {
            return this == RIGHT || this == FULL;
        }

        public boolean padsRight() {
            return this != INNER && this != RIGHT;
        }
    }

    /// Groups rows. With no keys there is one group, even of no rows.
    ///
    /// @param groupingSets subsets of the keys' columns; empty for plain grouping by all keys
    record Aggregate(Plan input, List<Assignment> keys, List<List<Column>> groupingSets, List<Measure> measures)
            implements Plan {
        @Override
        public List<Column> output() {
            return Stream.concat(
                            keys.stream().map(Assignment::column),
                            measures.stream().map(Measure::column))
                    .toList();
        }
    }

    record Measure(Column column, Reduction reduction) {}

    record Window(Plan input, List<WindowColumn> columns) implements Plan {
        @Override
        public List<Column> output() {
            return Stream.concat(input.output().stream(), columns.stream().map(WindowColumn::column))
                    .toList();
        }
    }

    record WindowColumn(Column column, Reduction reduction, WindowSpec over) {}

    /// Repeats each row for each item of some lists, which have equally many. A row whose lists are NULL has none.
    ///
    /// @param lists each gives a text of items joined by [#SEPARATOR], and names its item; an empty item is NULL
    /// @param outer whether a row that has no items is kept once, with NULLs
    /// @param sequence a number that differs from one input row to the next; null if nothing reads it
    record Unnest(
            Plan input,
            List<Assignment> lists,
            boolean outer,
            @Nullable Column sequence) implements Plan {
        public static final String SEPARATOR = "\1";

        @Override
        public List<Column> output() {
            return Stream.of(
                            input.output().stream(),
                            Stream.ofNullable(sequence),
                            lists.stream().map(Assignment::column))
                    .flatMap(columns -> columns)
                    .toList();
        }
    }

    record Sort(Plan input, List<SortKey> keys) implements Plan {
        @Override
        public List<Column> output() {
            return input.output();
        }
    }

    /// Skips `offset` rows, then keeps `count`, or all when that is null.
    record Limit(Plan input, long offset, @Nullable Long count) implements Plan {
        @Override
        public List<Column> output() {
            return input.output();
        }
    }

    /// The edge of a secure view or function. Only what can neither fail nor vary may move into it.
    record Barrier(Plan input, String name) implements Plan {
        @Override
        public List<Column> output() {
            return input.output();
        }
    }

    /// Combines inputs whose columns match the output's by position and type.
    record SetOperation(SetOperator operator, List<Plan> inputs, List<Column> output) implements Plan {}

    enum SetOperator {
        UNION_ALL,
        INTERSECT,
        EXCEPT
    }

    /// Names a plan that the body may read many times. Every read sees the same rows.
    record With(int cteId, Plan definition, Plan body) implements Plan {
        @Override
        public List<Column> output() {
            return body.output();
        }
    }

    /// The anchor's rows, then those that the step makes of the previous round's, until a round has none. The inputs
    /// match the output by position and type.
    ///
    /// @param cteId names the previous round's rows within the step
    record Recursion(int cteId, Plan anchor, Plan step, List<Column> output) implements Plan {
        public static final int MAX_ROUNDS = 100_000;
    }

    /// Reads some columns of an enclosing [With]'s definition or [Recursion]'s output, under new ids.
    record CteScan(int cteId, List<Column> sources, List<Column> output) implements Plan {}
}
