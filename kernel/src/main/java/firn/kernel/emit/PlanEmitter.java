package firn.kernel.emit;

import firn.kernel.emit.Block.Stage;
import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.planner.plan.SortKey;
import firn.planner.plan.WindowSpec;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// Emits relational operators.
final class PlanEmitter {
    private static final Set<Primitive> COMPARISONS = Set.of(
            Primitive.EQUAL,
            Primitive.NOT_EQUAL,
            Primitive.LESS,
            Primitive.LESS_OR_EQUAL,
            Primitive.GREATER,
            Primitive.GREATER_OR_EQUAL);

    private record Cte(String name, Block definition) {}

    private final Context context;
    private final ExpressionEmitter expressions;
    private final LeafEmitter leaves;
    private final ScanEmitter scans;
    private final ReductionEmitter reductions;
    private final GroupKeys groupKeys;
    private final Map<Integer, Cte> ctes = new HashMap<>();
    private int scratchColumns;

    PlanEmitter(Context context, Settings settings, Sources sources) {
        this.context = context;
        this.expressions = new ExpressionEmitter(context, settings, this::emit);
        this.leaves = new LeafEmitter(context, expressions, sources);
        this.scans = new ScanEmitter(leaves, sources);
        this.groupKeys = new GroupKeys(sources);
        this.reductions = new ReductionEmitter(context, expressions);
    }

    Block emit(Plan plan, Scope outer) {
        return switch (plan) {
            case Plan.Scan scan -> filter(scans.scan(scan), scan.predicates(), outer);
            case Plan.Input input -> leaves.input(input);
            case Plan.FileScan _ -> throw new IllegalArgumentException("Staged files are read ahead of the kernel");
            case Plan.Values values -> leaves.values(values, outer);
            case Plan.Generate generate -> leaves.generate(generate);
            case Plan.Filter filter -> filter(emit(filter.input(), outer), filter.conjuncts(), outer);
            case Plan.Project project -> project(emit(project.input(), outer), project.assignments(), outer);
            case Plan.Join join -> join(join, outer);
            case Plan.Aggregate aggregate -> aggregate(aggregate, outer);
            case Plan.Window window -> window(window, outer);
            case Plan.Unnest unnest ->
                new ItemEmitter(context, expressions).unnest(unnest, open(emit(unnest.input(), outer)), outer);
            case Plan.Sort sort -> sort(sort, outer);
            case Plan.Limit limit -> limit(limit, outer);
            // The kernel moves nothing below an OFFSET.
            case Plan.Barrier barrier -> limit(new Plan.Limit(barrier.input(), 0, null), outer);
            case Plan.SetOperation set -> setOperation(set, outer);
            case Plan.With with -> with(with, outer);
            case Plan.Recursion recursion -> recursion(recursion, outer);
            case Plan.CteScan scan -> cteScan(scan);
        };
    }

    /// The block, or one around it, to which any clause can be added.
    private Block open(Block block) {
        return block.stage() == Stage.WHERE
                        && block.selectsOnlyNames()
                        && !block.from().isEmpty()
                ? block
                : block.nest(context);
    }

    /// The kernel would push a conjunct that can fail below the joins and filters that protect it. It cannot move a
    /// volatile projection, so such conjuncts are computed in one, behind a test of `random()` that always passes.
    private Block filter(Block input, List<Expression> conjuncts, Scope outer) {
        if (conjuncts.isEmpty()) {
            return input;
        }
        Block block = open(input);
        List<Fragment> failing = new ArrayList<>();
        Scope scope = new Scope(block.columns(), outer);
        for (Expression conjunct : conjuncts) {
            Fragment emitted = expressions.emit(conjunct, scope);
            if (emitted.effects().equals(Fragment.Effects.NONE)) {
                block.where().add(asConjunct(conjunct, emitted));
            } else {
                failing.add(emitted);
            }
        }
        if (failing.isEmpty()) {
            return block;
        }
        Column passes = scratchColumn(DataType.BOOLEAN);
        Map<Column, Fragment> columns = new LinkedHashMap<>(block.columns());
        columns.put(passes, inOrder("random() >= 0", failing));
        Block filtered = block.select(columns, false).nest(context);
        filtered.where()
                .add(Objects.requireNonNull(filtered.columns().remove(passes)).text());
        return filtered;
    }

