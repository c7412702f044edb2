package firn.sql.parser;

import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.each;
import static firn.sql.parser.TreeBuilder.optional;

import firn.sql.Position;
import firn.sql.grammar.FirnLexer;
import firn.sql.grammar.FirnParser.*;
import firn.sql.tree.Expr;
import firn.sql.tree.Expr.ArithmeticOperator;
import firn.sql.tree.Expr.ComparisonOperator;
import firn.sql.tree.Expr.Quantifier;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/// Applies precedence to the grammar's flat chains. From loosest to tightest: OR, AND, NOT, comparisons and other
/// tests, `||`, `+ -`, `* / %`, signs, `::`.
record OperatorBuilder(TreeBuilder tree) {
    Expr expression(ExpressionContext expression) {
        if (expression.operators.isEmpty()) {
            return predicate(expression.predicate(0));
        }
        var chain = new Chain(each(expression.predicate(), this::predicate), expression.operators);
        return chain.join(FirnLexer.AND, Expr.And::new)
                .join(FirnLexer.OR, Expr.Or::new)
                .operands()
                .getFirst();
    }

    List<Expr> expressions(List<ExpressionContext> expressions) {
        return each(expressions, this::expression);
    }

    private Expr predicate(PredicateContext predicate) {
        if (predicate.getChildCount() == 1) {
            return value(predicate.value());
        }
        return tree.nested(predicate.getChildCount() - 1, predicate.start, () -> {
            Expr result = value(predicate.value());
            for (TestContext test : predicate.test()) {
                result = test(result, test);
            }
            for (TerminalNode not : predicate.NOT().reversed()) {
                result = negatedIf(not, result);
            }
            return result;
        });
    }

    private Expr test(Expr operand, TestContext test) {
        Position position = at(test);
        return switch (test) {
            case ComparisonTestContext comparison -> comparison(operand, comparison);
            case IsTestContext is -> is(operand, is);
            case BetweenTestContext between ->
                negatedIf(
                        between.NOT(),
                        new Expr.Between(position, operand, value(between.value(0)), value(between.value(1))));
            case InTestContext in -> negatedIf(in.NOT(), in(position, operand, in.parenthesized()));
            case LikeTestContext like -> negatedIf(like.NOT(), like(operand, like));
            default -> throw TreeBuilder.unknown(test);
        };
    }

    private static Expr negatedIf(@Nullable TerminalNode not, Expr operand) {
        return not == null ? operand : new Expr.Not(at(not.getSymbol()), operand);
    }

    private Expr comparison(Expr left, ComparisonTestContext test) {
        ComparisonOperator operator = switch (test.operator.getType()) {
            case FirnLexer.EQUAL -> ComparisonOperator.EQUAL;
            case FirnLexer.NOT_EQUAL -> ComparisonOperator.NOT_EQUAL;
            case FirnLexer.LESS -> ComparisonOperator.LESS;
            case FirnLexer.LESS_OR_EQUAL -> ComparisonOperator.LESS_OR_EQUAL;
            case FirnLexer.GREATER -> ComparisonOperator.GREATER;
            default -> ComparisonOperator.GREATER_OR_EQUAL;
        };
        if (test.quantifier == null) {
            return new Expr.Comparison(at(test), operator, left, value(test.value()));
        }
        return new Expr.Quantified(
                at(test),
                operator,
                quantifier(test.quantifier),
                left,
                tree.primaries().subquery(test.parenthesized()));
    }

    private static Quantifier quantifier(@Nullable Token token) {
        return token != null && token.getType() == FirnLexer.ALL ? Quantifier.ALL : Quantifier.ANY;
    }

    private Expr is(Expr operand, IsTestContext test) {
        if (test.NULL() != null) {
            return negatedIf(test.NOT(), new Expr.IsNull(at(test), operand));
        }
        boolean distinct = (test.DISTINCT() != null) == (test.NOT() == null);
        return new Expr.Comparison(
                at(test),
                distinct ? ComparisonOperator.DISTINCT : ComparisonOperator.NOT_DISTINCT,
                operand,
                test.truth == null ? value(test.value()) : tree.constant(test.truth));
    }

    private Expr in(Position position, Expr operand, ParenthesizedContext list) {
        List<Expr> items = tree.primaries().items(list);
        return items.size() == 1 && items.getFirst() instanceof Expr.Subquery subquery
                ? new Expr.InQuery(position, operand, subquery.query())
                : new Expr.InList(position, operand, items);
    }

    private Expr like(Expr operand, LikeTestContext test) {
        Expr.LikeKind kind = switch (test.kind.getType()) {
            case FirnLexer.LIKE -> Expr.LikeKind.LIKE;
            case FirnLexer.ILIKE -> Expr.LikeKind.ILIKE;
            default -> Expr.LikeKind.RLIKE;
        };
        if (kind == Expr.LikeKind.RLIKE && (test.quantifier != null || test.ESCAPE() != null)) {
            throw ParseErrors.unexpected(
                    test.quantifier != null ? test.quantifier : test.ESCAPE().getSymbol());
        }
        // Other dialects negate each match there, and not their combination.
        if (test.NOT() != null && test.quantifier != null) {
            throw ParseErrors.invalid(test.start, "With ANY or ALL, NOT must stand before the subject.");
        }
        List<Expr> patterns = test.quantifier == null
                ? List.of(value(test.value()))
                : tree.primaries().items(test.parenthesized());

        return new Expr.Like(
                at(test),
                kind,
                quantifier(test.quantifier),
                operand,
                patterns,
                optional(test.constant(), tree::constant));
    }

