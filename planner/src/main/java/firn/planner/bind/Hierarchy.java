package firn.planner.bind;

import firn.planner.function.Coercions;
import firn.planner.function.Functions;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.QueryBody;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// The rows of a CONNECT BY. All clauses are bound over the recursion's output, and each expression is then restated
/// over the rows that it is about: a root, a parent or a child.
final class Hierarchy {
    /// A column that each row hands on to its children.
    ///
    /// @param inChild reads the parent through its own copies of the columns
    private record Carried(Column column, Expression inRoot, Expression inChild) {}

    private final Environment environment;
    private final QueryBody.Hierarchy written;
    private final BoundRelation source;

    /// The recursion's copy of each column of FROM.
    private final Map<Column, Column> own = new LinkedHashMap<>();

    private final Map<Column, Column> parents = new LinkedHashMap<>();
    private final Map<List<Expression>, Carried> carried = new LinkedHashMap<>();
    private final Column level;

    Hierarchy(Environment environment, QueryBody.Hierarchy written, BoundRelation source) {
        this.environment = environment;
        this.written = written;
        this.source = source;
        source.plan().output().forEach(column -> own.put(column, environment.newColumn(column.type())));
        level = environment.newColumn(DataType.number(18, 0));
        carried.put(
                List.of(),
                new Carried(
                        level,
                        Terms.number(1),
                        Terms.operation(Primitive.ADD, level.type(), inParent(level.ref()), Terms.number(1))));
    }

    /// The hierarchy of the query that an operator stands in.
    static Hierarchy around(ExpressionBinder binder, String operator, Position position) {
        Hierarchy hierarchy = binder.select() == null ? null : binder.select().hierarchy();
        if (hierarchy == null) {
            throw misplaced(operator + " needs a query with CONNECT BY", position);
        }
        return hierarchy;
    }

    private static SqlException misplaced(String detail, Position position) {
        return SqlException.compilation(ErrorCode.MISPLACED_FUNCTION, position, detail);
    }

    List<Field> fields() {
        return Lists.map(source.fields(), field -> field.holding(Expressions.rename(field.value(), own)));
    }

    boolean defines(Column column) {
        return own.containsValue(column) || carried.values().stream().anyMatch(value -> value.column.equals(column));
    }

    Field level() {
        return Field.of("LEVEL", level.ref());
    }

    Expression prior(Expr.Prior prior, ExpressionBinder binder) {
        if (binder.clause() != Clause.CONNECT_BY) {
            throw misplaced("PRIOR can stand only in CONNECT BY", prior.position());
        }
        return inParent(binder.in(Clause.HIERARCHY).bind(prior.operand()));
    }

    Expression root(Expr.Root root, ExpressionBinder binder) {
        Expression value = operand(root.operand(), binder);
        return carry(List.of(value), value, parent -> parent);
    }

    Expression path(Expr.Call call, ExpressionBinder binder) {
        if (!call.namedArguments().isEmpty()) {
            throw SqlException.unsupported(call.position(), "named arguments to SYS_CONNECT_BY_PATH");
        }
        if (call.arguments().size() != 2) {
            throw SqlException.compilation(
                    call.arguments().size() < 2 ? ErrorCode.TOO_FEW_ARGUMENTS : ErrorCode.TOO_MANY_ARGUMENTS,
                    call.position(),
                    "SYS_CONNECT_BY_PATH takes a value and a separator");
        }
        Origin origin = new Origin(call.position());
        List<Expression> parts = Lists.map(call.arguments().reversed(), argument -> {
            Expression text = Coercions.cast(operand(argument, binder), DataType.TEXT, false, origin);
            return Terms.coalesce(List.of(text, Terms.text("")), origin);
        });
        Expression step = Terms.concatenate(DataType.TEXT, parts.getFirst(), parts.getLast());
        return carry(
                parts, step, parent -> binder.call(Functions.get("CONCAT"), List.of(parent, step), call.position()));
    }

    private Expression operand(Expr operand, ExpressionBinder binder) {
        Expression value = binder.in(Clause.HIERARCHY).bind(operand);
        boolean nested = binder.clause() == Clause.START_WITH
                || binder.clause() == Clause.CONNECT_BY
                || Expressions.freeColumns(value).stream()
                        .anyMatch(column -> !column.equals(level)
                                && !own.containsValue(column)
                                && Objects.requireNonNull(binder.select()).isOwn(column));
        if (nested) {
            throw misplaced("CONNECT_BY_ROOT and SYS_CONNECT_BY_PATH cannot be used here", operand.position());
        }
        return value;
    }

