package firn.planner.bind;

import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.SortKey;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.GroupBy;
import firn.sql.tree.Query;
import firn.sql.tree.QueryBody;
import firn.sql.tree.SortItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds one SELECT with its ORDER BY. Every clause is first bound over FROM; if the query turns out to group, each is
/// then restated over the groups.
final class SelectBinder {
    private final Environment environment;
    private final QueryBody.Select select;
    private final BoundRelation from;
    private final Scope outer;
    private final SelectState state;
    private final ExpressionBinder expressions;
    private final List<Field> items = new ArrayList<>();
    private final List<Position> itemPositions = new ArrayList<>();
    private final Set<Expression> itemValues = new HashSet<>();
    private boolean matchesItems;
    private @Nullable Grouping grouping;

    SelectBinder(Environment environment, QueryBody.Select select, BoundRelation from, Scope outer) {
        this.environment = environment;
        this.select = select;
        this.outer = outer;
        Hierarchy hierarchy = select.hierarchy() == null ? null : new Hierarchy(environment, select.hierarchy(), from);
        this.from = hierarchy == null ? from : new BoundRelation(from.plan(), hierarchy.fields());
        this.state = new SelectState(environment, from.plan(), select.windows(), hierarchy);
        this.expressions =
                new ExpressionBinder(environment, outer.withFields(this.from.fields()), Clause.SELECT, state);
    }

    /// @param query holds the ORDER BY
    BoundRelation bind(Query query) {
        matchesItems = select.distinct() || select.groupBy() != null || query.isOrdered();
        select.items().forEach(this::bindItem);
        List<Expression> where = select.where() == null
                ? new ArrayList<>()
                : state.outerJoins().bindWhere(select.where(), expressions.in(Clause.WHERE));
        List<List<Expression>> keySets = select.groupBy() == null
                ? List.of(List.of())
                : new GroupByBinder(expressions.in(Clause.GROUP_BY), state, items).bind(select.groupBy());
        List<Expression> having = conjuncts(select.having(), Clause.HAVING);
        List<Expression> qualify = conjuncts(select.qualify(), Clause.QUALIFY);
        List<SortItem> orderBy = Ordering.items(query, items.size());
        List<Expression> sortValues = Lists.map(orderBy, item -> sortValue(item.key()));

        Hierarchy hierarchy = state.hierarchy();
        Plan rows = hierarchy == null
                ? state.outerJoins().plan(from)
                : hierarchy.plan(expressions, state.outerJoins(), where);
        Set<Column> readPerRow = readPerRow(where, keySets);
        Plan plan = filter(state.withPinned(state.numbered(rows), readPerRow::contains), where, select.where());
        if (select.groupBy() != null
                || select.having() != null
                || !state.measures().isEmpty()) {
            Grouping groups = new Grouping(environment, plan, keySets);
            state.measures().forEach(measure -> groups.add(measure, select.position()));
            plan = SeparateSets.whereCorrelated(groups.plan(), outer, environment, select.position());
            grouping = groups;
        }
        plan = filter(state.withPinned(plan, _ -> true), having, select.having());
        List<List<Plan.WindowColumn>> windows = state.windows();
        for (List<Plan.WindowColumn> layer : windows) {
            plan = Plans.mapExpressions(new Plan.Window(plan, layer), value -> grouped(value, select.position()));
        }
        if (windows.isEmpty() && select.qualify() != null) {
            throw SqlException.compilation(
                    ErrorCode.INVALID_WINDOW,
                    select.qualify().position(),
                    "found QUALIFY clause but no window function.");
        }
        plan = filter(plan, qualify, select.qualify());
        for (int i = 0; i < items.size(); i++) {
            items.set(i, items.get(i).holding(grouped(items.get(i).value(), itemPositions.get(i))));
        }
        for (int i = 0; i < orderBy.size(); i++) {
            sortValues.set(i, grouped(sortValues.get(i), orderBy.get(i).position()));
        }
        BoundRelation result =
                sorted(select.distinct() ? distinct(plan, orderBy, sortValues) : plan, orderBy, sortValues);
        return KeyReads.narrow(environment, result);
    }

    /// What is read of each row of FROM, rather than of each group.
    private Set<Column> readPerRow(List<Expression> where, List<List<Expression>> keySets) {
        Set<Expression> values = new HashSet<>(where);
        keySets.forEach(values::addAll);
        for (Plan.Measure measure : state.measures()) {
            values.addAll(measure.reduction().arguments());
            measure.reduction().orderBy().forEach(key -> values.add(key.expression()));
        }
        Set<Column> read = new HashSet<>();
        values.forEach(value -> read.addAll(Expressions.freeColumns(value)));
        return read;
    }

