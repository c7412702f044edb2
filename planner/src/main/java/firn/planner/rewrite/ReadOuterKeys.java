package firn.planner.rewrite;

import firn.planner.function.Effects;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.FreshColumns;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/// Where a few rows each look into a large table by a key and by something more, finds those rows first, and reads only
/// their keys of the table. The kernel does so by itself for a key alone, and for EXISTS.
///
/// It is for the plan of one kernel, since a cluster would send those rows to every node.
public final class ReadOuterKeys {
    private static final int MIN_SIZE_RATIO = 8;
    private static final Set<String> MATCHES = Set.of("LIKE", "STARTSWITH");

    private final FreshColumns columns;
    private int lastCteId;

    /// A subquery's column, and the outer one that it must equal.
    private record Key(Column inner, Column outer) {}

    private ReadOuterKeys(Plan plan) {
        columns = new FreshColumns(plan);
        lastCteId = Plans.lastCteId(plan);
    }

    public static Plan apply(Plan plan) {
        if (!Plans.anyNode(plan, node -> node instanceof Plan.Filter filter && gains(filter))) {
            return plan;
        }
        var rewrite = new ReadOuterKeys(plan);
        return PruneColumns.apply(Plans.transform(
                plan, node -> node instanceof Plan.Filter filter && gains(filter) ? rewrite.inTwoSteps(filter) : node));
    }

    private static boolean gains(Plan.Filter filter) {
        if (filter.conjuncts().stream().noneMatch(Expressions::hasSubquery)) {
            return false;
        }
        List<Plan.Scan> probed = new ArrayList<>();
        for (Expression conjunct : filter.conjuncts()) {
            mapLookups(conjunct, filter.output(), (source, _) -> {
                probed.add(source.scan());
                return source.input();
            });
        }
        long rowCount = probed.stream().mapToLong(Plan.Scan::rowCount).min().orElse(0);
        if (rowCount == 0 || !Plans.freeColumns(filter).isEmpty()) {
            return false;
        }
        Plan outer = firstStep(filter);
        return Plans.anyNode(
                        outer,
                        node -> node instanceof Plan.Scan scan
                                && scan.rowCount() * MIN_SIZE_RATIO <= rowCount
                                && scan.predicates().stream().anyMatch(ReadOuterKeys::picksFew))
                && !Plans.anyNode(
                        outer,
                        node -> node instanceof Plan.CteScan
                                || (node instanceof Plan.Scan scan && scan.rowCount() > rowCount));
    }

    private static boolean picksFew(Expression predicate) {
        return Expressions.equatesToLiteral(predicate)
                || predicate instanceof Expression.InList
                || (predicate instanceof Expression.Call call && MATCHES.contains(call.function()));
    }

    private static Plan firstStep(Plan.Filter filter) {
        return new Plan.Filter(
                filter.input(),
                filter.conjuncts().stream().filter(ReadOuterKeys::goesFirst).toList());
    }

    private static boolean goesFirst(Expression conjunct) {
        return !Effects.canFail(conjunct)
                && !Effects.varies(conjunct)
                && (conjunct instanceof Expression.AnySubquery in
                        ? Plans.freeColumns(in.plan()).isEmpty()
                                && in.operands().stream().noneMatch(Expressions::hasSubquery)
                        : !Expressions.hasSubquery(conjunct));
    }

    private Plan inTwoSteps(Plan.Filter filter) {
        int cteId = ++lastCteId;
        List<Column> output = filter.output();
        var rows = new Plan.Project(
                firstStep(filter),
                Lists.map(output, column -> new Plan.Assignment(columns.next(column.type()), column.ref())));
        BiFunction<ScanBelow, List<Key>, Plan> narrow = (source, keys) -> source.over(new Plan.Filter(
                source.scan(),
                Lists.map(
                        keys,
                        key -> new Expression.AnySubquery(
                                List.of(key.inner().ref()),
                                Primitive.EQUAL,
                                new Plan.CteScan(
                                        cteId,
                                        List.of(rows.output().get(output.indexOf(key.outer()))),
                                        List.of(columns.next(key.outer().type())))))));
        List<Expression> rest = filter.conjuncts().stream()
                .filter(conjunct -> !goesFirst(conjunct))
                .map(conjunct -> mapLookups(conjunct, output, narrow))
                .toList();
        return new Plan.With(cteId, rows, new Plan.Filter(new Plan.CteScan(cteId, rows.output(), output), rest));
    }

    /// Changes each scan that the conjunct's subqueries look into by a key and by something more.
    private static Expression mapLookups(
            Expression conjunct, List<Column> outer, BiFunction<ScanBelow, List<Key>, Plan> change) {
        if (conjunct instanceof Expression.Exists) {
            return conjunct;
        }
        return Expressions.mapSubqueries(
                conjunct,
                subquery -> Plans.transform(subquery, node -> {
                    if (!(node instanceof Plan.Filter(Plan input, List<Expression> tests))) {
                        return node;
                    }
                    long correlated = tests.stream()
                            .filter(test ->
                                    Expressions.freeColumns(test).stream().anyMatch(outer::contains))
                            .count();
                    ScanBelow source =
                            correlated < 2 ? null : ScanBelow.rowByRow(input).orElse(null);
                    List<Key> keys = source == null ? List.of() : keys(source, tests, outer);
                    return source == null || keys.isEmpty() ? node : new Plan.Filter(change.apply(source, keys), tests);
                }));
    }

    private static List<Key> keys(ScanBelow source, List<Expression> tests, List<Column> outer) {
        List<Key> keys = new ArrayList<>();
        for (Expression test : tests) {
            for (Column other : outer) {
                source.equatedWith(other, test).ifPresent(field -> keys.add(new Key(field.column(), other)));
            }
        }
        return keys;
    }
}
