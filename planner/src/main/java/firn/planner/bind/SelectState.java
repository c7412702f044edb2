package firn.planner.bind;

import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.planner.plan.WindowSpec;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Window;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// What the clauses of one SELECT share: its aliases, and the aggregates and window functions found so far. Each of
/// those is replaced by a column, which a node below the select list then computes.
final class SelectState {
    /// An alias is a copy of its expression, so a chain of them could otherwise double at each step.
    private static final int MAX_ALIAS_NODES = 20_000;

    /// Equal calls share a column, but each call over a random value is a draw of its own.
    private record Grouped(Reduction reduction, DataType type, int draw) {}

    private record Windowed(Reduction reduction, WindowSpec over, DataType type, int draw) {}

    private final Environment environment;
    private final Map<String, List<Expression>> aliases = new HashMap<>();
    private final Map<String, Window> namedWindows = new HashMap<>();
    private final Map<Grouped, Column> measures = new LinkedHashMap<>();
    private final Map<Windowed, Column> windows = new LinkedHashMap<>();
    private final List<Plan.Assignment> pinned = new ArrayList<>();
    private final Set<Column> ownColumns;
    private final OuterJoins outerJoins = new OuterJoins();
    private final @Nullable Hierarchy hierarchy;
    private @Nullable Column rowNumber;

    SelectState(Environment environment, Plan from, List<Window.Named> named, @Nullable Hierarchy hierarchy) {
        this.hierarchy = hierarchy;
        this.environment = environment;
        this.ownColumns = new HashSet<>(from.output());
        this.rowNumber = hierarchy == null && from instanceof Plan.Generate generate ? generate.rowNumber() : null;
        for (Window.Named window : named) {
            if (namedWindows.put(window.name().text(), window.window()) != null) {
                throw SqlException.compilation(
                        ErrorCode.INVALID_WINDOW,
                        window.name().position(),
                        "Window '%s' is defined twice.".formatted(window.name().text()));
            }
        }
    }

    boolean isOwn(Column column) {
        return ownColumns.contains(column)
                || column.equals(rowNumber)
                || (hierarchy != null && hierarchy.defines(column));
    }

    @Nullable
    Hierarchy hierarchy() {
        return hierarchy;
    }

    OuterJoins outerJoins() {
        return outerJoins;
    }

    /// The expression with each of its random values in a column, so that all its copies agree.
    Expression drawOnce(Expression value) {
        boolean isDraw =
                value instanceof Expression.Call call && call.arguments().isEmpty() && Effects.varies(call);
        return isDraw ? pin(value) : Expressions.mapOperands(value, this::drawOnce);
    }

    /// A column for a value that reads no other and cannot fail.
    Expression pin(Expression value) {
        pinned.add(environment.assign(value));
        ownColumns.add(pinned.getLast().column());
        return pinned.getLast().column().ref();
    }

    /// The plan, with those pinned columns that pass the test and are not yet computed.
    Plan withPinned(Plan input, Predicate<Column> wanted) {
        List<Plan.Assignment> columns = Lists.map(input.output(), Plan.Assignment::keep);
        boolean any = pinned.removeIf(column -> wanted.test(column.column()) && columns.add(column));
        return any ? new Plan.Project(input, columns) : input;
    }

    void addAlias(String name, Expression value) {
        aliases.computeIfAbsent(name, _ -> new ArrayList<>()).add(value);
    }

    Optional<Window> namedWindow(String name) {
        return Optional.ofNullable(namedWindows.get(name));
    }

    Optional<Expression> findAlias(String name, Position position) {
        List<Expression> values = aliases.getOrDefault(name, List.of());
        if (values.stream().distinct().count() > 1) {
            throw Scope.ambiguous(name, position);
        }
        return values.stream().findFirst();
    }

