package firn.planner.bind;

import firn.planner.function.Coercions;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Query;
import firn.sql.tree.QueryBody;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Binds the UNION ALL of a CTE that may read itself. Operands that do so make the step, and the others the anchor.
record RecursionBinder(Environment environment, Query.Cte cte) {
    static boolean canRecurse(QueryBody.SetOperation set) {
        return set.operator() == QueryBody.SetOperator.UNION && set.all() && !set.byName();
    }

    static SqlException invalid(Position position, String detail) {
        return SqlException.compilation(ErrorCode.INVALID_RECURSION, position, detail);
    }

    /// A scope in which the CTE's name is taken, but cannot be read.
    Scope hiddenIn(Scope scope) {
        return scope.withCte(cte.name().text(), new Scope.Cte(0, null, 0, null));
    }

    /// The step may give wider types than it reads, and is then bound again with those. Types only widen, so it ends.
    BoundRelation bind(QueryBody.SetOperation set, Scope scope) {
        QueryBinder queries = new QueryBinder(environment);
        Origin origin = new Origin(set.position());
        BoundRelation first = queries.bind(Query.of(set.operands().getFirst()), scope);
        List<Field> names = QueryBinder.rename(first.fields(), cte.columns());
        List<DataType> types = Lists.map(names, field -> roomy(field.value().type()));
        boolean shadowed = scope.findCte(cte.name().text()).orElseThrow().fields() != null;
        int id = environment.budget().nextId();
        while (true) {
            List<Column> output = Lists.map(types, environment::newColumn);
            List<Field> fields = new ArrayList<>();
            output.forEach(
                    column -> fields.add(Field.of(names.get(fields.size()).name(), column.ref())));
            Scope inside = shadowed ? scope : scope.withCte(cte.name().text(), new Scope.Cte(id, fields, 0, null));
            List<BoundRelation> operands = new ArrayList<>(List.of(first));
            set.operands().stream().skip(1).forEach(operand -> operands.add(queries.bind(Query.of(operand), inside)));
            SetOperationBinder.requireOneWidth(set, operands);
            Map<Boolean, List<BoundRelation>> recursive =
                    operands.stream().collect(Collectors.partitioningBy(operand -> Plans.readsCte(operand.plan(), id)));
            List<BoundRelation> steps = recursive.getOrDefault(true, List.of());
            if (steps.isEmpty()) {
                return new SetOperationBinder(environment).bind(set, operands);
            }
            List<DataType> widened = widened(output, operands, origin);
            if (widened.equals(types)) {
                steps.forEach(step -> requireRowByRow(step.plan(), id));
                Plan anchor = unite(recursive.getOrDefault(false, List.of()), types, origin);
                return new BoundRelation(new Plan.Recursion(id, anchor, unite(steps, types, origin), output), fields);
            }
            types = widened;
            // Each further binding counts as a CTE, which bounds the work on recursions within recursions.
            environment.budget().nextCteId(set.position());
        }
    }

    private Plan unite(List<BoundRelation> operands, List<DataType> types, Origin origin) {
        return new SetOperationBinder(environment)
                .unite(Plan.SetOperator.UNION_ALL, operands, Lists.map(types, environment::newColumn), origin);
    }

    private static List<DataType> widened(List<Column> output, List<BoundRelation> operands, Origin origin) {
        List<DataType> types = new ArrayList<>();
        for (Column column : output) {
            List<Expression> values = Lists.map(
                    operands, operand -> operand.fields().get(types.size()).value());
            values.add(column.ref());
            types.add(roomy(Coercions.commonType(values, origin)));
        }
        return types;
    }

    /// Values may grow with each round.
    private static DataType roomy(DataType type) {
        return switch (type.kind()) {
            case NUMBER -> DataType.number(DataType.MAX_PRECISION, type.scale());
            case TEXT ->
                DataType.text(
                                type.length() <= DataType.DEFAULT_TEXT_LENGTH
                                        ? DataType.DEFAULT_TEXT_LENGTH
                                        : DataType.MAX_TEXT_LENGTH)
                        .collated(type.collation());
            case BINARY -> DataType.LONGEST_BINARY;
            default -> type;
        };
    }

    /// What a step makes of one row must not depend on the others of its round.
    private void requireRowByRow(Plan plan, int id) {
        List<Plan> inputs = Plans.inputs(plan);
        List<Plan> barred = switch (plan) {
            case Plan.Aggregate _, Plan.Window _, Plan.Sort _, Plan.Limit _ -> inputs;
            case Plan.SetOperation set when set.operator() != Plan.SetOperator.UNION_ALL -> inputs;
            case Plan.Join join ->
                switch (join.kind()) {
                    case INNER -> List.of();
                    case LEFT -> List.of(join.right());
                    case RIGHT -> List.of(join.left());
                    case FULL, ASOF -> inputs;
                };
            default -> List.of();
        };
        if (barred.stream().anyMatch(input -> Plans.readsCte(input, id))) {
            throw invalid(
                    cte.position(),
                    "The recursive part of CTE '%s' cannot group, order, limit or pad its own rows, nor use them in a window."
                            .formatted(cte.name().text()));
        }
        inputs.forEach(input -> requireRowByRow(input, id));
    }
}
