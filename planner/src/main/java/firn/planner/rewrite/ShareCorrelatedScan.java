package firn.planner.rewrite;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.FreshColumns;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.planner.table.RowIds;
import firn.sql.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Where a few rows of one table are joined to a large one, and a subquery aggregates the large one's rows of the same
/// key, reads the rows of those keys once for both.
final class ShareCorrelatedScan {
    private static final int MIN_SIZE_RATIO = 8;

    private final FreshColumns columns;
    private int lastCteId;

    /// A join of two scans by one of its equalities.
    private record Pair(Plan.Scan large, Plan.Field largeKey, Plan.Scan small, Column smallKey) {}

    private ShareCorrelatedScan(Plan plan) {
        columns = new FreshColumns(plan);
        lastCteId = Plans.lastCteId(plan);
    }

    static Plan apply(Plan plan) {
        if (!Plans.anyNode(plan, node -> !pairs(node).isEmpty())) {
            return plan;
        }
        var rewrite = new ShareCorrelatedScan(plan);
        return Plans.transform(plan, node -> {
            for (Pair pair : pairs(node)) {
                List<Plan.Scan> again = new ArrayList<>();
                Plans.forEachNode(node, inner -> correlated(inner, pair).ifPresent(again::add));
                if (!again.isEmpty()) {
                    again.add(pair.large());
                    return rewrite.share(node, pair, again);
                }
            }
            return node;
        });
    }

    private static List<Pair> pairs(Plan node) {
        List<Pair> pairs = new ArrayList<>();
        if (node instanceof Plan.Filter(Plan.Join join, var _)
                && join.kind() == Plan.JoinKind.INNER
                && !join.lateral()) {
            pairs.addAll(pairs(join.left(), join.right(), join.conjuncts()));
            pairs.addAll(pairs(join.right(), join.left(), join.conjuncts()));
        }
        return pairs;
    }

    private static List<Pair> pairs(Plan largeSide, Plan smallSide, List<Expression> conjuncts) {
        ScanBelow large = ScanBelow.rowByRow(largeSide).orElse(null);
        List<Pair> pairs = new ArrayList<>();
        if (large != null && smallSide instanceof Plan.Scan small && suits(large.scan(), small)) {
            for (Expression conjunct : conjuncts) {
                for (Column smallKey : small.output()) {
                    large.equatedWith(smallKey, conjunct)
                            .ifPresent(key -> pairs.add(new Pair(large.scan(), key, small, smallKey)));
                }
            }
        }
        return pairs;
    }

    private static boolean suits(Plan.Scan large, Plan.Scan small) {
        return large.predicates().isEmpty()
                && small.predicates().stream().anyMatch(Expressions::equatesToLiteral)
                && large.rowCount() >= MIN_SIZE_RATIO * small.rowCount()
                && Stream.concat(large.fields().stream(), small.fields().stream())
                        .noneMatch(field -> field.fieldId() == RowIds.FIELD_ID);
    }

    /// The scan below an aggregate, if it has the large one's rows and gives only those of the small one's key.
    private static Optional<Plan.Scan> correlated(Plan node, Pair pair) {
        if (!(node instanceof Plan.Aggregate aggregate && aggregate.input() instanceof Plan.Filter filter)) {
            return Optional.empty();
        }
        Plan.Scan large = pair.large();
        return ScanBelow.rowByRow(filter.input())
                .filter(inner -> filter.conjuncts().stream()
                        .flatMap(test -> inner.equatedWith(pair.smallKey(), test).stream())
                        .anyMatch(key -> key.fieldId() == pair.largeKey().fieldId()))
                .map(ScanBelow::scan)
                .filter(scan -> scan.tableId() == large.tableId()
                        && scan.predicates().isEmpty()
                        && scan.partitions().equals(large.partitions())
                        && scan.fields().stream().allMatch(field -> indexIn(large, field) >= 0));
    }

    private static int indexIn(Plan.Scan scan, Plan.Field field) {
        return Lists.map(
                        scan.fields(),
                        own -> List.of(own.fieldId(), own.column().type(), own.backfill()))
                .indexOf(List.of(field.fieldId(), field.column().type(), field.backfill()));
    }

    private Plan share(Plan node, Pair pair, List<Plan.Scan> readers) {
        Plan.Scan large = copy(pair.large());
        Plan.Scan small = copy(pair.small());
        Column smallKey = small.output().get(pair.small().output().indexOf(pair.smallKey()));
        Expression hasKey = new Expression.AnySubquery(
                List.of(large.output().get(indexIn(large, pair.largeKey())).ref()),
                Primitive.EQUAL,
                new Plan.Project(small, List.of(Plan.Assignment.keep(smallKey))));
        int cteId = ++lastCteId;
        Plan body = Plans.transform(
                node,
                inner -> inner instanceof Plan.Scan scan && readers.contains(scan)
                        ? new Plan.CteScan(
                                cteId,
                                Lists.map(scan.fields(), field -> large.output().get(indexIn(large, field))),
                                scan.output())
                        : inner);
        return new Plan.With(cteId, new Plan.Filter(large, List.of(hasKey)), body);
    }

    private Plan.Scan copy(Plan.Scan scan) {
        Map<Column, Column> ids = new HashMap<>();
        scan.output().forEach(column -> ids.put(column, columns.next(column.type())));
        return scan.renaming(ids);
    }
}
