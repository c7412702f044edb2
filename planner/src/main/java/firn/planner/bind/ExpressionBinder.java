package firn.planner.bind;

import firn.planner.function.Calls;
import firn.planner.function.Coercions;
import firn.planner.function.Effects;
import firn.planner.function.Functions;
import firn.planner.function.Operators;
import firn.planner.function.SqlFunction;
import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.DatePart;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.tree.QueryBody;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Binds the expressions of one clause.
///
/// @param select null outside the clauses of a SELECT
record ExpressionBinder(
        Environment environment,
        Scope scope,
        Clause clause,
        @Nullable SelectState select) {
    static ExpressionBinder of(Environment environment, Scope scope, Clause clause) {
        return new ExpressionBinder(environment, scope, clause, null);
    }

    ExpressionBinder in(Clause other) {
        return new ExpressionBinder(environment, scope, other, select);
    }

    List<Expression> bind(List<Expr> expressions) {
        return Lists.map(expressions, this::bind);
    }

    Expression bind(Expr expression) {
        Position position = expression.position();
        PredicateBinder predicates = new PredicateBinder(this);
        return switch (expression) {
            case Expr.Literal literal -> literal(literal.value());
            case Expr.Bind variable -> environment.bound(variable);
            case Expr.Column column -> column(column).value();
            case Expr.PositionalColumn column -> positional(column).value();
            case Expr.Padded padded -> padded(padded);
            case Expr.Prior prior -> Hierarchy.around(this, "PRIOR", position).prior(prior, this);
            case Expr.Root root ->
                Hierarchy.around(this, "CONNECT_BY_ROOT", position).root(root, this);
            case Expr.Unary unary -> unary(unary);
            case Expr.Arithmetic arithmetic -> arithmetic(arithmetic);
            case Expr.Concat concat -> call(Functions.get("CONCAT"), bind(concat.operands()), position);
            case Expr.And and -> Terms.and(Lists.map(and.operands(), this::condition));
            case Expr.Or or -> Terms.or(Lists.map(or.operands(), this::condition));
            case Expr.Not not -> Terms.not(condition(not.operand()));
            case Expr.IsNull isNull -> Terms.isNull(bind(isNull.operand()));
            case Expr.Comparison comparison -> predicates.comparison(comparison);
            case Expr.Between between -> predicates.between(between);
            case Expr.InList in -> predicates.inList(in);
            case Expr.InQuery in -> predicates.inQuery(in);
            case Expr.Quantified quantified -> predicates.quantified(quantified);
            case Expr.Like like -> predicates.like(like);
            case Expr.Exists exists -> predicates.exists(exists);
            case Expr.Subquery subquery -> predicates.scalar(subquery);
            case Expr.Case choice -> choice(choice);
            case Expr.Cast cast -> cast(cast);
            case Expr.Call call -> new CallBinder(this).bind(call);
            case Expr.Variable variable -> environment.variable(variable, clause);
            case Expr.Interval _ ->
                throw SqlException.unsupported(position, "INTERVAL outside date and time arithmetic");
            case Expr.Row _ -> throw misplaced("A list of values", position);
            case Expr.Lambda _ -> throw misplaced("A lambda", position);
            case Expr.Star _ -> throw misplaced("*", position);
            case Expr.Default _ -> throw misplaced("DEFAULT", position);
        };
    }

    private static SqlException misplaced(String what, Position position) {
        return SqlException.compilation(ErrorCode.INVALID_ARGUMENT_TYPES, position, what + " cannot be used here");
    }

    Expression condition(Expr expression) {
        Expression bound = bind(expression);
        if (!Coercions.isCastable(bound.type().kind(), TypeKind.BOOLEAN)) {
            throw SqlException.compilation(
                    ErrorCode.INCOMPATIBLE_TYPES,
                    expression.position(),
                    "Invalid data type [%s] for predicate".formatted(bound.type()));
        }
        return Coercions.cast(bound, DataType.BOOLEAN, false, new Origin(expression.position()));
    }

    Expression call(SqlFunction function, List<Expression> arguments, Position position) {
        return Calls.scalar(function, arguments, environment.settings(), new Origin(position));
    }

    /// An expression with what is known of it as a column, if it is one.
    Field field(Expr expression, String name) {
        return switch (expression) {
            case Expr.Column column -> column(column);
            case Expr.PositionalColumn column -> positional(column).named(name);
            default -> {
                Expression value = bind(expression);
                boolean nullable =
                        !(value instanceof Expression.Literal literal) || literal.value() instanceof Value.Null;
                yield new Field(List.of(), name, value, nullable, false, null);
            }
        };
    }

    private static Expression literal(Value value) {
        Expression.Literal literal = Terms.literal(value);
        if (value instanceof Value.Decimal(BigDecimal number) && literal.type().precision() > DataType.MAX_PRECISION) {
            return Terms.real(number.doubleValue());
        }
        return literal;
    }

    /// A column of FROM comes before an alias of the same name, except in ORDER BY.
    private Field column(Expr.Column column) {
        List<String> name = environment.nameParts(column.name());
        Position position = column.position();
        Optional<Field> found = clause == Clause.ORDER_BY ? alias(name, position) : Optional.empty();
        return found.or(() -> scope.findHere(name, position))
                .or(() -> alias(name, position))
                .or(() -> level(name))
                .or(() -> laterAlias(name, position))
                .or(() -> scope.findOutside(name, position))
                .or(() -> new SequenceBinder(environment).find(name))
                .orElseThrow(() -> clause == Clause.DEFAULT && name.size() == 1
                        ? SqlException.unsupported(position, "a default that reads column " + name.getFirst())
                        : Scope.invalidIdentifier(name, position));
    }

    private Optional<Field> alias(List<String> name, Position position) {
        return select == null || name.size() > 1
                ? Optional.empty()
                : select.copyAlias(name.getFirst(), position, clause).map(value -> Field.of(name.getFirst(), value));
    }

    /// The alias of a select list that is bound after this expression, as that of a join's ON is.
    private Optional<Field> laterAlias(List<String> name, Position position) {
        List<QueryBody.SelectItem> items = scope.laterItems();
        for (int i = 0; i < items.size(); i++) {
            Identifier alias = items.get(i).alias();
            if (alias != null && name.equals(List.of(alias.text()))) {
                ExpressionBinder earlier = of(environment, scope.withAliases(items.subList(0, i)), clause);
                Expr written = items.get(i).value();
                Expression value = environment.budget().nested(position, () -> earlier.bind(written));
                if (Effects.varies(value)) {
                    throw SqlException.unsupported(position, "the alias of a random value in ON");
                }
                environment.budget().copy(value, 1, position);
                return Optional.of(Field.of(alias.text(), value));
            }
        }
        return Optional.empty();
    }

    private Optional<Field> level(List<String> name) {
        return Optional.ofNullable(select)
                .filter(_ -> name.equals(List.of("LEVEL")))
                .map(SelectState::hierarchy)
                .map(Hierarchy::level);
    }

    private Expression padded(Expr.Padded padded) {
        if (select == null || clause != Clause.WHERE) {
            throw misplaced("(+)", padded.position());
        }
        return select.outerJoins().mark(bind(padded.column()));
    }

    private Field positional(Expr.PositionalColumn column) {
        if (clause == Clause.FORMULA) {
            throw FormulaBinder.refuse("A column's position", column.position());
        }
        List<String> name = Lists.map(column.qualifier(), Identifier::text);
        String spelling = "$" + column.ordinal();
        if (scope.hasVirtual(name, spelling::equals)) {
            name.add(spelling);
            return scope.findHere(name, column.position()).orElseThrow();
        }
        List<Field> fields = scope.fields(name);
        if (column.ordinal() < 1 || column.ordinal() > fields.size()) {
            name.add(spelling);
            throw Scope.invalidIdentifier(name, column.position());
        }
        return fields.get(column.ordinal() - 1);
    }

    private Expression unary(Expr.Unary unary) {
        Expression operand = bind(unary.operand());
        Expression.Call negation = (Expression.Call) call(Operators.NEGATE, List.of(operand), unary.position());
        if (unary.sign() == Expr.Sign.PLUS) {
            return negation.arguments().getFirst();
        }
        if (operand instanceof Expression.Literal(DataType type, Value.Decimal(BigDecimal number))) {
            return new Expression.Literal(type, new Value.Decimal(number.negate()));
        }
        return operand instanceof Expression.Literal(DataType _, Value.Real(double real))
                ? Terms.real(-real)
                : negation;
    }

    private Expression arithmetic(Expr.Arithmetic arithmetic) {
        Position position = arithmetic.position();
        boolean adds = arithmetic.operator() == Expr.ArithmeticOperator.ADD;
        boolean subtracts = arithmetic.operator() == Expr.ArithmeticOperator.SUBTRACT;
        if ((adds || subtracts) && arithmetic.right() instanceof Expr.Interval interval) {
            return shift(bind(arithmetic.left()), interval, subtracts, position);
        }
        if (adds && arithmetic.left() instanceof Expr.Interval interval) {
            return shift(bind(arithmetic.right()), interval, false, position);
        }
        Expression left = bind(arithmetic.left());
        Expression right = bind(arithmetic.right());
        if (subtracts && isDate(left) && isDate(right)) {
            return call(Functions.get("DATEDIFF"), List.of(Terms.text(DatePart.DAY.name()), right, left), position);
        }
        if ((adds || subtracts) && isDate(left) && isDayCount(right)) {
            return dateAdd(
                    DatePart.DAY, adds ? right : call(Operators.NEGATE, List.of(right), position), left, position);
        }
        if (adds && isDayCount(left) && isDate(right)) {
            return dateAdd(DatePart.DAY, left, right, position);
        }
        SqlFunction operator = switch (arithmetic.operator()) {
            case ADD -> Operators.ADD;
            case SUBTRACT -> Operators.SUBTRACT;
            case MULTIPLY -> Operators.MULTIPLY;
            case DIVIDE -> Operators.DIVIDE;
            case MODULO -> Operators.REMAINDER;
        };
        return call(operator, List.of(left, right), position);
    }

    private static boolean isDate(Expression value) {
        return value.type().is(TypeKind.DATE);
    }

    private static boolean isDayCount(Expression value) {
        return value.type().is(TypeKind.NUMBER) || value.type().is(TypeKind.NULL);
    }

    Expression shift(Expression start, Expr.Interval interval, boolean backwards, Position position) {
        Expression shifted = start;
        for (Expr.IntervalPart part : interval.parts()) {
            BigDecimal amount = BigDecimal.valueOf(part.amount());
            shifted = dateAdd(part.unit(), Terms.number(backwards ? amount.negate() : amount), shifted, position);
        }
        return shifted;
    }

    private Expression dateAdd(DatePart unit, Expression amount, Expression start, Position position) {
        return call(Functions.get("DATEADD"), List.of(Terms.text(unit.name()), amount, start), position);
    }

    private Expression choice(Expr.Case choice) {
        Expression otherwise = choice.otherwise() == null ? Terms.nullOf(DataType.NULL) : bind(choice.otherwise());
        if (choice.operand() == null) {
            List<Expression.When> branches = Lists.map(
                    choice.branches(), when -> new Expression.When(condition(when.test()), bind(when.result())));
            return Terms.choose(branches, otherwise, new Origin(choice.position()));
        }
        List<Expression> parts = new ArrayList<>();
        parts.add(bind(choice.operand()));
        choice.branches().forEach(when -> parts.addAll(bind(List.of(when.test(), when.result()))));
        parts.add(otherwise);
        return call(Operators.SIMPLE_CASE, parts, choice.position());
    }

    private Expression cast(Expr.Cast cast) {
        Expression operand = bind(cast.operand());
        DataType type = cast.type().resolve(environment.settings());
        TypeKind from = operand.type().kind();
        if (cast.tryCast() && from != TypeKind.TEXT && from != TypeKind.NULL && from != type.kind()) {
            throw Coercions.invalidTryCast(operand.type(), type, new Origin(cast.position()));
        }
        return Coercions.cast(operand, type, cast.tryCast(), new Origin(cast.position()));
    }
}