    /// A comparison goes without its parentheses, which the kernel's parser takes as long over as the rest.
    private static String asConjunct(Expression conjunct, Fragment emitted) {
        String text = emitted.text();
        return conjunct instanceof Expression.Operation test
                        && COMPARISONS.contains(test.primitive())
                        && text.startsWith("(")
                ? text.substring(1, text.length() - 1)
                : text;
    }

    private Column scratchColumn(DataType type) {
        return new Column(Integer.MAX_VALUE - scratchColumns++, type);
    }

    /// Whether a guard and then each conjunct is true, stopping at the first that is not.
    private static Fragment inOrder(String guard, List<Fragment> conjuncts) {
        StringBuilder text = new StringBuilder("CASE WHEN (" + guard + ") IS NOT TRUE THEN false");
        conjuncts.forEach(conjunct -> text.append(" WHEN ").append(conjunct).append(" IS NOT TRUE THEN false"));
        return Fragment.of(text + " ELSE true END", DataType.BOOLEAN, conjuncts);
    }

    private Block project(Block input, List<Plan.Assignment> assignments, Scope outer) {
        Map<Column, Fragment> available = input.columns();
        boolean onlyPicks = assignments.stream()
                .allMatch(assignment -> assignment.expression() instanceof Expression.ColumnRef(Column column)
                        && available.containsKey(column));
        // Under a LIMIT, an expression must not be computed for the rows that it cuts off.
        boolean fits = input.selectsOnlyNames() && (onlyPicks || input.stage() != Stage.CLOSED);
        Block block = fits ? input : input.nest(context);
        Scope scope = new Scope(block.columns(), outer);
        Map<Column, Fragment> columns = new LinkedHashMap<>();
        for (Plan.Assignment assignment : assignments) {
            columns.put(assignment.column(), expressions.emit(assignment.expression(), scope));
        }
        return block.select(columns, !onlyPicks && outer.outer() != null);
    }

    private Block join(Plan.Join join, Scope outer) {
        boolean inner = join.kind() == Plan.JoinKind.INNER;
        Block left = joinable(emit(join.left(), outer), inner);
        Block right = join.lateral()
                ? emit(join.right(), new Scope(left.columns(), outer)).nest(context)
                : joinable(emit(join.right(), outer), inner);
        Map<Column, Fragment> columns = new LinkedHashMap<>(left.columns());
        columns.putAll(right.columns());
        List<String> condition = joinCondition(join.conjuncts(), new Scope(columns, outer));
        String rightItem =
                join.lateral() ? "LATERAL " + right.from() : right.isJoin() ? "(" + right.from() + ")" : right.from();
        long pairs = RowCounts.multiply(left.maxRows(), right.maxRows());
        if (inner) {
            Block block = Block.join(left.from() + " CROSS JOIN " + rightItem, columns, pairs);
            block.where().addAll(left.where());
            block.where().addAll(right.where());
            block.where().addAll(condition);
            return block;
        }
        String on = condition.isEmpty() ? "true" : String.join(" AND ", condition);
        long maxRows = RowCounts.add(pairs, RowCounts.add(left.maxRows(), right.maxRows()));
        String kind =
                join.kind() == Plan.JoinKind.ASOF ? "ASOF LEFT" : join.kind().name();
        return Block.join(left.from() + " " + kind + " JOIN " + rightItem + " ON " + on, columns, maxRows);
    }

    private Block joinable(Block side, boolean keepsWhere) {
        Block block = open(side);
        return keepsWhere || block.where().isEmpty() ? block : block.nest(context);
    }

