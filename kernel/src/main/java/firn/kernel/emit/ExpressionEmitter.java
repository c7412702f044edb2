package firn.kernel.emit;

import firn.planner.function.Lowering;
import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Variable;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/// Emits expressions, lowering calls and casts on the way.
final class ExpressionEmitter {
    /// The kernel's search for common subexpressions takes time cubic in their depth, so it is shown no more than this.
    private static final int VISIBLE_DEPTH = 48;

    private final Context context;
    private final Settings settings;
    private final BiFunction<Plan, Scope, Block> subqueries;
    private final PrimitiveEmitter primitives;
    private final Map<Variable, Fragment> variables = new HashMap<>();
    private int depth;

    ExpressionEmitter(Context context, Settings settings, BiFunction<Plan, Scope, Block> subqueries) {
        this.context = context;
        this.settings = settings;
        this.subqueries = subqueries;
        this.primitives = new PrimitiveEmitter(context, new NumberEmitter(context));
    }

    PrimitiveEmitter primitives() {
        return primitives;
    }

    List<Fragment> emit(List<Expression> expressions, Scope scope) {
        return Lists.map(expressions, expression -> emit(expression, scope));
    }

    Fragment emit(Expression expression, Scope scope) {
        depth++;
        Fragment emitted = translate(expression, scope);
        return depth-- == VISIBLE_DEPTH && !Terms.isAtom(expression) && emitted.constant() == null
                ? context.enclose(emitted)
                : emitted;
    }

    private Block subquery(Plan plan, Scope scope) {
        int outerDepth = depth;
        depth = 0;
        Block block = subqueries.apply(plan, scope);
        depth = outerDepth;
        return block;
    }

    private Fragment translate(Expression expression, Scope scope) {
        Fragment emitted = switch (expression) {
            case Expression.Literal literal -> Fragment.literal(literal.value(), literal.type());
            case Expression.ColumnRef reference -> scope.find(reference.column());
            case Variable variable -> Objects.requireNonNull(variables.get(variable));
            case Expression.Call call -> context.at(call.origin().position(), () -> lowered(call, scope));
            case Expression.Cast cast -> context.at(cast.origin().position(), () -> lowered(cast, scope));
            case Expression.Operation operation when operation.primitive() == Primitive.BIND -> bound(operation, scope);
            case Expression.Operation operation
            when operation.primitive() == Primitive.ATTEMPT -> attempted(operation.arguments(), scope);
            case Expression.Operation operation
            when !operation.arguments().isEmpty()
                    && operation.arguments().getLast() instanceof Expression.Lambda lambda ->
                new ItemEmitter(context, this).apply(operation, lambda, scope);
            case Expression.Lambda _ -> throw new IllegalArgumentException("a lambda stands where a value belongs");
            case Expression.Operation operation ->
                primitives.emit(operation.primitive(), emit(operation.arguments(), scope), operation.type());
            case Expression.Case choice -> choice(choice, scope);
            case Expression.InList in -> inList(in, scope);
            case Expression.Raise raise -> raise(raise, scope);
            case Expression.Let let -> let(let, scope);
            case Expression.JavaCall call ->
                JavaCalls.call(context, call.function(), emit(call.arguments(), scope), call.type());
            case Expression.ScalarSubquery scalar -> scalarSubquery(scalar.plan(), scope);
            case Expression.Exists exists ->
                Fragment.truth(context.placeholder(
                        "EXISTS (" + subquery(exists.plan(), scope).sql() + ")"));
            case Expression.AnySubquery any -> anySubquery(any, scope);
        };
        return primitives.conform(emitted, expression.type());
    }

    private Fragment lowered(Expression expression, Scope scope) {
        return primitives.conform(emit(Lowering.lower(expression, settings), scope), expression.type());
    }

    private Fragment choice(Expression.Case choice, Scope scope) {
        List<Fragment> conditions = new ArrayList<>();
        List<Fragment> results = new ArrayList<>();
        for (Expression.When branch : choice.branches()) {
            conditions.add(emit(branch.condition(), scope));
            results.add(emit(branch.result(), scope));
        }
        results.add(emit(choice.otherwise(), scope));
        results = new ArrayList<>(primitives.conform(results, choice.type()));

        StringBuilder text = new StringBuilder("CASE");
        for (int i = 0; i < conditions.size(); i++) {
            text.append(" WHEN ").append(conditions.get(i)).append(" THEN ").append(results.get(i));
        }
        text.append(" ELSE ").append(results.getLast()).append(" END");
        KernelColumn column = results.getFirst().column();
        Range range = Unifier.range(results);
        results.addAll(conditions);
        return Fragment.of(text.toString(), column, range, results);
    }

