package firn.planner.distribute;

import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.planner.plan.SortKey;
import firn.sql.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;

/// Makes the groups of a plan that reads no outer column.
final class Groups {
    private final Search search;
    private final ToLongFunction<String> givenRows;
    private final Map<Integer, Group> ctes = new HashMap<>();
    private final Map<String, Named> named = new HashMap<>();

    /// Nodes that have their groups already.
    private final IdentityHashMap<Plan, Group> made = new IdentityHashMap<>();

    private final Set<Plan> atSeams = Collections.newSetFromMap(new IdentityHashMap<>());

    private record Named(Group group, List<Column> columns) {}

    Groups(Search search, ToLongFunction<String> givenRows) {
        this.search = search;
        this.givenRows = givenRows;
    }

    Group of(Plan root) {
        Plan plan = Plans.transform(root, Steps::divide);
        search.estimates.learn(plan);
        return of(plan, new HashSet<>(plan.output()), true);
    }

    /// Lets later plans read a group's rows as an input.
    void name(String input, Group group, List<Column> columns) {
        named.put(input, new Named(group, columns));
    }

    /// @param maySplit false for the second phase of an aggregate, and for the projection above it
    private Group of(Plan plan, Set<Column> needed, boolean maySplit) {
        Group known = made.get(plan);
        if (known != null) {
            return known;
        }
        List<Column> live =
                plan.output().stream().filter(needed::contains).distinct().toList();
        return switch (plan) {
            case Plan.Scan scan -> new ScanGroup(search, scan, live);
            case Plan.With with -> {
                ctes.put(
                        with.cteId(),
                        of(with.definition(), new HashSet<>(with.definition().output()), true));
                yield of(with.body(), needed, true);
            }
            case Plan.CteScan scan ->
                new SharedGroup(
                        Objects.requireNonNull(ctes.get(scan.cteId())), Need.EVERYWHERE, scan.sources(), scan.output());
            case Plan.Input input
            when named.containsKey(input.name()) -> {
                Named source = named.get(input.name());
                yield new SharedGroup(source.group(), Need.EVERYWHERE, source.columns(), input.output());
            }
            case Plan.Join join when JoinOrders.isFree(join) -> joins(join, needed);
            case Plan.Limit limit when FirstRecords.suits(limit) -> new FirstRecords(search, limit, live);
            case Plan.Limit limit
            when limit.count() != null ->
                operator(
                        new Plan.Limit(shortened(limit.input(), limit, needed), limit.offset(), limit.count()),
                        needed,
                        live,
                        false);
            default -> operator(plan, needed, live, maySplit);
        };
    }

    private Group operator(Plan node, Set<Column> needed, List<Column> live, boolean maySplit) {
        var template = new Template(node, needed, ctes::containsKey);
        List<Group> parts = Lists.map(
                template.parts(), part -> of(part.plan(), part.needed(), maySplit || !(node instanceof Plan.Project)));
        List<Group> alternatives = new ArrayList<>();
        if (maySplit
                && node instanceof Plan.Aggregate aggregate
                && !parts.getFirst().isOrdered()) {
            TwoPhases.of(aggregate, search).ifPresent(phases -> {
                alternatives.add(inTwoPhases(phases, parts.getFirst(), needed));
                if (!atSeams.contains(aggregate)) {
                    AggregateInPlace.seams(aggregate).ifPresent(seams -> alternatives.add(inPlace(aggregate, seams)));
                }
            });
        }
        double rows = node instanceof Plan.Input input ? givenRows.applyAsLong(input.name()) : 0;
        return new OperatorGroup(search, template, parts, live, alternatives, rows);
    }

