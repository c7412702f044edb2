package firn.planner.rewrite;

import static firn.sql.Lists.pick;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.sql.Lists;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Drops the columns that nothing reads, so that a scan fetches only what it needs.
final class PruneColumns {
    private final Map<Integer, Set<Column>> readFromCtes = new HashMap<>();

    static Plan apply(Plan plan) {
        return new PruneColumns().exactly(plan, plan.output());
    }

    private Plan exactly(Plan plan, List<Column> columns) {
        return Plans.exactly(prune(plan, new HashSet<>(columns)), columns);
    }

    /// A plan that has at least the needed ones among its columns.
    private Plan prune(Plan original, Set<Column> needed) {
        Plan plan = Plans.mapExpressions(dropUnneeded(original, needed), this::pruneSubqueries);
        Set<Column> read = new HashSet<>(needed);
        Plans.expressions(plan).forEach(expression -> read.addAll(Expressions.freeColumns(expression)));
        return switch (plan) {
            case Plan.Scan scan -> scan(scan, read);
            case Plan.Window window when window.columns().isEmpty() -> prune(window.input(), read);
            case Plan.Join join -> {
                Plan right = prune(join.right(), read);
                if (join.lateral()) {
                    read.addAll(Plans.freeColumns(right));
                }
                yield new Plan.Join(join.kind(), prune(join.left(), read), right, join.conjuncts(), join.lateral());
            }
            case Plan.SetOperation set -> {
                List<Integer> kept = positions(
                        set.output(), set.operator() == Plan.SetOperator.UNION_ALL ? needed : Set.copyOf(set.output()));
                List<Plan> inputs = Lists.map(set.inputs(), input -> exactly(input, pick(input.output(), kept)));
                yield new Plan.SetOperation(set.operator(), inputs, pick(set.output(), kept));
            }
            case Plan.With with -> {
                Plan body = prune(with.body(), needed);
                Set<Column> sources = readFromCtes.getOrDefault(with.cteId(), Set.of());
                List<Column> output = with.definition().output();
                yield new Plan.With(
                        with.cteId(), exactly(with.definition(), pick(output, positions(output, sources))), body);
            }
            case Plan.Recursion recursion -> recursion(recursion, needed);
            case Plan.FileScan scan -> scan.keeping(read);
            case Plan.CteScan scan -> {
                List<Integer> kept = positions(scan.output(), needed);
                readFromCtes.computeIfAbsent(scan.cteId(), _ -> new HashSet<>()).addAll(pick(scan.sources(), kept));
                yield new Plan.CteScan(scan.cteId(), pick(scan.sources(), kept), pick(scan.output(), kept));
            }
            default -> Plans.mapInputs(plan, input -> prune(input, onlyOf(input, read)));
        };
    }

    /// Keeps the needed columns, and those from which the step computes any that is kept.
    private Plan recursion(Plan.Recursion recursion, Set<Column> needed) {
        Set<Column> read = readFromCtes.computeIfAbsent(recursion.cteId(), _ -> new HashSet<>());
        read.addAll(needed);
        while (true) {
            List<Integer> kept = positions(recursion.output(), read);
            Plan step = exactly(recursion.step(), pick(recursion.step().output(), kept));
            if (kept.equals(positions(recursion.output(), read))) {
                Plan anchor =
                        exactly(recursion.anchor(), pick(recursion.anchor().output(), kept));
                return new Plan.Recursion(recursion.cteId(), anchor, step, pick(recursion.output(), kept));
            }
        }
    }

    private static Set<Column> onlyOf(Plan plan, Set<Column> columns) {
        return plan.output().stream().filter(columns::contains).collect(Collectors.toSet());
    }

    private static Plan dropUnneeded(Plan plan, Set<Column> needed) {
        return switch (plan) {
            case Plan.Project project ->
                new Plan.Project(project.input(), pick(project.assignments(), positions(project.output(), needed)));
            case Plan.Aggregate aggregate ->
                new Plan.Aggregate(
                        aggregate.input(),
                        aggregate.keys(),
                        aggregate.groupingSets(),
                        aggregate.measures().stream()
                                .filter(measure -> needed.contains(measure.column()))
                                .toList());
            case Plan.Window window ->
                new Plan.Window(
                        window.input(),
                        window.columns().stream()
                                .filter(column -> needed.contains(column.column()))
                                .toList());
            case Plan.Unnest unnest -> {
                List<Integer> kept = positions(Lists.map(unnest.lists(), Plan.Assignment::column), needed);
                // Some list must tell how many rows there are.
                yield new Plan.Unnest(
                        unnest.input(),
                        pick(unnest.lists(), kept.isEmpty() ? List.of(0) : kept),
                        unnest.outer(),
                        needed.contains(unnest.sequence()) ? unnest.sequence() : null);
            }
            case Plan.Values values -> {
                List<Integer> kept = positions(values.output(), needed);
                yield new Plan.Values(pick(values.output(), kept), Lists.map(values.rows(), row -> pick(row, kept)));
            }
            default -> plan;
        };
    }

    private Expression pruneSubqueries(Expression expression) {
        return switch (Expressions.mapOperands(expression, this::pruneSubqueries)) {
            case Expression.Exists exists -> new Expression.Exists(prune(exists.plan(), Set.of()));
            case Expression.ScalarSubquery scalar ->
                new Expression.ScalarSubquery(
                        exactly(scalar.plan(), scalar.plan().output()));
            case Expression.AnySubquery any ->
                new Expression.AnySubquery(
                        any.operands(),
                        any.comparison(),
                        exactly(any.plan(), any.plan().output()));
            case Expression other -> other;
        };
    }

    private static Plan scan(Plan.Scan scan, Set<Column> read) {
        List<Plan.Field> fields = pick(scan.fields(), positions(scan.output(), read));
        return scan.reading(fields);
    }

    private static List<Integer> positions(List<Column> columns, Set<Column> needed) {
        return IntStream.range(0, columns.size())
                .filter(i -> needed.contains(columns.get(i)))
                .boxed()
                .toList();
    }
}