    /// The kernel evaluates the operand of IN more than once, or turns a long list into a join ahead of any guard.
    private Fragment inList(Expression.InList in, Scope scope) {
        List<Fragment> values = new ArrayList<>();
        values.add(emit(in.operand(), scope));
        values.addAll(emit(in.candidates(), scope));
        List<Fragment> unified = primitives.conform(values, in.operand().type());
        List<String> candidates = Lists.map(
                unified.subList(1, unified.size()),
                candidate -> candidate.constant() == null
                        ? candidate.text()
                        : Literals.candidate(candidate.constant(), candidate.column()));
        String list = " IN (" + String.join(", ", candidates) + "))";
        Fragment operand = unified.getFirst();
        String codes = values.getFirst().codes();
        if (codes != null
                && values.stream().skip(1).allMatch(candidate -> candidate.constant() instanceof Value.Text)) {
            return Fragment.truth("(" + codes + list);
        }
        return operand.effects().equals(Fragment.Effects.NONE)
                ? Fragment.of("(" + operand + list, DataType.BOOLEAN, unified)
                : context.reuse(operand, value -> Fragment.of("(" + value + list, DataType.BOOLEAN, unified));
    }

    private Fragment raise(Expression.Raise raise, Scope scope) {
        Fragment message = emit(raise.message(), scope);
        // It gives no value, so it takes the narrowest type and widens no other branch.
        Fragment nothing = Fragment.literal(Value.NULL, raise.type());
        String text = "CAST(" + context.raise(raise.errorCode(), message.text()) + " AS "
                + nothing.column().sqlType() + ")";
        return nothing.rewritten(text).with(Fragment.Effects.FAILS);
    }

    private Fragment bound(Expression.Operation bind, Scope scope) {
        var lambda = (Expression.Lambda) bind.arguments().getLast();
        return context.reuse(
                emit(bind.arguments().getFirst(), scope),
                value ->
                        emit(lambda.body(), new Scope(Map.of(lambda.parameters().getFirst(), value), scope)));
    }

    private Fragment attempted(List<Expression> operands, Scope scope) {
        String tag = "(CAST(" + emit(operands.get(0), scope) + " AS BIGINT) + " + emit(operands.get(1), scope) + ")";
        return context.reportingTo(tag, () -> emit(operands.get(2), scope));
    }

    private Fragment let(Expression.Let let, Scope scope) {
        Fragment value = emit(let.value(), scope);
        return uses(let.variable(), let.body()) <= 1
                ? bind(let, value, scope)
                : context.reuse(value, bound -> bind(let, bound, scope));
    }

    private Fragment bind(Expression.Let let, Fragment value, Scope scope) {
        variables.put(let.variable(), value);
        return emit(let.body(), scope);
    }

    private static int uses(Variable variable, Expression body) {
        int uses = variable.equals(body) ? 1 : 0;
        for (Expression operand : Expressions.operands(body)) {
            uses += uses(variable, operand);
        }
        return uses;
    }

    private Fragment scalarSubquery(Plan plan, Scope scope) {
        Block block = subquery(plan, scope);
        return block.column(plan.output().getFirst()).named(context.placeholder("(" + block.sql() + ")"));
    }

    private Fragment anySubquery(Expression.AnySubquery any, Scope scope) {
        Block block = subquery(any.plan(), scope);
        List<Fragment> operands = emit(any.operands(), scope);
        List<String> members = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            Fragment member = block.column(any.plan().output().get(i));
            KernelColumn column = Unifier.column(List.of(operands.get(i), member), member.type());
            operands.set(i, operands.get(i).as(column));
            members.add(member.as(column).text());
        }
        String text = "((%s) %s ANY (%s))"
                .formatted(
                        PrimitiveEmitter.join(", ", operands),
                        PrimitiveEmitter.operator(any.comparison()),
                        block.sql(members));
        return Fragment.of(context.placeholder(text), DataType.BOOLEAN, operands);
    }
}