    /// Equalities stay bare even if they can fail, or there would be no hash join.
    private List<String> joinCondition(List<Expression> conjuncts, Scope scope) {
        List<String> bare = new ArrayList<>();
        List<String> guards = new ArrayList<>();
        List<Fragment> ordered = new ArrayList<>();
        for (Expression conjunct : conjuncts) {
            Fragment emitted = expressions.emit(conjunct, scope);
            boolean equality = Expressions.isEquality(conjunct);
            boolean varies = Effects.varies(conjunct);
            if (!equality && (varies || emitted.effects().canFail())) {
                ordered.add(emitted);
            } else {
                bare.add(asConjunct(conjunct, emitted));
                // A guard is a second copy, which must not draw a second time.
                if (!varies) {
                    guards.add(emitted.text());
                }
            }
        }
        if (!ordered.isEmpty()) {
            bare.add(inOrder(guards.isEmpty() ? "true" : String.join(" AND ", guards), ordered)
                    .text());
        }
        return bare;
    }

    private Block aggregate(Plan.Aggregate aggregate, Scope outer) {
        Block block = open(emit(aggregate.input(), outer));
        boolean plainKeys = aggregate.groupingSets().isEmpty()
                && aggregate.keys().stream()
                        .allMatch(key -> key.expression() instanceof Expression.ColumnRef(Column column)
                                && aggregate.input().output().contains(column));
        Scope scope = new Scope(block.columns(), outer);
        Map<Column, Fragment> keys = new LinkedHashMap<>();
        aggregate.keys().forEach(key -> keys.put(key.column(), expressions.emit(key.expression(), scope)));

        List<String> ranges = plainKeys
                        && keys.size() == 1
                        && aggregate.keys().getFirst().expression() instanceof Expression.ColumnRef(Column key)
                ? groupKeys.plan(aggregate.input(), key, block.column(key), block.maxRows())
                : List.of();

        // The kernel hands an aggregate of nothing but outer columns to the outer query, so those become inner ones.
        Map<Column, Fragment> inputs = new LinkedHashMap<>(block.columns());
        for (Plan.Measure measure : aggregate.measures()) {
            for (Expression argument : measure.reduction().arguments()) {
                Expressions.freeColumns(argument).stream()
                        .filter(column -> !keys.containsKey(column))
                        .forEach(column -> inputs.putIfAbsent(column, scope.find(column)));
            }
        }
        if (!plainKeys || inputs.size() > block.columns().size()) {
            // GROUPING must name a key just as it is grouped by.
            keys.forEach((column, value) ->
                    inputs.put(column, aggregate.groupingSets().isEmpty() ? value : value.rewritten(value.text())));
            ranges = List.of();
            block = block.select(inputs, false).nest(context);
            for (var key : keys.entrySet()) {
                key.setValue(block.column(key.getKey()));
            }
        }

        Scope grouped = new Scope(block.columns(), outer);
        Map<Column, Fragment> columns = new LinkedHashMap<>(keys);
        for (Plan.Measure measure : aggregate.measures()) {
            columns.put(measure.column(), reductions.aggregate(measure, grouped, block.maxRows()));
        }
        long groups = keys.isEmpty() ? 1 : Math.max(1, block.maxRows());
        long maxRows =
                RowCounts.multiply(groups, Math.max(1, aggregate.groupingSets().size()));
        return block.select(columns, false)
                .append(groupBy(aggregate, keys), Stage.CLOSED, maxRows)
                .nest(context, ranges);
    }

    int denseKeyBits() {
        return groupKeys.denseBits();
    }

