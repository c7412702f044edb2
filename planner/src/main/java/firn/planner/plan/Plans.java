package firn.planner.plan;

import static firn.sql.Lists.map;

import firn.planner.plan.Plan.Aggregate;
import firn.planner.plan.Plan.Assignment;
import firn.planner.plan.Plan.CteScan;
import firn.planner.plan.Plan.Filter;
import firn.planner.plan.Plan.Generate;
import firn.planner.plan.Plan.Input;
import firn.planner.plan.Plan.Join;
import firn.planner.plan.Plan.Limit;
import firn.planner.plan.Plan.Measure;
import firn.planner.plan.Plan.Project;
import firn.planner.plan.Plan.Scan;
import firn.planner.plan.Plan.SetOperation;
import firn.planner.plan.Plan.Sort;
import firn.planner.plan.Plan.Values;
import firn.planner.plan.Plan.Window;
import firn.planner.plan.Plan.WindowColumn;
import firn.planner.plan.Plan.With;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// Walks and rebuilds plans.
public final class Plans {
    private Plans() {}

    public static List<Plan> inputs(Plan plan) {
        List<Plan> inputs = new ArrayList<>();
        mapInputs(plan, input -> {
            inputs.add(input);
            return input;
        });
        return inputs;
    }

    public static Plan mapInputs(Plan plan, UnaryOperator<Plan> change) {
        return switch (plan) {
            case Plan.FileScan _ -> plan;
            case Scan _, Input _, Values _, Generate _, CteScan _ -> plan;
            case Filter filter -> new Filter(change.apply(filter.input()), filter.conjuncts());
            case Project project -> new Project(change.apply(project.input()), project.assignments());
            case Join join ->
                new Join(
                        join.kind(),
                        change.apply(join.left()),
                        change.apply(join.right()),
                        join.conjuncts(),
                        join.lateral());
            case Aggregate aggregate ->
                new Aggregate(
                        change.apply(aggregate.input()),
                        aggregate.keys(),
                        aggregate.groupingSets(),
                        aggregate.measures());
            case Window window -> new Window(change.apply(window.input()), window.columns());
            case Plan.Unnest unnest ->
                new Plan.Unnest(change.apply(unnest.input()), unnest.lists(), unnest.outer(), unnest.sequence());
            case Plan.Barrier barrier -> new Plan.Barrier(change.apply(barrier.input()), barrier.name());
            case Sort sort -> new Sort(change.apply(sort.input()), sort.keys());
            case Limit limit -> new Limit(change.apply(limit.input()), limit.offset(), limit.count());
            case SetOperation set -> new SetOperation(set.operator(), map(set.inputs(), change), set.output());
            case With with -> new With(with.cteId(), change.apply(with.definition()), change.apply(with.body()));
            case Plan.Recursion recursion ->
                new Plan.Recursion(
                        recursion.cteId(),
                        change.apply(recursion.anchor()),
                        change.apply(recursion.step()),
                        recursion.output());
        };
    }

    /// The expressions that this very node holds.
    public static List<Expression> expressions(Plan plan) {
        List<Expression> expressions = new ArrayList<>();
        mapExpressions(plan, expression -> {
            expressions.add(expression);
            return expression;
        });
        return expressions;
    }

    public static Plan mapExpressions(Plan plan, UnaryOperator<Expression> change) {
        return switch (plan) {
            case Plan.FileScan _ -> plan;
            case Input _, Generate _, CteScan _, Limit _, SetOperation _, With _ -> plan;
            case Plan.Recursion _, Plan.Barrier _ -> plan;
            case Scan scan -> scan.where(map(scan.predicates(), change));
            case Values values -> new Values(values.output(), map(values.rows(), row -> map(row, change)));
            case Filter filter -> new Filter(filter.input(), map(filter.conjuncts(), change));
            case Project project -> new Project(project.input(), mapAssignments(project.assignments(), change));
            case Join join ->
                new Join(join.kind(), join.left(), join.right(), map(join.conjuncts(), change), join.lateral());
            case Aggregate aggregate ->
                new Aggregate(
                        aggregate.input(),
                        mapAssignments(aggregate.keys(), change),
                        aggregate.groupingSets(),
                        map(
                                aggregate.measures(),
                                measure -> new Measure(measure.column(), mapReduction(measure.reduction(), change))));
            case Window window ->
                new Window(window.input(), map(window.columns(), column -> mapWindowColumn(column, change)));
            case Plan.Unnest unnest ->
                new Plan.Unnest(
                        unnest.input(), mapAssignments(unnest.lists(), change), unnest.outer(), unnest.sequence());
            case Sort sort -> new Sort(sort.input(), mapSortKeys(sort.keys(), change));
        };
    }

