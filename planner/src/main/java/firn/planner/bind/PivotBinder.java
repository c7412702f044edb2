package firn.planner.bind;

import firn.planner.function.Coercions;
import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.planner.rewrite.Rewrites;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.GroupBy;
import firn.sql.tree.Query;
import firn.sql.tree.QueryBody;
import firn.sql.tree.Relation;
import firn.sql.tree.SortItem;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// Binds PIVOT as a grouping by the other columns, with an aggregate for each value that sees only that value's rows.
///
/// @param outer the scope around the SELECT
record PivotBinder(Environment environment, Scope outer, Relation.Pivot pivot, BoundRelation source) {
    private static final int MAX_VALUES = 2000;
    private static final Set<String> AGGREGATES = Set.of("AVG", "COUNT", "MAX", "MIN", "SUM");

    /// A value that gets a column.
    ///
    /// @param quoted whether the column's name stands between single quotes
    private record Heading(Expression value, String name, boolean quoted) {}

    BoundRelation bind() {
        Position position = pivot.position();
        Expr.Call aggregate = pivot.aggregate();
        String function = String.join(".", environment.nameParts(aggregate.name()));
        if (!AGGREGATES.contains(function) || aggregate.arguments().size() != 1 || aggregate.over() != null) {
            throw SqlException.unsupported(
                    aggregate.position(), "PIVOT with anything but AVG, COUNT, MAX, MIN or SUM of one value");
        }
        Scope scope = outer.withFields(source.fields());
        ExpressionBinder expressions = ExpressionBinder.of(environment, scope, Clause.PIVOT);
        Field column = expressions.field(pivot.column(), "");
        Field pivoted = pivot.values() instanceof Relation.Listed ? column : byText(column);
        Expr argument = aggregate.arguments().getFirst();
        Expression measured = function.equals("COUNT") && argument instanceof Expr.Star star && star.isBare()
                ? Terms.TRUE
                : expressions.bind(argument);
        Set<Column> consumed = Expressions.freeColumns(measured);
        consumed.addAll(Expressions.freeColumns(pivoted.value()));
        List<Field> keys = scope.fields(List.of()).stream()
                .filter(field -> Collections.disjoint(Expressions.freeColumns(field.value()), consumed))
                .toList();
        List<Heading> headings = headings(pivoted);
        if (keys.isEmpty() && headings.isEmpty()) {
            throw SqlException.compilation(ErrorCode.NO_COLUMNS, position, "PIVOT with no columns");
        }
        environment.budget().copy(measured, headings.size() - 1, position);

        List<Field> inputs = new ArrayList<>(keys);
        List<Expr> items = new ArrayList<>();
        keys.forEach(_ -> items.add(new Expr.PositionalColumn(position, List.of(), items.size() + 1)));
        GroupBy groupBy = new GroupBy.Elements(position, List.of(new GroupBy.Keys(List.copyOf(items))));
        for (Heading heading : headings) {
            inputs.add(Field.of("", Terms.choose(matches(pivoted, heading), measured, Terms.nullOf(measured.type()))));
            items.add(aggregateOf(new Expr.PositionalColumn(aggregate.position(), List.of(), inputs.size())));
        }
        var select = QueryBody.Select.of(position, items, groupBy);
        BoundRelation grouped = new SelectBinder(environment, select, new BoundRelation(source.plan(), inputs), outer)
                .bind(Query.of(select));
        return named(grouped, keys, headings);
    }

    /// The values that a dynamic PIVOT finds in a VARIANT are told apart as their columns are, by their text.
    private Field byText(Field field) {
        return field.value().type().kind().isSemiStructured()
                ? field.holding(Coercions.cast(field.value(), DataType.TEXT, false, new Origin(pivot.position())))
                : field;
    }

    private Expression matches(Field pivoted, Heading heading) {
        boolean isNull = heading.value instanceof Expression.Literal(DataType _, Value.Null _);
        return isNull
                ? Terms.isNull(pivoted.value())
                : Terms.compare(Primitive.EQUAL, pivoted.value(), heading.value, new Origin(pivot.position()));
    }

    private Expr aggregateOf(Expr value) {
        Expr.Call call = pivot.aggregate();
        return new Expr.Call(
                call.position(),
                call.name(),
                List.of(value),
                call.namedArguments(),
                call.distinct(),
                call.withinGroup(),
                call.ignoreNulls(),
                call.fromLast(),
                null);
    }

