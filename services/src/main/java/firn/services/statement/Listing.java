package firn.services.statement;

import firn.planner.plan.ResultColumn;
import firn.services.reply.Outcome;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The columns of a result that the services make themselves, each with how to read it from an item. Immutable.
public final class Listing<T> {
    private static final DataType MILLISECONDS = DataType.temporal(TypeKind.TIMESTAMP_LTZ, 3);

    private final List<Field<T>> fields;

    private record Field<T>(ResultColumn column, Function<T, Value> cell) {}

    public interface TextCell<T> {
        @Nullable
        String of(T item);
    }

    public interface NumberCell<T> {
        @Nullable
        Number of(T item);
    }

    public Listing() {
        this(List.of());
    }

    private Listing(List<Field<T>> fields) {
        this.fields = fields;
    }

    public Listing<T> text(String name, TextCell<T> cell) {
        return document(name, DataType.TEXT, cell);
    }

    public Listing<T> constant(String name, @Nullable String text) {
        return text(name, _ -> text);
    }

    /// Text columns that are always NULL.
    public Listing<T> absent(String... names) {
        return absent(DataType.TEXT, names);
    }

    public Listing<T> absent(DataType type, String... names) {
        Listing<T> longer = this;
        for (String name : names) {
            longer = longer.with(name, type, _ -> Value.NULL);
        }
        return longer;
    }

    public Listing<T> truth(String name, Predicate<T> cell) {
        return with(name, DataType.BOOLEAN, item -> Value.of(cell.test(item)));
    }

    /// A semi-structured value comes as its canonical text.
    public Listing<T> document(String name, DataType type, TextCell<T> cell) {
        return with(name, type, item -> {
            String text = cell.of(item);
            return text == null ? Value.NULL : Value.of(text);
        });
    }

    public Listing<T> yesOrNo(String name, Predicate<T> cell) {
        return text(name, item -> cell.test(item) ? "YES" : "NO");
    }

    /// `Y` or `N`.
    public Listing<T> flag(String name, Predicate<T> cell) {
        return text(name, item -> cell.test(item) ? "Y" : "N");
    }

    public Listing<T> number(String name, NumberCell<T> cell) {
        return with(name, DataType.INTEGER, item -> {
            Number number = cell.of(item);
            return number == null ? Value.NULL : Value.of(number.longValue());
        });
    }

    public Listing<T> timestamp(String name, Function<T, Instant> cell) {
        return with(name, MILLISECONDS, item -> milliseconds(cell.apply(item)));
    }

    /// Puts a column in after another, for a time that only some items have.
    public Listing<T> timestampAfter(String earlier, String name, Function<T, Optional<Instant>> cell) {
        List<Field<T>> longer = new ArrayList<>(optionalTimestamp(name, cell).fields);
        longer.add(Lists.map(columns(), ResultColumn::name).indexOf(earlier) + 1, longer.removeLast());
        return new Listing<>(longer);
    }

    public Listing<T> optionalTimestamp(String name, Function<T, Optional<Instant>> cell) {
        return with(
                name,
                MILLISECONDS,
                item -> cell.apply(item).map(Listing::milliseconds).orElse(Value.NULL));
    }

    /// A column that Snowflake has, for a time that Firn does not record.
    public Listing<T> unknownTimestamp(String name) {
        return with(name, MILLISECONDS, _ -> Value.NULL);
    }

    public Outcome of(StatementContext context, List<T> items) {
        return context.rows(columns(), rows(items));
    }

    public List<ResultColumn> columns() {
        return Lists.map(fields, Field::column);
    }

    public List<List<Value>> rows(List<T> items) {
        return Lists.map(items, this::row);
    }

    public List<Value> row(T item) {
        return Lists.map(fields, field -> field.cell().apply(item));
    }

    /// These of its columns, in this order.
    public Listing<T> pick(String names) {
        Map<String, Field<T>> byName =
                fields.stream().collect(Collectors.toMap(field -> field.column().name(), field -> field));
        return new Listing<>(Pattern.compile("\\s+")
                .splitAsStream(names)
                .map(name -> Objects.requireNonNull(byName.get(name), name))
                .toList());
    }

    public Listing<T> with(String name, DataType type, Function<T, Value> cell) {
        List<Field<T>> longer = new ArrayList<>(fields);
        longer.add(new Field<>(ResultColumn.of(name, type), cell));
        return new Listing<>(longer);
    }

    private static Value milliseconds(Instant time) {
        return Value.Timestamp.of(Instant.ofEpochMilli(time.toEpochMilli()), 0);
    }
}
