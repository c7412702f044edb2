package firn.planner.prune;

import firn.planner.function.Functions;
import firn.planner.function.Lowering;
import firn.planner.function.SqlFunction;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import firn.sql.value.ValueOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;

/// Turns an expression into a rule that gives its [Interval] from those of a scan's fields. Functions are lowered, so
/// only primitives need rules. One thread may use a rule at a time.
final class Estimator {
    interface Rule {
        Interval over(Function<Plan.Field, Interval> rows);
    }

    private static final Rule UNKNOWN = _ -> Interval.ANY;

    private final Map<Column, Plan.Field> fields = new HashMap<>();
    private final Map<Expression.Variable, Interval> variables = new HashMap<>();
    private final Settings settings;

    Estimator(List<Plan.Field> scanned, Settings settings) {
        scanned.forEach(field -> fields.put(field.column(), field));
        this.settings = settings;
    }

    Rule of(Expression expression) {
        return switch (expression) {
            case Literal literal -> {
                Interval constant = Interval.of(literal.value());
                yield _ -> constant;
            }
            case Expression.ColumnRef(Column column) -> {
                Plan.Field field = fields.get(column);
                yield field == null ? UNKNOWN : rows -> rows.apply(field);
            }
            case Expression.Variable variable -> _ -> variables.getOrDefault(variable, Interval.ANY);
            case Expression.Let let -> {
                Rule value = of(let.value());
                Rule body = of(let.body());
                yield rows -> with(let.variable(), value.over(rows), body, rows);
            }
            case Expression.Call call -> monotonic(call).orElseGet(() -> of(Lowering.lower(call, settings)));
            case Expression.Cast cast -> of(Lowering.lower(cast, settings));
            case Expression.Case choice -> choice(choice);
            case Expression.InList in -> in(in);
            case Expression.Operation operation -> {
                List<Rule> operands = Lists.map(operation.arguments(), this::of);
                yield rows -> Primitives.apply(operation, Lists.map(operands, operand -> operand.over(rows)));
            }
            case Expression.JavaCall call -> {
                List<Rule> operands = Lists.map(call.arguments(), this::of);
                yield rows -> java(call, Lists.map(operands, operand -> operand.over(rows)));
            }
            // An error that rows may reach is left for them to raise.
            default -> UNKNOWN;
        };
    }

    private Interval with(
            Expression.Variable variable, Interval value, Rule body, Function<Plan.Field, Interval> rows) {
        variables.put(variable, value);
        return body.over(rows);
    }

    /// Its lowering may rise and fall on the way, so it is tried at the two ends alone.
    private Optional<Rule> monotonic(Expression.Call call) {
        List<Expression> varying = call.arguments().stream()
                .filter(argument -> !(argument instanceof Literal))
                .toList();
        if (!Functions.get(call.function()).has(SqlFunction.Trait.MONOTONIC)
                || varying.size() != 1
                || !(varying.getFirst().type().is(TypeKind.DATE)
                        || varying.getFirst().type().is(TypeKind.TIMESTAMP_NTZ))) {
            return Optional.empty();
        }
        Rule argument = of(varying.getFirst());
        var variable = new Expression.Variable(varying.getFirst().type());
        Rule body = of(Lowering.lower(
                Expressions.mapOperands(call, operand -> operand instanceof Literal ? operand : variable), settings));
        return Optional.of(rows -> {
            Interval range = argument.over(rows);
            Value min = range.min();
            Value max = range.max();
            return min == null || max == null
                    ? with(variable, range, body, rows)
                    : with(variable, Interval.of(min), body, rows)
                            .union(with(variable, range.between(max, max), body, rows));
        });
    }

    private Rule choice(Expression.Case choice) {
        List<Rule> conditions = Lists.map(choice.branches(), branch -> of(branch.condition()));
        List<Rule> results = Lists.map(choice.branches(), branch -> of(branch.result()));
        Rule otherwise = of(choice.otherwise());
        return rows -> {
            Interval all = Interval.NOTHING;
            for (int index = 0; index < conditions.size(); index++) {
                Interval condition = conditions.get(index).over(rows);
                if (condition.mayBe(true)) {
                    all = all.union(results.get(index).over(rows));
                }
                if (condition.isAlwaysTrue()) {
                    return all;
                }
            }
            return all.union(otherwise.over(rows));
        };
    }

    /// A long list is searched, not walked.
    private Rule in(Expression.InList in) {
        NavigableSet<Value> values = new TreeSet<>(ValueOrder::compare);
        for (Expression candidate : in.candidates()) {
            if (!(candidate instanceof Literal(DataType _, Value value))) {
                return UNKNOWN;
            }
            if (!(value instanceof Value.Null)) {
                values.add(value);
            }
        }
        boolean hasNull = in.candidates().stream().anyMatch(each -> ((Literal) each).value() instanceof Value.Null);
        Rule operand = of(in.operand());
        return rows -> {
            Interval range = operand.over(rows);
            Value min = range.min();
            Value next = values.isEmpty() ? null : min == null ? values.first() : values.ceiling(min);
            boolean mayMiss =
                    range.mayBeOther() && range.point().filter(values::contains).isEmpty();
            return Interval.truth(
                    next != null && range.mayCompare(Primitive.EQUAL, Interval.of(next)),
                    mayMiss && !hasNull,
                    range.mayBeNull() || (mayMiss && hasNull));
        };
    }

    /// Of a body only its type is known, which bounds a time zone's offset well enough.
    private static Interval java(Expression.JavaCall call, List<Interval> operands) {
        return operands.stream().allMatch(Interval::mayBeOther)
                ? Magnitudes.ofType(call.type(), Interval.ANY)
                : Interval.NULL;
    }
}
