package firn.sql.tree;

import firn.sql.Position;
import firn.sql.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An expression. Parentheses leave no node. An infix operator's position is that of the operator itself.
public sealed interface Expr {
    Position position();

    /// A number has the smallest scale that holds it, and never a negative one. A sign is a separate [Unary].
    record Literal(Position position, Value value) implements Expr {}

    /// `INTERVAL '1 day, 2 hours'` or `INTERVAL '3' MONTH`.
    record Interval(Position position, List<IntervalPart> parts) implements Expr {}

    record IntervalPart(long amount, DatePart unit) {}

    /// `c`, `t.c`, `s.t.c`, `d.s.t.c` or `IDENTIFIER('c')`.
    record Column(Position position, ObjectName name) implements Expr {}

    /// `$1` or `t.$1`, counted from 1.
    record PositionalColumn(Position position, List<Identifier> qualifier, int ordinal) implements Expr {}

    /// `*` or `t.*`: only as a select item or a function's argument.
    ///
    /// @param ilike the pattern that the columns' names must match
    record Star(
            Position position,
            List<Identifier> qualifier,
            @Nullable String ilike,
            List<Identifier> exclude,
            List<Replacement> replace,
            List<Renaming> rename)
            implements Expr {
        public static Star bare(Position position) {
            return new Star(position, List.of(), null, List.of(), List.of(), List.of());
        }

        /// Whether this is a lone `*`.
        public boolean isBare() {
            return qualifier.isEmpty() && ilike == null && exclude.isEmpty() && replace.isEmpty() && rename.isEmpty();
        }
    }

    record Replacement(Expr value, Identifier column) {}

    record Renaming(Identifier column, Identifier newName) {}

    /// `?` or `:1`, counted from 1 within the statement.
    record Bind(Position position, int ordinal) implements Expr {}

    /// `$name`, folded to upper case and without its sign.
    record Variable(Position position, String name) implements Expr {}

    /// The keyword DEFAULT: only as an item of a VALUES row.
    record Default(Position position) implements Expr {}

    /// `(a, b)`, with at least two items.
    record Row(Position position, List<Expr> items) implements Expr {}

    /// `column(+)`, which marks the table that an outer join in WHERE pads.
    record Padded(Position position, Expr column) implements Expr {}

    /// `PRIOR operand`: its value in the parent row.
    record Prior(Position position, Expr operand) implements Expr {}

    /// `CONNECT_BY_ROOT operand`: its value in the row that the hierarchy starts with.
    record Root(Position position, Expr operand) implements Expr {}

    record Unary(Position position, Sign sign, Expr operand) implements Expr {}

    enum Sign {
        PLUS,
        MINUS
    }

    record Arithmetic(Position position, ArithmeticOperator operator, Expr left, Expr right) implements Expr {}

    enum ArithmeticOperator {
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        MODULO
    }

    record Concat(Position position, List<Expr> operands) implements Expr {}

    record And(Position position, List<Expr> operands) implements Expr {}

    record Or(Position position, List<Expr> operands) implements Expr {}

    /// Also stands for the NOT in `NOT IN`, `NOT LIKE`, `NOT BETWEEN` and `IS NOT NULL`.
    record Not(Position position, Expr operand) implements Expr {}

    record Comparison(Position position, ComparisonOperator operator, Expr left, Expr right) implements Expr {}

    enum ComparisonOperator {
        EQUAL,
        NOT_EQUAL,
        LESS,
        LESS_OR_EQUAL,
        GREATER,
        GREATER_OR_EQUAL,
        DISTINCT,
        NOT_DISTINCT
    }

    /// `operand = ANY (query)`. SOME is ANY.
    record Quantified(Position position, ComparisonOperator operator, Quantifier quantifier, Expr operand, Query query)
            implements Expr {}

    enum Quantifier {
        ANY,
        ALL
    }

    record IsNull(Position position, Expr operand) implements Expr {}

    record Between(Position position, Expr operand, Expr low, Expr high) implements Expr {}

    record InList(Position position, Expr operand, List<Expr> items) implements Expr {}

    record InQuery(Position position, Expr operand, Query query) implements Expr {}

    /// A plain match has one pattern, and ANY for its quantifier. REGEXP is RLIKE.
    record Like(
            Position position,
            LikeKind kind,
            Quantifier quantifier,
            Expr operand,
            List<Expr> patterns,
            @Nullable Expr escape)
            implements Expr {}

    enum LikeKind {
        LIKE,
        ILIKE,
        RLIKE
    }

    record Exists(Position position, Query query) implements Expr {}

    record Subquery(Position position, Query query) implements Expr {}

    /// CASE in either form.
    ///
    /// @param operand what a simple CASE compares with each branch's test; null in a searched CASE
    record Case(
            Position position,
            @Nullable Expr operand,
            List<When> branches,
            @Nullable Expr otherwise) implements Expr {}

    record When(Expr test, Expr result) {}

    /// CAST, TRY_CAST, `::`, and typed literals such as `DATE '2024-01-02'`.
    record Cast(Position position, Expr operand, TypeName type, boolean tryCast) implements Expr {}

    /// A function call. Special spellings arrive as ordinary calls: `EXTRACT(p FROM x)` as `DATE_PART('P', x)`,
    /// `POSITION(a IN b)` as `POSITION(a, b)`, `SUBSTRING(x FROM a FOR b)` as `SUBSTRING(x, a, b)`
    /// and `CURRENT_DATE` as `CURRENT_DATE()`. A bare date part, as in
    /// `DATEADD(day, …)`, is a [Column].
    ///
    /// @param ignoreNulls true for IGNORE NULLS, false for RESPECT NULLS, null if neither is written
    /// @param fromLast true for FROM LAST, false for FROM FIRST, null if neither is written
    record Call(
            Position position,
            ObjectName name,
            List<Expr> arguments,
            List<NamedArgument> namedArguments,
            boolean distinct,
            List<SortItem> withinGroup,
            @Nullable Boolean ignoreNulls,
            @Nullable Boolean fromLast,
            @Nullable Window over)
            implements Expr {
        /// A call with nothing but positional arguments.
        public static Call of(Position position, String name, List<Expr> arguments) {
            var parts = new ObjectName.Parts(position, List.of(new Identifier(position, name, false)));
            return new Call(position, parts, arguments, List.of(), false, List.of(), null, null, null);
        }

        /// Whether it has DISTINCT, WITHIN GROUP or anything else that only a function over rows takes.
        public boolean hasModifiers() {
            return distinct || !withinGroup.isEmpty() || ignoreNulls != null || fromLast != null || over != null;
        }

        /// Whether it has nothing but positional arguments.
        public boolean isPlain() {
            return namedArguments.isEmpty() && !hasModifiers();
        }
    }

    /// `x -> body` or `(a, b INT) -> body`: only as a function's argument.
    record Lambda(Position position, List<LambdaParameter> parameters, Expr body) implements Expr {}

    record LambdaParameter(Identifier name, @Nullable TypeName type) {}

    record NamedArgument(Identifier name, Expr value) {}
}
