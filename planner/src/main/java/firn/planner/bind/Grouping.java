package firn.planner.bind;

import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Groups a plan's rows, for GROUP BY and DISTINCT, and restates expressions over the groups.
final class Grouping {
    private final Environment environment;
    private final Plan input;
    private final Set<Column> ungrouped;
    private final boolean manySets;
    private final Map<Expression, Plan.Assignment> keys = new LinkedHashMap<>();
    private final Map<Expression, Expression> groupedValues = new HashMap<>();
    private final List<List<Column>> sets = new ArrayList<>();
    private final List<Plan.Measure> measures = new ArrayList<>();

    Grouping(Environment environment, Plan input, List<List<Expression>> keySets) {
        this.environment = environment;
        this.input = input;
        this.ungrouped = new HashSet<>(input.output());
        this.manySets = keySets.size() > 1;
        for (List<Expression> set : keySets) {
            sets.add(set.stream().distinct().map(this::keyColumn).toList());
        }
    }

    /// The relation without its repeated rows.
    static BoundRelation distinct(Environment environment, BoundRelation relation) {
        Grouping grouping =
                new Grouping(environment, relation.plan(), List.of(Lists.map(relation.fields(), Field::value)));
        List<Field> fields = Lists.map(relation.fields(), field -> field.holding(grouping.substitute(field.value())));
        return QueryBinder.project(environment, grouping.plan(), fields);
    }

    private Column keyColumn(Expression value) {
        Plan.Assignment known = keys.get(value);
        if (known != null) {
            return known.column();
        }
        Plan.Assignment key = environment.assign(Terms.comparisonKey(value));
        keys.put(value, key);
        groupedValues.put(
                value,
                Terms.hasOwnKey(value.type())
                        ? representative(value, key.column())
                        : key.column().ref());
        return key.column();
    }

    /// A group of values that are equal but not the same shows any one of them.
    private Expression representative(Expression value, Column key) {
        Expression any = measure(Reduction.of(Reducer.ANY, value), value.type());
        return manySets ? Terms.choose(Terms.isNull(key.ref()), Terms.nullOf(value.type()), any) : any;
    }

    Expression measure(Reduction reduction, DataType type) {
        measures.add(new Plan.Measure(environment.newColumn(type), reduction));
        return measures.getLast().column().ref();
    }

    void add(Plan.Measure measure, Position position) {
        if (measure.reduction().reducer() != Reducer.GROUPING) {
            measures.add(measure);
            return;
        }
        Plan.Assignment key = keys.get(measure.reduction().arguments().getFirst());
        if (key == null) {
            throw SqlException.compilation(
                    ErrorCode.NOT_A_GROUP_BY_EXPRESSION,
                    position,
                    "An argument of GROUPING is not a valid group by expression");
        }
        measures.add(new Plan.Measure(
                measure.column(), Reduction.of(Reducer.GROUPING, key.column().ref())));
    }

    boolean hasManySets() {
        return manySets;
    }

    Plan plan() {
        if (manySets && keys.isEmpty()) {
            // The kernel would take equal empty sets for one.
            Plan copies = new Plan.Generate(environment.newColumn(DataType.INTEGER), sets.size());
            Plan total = new Plan.Aggregate(input, List.of(), List.of(), measures);
            return new Plan.Join(Plan.JoinKind.INNER, total, copies, List.of(), false);
        }
        boolean needsSets = manySets
                || measures.stream().anyMatch(measure -> measure.reduction().reducer() == Reducer.GROUPING);
        return new Plan.Aggregate(input, List.copyOf(keys.values()), needsSets ? sets : List.of(), measures);
    }

    /// The expression over the groups, or an error if it reads a column that is not grouped.
    Expression restate(Expression expression, Position position, List<Field> names, String clause) {
        Expression restated = substitute(expression);
        for (Column column : Expressions.freeColumns(restated)) {
            if (ungrouped.contains(column)) {
                String name = names.stream()
                        .filter(field -> field.value().equals(column.ref()))
                        .map(field -> field.qualifier().isEmpty()
                                ? field.name()
                                : field.qualifier().getLast() + "." + field.name())
                        .findFirst()
                        .orElse("the row's number");
                throw SqlException.compilation(
                        ErrorCode.NOT_A_GROUP_BY_EXPRESSION,
                        position,
                        "[%s] is not a valid %s expression".formatted(name, clause));
            }
        }
        return restated;
    }

    Expression substitute(Expression expression) {
        Expression grouped = groupedValues.get(expression);
        return grouped != null
                ? grouped
                : Expressions.mapSubqueries(substituteOperands(expression), this::substituteCorrelated);
    }

    /// A literal operand stays one even if it is a key, because a function may need it to be constant.
    private Expression substituteOperands(Expression expression) {
        return Expressions.mapOperands(expression, operand -> {
            Expression grouped = operand instanceof Expression.Literal ? operand : groupedValues.get(operand);
            return grouped != null ? grouped : substituteOperands(operand);
        });
    }

    private Plan substituteCorrelated(Plan subquery) {
        return Expressions.replaceColumns(subquery, column -> groupedValues.getOrDefault(column.ref(), column.ref()));
    }
}