    private static String groupBy(Plan.Aggregate aggregate, Map<Column, Fragment> keys) {
        if (!aggregate.groupingSets().isEmpty()) {
            List<String> sets = Lists.map(
                    aggregate.groupingSets(), set -> "(" + String.join(", ", Lists.map(set, Block::name)) + ")");
            return "GROUP BY GROUPING SETS (" + String.join(", ", sets) + ")";
        }
        if (keys.isEmpty()) {
            return aggregate.measures().isEmpty() ? "GROUP BY ()" : "";
        }
        return "GROUP BY " + String.join(", ", Lists.map(List.copyOf(keys.values()), Fragment::undecoded));
    }

    private Block window(Plan.Window window, Scope outer) {
        // The kernel refuses a window's key if it can fail or vary, so each is computed below the window.
        List<Plan.Assignment> inputs = Lists.map(window.input().output(), Plan.Assignment::keep);
        Function<Expression, Expression> compute = key -> {
            inputs.add(new Plan.Assignment(scratchColumn(key.type()), key));
            return inputs.getLast().column().ref();
        };
        Map<Expression, Expression> computed = new HashMap<>();
        UnaryOperator<Expression> name = key -> Terms.isAtom(key)
                ? key
                : Effects.varies(key) ? compute.apply(key) : computed.computeIfAbsent(key, compute);
        List<Plan.WindowColumn> windows = Lists.map(window.columns(), column -> {
            WindowSpec over = column.over();
            List<SortKey> keys = Lists.map(over.orderBy(), key -> key.by(name.apply(key.expression())));
            return new Plan.WindowColumn(
                    column.column(),
                    column.reduction(),
                    new WindowSpec(Lists.map(over.partitionBy(), name), keys, over.frame()));
        });
        Block block = open(project(emit(window.input(), outer), inputs, outer));
        Scope scope = new Scope(block.columns(), outer);
        Map<Column, Fragment> columns = new LinkedHashMap<>(block.columns());
        for (Plan.WindowColumn column : windows) {
            columns.put(column.column(), reductions.window(column, scope, block.maxRows()));
        }
        return block.select(columns, false).nest(context);
    }

    private Block sort(Plan.Sort sort, Scope outer) {
        Block block = open(emit(sort.input(), outer));
        String orderBy = reductions.orderBy(sort.keys(), new Scope(block.columns(), outer));
        return block.append(orderBy, Stage.ORDER_BY, block.maxRows());
    }

    private Block limit(Plan.Limit limit, Scope outer) {
        Block input = emit(limit.input(), outer);
        Block block = input.stage() == Stage.CLOSED ? input.nest(context) : input;
        // The kernel refuses more than 2^62 rows, which no input has.
        long most = 1L << 61;
        long count = Math.min(most, Objects.requireNonNullElse(limit.count(), most));
        String offset = "OFFSET " + Math.min(most, limit.offset());
        String clause = count == most ? offset : "LIMIT " + count + (limit.offset() == 0 ? "" : " " + offset);
        return block.append(clause, Stage.CLOSED, Math.min(count, block.maxRows()));
    }

    private Block setOperation(Plan.SetOperation set, Scope outer) {
        List<Block> blocks = Lists.map(set.inputs(), input -> emit(input, outer));
        List<List<Fragment>> rows = new ArrayList<>();
        long maxRows = 0;
        for (int i = 0; i < blocks.size(); i++) {
            rows.add(Lists.map(set.inputs().get(i).output(), blocks.get(i)::column));
            maxRows = RowCounts.add(maxRows, blocks.get(i).maxRows());
        }
        Map<Column, Fragment> columns = leaves.unifyRows(set.output(), rows);
        List<String> selects = new ArrayList<>();
        for (int i = 0; i < blocks.size(); i++) {
            selects.add("(" + blocks.get(i).sql(Lists.map(rows.get(i), Fragment::text)) + ")");
        }
        String operator = switch (set.operator()) {
            case UNION_ALL -> " UNION ALL ";
            case INTERSECT -> " INTERSECT ";
            case EXCEPT -> " EXCEPT ";
        };
        return leaves.table(
                "(" + chain(selects, operator, set.operator() != Plan.SetOperator.EXCEPT) + ")", columns, maxRows);
    }

