package firn.planner.distribute;

import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Equalities that tie a part of a subquery to the rows that ask it. Hashed on those, each task has all that its rows
/// can match, and so neither side needs to be whole anywhere.
final class Correlation {
    private final int index;
    private final Pairing pairing;
    private final boolean isMembership;
    private final Map<Need, Group> reduced = new HashMap<>();

    private Correlation(int index, Pairing pairing, boolean isMembership) {
        this.index = index;
        this.pairing = pairing;
        this.isMembership = isMembership;
    }

    static List<Correlation> find(Template template, List<Group> parts) {
        List<Correlation> found = new ArrayList<>();
        for (int index = 1; index < parts.size(); index++) {
            Group outer = parts.getFirst();
            Group inner = parts.get(index);
            List<Equality> members = membership(template.shape(), index, outer, inner);
            List<Equality> equalities = members.isEmpty()
                    ? Equality.between(template.parts().get(index).conjuncts(), outer::has, inner::has)
                    : members;
            // A key that can fail would see rows that its guard keeps from it.
            equalities = equalities.stream()
                    .filter(keys -> !Effects.canFail(keys.left()) && !Effects.canFail(keys.right()))
                    .filter(keys ->
                            keys.left().type().scale() == keys.right().type().scale())
                    .toList();
            if (!equalities.isEmpty()) {
                found.add(new Correlation(
                        index, new Pairing(Plan.JoinKind.LEFT, outer, inner, equalities), !members.isEmpty()));
            }
        }
        return found;
    }

    /// For an IN that is a whole conjunct, where FALSE and NULL are the same.
    private static List<Equality> membership(Plan node, int index, Group outer, Group inner) {
        List<Equality> found = new ArrayList<>();
        for (Expression conjunct : node instanceof Plan.Filter filter ? filter.conjuncts() : List.<Expression>of()) {
            if (conjunct instanceof Expression.AnySubquery(List<Expression> operands, Primitive test, Plan plan)
                    && test == Primitive.EQUAL
                    && Template.isHole(plan, index)) {
                for (int at = 0; at < operands.size(); at++) {
                    Equality.of(operands.get(at), plan.output().get(at).ref())
                            .filter(keys -> outer.has(keys.left()) && inner.has(keys.right()))
                            .ifPresent(found::add);
                }
            }
        }
        return found;
    }

    /// Of the part, among the operator's.
    int index() {
        return index;
    }

    Pairing pairing() {
        return pairing;
    }

    boolean isMembership() {
        return isMembership;
    }

    /// The share of the outer rows that have a match.
    double selectivity() {
        return share(pairing.right());
    }

    /// The inner rows that have a match, for when the outer ones are few.
    ///
    /// @param layout in which the outer rows are sent
    Group reduced(Need layout) {
        return reduced.computeIfAbsent(layout, _ -> new Reduced(layout));
    }

    private double share(Group matches) {
        Estimates estimates = matches.search.estimates;
        return Math.min(
                1,
                matches.rows()
                        * estimates.joinSelectivity(Lists.map(
                                pairing.equalities(),
                                keys -> Terms.operation(
                                        Primitive.EQUAL, DataType.BOOLEAN, keys.left(), keys.right()))));
    }

    private final class Reduced extends Group {
        private final Group keys;
        private final Map<Column, Expression> copies = new HashMap<>();

        Reduced(Need layout) {
            super(pairing.right().search, pairing.right().live);
            Group outer = pairing.left();
            List<Column> own = Lists.map(outer.live, column -> search.newColumn(column.type()));
            own.forEach(column -> copies.put(outer.live.get(copies.size()), column.ref()));
            this.keys = new SharedGroup(outer, layout, outer.live, own);
        }

        @Override
        double estimate() {
            return pairing.right().rows() * share(pairing.left());
        }

        @Override
        void implement(Need need, List<@Nullable Choice> choices) {
            if (need.equals(Need.SPREAD)) {
                var layout = new Pairing.Layout(Need.EVERYWHERE, need);
                choices.add(compute(
                        need,
                        pairing.cost(layout),
                        Arrays.asList(pairing.right().best(need), keys.computed(Need.EVERYWHERE)),
                        List.of(0),
                        true,
                        inputs -> new Plan.Filter(inputs.getFirst(), List.of(hasMatch(inputs.getLast())))));
            }
        }

        /// As an IN, the keys also prune partitions.
        private Expression hasMatch(Plan outer) {
            List<Plan.Assignment> outerKeys = Lists.map(pairing.equalities(), pair -> {
                Expression key = Expressions.substitute(pair.left(), copies);
                return new Plan.Assignment(search.newColumn(key.type()), key);
            });
            return new Expression.AnySubquery(
                    Lists.map(pairing.equalities(), Equality::right),
                    Primitive.EQUAL,
                    new Plan.Project(outer, outerKeys));
        }
    }
}