    private Expression carry(List<Expression> key, Expression inRoot, UnaryOperator<Expression> fromParent) {
        return carried.computeIfAbsent(key, _ -> {
                    Column column = environment.newColumn(inRoot.type());
                    Expression parent =
                            parents.computeIfAbsent(column, this::copy).ref();
                    return new Carried(column, inRoot, fromParent.apply(parent));
                })
                .column
                .ref();
    }

    private Expression inParent(Expression value) {
        return Expressions.replaceColumns(
                value,
                column -> column.equals(level) || own.containsValue(column)
                        ? parents.computeIfAbsent(column, this::copy).ref()
                        : column.ref());
    }

    private Column copy(Column column) {
        return environment.newColumn(column.type());
    }

    /// @param where loses the conjuncts that join tables, which apply before the rows are connected
    Plan plan(ExpressionBinder binder, OuterJoins outerJoins, List<Expression> where) {
        List<Expression> start = written.start() == null
                ? List.of()
                : Expressions.conjuncts(binder.in(Clause.START_WITH).condition(written.start()));
        List<Expression> connect =
                Expressions.conjuncts(Terms.and(Lists.map(written.connect(), binder.in(Clause.CONNECT_BY)::condition)));
        if (!outerJoins.isEmpty()) {
            throw SqlException.unsupported(written.position(), "(+) with CONNECT BY");
        }
        int sourceId = environment.budget().nextCteId(written.position());
        int roundId = environment.budget().nextId();
        List<Column> sources = List.copyOf(own.keySet());
        Rows roots = new Rows(Carried::inRoot);
        Rows children = new Rows(Carried::inChild);
        Plan anchor = new Plan.Filter(new Plan.CteScan(sourceId, sources, roots.columns()), roots.restate(start));
        Plan step = new Plan.Join(
                Plan.JoinKind.INNER,
                new Plan.CteScan(sourceId, sources, children.columns()),
                new Plan.CteScan(roundId, List.copyOf(parents.keySet()), List.copyOf(parents.values())),
                children.restate(connect),
                false);
        List<Column> output = new ArrayList<>(own.values());
        carried.values().forEach(value -> output.add(value.column));
        return new Plan.With(
                sourceId,
                new Plan.Filter(source.plan(), takeJoins(where)),
                new Plan.Recursion(roundId, roots.project(anchor, output), children.project(step, output), output));
    }

    private List<Expression> takeJoins(List<Expression> where) {
        Map<Column, Column> sources = new HashMap<>();
        own.forEach((column, copy) -> sources.put(copy, column));
        List<Plan> tables = OuterJoins.tables(source.plan(), new ArrayList<>());
        List<Expression> joins = new ArrayList<>();
        where.removeIf(conjunct -> {
            Expression overSource = Expressions.rename(conjunct, sources);
            Set<Column> read = Expressions.freeColumns(overSource);
            return sources.values().containsAll(read)
                    && (OuterJoins.owners(read, tables).size() > 1 || namedTables(read) > 1)
                    && joins.add(overSource);
        });
        return joins;
    }

    /// Tells apart the tables within an outer or lateral join too.
    private long namedTables(Set<Column> read) {
        return source.fields().stream()
                .filter(field -> !field.qualifier().isEmpty()
                        && !Collections.disjoint(Expressions.freeColumns(field.value()), read))
                .map(Field::qualifier)
                .distinct()
                .count();
    }

    /// One reading of FROM, as roots or as children.
    private final class Rows {
        private final Map<Column, Column> copies = new LinkedHashMap<>();
        private final Map<Column, Expression> formulas = new HashMap<>();

        Rows(Function<Carried, Expression> formula) {
            own.values().forEach(column -> copies.put(column, copy(column)));
            carried.values().forEach(value -> formulas.put(value.column, formula.apply(value)));
        }

        List<Column> columns() {
            return List.copyOf(copies.values());
        }

        List<Expression> restate(List<Expression> values) {
            return Lists.map(values, this::restate);
        }

        private Expression restate(Expression value) {
            return Expressions.replaceColumns(value, column -> {
                Expression formula = formulas.get(column);
                return formula == null
                        ? copies.getOrDefault(column, column).ref()
                        : Coercions.cast(restate(formula), column.type(), false, Origin.UNKNOWN);
            });
        }

        Plan project(Plan input, List<Column> output) {
            return new Plan.Project(input, Lists.map(output, column -> environment.assign(restate(column.ref()))));
        }
    }
}