    /// Changes the node's inputs and the plans of its subqueries.
    public static Plan mapChildren(Plan plan, UnaryOperator<Plan> change) {
        return mapExpressions(mapInputs(plan, change), expression -> Expressions.mapSubqueries(expression, change));
    }

    /// Changes every node, those of subqueries too, children first.
    public static Plan transform(Plan plan, UnaryOperator<Plan> change) {
        return change.apply(mapChildren(plan, child -> transform(child, change)));
    }

    /// Visits every node, those of subqueries too.
    public static void forEachNode(Plan plan, Consumer<Plan> visit) {
        transform(plan, node -> {
            visit.accept(node);
            return node;
        });
    }

    public static boolean anyNode(Plan plan, Predicate<Plan> test) {
        boolean[] found = {false};
        forEachNode(plan, node -> found[0] |= test.test(node));
        return found[0];
    }

    /// The plan with just these of its columns, in this order.
    public static Plan exactly(Plan plan, List<Column> columns) {
        return plan.output().equals(columns) ? plan : new Plan.Project(plan, map(columns, Plan.Assignment::keep));
    }

    /// 0 if the plan defines none.
    public static int lastCteId(Plan plan) {
        int[] last = {0};
        forEachNode(
                plan,
                node -> last[0] = Math.max(
                        last[0],
                        switch (node) {
                            case With with -> with.cteId();
                            case Plan.Recursion recursion -> recursion.cteId();
                            default -> 0;
                        }));
        return last[0];
    }

    public static boolean readsCte(Plan plan, int cteId) {
        return anyNode(plan, node -> node instanceof CteScan scan && scan.cteId() == cteId);
    }

    public static boolean anyNodeOutsideSubqueries(Plan plan, Predicate<Plan> test) {
        return test.test(plan) || inputs(plan).stream().anyMatch(input -> anyNodeOutsideSubqueries(input, test));
    }

    /// The columns that the plan reads from enclosing queries.
    public static Set<Column> freeColumns(Plan plan) {
        Set<Column> read = new HashSet<>();
        Set<Column> defined = new HashSet<>();
        collectColumns(plan, read, defined);
        read.removeAll(defined);
        return read;
    }

    private static void collectColumns(Plan plan, Set<Column> read, Set<Column> defined) {
        defined.addAll(plan.output());
        expressions(plan).forEach(expression -> Expressions.addFreeColumns(expression, read));
        inputs(plan).forEach(input -> collectColumns(input, read, defined));
    }

    private static List<Assignment> mapAssignments(List<Assignment> assignments, UnaryOperator<Expression> change) {
        return map(
                assignments, assignment -> new Assignment(assignment.column(), change.apply(assignment.expression())));
    }

    private static List<SortKey> mapSortKeys(List<SortKey> keys, UnaryOperator<Expression> change) {
        return map(keys, key -> key.by(change.apply(key.expression())));
    }

    private static Reduction mapReduction(Reduction reduction, UnaryOperator<Expression> change) {
        return new Reduction(
                reduction.reducer(),
                map(reduction.arguments(), change),
                reduction.distinct(),
                mapSortKeys(reduction.orderBy(), change),
                reduction.ignoreNulls());
    }

    private static WindowColumn mapWindowColumn(WindowColumn column, UnaryOperator<Expression> change) {
        WindowSpec over = column.over();
        WindowSpec.Frame frame = over.frame();
        if (frame != null) {
            frame = new WindowSpec.Frame(
                    frame.byValue(), mapBound(frame.start(), change), mapBound(frame.end(), change));
        }
        return new WindowColumn(
                column.column(),
                mapReduction(column.reduction(), change),
                new WindowSpec(map(over.partitionBy(), change), mapSortKeys(over.orderBy(), change), frame));
    }

    private static WindowSpec.Bound mapBound(WindowSpec.Bound bound, UnaryOperator<Expression> change) {
        return bound.offset() == null ? bound : new WindowSpec.Bound(bound.kind(), change.apply(bound.offset()));
    }
}
