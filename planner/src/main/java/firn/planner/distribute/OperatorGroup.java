package firn.planner.distribute;

import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The rows of any one operator but a scan or a free inner join.
final class OperatorGroup extends Group {
    private static final double UNKNOWN_ROWS = 100_000;
    private static final double ITEMS_PER_LIST = 4;

    private final Template template;
    private final Plan node;
    private final List<Group> parts;
    private final List<Correlation> correlations;
    private final @Nullable Pairing sides;
    private final List<Group> alternatives;
    private final double givenRows;
    private final boolean isRepeatable;
    private final boolean needsDriver;
    private final boolean isOrdered;

    /// @param alternatives give the same rows
    /// @param givenRows of an input that the driver has
    OperatorGroup(
            Search search,
            Template template,
            List<Group> parts,
            List<Column> live,
            List<Group> alternatives,
            double givenRows) {
        super(search, live);
        this.template = template;
        this.node = template.shape();
        this.parts = parts;
        this.alternatives = alternatives;
        this.givenRows = givenRows;
        this.isRepeatable = !Plans.anyNode(node, part -> !Repeatability.of(part));
        this.needsDriver = node instanceof Plan.Input || Plans.anyNode(node, OperatorGroup::needsDriver);
        this.isOrdered = node instanceof Plan.Sort
                || node instanceof Plan.Values
                || (keepsOrder(node) && parts.getFirst().isOrdered());
        this.sides = node instanceof Plan.Join join && template.inputCount() == 2
                ? new Pairing(
                        join.kind(),
                        parts.get(0),
                        parts.get(1),
                        Equality.between(join.conjuncts(), parts.get(0)::has, parts.get(1)::has))
                : null;
        this.correlations = isRowByRow() ? Correlation.find(template, parts) : List.of();
    }

    /// Only the driver reaches the services, and their files. A number for each row is unique in one process alone.
    private static boolean needsDriver(Plan node) {
        return node instanceof Plan.FileScan
                || node instanceof Plan.Recursion
                || (node instanceof Plan.Unnest unnest && unnest.sequence() != null)
                || Plans.expressions(node).stream().anyMatch(Effects::drawsFromCounter);
    }

    private static boolean keepsOrder(Plan node) {
        return switch (node) {
            case Plan.Project _, Plan.Filter _, Plan.Limit _, Plan.Barrier _, Plan.Unnest _, Plan.Window _ -> true;
            default -> false;
        };
    }

    private boolean isRowByRow() {
        return switch (node) {
            case Plan.Project _, Plan.Filter _, Plan.Barrier _, Plan.Unnest _ -> true;
            case Plan.Join join ->
                sides == null && (join.kind() == Plan.JoinKind.INNER || join.kind() == Plan.JoinKind.LEFT);
            default -> false;
        };
    }

    @Override
    boolean isOrdered() {
        return isOrdered;
    }

    @Override
    double estimate() {
        Estimates estimates = search.estimates;
        double first = parts.isEmpty() ? 1 : parts.getFirst().rows();
        return switch (node) {
            case Plan.Input _ -> givenRows;
            case Plan.FileScan _ -> UNKNOWN_ROWS;
            case Plan.Values values -> values.rows().size();
            case Plan.Generate generate -> (double) generate.rowCount();
            case Plan.Filter filter ->
                first
                        * correlations.stream()
                                .filter(Correlation::isMembership)
                                .mapToDouble(Correlation::selectivity)
                                .min()
                                .orElseGet(() -> estimates.selectivity(filter.conjuncts()));
            case Plan.Join join
            when sides != null -> {
                double second = parts.get(1).rows();
                double matches =
                        Math.min(first * second * estimates.joinSelectivity(join.conjuncts()), Estimates.MAX_ROWS);
                yield switch (join.kind()) {
                    case INNER -> matches;
                    case LEFT -> Math.max(first, matches);
                    case RIGHT -> Math.max(second, matches);
                    case FULL -> Math.max(first + second, matches);
                    case ASOF -> first;
                };
            }
            case Plan.Aggregate aggregate ->
                !alternatives.isEmpty()
                        ? alternatives.getFirst().rows()
                        : estimates.groups(aggregate, first)
                                * Math.max(1, aggregate.groupingSets().size());
            case Plan.Unnest _, Plan.Recursion _ -> first * ITEMS_PER_LIST;
            case Plan.Limit(var _, long _, Long count) when count != null -> Math.min(first, count);
            case Plan.SetOperation set
            when set.operator() == Plan.SetOperator.UNION_ALL ->
                parts.stream().mapToDouble(Group::rows).sum();
            default -> first;
        };
    }