    /// An alias's expression, for use as part of another.
    Optional<Expression> copyAlias(String name, Position position, Clause clause) {
        return findAlias(name, position).map(value -> {
            if (Effects.varies(value)) {
                throw SqlException.unsupported(
                        position, "reusing the alias of a sequence's value or a random subquery");
            }
            if (Expressions.isLargerThan(value, MAX_ALIAS_NODES)) {
                throw Budget.exceeded(position, "Alias '%s' stands for too large an expression.".formatted(name));
            }
            environment.budget().copy(value, 1, position);
            requireAllowed(value, clause, position);
            return value;
        });
    }

    void requireAllowed(Expression value, Clause clause, Position position) {
        if (!clause.allowsAggregates && readsAny(value, measures)) {
            throw misplaced("aggregate", clause, position);
        }
        if (!clause.allowsWindows && readsAny(value, windows)) {
            throw misplaced("window", clause, position);
        }
    }

    boolean reducesRows(Expression value) {
        return readsAny(value, measures) || readsAny(value, windows);
    }

    private static boolean readsAny(Expression value, Map<?, Column> columns) {
        Set<Column> read = Expressions.freeColumns(value);
        return columns.values().stream().anyMatch(read::contains);
    }

    static SqlException misplaced(String kind, Clause clause, Position position) {
        return SqlException.compilation(
                ErrorCode.MISPLACED_FUNCTION,
                position,
                "Invalid %s function in %s".formatted(kind, clause.description));
    }

    Expression measure(Reduction reduction, DataType type) {
        return measures.computeIfAbsent(
                        new Grouped(reduction, type, draw(reduction.arguments())), _ -> environment.newColumn(type))
                .ref();
    }

    Expression window(Reduction reduction, WindowSpec over, DataType type) {
        var window = new Windowed(reduction, over, type, draw(read(reduction, over)));
        return windows.computeIfAbsent(window, _ -> environment.newColumn(type)).ref();
    }

    private static List<Expression> read(Reduction reduction, WindowSpec over) {
        List<Expression> read = new ArrayList<>(reduction.arguments());
        read.addAll(over.partitionBy());
        over.orderBy().forEach(key -> read.add(key.expression()));
        return read;
    }

    private int draw(List<Expression> values) {
        return values.stream().anyMatch(Effects::varies) ? environment.budget().nextId() : 0;
    }

    List<Plan.Measure> measures() {
        return measures.entrySet().stream()
                .map(entry -> new Plan.Measure(entry.getValue(), entry.getKey().reduction()))
                .toList();
    }

    /// The window functions in layers, each of which reads only the results of earlier ones.
    List<List<Plan.WindowColumn>> windows() {
        List<List<Plan.WindowColumn>> layers = new ArrayList<>();
        Map<Column, Integer> firstReader = new HashMap<>();
        windows.forEach((window, column) -> {
            int layer = read(window.reduction(), window.over()).stream()
                    .flatMap(value -> Expressions.freeColumns(value).stream())
                    .mapToInt(input -> firstReader.getOrDefault(input, 0))
                    .max()
                    .orElse(0);
            if (layer == layers.size()) {
                layers.add(new ArrayList<>());
            }
            layers.get(layer).add(new Plan.WindowColumn(column, window.reduction(), window.over()));
            firstReader.put(column, layer + 1);
        });
        return layers;
    }

    /// The number of the row in FROM, from 0.
    Expression rowNumber() {
        if (rowNumber == null) {
            rowNumber = environment.newColumn(DataType.number(19, 0));
        }
        return rowNumber.ref();
    }

    /// The plan of FROM, with the rows' numbers if any expression reads them.
    Plan numbered(Plan from) {
        if (rowNumber == null || from.output().contains(rowNumber)) {
            return from;
        }
        Column position = environment.newColumn(rowNumber.type());
        var window = new Plan.WindowColumn(
                position, Reduction.of(Reducer.ROW_NUMBER), new WindowSpec(List.of(), List.of(), null));
        List<Plan.Assignment> columns = Lists.map(from.output(), Plan.Assignment::keep);
        columns.add(new Plan.Assignment(
                rowNumber, Terms.operation(Primitive.SUBTRACT, rowNumber.type(), position.ref(), Terms.number(1))));
        return new Plan.Project(new Plan.Window(from, List.of(window)), columns);
    }
}