    private void bindItem(QueryBody.SelectItem item) {
        List<Field> fields;
        if (item.value() instanceof Expr.Star star) {
            fields = Stars.expand(star, expressions);
        } else {
            Field field = expressions.field(item.value(), item.text().toUpperCase(Locale.ROOT));
            Expression value = item.alias() == null ? field.value() : state.drawOnce(field.value());
            // A grouping set may leave this item out, but not other literals of the same value.
            boolean mayBeLeftOut = value instanceof Expression.Literal && hasGroupingSets();
            field = field.holding(mayBeLeftOut ? state.pin(value) : apartFromTwins(value));
            fields = List.of(field.named(
                    item.alias() == null ? field.name() : item.alias().text()));
            if (item.alias() != null) {
                state.addAlias(item.alias().text(), field.value());
            }
        }
        items.addAll(fields);
        fields.forEach(_ -> itemPositions.add(item.position()));
    }

    private boolean hasGroupingSets() {
        return select.groupBy() instanceof GroupBy.Elements list
                && !list.elements().stream().allMatch(GroupBy.Keys.class::isInstance);
    }

    /// Grouping and sorting take equal expressions for one value, but two random items are two draws.
    private Expression apartFromTwins(Expression value) {
        if (!matchesItems || itemValues.add(value) || !Effects.varies(value)) {
            return value;
        }
        Expression mark = Terms.number(items.size());
        return Terms.choose(Terms.equal(mark, mark), value, Terms.nullOf(value.type()));
    }

    private List<Expression> conjuncts(@Nullable Expr condition, Clause clause) {
        return condition == null
                ? List.of()
                : Expressions.conjuncts(expressions.in(clause).condition(condition));
    }

    private Plan filter(Plan input, List<Expression> conjuncts, @Nullable Expr written) {
        return written == null
                ? input
                : new Plan.Filter(input, Lists.map(conjuncts, conjunct -> grouped(conjunct, written.position())));
    }

    private Expression grouped(Expression value, Position position) {
        return grouping == null ? value : grouping.restate(value, position, from.fields(), "group by");
    }

    /// A position or a result column's name stands for that column; anything else is an expression.
    private Expression sortValue(Expr key) {
        return Ordering.byPosition(key, items, "order by")
                .or(() -> byResultName(key))
                .orElseGet(() -> expressions.in(Clause.ORDER_BY).bind(key));
    }

    private Optional<Expression> byResultName(Expr key) {
        if (!(key instanceof Expr.Column column)) {
            return Optional.empty();
        }
        List<String> name = environment.nameParts(column.name());
        List<Expression> matches = items.stream()
                .filter(item -> name.equals(List.of(item.name())))
                .map(Field::value)
                .distinct()
                .toList();
        if (matches.size() > 1) {
            return Optional.of(state.findAlias(name.getFirst(), key.position())
                    .orElseThrow(() -> Scope.ambiguous(name.getFirst(), key.position())));
        }
        return matches.stream().findFirst();
    }

    /// Groups by every item, and restates the items and sort values in place.
    private Plan distinct(Plan input, List<SortItem> orderBy, List<Expression> sortValues) {
        Grouping groups = new Grouping(environment, input, List.of(Lists.map(items, Field::value)));
        items.replaceAll(item -> item.holding(groups.substitute(item.value())));
        for (int i = 0; i < orderBy.size(); i++) {
            sortValues.set(i, groups.restate(sortValues.get(i), orderBy.get(i).position(), from.fields(), "order by"));
        }
        return groups.plan();
    }

    /// Computes the items and any other sort values, sorts, and keeps the items.
    private BoundRelation sorted(Plan input, List<SortItem> orderBy, List<Expression> sortValues) {
        List<Plan.Assignment> assignments = new ArrayList<>();
        Map<Expression, Column> computed = new HashMap<>();
        List<Field> fields = new ArrayList<>();
        for (Field item : items) {
            Plan.Assignment assignment = environment.assign(item.value());
            assignments.add(assignment);
            if (!orderBy.isEmpty()) {
                computed.putIfAbsent(item.value(), assignment.column());
            }
            Field field = item.holding(assignment.column().ref()).in(List.of());
            boolean padded = (grouping != null && grouping.hasManySets())
                    || !state.outerJoins().isEmpty();
            fields.add(padded ? field.madeNullable() : field);
        }
        if (orderBy.isEmpty()) {
            return new BoundRelation(new Plan.Project(input, assignments), fields);
        }
        List<Plan.Assignment> kept = Lists.map(assignments, assignment -> Plan.Assignment.keep(assignment.column()));
        List<SortKey> keys = new ArrayList<>();
        for (int i = 0; i < orderBy.size(); i++) {
            Column column = computed.computeIfAbsent(sortValues.get(i), value -> {
                assignments.add(environment.assign(value));
                return assignments.getLast().column();
            });
            keys.add(Ordering.key(column.ref(), orderBy.get(i), environment));
        }
        return new BoundRelation(
                new Plan.Project(new Plan.Sort(new Plan.Project(input, assignments), keys), kept), fields);
    }
}