    /// The few groups at the seams are computed again, in the usual way.
    private Group inPlace(Plan.Aggregate aggregate, AggregateInPlace.Seams seams) {
        var local = (Plan.Aggregate) Plans.mapInputs(aggregate, input -> input);
        made.put(local, new AggregateInPlace(search, local));
        Plan whole = local;
        if (!seams.values().isEmpty()) {
            var scan = (Plan.Scan) aggregate.input();
            Plan rest = Plans.mapInputs(
                    aggregate,
                    _ -> scan.where(Lists.both(
                            scan.predicates(),
                            List.of(new Expression.InList(seams.key().expression(), seams.values())))));
            atSeams.add(rest);
            // The kernel would push a list into the scan, test every row, and no longer skip any by its range.
            Column key = seams.key().column();
            Expression isAtSeam = new Expression.AnySubquery(
                    List.of(key.ref()),
                    Primitive.EQUAL,
                    new Plan.Values(List.of(search.newColumn(key.type())), Lists.map(seams.values(), List::of)));
            whole = new Plan.SetOperation(
                    Plan.SetOperator.UNION_ALL,
                    List.of(new Plan.Filter(local, List.of(Terms.not(isAtSeam))), rest),
                    aggregate.output());
        }
        return of(whole, new HashSet<>(aggregate.output()), true);
    }

    private Group inTwoPhases(TwoPhases phases, Group input, Set<Column> needed) {
        Plan.Aggregate first = phases.first();
        search.estimates.learnKeys(first);
        made.put(first.input(), input);
        if (phases.isPartial()) {
            made.put(
                    first, new PartialGroup(input, first, first.output(), below -> Plans.mapInputs(first, _ -> below)));
        }
        search.estimates.learnKeys((Plan.Aggregate) Plans.inputs(phases.whole()).getFirst());
        return of(phases.whole(), needed, !phases.isPartial());
    }

    /// The same input of a limit, in which each task keeps only as many rows as the limit may want.
    private Plan shortened(Plan input, Plan.Limit limit, Set<Column> needed) {
        long count = Objects.requireNonNull(limit.count());
        long wanted = count > Long.MAX_VALUE - limit.offset() ? Long.MAX_VALUE : count + limit.offset();
        if (input instanceof Plan.Project project && endsInSort(project)) {
            Set<Column> read = new HashSet<>();
            Plans.expressions(project).forEach(value -> read.addAll(Expressions.freeColumns(value)));
            return new Plan.Project(shortened(project.input(), limit, read), project.assignments());
        }
        List<SortKey> keys = input instanceof Plan.Sort sort ? sort.keys() : List.of();
        if (keys.stream()
                .map(SortKey::expression)
                .anyMatch(key -> Effects.varies(key) || Expressions.hasSubquery(key))) {
            return input;
        }
        Plan rows = input instanceof Plan.Sort sort ? sort.input() : input;
        Set<Column> read = new HashSet<>(needed);
        keys.forEach(key -> read.addAll(Expressions.freeColumns(key.expression())));
        Group all = of(rows, read, true);
        var first = new Plan.Limit(rows, 0, wanted);
        made.put(
                first,
                new PartialGroup(
                        all,
                        first,
                        all.live,
                        below -> new Plan.Limit(keys.isEmpty() ? below : new Plan.Sort(below, keys), 0, wanted)));
        return keys.isEmpty() ? first : new Plan.Sort(first, keys);
    }

    static boolean endsInSort(Plan plan) {
        return plan instanceof Plan.Sort || (plan instanceof Plan.Project project && endsInSort(project.input()));
    }

    private Group joins(Plan.Join root, Set<Column> needed) {
        List<Plan> relations = new ArrayList<>(List.of(root));
        List<Expression> tests = new ArrayList<>();
        for (int index = 0; index < relations.size() && relations.size() < JoinOrders.MAX_RELATIONS; ) {
            if (JoinOrders.isFree(relations.get(index))) {
                var join = (Plan.Join) relations.remove(index);
                relations.addAll(index, List.of(join.left(), join.right()));
                tests.addAll(join.conjuncts());
            } else {
                index++;
            }
        }
        Set<Column> read = new HashSet<>(needed);
        tests.forEach(test -> read.addAll(Expressions.freeColumns(test)));
        return new JoinOrders(Lists.map(relations, relation -> of(relation, read, true)), tests, needed).root();
    }
}
