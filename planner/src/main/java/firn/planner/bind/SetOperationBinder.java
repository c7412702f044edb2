package firn.planner.bind;

import firn.planner.function.Coercions;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Query;
import firn.sql.tree.QueryBody;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// Binds UNION, INTERSECT and EXCEPT. The first operand names the columns.
record SetOperationBinder(Environment environment) {
    BoundRelation bind(QueryBody.SetOperation set, Scope scope) {
        if (set.all() && set.operator() != QueryBody.SetOperator.UNION) {
            throw SqlException.unsupported(set.position(), set.operator() + " ALL");
        }
        List<BoundRelation> operands =
                Lists.map(set.operands(), operand -> new QueryBinder(environment).bind(Query.of(operand), scope));
        return bind(set, set.byName() ? alignedByName(operands, set.position()) : operands);
    }

    /// Gives every operand all the names, in the order in which they first occur, with NULL for those that it lacks.
    private static List<BoundRelation> alignedByName(List<BoundRelation> operands, Position position) {
        Set<String> names = new LinkedHashSet<>();
        operands.forEach(operand -> names.addAll(Lists.map(operand.fields(), Field::name)));
        return Lists.map(operands, operand -> {
            Scope own = Scope.EMPTY.withFields(operand.fields());
            return new BoundRelation(
                    operand.plan(),
                    Lists.map(
                            List.copyOf(names),
                            name -> own.findHere(List.of(name), position)
                                    .orElseGet(() -> Field.of(name, Terms.nullOf(DataType.NULL)))));
        });
    }

    static void requireOneWidth(QueryBody.SetOperation set, List<BoundRelation> operands) {
        int width = operands.getFirst().fields().size();
        for (int i = 1; i < operands.size(); i++) {
            if (operands.get(i).fields().size() != width) {
                throw SqlException.compilation(
                        ErrorCode.SET_OPERATOR_COLUMN_COUNT,
                        set.operands().get(i).position(),
                        "invalid number of result columns for set operator input branches, expected %d, got %d in branch %d"
                                .formatted(width, operands.get(i).fields().size(), i + 1));
            }
        }
    }

    BoundRelation bind(QueryBody.SetOperation set, List<BoundRelation> operands) {
        requireOneWidth(set, operands);
        Origin origin = new Origin(set.position());
        return switch (set.operator()) {
            case UNION -> {
                BoundRelation all = combine(Plan.SetOperator.UNION_ALL, operands, origin);
                yield set.all() ? all : Grouping.distinct(environment, all);
            }
            case INTERSECT -> compareRows(Plan.SetOperator.INTERSECT, operands, origin);
            case EXCEPT -> compareRows(Plan.SetOperator.EXCEPT, operands, origin);
        };
    }

    private BoundRelation combine(Plan.SetOperator operator, List<BoundRelation> operands, Origin origin) {
        List<Column> output = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (Field first : operands.getFirst().fields()) {
            int index = output.size();
            output.add(environment.newColumn(Coercions.commonType(
                    Lists.map(operands, operand -> operand.fields().get(index).value()), origin)));
            fields.add(Field.of(first.name(), output.getLast().ref()));
        }
        return new BoundRelation(unite(operator, operands, output, origin), fields);
    }

    /// The operands, each converted to the types of the output.
    Plan unite(Plan.SetOperator operator, List<BoundRelation> operands, List<Column> output, Origin origin) {
        List<Plan> inputs = Lists.map(operands, operand -> {
            List<Plan.Assignment> converted = new ArrayList<>();
            for (Field field : operand.fields()) {
                converted.add(environment.assign(Coercions.cast(
                        field.value(), output.get(converted.size()).type(), false, origin)));
            }
            return new Plan.Project(operand.plan(), converted);
        });
        return inputs.size() == 1 ? inputs.getFirst() : new Plan.SetOperation(operator, inputs, output);
    }

    /// The kernel's own operators compare whole values, so rows with comparison keys are grouped instead.
    private BoundRelation compareRows(Plan.SetOperator operator, List<BoundRelation> operands, Origin origin) {
        if (operands.stream()
                .flatMap(operand -> operand.fields().stream())
                .noneMatch(field -> Terms.hasOwnKey(field.value().type()))) {
            return combine(operator, operands, origin);
        }
        List<BoundRelation> tagged = new ArrayList<>();
        for (BoundRelation operand : operands) {
            List<Field> fields = new ArrayList<>(operand.fields());
            fields.add(Field.of("operand", Terms.number(tagged.size())));
            tagged.add(new BoundRelation(operand.plan(), fields));
        }
        BoundRelation all = combine(Plan.SetOperator.UNION_ALL, tagged, origin);
        List<Field> fields = new ArrayList<>(all.fields());
        Expression tag = fields.removeLast().value();
        Grouping grouping = new Grouping(environment, all.plan(), List.of(Lists.map(fields, Field::value)));
        Expression keeps = operator == Plan.SetOperator.EXCEPT
                ? Terms.isZero(grouping.measure(Reduction.of(Reducer.MAX, tag), tag.type()))
                : Terms.equal(
                        grouping.measure(
                                new Reduction(Reducer.COUNT, List.of(tag), true, List.of(), false), DataType.INTEGER),
                        Terms.number(operands.size()));
        fields.replaceAll(field -> field.holding(grouping.substitute(field.value())));
        return QueryBinder.project(environment, new Plan.Filter(grouping.plan(), List.of(keeps)), fields);
    }
}