    @Override
    void implement(Need need, List<@Nullable Choice> choices) {
        alternatives.forEach(alternative -> choices.add(alternative.computed(need)));
        if (need.equals(Need.DRIVER) || (need.equals(Need.EVERYWHERE) && isRepeatable && !needsDriver)) {
            choices.add(choice(need, Collections.nCopies(parts.size(), need), List.of(), null));
        } else if (Need.isSplit(need) && !needsDriver && !isOrdered) {
            if (sides != null) {
                sides.layouts(need)
                        .forEach(layout -> choices.add(
                                choice(need, List.of(layout.left(), layout.right()), sides.linear(), null)));
            } else if (isRowByRow()) {
                Layouts.below(node, need).ifPresent(below -> rowByRow(need, below, choices));
            } else {
                Layouts.of(search, template, need).forEach(needs -> choices.add(choice(need, needs, List.of(), null)));
            }
        }
    }

    private void rowByRow(Need need, Need below, List<@Nullable Choice> choices) {
        if (below instanceof Need.Hashed hashed && !hashed.keys().stream().allMatch(parts.getFirst()::has)) {
            return;
        }
        choices.add(choice(need, List.of(below), List.of(0), null));
        for (Correlation correlation : correlations) {
            for (Pairing.Layout layout : correlation.pairing().layouts(below)) {
                if (layout.right() instanceof Need.Hashed) {
                    List<Need> needs = new ArrayList<>(Collections.nCopies(parts.size(), Need.EVERYWHERE));
                    needs.set(0, layout.left());
                    needs.set(correlation.index(), layout.right());
                    choices.add(choice(need, needs, List.of(0), null));
                    choices.add(choice(need, needs, List.of(0), correlation));
                }
            }
        }
    }

    /// @param needs for the first parts; every task has all of the others
    /// @param reducing null unless that part sends only the rows that have a match
    private @Nullable Choice choice(Need need, List<Need> needs, List<Integer> linear, @Nullable Correlation reducing) {
        List<@Nullable Choice> inputs = new ArrayList<>();
        Cost cost = Cost.of(need, rows() * (node instanceof Plan.Aggregate ? Prices.NEW_GROUP : Prices.ROW));
        for (int index = 0; index < parts.size(); index++) {
            Need wanted = index < needs.size() ? needs.get(index) : Need.EVERYWHERE;
            Group part = parts.get(index);
            if (reducing != null && index == reducing.index()) {
                part = reducing.reduced(needs.getFirst());
            }
            // The reduced part is right only for the very rows that it was matched with.
            inputs.add(reducing != null && index == 0 && !part.isStored() ? part.exchange(wanted) : part.best(wanted));
            cost = cost.plus(Cost.of(wanted, part.rows() * pricePerRow(index, part)));
        }
        return compute(need, cost, inputs, linear, isRepeatable, template::fill);
    }

    private double pricePerRow(int index, Group part) {
        if (sides != null || index >= template.inputCount()) {
            Group other = parts.get(sides != null && index == 0 ? 1 : 0);
            return part.rows() <= other.rows() ? Prices.BUILD_ROW : Prices.PROBE_ROW;
        }
        return switch (node) {
            case Plan.Sort _, Plan.Window _ -> Prices.SORT_ROW;
            case Plan.Aggregate aggregate ->
                aggregate.measures().stream()
                                .anyMatch(measure -> measure.reduction().distinct())
                        ? Prices.NEW_GROUP
                        : Prices.GROUP_ROW;
            case Plan.SetOperation set when set.operator() != Plan.SetOperator.UNION_ALL -> Prices.NEW_GROUP;
            case Plan.Unnest _ -> Prices.SORT_ROW;
            default ->
                Prices.ROW
                        * Plans.expressions(node).stream()
                                .filter(value -> !Terms.isAtom(value))
                                .count();
        };
    }
}
