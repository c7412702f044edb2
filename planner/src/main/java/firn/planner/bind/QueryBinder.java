package firn.planner.bind;

import firn.planner.function.Coercions;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.tree.Query;
import firn.sql.tree.QueryBody;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds queries. The plan of one has exactly the query's columns, in order.
record QueryBinder(Environment environment) {
    BoundRelation bind(Query query, Scope outer) {
        return bind(query, outer, null);
    }

    /// @param recursion for the query of a CTE that may read itself
    private BoundRelation bind(Query query, Scope outer, @Nullable RecursionBinder recursion) {
        return environment.budget().nested(query.position(), () -> bindWith(query, outer, recursion));
    }

    private BoundRelation bindWith(Query query, Scope outer, @Nullable RecursionBinder recursion) {
        Scope scope = outer;
        List<Plan.With> definitions = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Query.Cte cte : query.with()) {
            String name = cte.name().text();
            if (!names.add(name)) {
                throw Scope.duplicateAlias(name, cte.position());
            }
            int id = environment.budget().nextCteId(cte.position());
            // Without RECURSIVE or a UNION ALL, a CTE's own name still means the table.
            boolean mayRecurse =
                    cte.recursive() || (cte.query().body() instanceof QueryBody.SetOperation set && set.all());
            RecursionBinder self = mayRecurse ? new RecursionBinder(environment, cte) : null;
            Scope inside = self == null ? scope : self.hiddenIn(scope);
            Budget.Measured<BoundRelation> definition =
                    environment.budget().measure(() -> bind(cte.query(), inside, self));
            List<Field> fields = rename(definition.result().fields(), cte.columns());
            scope = scope.withCte(
                    name,
                    new Scope.Cte(
                            id, fields, definition.levels(), definition.result().plan()));
            definitions.add(new Plan.With(
                    id, definition.result().plan(), definition.result().plan()));
        }
        BoundRelation body = bindOrdered(query, scope, recursion);
        Plan plan = Ordering.limit(body.plan(), query, environment);
        for (Plan.With with : definitions.reversed()) {
            plan = new Plan.With(with.cteId(), with.definition(), plan);
        }
        return new BoundRelation(plan, body.fields());
    }

    private BoundRelation bindOrdered(Query query, Scope scope, @Nullable RecursionBinder recursion) {
        BoundRelation body;
        switch (query.body()) {
            case QueryBody.Select select -> {
                return new SelectBinder(
                                environment,
                                select,
                                new FromBinder(environment, scope, select.items()).bind(select.from()),
                                scope)
                        .bind(query);
            }
            case Query inner -> body = bind(inner, scope, recursion);
            case QueryBody.SetOperation set
            when recursion != null && RecursionBinder.canRecurse(set) -> body = recursion.bind(set, scope);
            case QueryBody.SetOperation set -> body = new SetOperationBinder(environment).bind(set, scope);
            case QueryBody.Values values -> body = values(values, scope);
        }
        if (!query.isOrdered()) {
            return body;
        }
        Position position = query.position();

        var everything = QueryBody.Select.of(position, List.of(Expr.Star.bare(position)), null);
        return new SelectBinder(environment, everything, body, scope).bind(query);
    }

    private BoundRelation values(QueryBody.Values values, Scope scope) {
        ExpressionBinder expressions = ExpressionBinder.of(environment, scope.withFields(List.of()), Clause.VALUES);
        int width = values.rows().getFirst().size();
        List<List<Expression>> rows = Lists.map(values.rows(), row -> {
            if (row.size() != width) {
                throw SqlException.compilation(
                        ErrorCode.INSERT_COLUMN_COUNT,
                        row.getFirst().position(),
                        "Invalid row in VALUES clause: expecting %d values but got %d".formatted(width, row.size()));
            }
            return expressions.bind(row);
        });
        List<Column> output = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            int index = i;
            Origin origin = new Origin(values.rows().getFirst().get(i).position());
            Column column = environment.newColumn(Coercions.commonType(Lists.map(rows, row -> row.get(index)), origin));
            rows.forEach(row -> row.set(index, Coercions.cast(row.get(index), column.type(), false, origin)));
            output.add(column);
            fields.add(Field.of("COLUMN" + (i + 1), column.ref()));
        }
        return new BoundRelation(new Plan.Values(output, rows), fields);
    }

    /// Gives the leading fields new names.
    static List<Field> rename(List<Field> fields, List<Identifier> names) {
        if (names.size() > fields.size()) {
            throw SqlException.compilation(
                    ErrorCode.INVALID_COLUMN_LIST,
                    names.get(fields.size()).position(),
                    "Invalid column list: %d names for %d columns".formatted(names.size(), fields.size()));
        }
        List<Field> renamed = new ArrayList<>(fields);
        for (int i = 0; i < names.size(); i++) {
            renamed.set(i, fields.get(i).named(names.get(i).text()));
        }
        return renamed;
    }

    /// A relation whose plan computes exactly these fields.
    static BoundRelation project(Environment environment, Plan input, List<Field> fields) {
        List<Plan.Assignment> assignments = new ArrayList<>();
        List<Field> projected = Lists.map(fields, field -> {
            assignments.add(environment.assign(field.value()));
            return field.holding(assignments.getLast().column().ref());
        });
        return new BoundRelation(new Plan.Project(input, assignments), projected);
    }
}