    private BoundRelation named(BoundRelation grouped, List<Field> keys, List<Heading> headings) {
        List<Field> fields = new ArrayList<>();
        keys.forEach(key ->
                fields.add(key.holding(grouped.fields().get(fields.size()).value())));
        Expression fallback = pivot.fallback() == null
                ? null
                : ExpressionBinder.of(environment, outer.withFields(List.copyOf(fields)), Clause.PIVOT)
                        .bind(pivot.fallback());
        String suffix = pivot.suffix() == null ? "" : "_" + pivot.suffix().text();
        for (Heading heading : headings) {
            Expression value = grouped.fields().get(fields.size()).value();
            if (fallback != null) {
                environment.budget().copy(fallback, 1, pivot.position());
                value = Terms.coalesce(List.of(value, fallback), new Origin(pivot.position()));
            }
            String quote = heading.quoted ? "'" : "";
            fields.add(Field.of(quote + heading.name + suffix + quote, value));
        }
        return QueryBinder.project(environment, grouped.plan(), fields);
    }

    private List<Heading> headings(Field pivoted) {
        List<Heading> headings = switch (pivot.values()) {
            case Relation.Listed listed -> Lists.map(listed.items(), this::listed);
            case Relation.AnyValue any ->
                found(distinct(new BoundRelation(source.plan(), List.of(pivoted)), any.orderBy()));
            case Relation.Queried(Query query) -> {
                BoundRelation bound = new QueryBinder(environment).bind(query, outer);
                var values = new BoundRelation(bound.plan(), Lists.map(bound.fields(), this::byText));
                if (values.fields().size() != 1) {
                    throw SqlException.compilation(
                            ErrorCode.UNSUPPORTED_SUBQUERY, query.position(), "PIVOT's subquery must have one column.");
                }

                yield found(query.isOrdered() ? values : distinct(values, List.of()));
            }
        };
        if (headings.size() > MAX_VALUES) {
            throw Budget.exceeded(pivot.position(), "PIVOT has more than %d values.".formatted(MAX_VALUES));
        }
        return pivot.values() instanceof Relation.Listed
                ? headings
                : headings.stream().distinct().toList();
    }

    private Heading listed(QueryBody.SelectItem item) {
        Expression value =
                ExpressionBinder.of(environment, Scope.EMPTY, Clause.CONSTANT).bind(item.value());
        if (Effects.varies(value)) {
            throw SqlException.compilation(
                    ErrorCode.ARGUMENT_NOT_CONSTANT, item.position(), "a PIVOT value needs to be constant");
        }
        if (item.alias() != null) {
            return new Heading(value, item.alias().text(), false);
        }
        return item.value() instanceof Expr.Literal(Position _, Value.Text(String text))
                ? new Heading(value, text, true)
                : new Heading(value, item.text().toUpperCase(Locale.ROOT), false);
    }

    /// The different values of a column, in the given order or else in their own.
    private BoundRelation distinct(BoundRelation column, List<SortItem> orderBy) {
        Position position = pivot.position();
        Expr value = new Expr.PositionalColumn(position, List.of(), 1);
        var select = QueryBody.Select.of(position, List.of(value), null);
        List<SortItem> keys = orderBy.isEmpty() ? List.of(new SortItem(position, value, false, null)) : orderBy;
        return new SelectBinder(environment, select, Grouping.distinct(environment, column), outer)
                .bind(new Query(position, List.of(), select, keys, null, null, null));
    }

    /// Runs a query for the values, and their text.
    private List<Heading> found(BoundRelation query) {
        Origin origin = new Origin(pivot.position());
        Expression found = query.fields().getFirst().value();
        DataType type = Coercions.concrete(found.type());
        Expression value = Coercions.cast(found, type, false, origin);
        Plan rows = new Plan.Project(
                new Plan.Limit(query.plan(), 0, MAX_VALUES + 1L),
                List.of(
                        environment.assign(value),
                        environment.assign(Coercions.cast(value, DataType.TEXT, false, origin))));
        Plan whole = outer.standalone(rows)
                .orElseThrow(() ->
                        SqlException.unsupported(pivot.position(), "dynamic PIVOT in a correlated or recursive query"));
        List<ResultColumn> columns = List.of(ResultColumn.of("value", type), ResultColumn.of("name", DataType.TEXT));
        QueryPlan plan = Rewrites.apply(new QueryPlan(whole, columns, environment.settings()), environment.evaluator());
        boolean bare = type.kind().isNumeric() || type.is(TypeKind.BOOLEAN);
        return Lists.map(environment.metadata().rows(plan), row -> {
            Expression literal = new Expression.Literal(type, row.getFirst());
            return row.getLast() instanceof Value.Text(String name)
                    ? new Heading(literal, bare ? name.toUpperCase(Locale.ROOT) : name, !bare)
                    : new Heading(literal, "NULL", false);
        });
    }
}