    /// An associative chain becomes a balanced tree, since the kernel recurses along it.
    private static String chain(List<String> selects, String operator, boolean associative) {
        if (!associative || selects.size() <= 2) {
            return String.join(operator, selects);
        }
        int middle = selects.size() / 2;
        return "(" + chain(selects.subList(0, middle), operator, true) + ")" + operator + "("
                + chain(selects.subList(middle, selects.size()), operator, true) + ")";
    }

    private Block with(Plan.With with, Scope outer) {
        Cte cte = new Cte(context.freshName("w"), emit(with.definition(), outer));
        ctes.put(with.cteId(), cte);
        String hint = Plans.anyNode(with.definition(), node -> !mayRunTwice(node)) ? "MATERIALIZED " : "";
        return emit(with.body(), outer)
                .prepend(cte.name() + " AS " + hint + "(" + cte.definition().sql() + ")");
    }

    /// Whether the node gives the same rows each time, never fails and has no subquery. The kernel may then run it once
    /// for each reader.
    private static boolean mayRunTwice(Plan node) {
        return switch (node) {
            case Plan.Join join when join.kind() == Plan.JoinKind.ASOF -> false;
            case Plan.Scan _, Plan.Input _, Plan.Filter _, Plan.Project _, Plan.Join _ ->
                Plans.expressions(node).stream()
                        .noneMatch(
                                part -> Effects.varies(part) || Effects.canFail(part) || Expressions.hasSubquery(part));
            case Plan.SetOperation set -> set.operator() == Plan.SetOperator.UNION_ALL;
            default -> false;
        };
    }

    /// Nothing bounds the values of later rounds, so each column has room for its whole type. One more counts rounds.
    private Block recursion(Plan.Recursion recursion, Scope outer) {
        String name = context.freshName("w");
        Map<Column, Fragment> columns = new LinkedHashMap<>();
        recursion
                .output()
                .forEach(column -> columns.put(column, Fragment.of(Block.name(column), column.type(), List.of())));
        ctes.put(recursion.cteId(), new Cte(name, new Block(name, columns, Long.MAX_VALUE)));
        String previous = "(SELECT max(round) FROM " + name + ")";
        String tooMany = context.raise(
                ErrorCode.RECURSION_LIMIT,
                Literals.text("Recursion exceeded the limit of %d iterations.".formatted(Plan.Recursion.MAX_ROUNDS)));
        String next = "CASE WHEN %s < %d THEN %s + 1 ELSE %s END"
                .formatted(previous, Plan.Recursion.MAX_ROUNDS, previous, tooMany);
        List<String> names = Lists.map(recursion.output(), Block::name);
        names.add("round");
        String query = "(WITH RECURSIVE %s(%s) AS ((%s) UNION ALL (%s)) SELECT * FROM %s)"
                .formatted(
                        name,
                        String.join(", ", names),
                        round(recursion.anchor(), "0", outer),
                        round(recursion.step(), next, outer),
                        name);
        return leaves.table(query, columns, Long.MAX_VALUE);
    }

    private String round(Plan plan, String number, Scope outer) {
        Block block = emit(plan, outer).nest(context);
        List<String> items = Lists.map(
                plan.output(),
                column -> block.column(column)
                        .as(KernelColumn.forAnyValue(column.type()))
                        .text());
        items.add(number);
        return block.sql(items);
    }

    private Block cteScan(Plan.CteScan scan) {
        Cte cte = Objects.requireNonNull(ctes.get(scan.cteId()));
        Map<Column, Fragment> columns = new LinkedHashMap<>();
        for (int i = 0; i < scan.output().size(); i++) {
            Column source = scan.sources().get(i);
            columns.put(scan.output().get(i), cte.definition().column(source).named(Block.name(source)));
        }
        return new Block(cte.name(), columns, cte.definition().maxRows()).nest(context);
    }
}