    Expr value(ValueContext value) {
        if (value.operators.isEmpty()) {
            return operand(value.operand(0));
        }
        return tree.nested(
                arithmeticDepth(value.operators),
                value.start,
                () -> new Chain(each(value.operand(), this::operand), value.operators)
                        .fold(true)
                        .fold(false)
                        .join(FirnLexer.CONCAT, Expr.Concat::new)
                        .operands()
                        .getFirst());
    }

    /// The longest run of additions plus the longest run of multiplications.
    private static int arithmeticDepth(List<Token> operators) {
        int sums = 0;
        int products = 0;
        int longestSum = 0;
        int longestProduct = 0;
        for (Token operator : operators) {
            products = multiplies(operator) ? products + 1 : 0;
            if (!multiplies(operator)) {
                sums = operator.getType() == FirnLexer.CONCAT ? 0 : sums + 1;
            }
            longestSum = Math.max(longestSum, sums);
            longestProduct = Math.max(longestProduct, products);
        }
        return longestSum + longestProduct;
    }

    private static boolean multiplies(Token operator) {
        int type = operator.getType();
        return type == FirnLexer.STAR || type == FirnLexer.SLASH || type == FirnLexer.PERCENT;
    }

    private Expr operand(OperandContext operand) {
        if (operand.getChildCount() == 1) {
            return tree.primaries().primary(operand.primary());
        }
        int dots = operand.suffix().stream()
                .mapToInt(suffix -> suffix.getTokens(FirnLexer.DOT).size())
                .sum();
        return tree.nested(operand.getChildCount() - 1 + dots, operand.start, () -> {
            Expr result = tree.primaries().primary(operand.primary());
            for (SuffixContext suffix : operand.suffix()) {
                result = suffixed(result, suffix);
            }
            for (Token prefix : operand.prefixes.reversed()) {
                result = prefixed(prefix, result);
            }
            return result;
        });
    }

    static Expr prefixed(Token prefix, Expr operand) {
        return switch (prefix.getType()) {
            case FirnLexer.PLUS -> new Expr.Unary(at(prefix), Expr.Sign.PLUS, operand);
            case FirnLexer.DASH -> new Expr.Unary(at(prefix), Expr.Sign.MINUS, operand);
            case FirnLexer.PRIOR -> new Expr.Prior(at(prefix), operand);
            default -> new Expr.Root(at(prefix), operand);
        };
    }

    private Expr suffixed(Expr operand, SuffixContext suffix) {
        return switch (suffix) {
            case CastSuffixContext cast -> new Expr.Cast(at(cast), operand, TypeNames.of(cast.dataType()), false);
            case PathSuffixContext path -> new VariantBuilder(tree).path(operand, path);
            case CollateSuffixContext collate ->
                Expr.Call.of(
                        at(collate),
                        "COLLATE",
                        List.of(
                                operand,
                                new Expr.Literal(
                                        at(collate.string()), Value.of(TreeBuilder.string(collate.string())))));
            case OuterJoinSuffixContext _ -> {
                if (!(operand instanceof Expr.Column || operand instanceof Expr.PositionalColumn)) {
                    throw ParseErrors.invalid(suffix.start, "(+) can only follow a column.");
                }
                yield new Expr.Padded(at(suffix), operand);
            }
            default -> throw TreeBuilder.unknown(suffix);
        };
    }

    /// Operands with an operator between each two. Each step takes one level of precedence out of it.
    private record Chain(List<Expr> operands, List<Token> operators) {
        /// Makes one node of each run of an operator.
        Chain join(int type, BiFunction<Position, List<Expr>, Expr> node) {
            var rest = new Chain(new ArrayList<>(), new ArrayList<>());
            int start = 0;
            for (int index = 0; index <= operators.size(); index++) {
                if (index < operators.size() && operators.get(index).getType() == type) {
                    continue;
                }
                rest.operands.add(
                        index == start
                                ? operands.get(index)
                                : node.apply(
                                        at(operators.get(start)), List.copyOf(operands.subList(start, index + 1))));
                if (index < operators.size()) {
                    rest.operators.add(operators.get(index));
                }
                start = index + 1;
            }
            return rest;
        }

        /// Nests, to the left, either the multiplications or the additions.
        Chain fold(boolean multiplications) {
            var rest = new Chain(new ArrayList<>(), new ArrayList<>());
            rest.operands.add(operands.getFirst());
            for (int index = 0; index < operators.size(); index++) {
                Token operator = operators.get(index);
                Expr right = operands.get(index + 1);
                if (operator.getType() != FirnLexer.CONCAT && multiplies(operator) == multiplications) {
                    right = new Expr.Arithmetic(at(operator), arithmetic(operator), rest.operands.removeLast(), right);
                } else {
                    rest.operators.add(operator);
                }
                rest.operands.add(right);
            }
            return rest;
        }

        private static ArithmeticOperator arithmetic(Token operator) {
            return switch (operator.getType()) {
                case FirnLexer.PLUS -> ArithmeticOperator.ADD;
                case FirnLexer.DASH -> ArithmeticOperator.SUBTRACT;
                case FirnLexer.STAR -> ArithmeticOperator.MULTIPLY;
                case FirnLexer.SLASH -> ArithmeticOperator.DIVIDE;
                default -> ArithmeticOperator.MODULO;
            };
        }
    }
}
