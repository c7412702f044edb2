package firn.sql.parser;

import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.each;
import static firn.sql.parser.TreeBuilder.optional;

import firn.sql.Position;
import firn.sql.grammar.FirnParser.*;
import firn.sql.grammar.FirnParser.DriverEscapeContext;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/// Builds the expressions that operators apply to.
record PrimaryBuilder(TreeBuilder tree) {
    private static final Set<String> CALLED_WITHOUT_PARENTHESES =
            Set.of("CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "CURRENT_USER", "LOCALTIME", "LOCALTIMESTAMP");

    Expr primary(PrimaryContext primary) {
        Position position = at(primary);
        return switch (primary) {
            case ColumnContext column -> column(column);
            case ConstantPrimaryContext constant -> tree.constant(constant.constant());
            case CallPrimaryContext call -> tree.calls().call(call.call());
            case ParenthesizedPrimaryContext parenthesized -> {
                List<Expr> items = items(parenthesized.parenthesized());
                yield items.size() == 1 ? items.getFirst() : new Expr.Row(position, items);
            }
            case TypedLiteralContext literal -> {
                Token string = literal.string().start;
                yield new Expr.Cast(position, tree.constant(string), TypeNames.ofLiteral(literal.type, string), false);
            }
            case IntervalContext interval -> interval(interval);
            case ExistsContext exists -> new Expr.Exists(position, subquery(exists.parenthesized()));
            case CasePrimaryContext choice -> choice(choice.caseExpression());
            case CastContext cast -> cast(cast);
            case PositionContext call -> {
                List<Expr> arguments = new ArrayList<>(each(call.value(), tree.operators()::value));
                arguments.addAll(tree.operators().expressions(call.expression()));
                yield Expr.Call.of(position, "POSITION", List.copyOf(arguments));
            }
            case PositionalColumnContext column -> positionalColumn(column);
            case ArrayLiteralContext array -> Expr.Call.of(position, "ARRAY_CONSTRUCT", each(array.item(), this::item));
            case ObjectLiteralContext object -> new VariantBuilder(tree).object(object);
            case DriverEscapeContext escape -> new DriverEscapes(tree).expression(escape);
            case StagePrimaryContext _ -> throw ParseErrors.unsupported(primary.start, "stage as an argument");
            default -> throw TreeBuilder.unknown(primary);
        };
    }

    /// The word that a name is, if it is one unquoted word, and otherwise the empty string.
    static String bareWord(ObjectName name) {
        if (name instanceof ObjectName.Parts dotted
                && dotted.parts().size() == 1
                && !dotted.last().quoted()) {
            return dotted.last().text();
        }
        return "";
    }

    private Expr column(ColumnContext column) {
        ObjectName name = tree.leadingName(column);
        return CALLED_WITHOUT_PARENTHESES.contains(bareWord(name))
                ? Expr.Call.of(at(column), bareWord(name), List.of())
                : new Expr.Column(at(column), name);
    }

    private Expr positionalColumn(PositionalColumnContext column) {
        Token token = column.stop;
        try {
            int ordinal = Integer.parseInt(token.getText().substring(1));
            if (ordinal > 0) {
                return new Expr.PositionalColumn(at(column), each(column.identifier(), tree::identifier), ordinal);
            }
        } catch (NumberFormatException _) {
            throw ParseErrors.unexpected(token);
        }
        throw ParseErrors.unexpected(token);
    }

    private Expr cast(CastContext cast) {
        Expr operand = tree.operators().expression(cast.expression());
        var type = TypeNames.of(cast.dataType());
        if (cast.WORD() != null) {
            throw ParseErrors.unsupported(cast.start, "cast of a structured type's fields");
        }
        return new Expr.Cast(at(cast), operand, type, cast.TRY_CAST() != null);
    }

    private static Expr interval(IntervalContext interval) {
        String text = TreeBuilder.string(interval.string());
        IntervalUnitsContext units = interval.intervalUnits();
        if (units != null) {
            if (units.TO() != null || text.contains(".")) {
                throw ParseErrors.unsupported(interval.start, "INTERVAL data type");
            }
            if (text.contains(",")) {
                throw ParseErrors.unexpected(units.start);
            }
            String unit = TreeBuilder.upper(units.start);
            text += " " + unit;
        }
        return new Expr.Interval(at(interval), Literals.interval(text, interval.string().start));
    }

    private Expr choice(CaseExpressionContext choice) {
        OperatorBuilder operators = tree.operators();
        return new Expr.Case(
                at(choice),
                optional(choice.subject, operators::expression),
                each(
                        choice.whenBranch(),
                        branch -> new Expr.When(
                                operators.expression(branch.expression(0)),
                                operators.expression(branch.expression(1)))),
                optional(choice.otherwise, operators::expression));
    }

    /// What stands between parentheses. A query is one item.
    List<Expr> items(ParenthesizedContext parenthesized) {
        if (parenthesized.bareQuery() != null) {
            return List.of(new Expr.Subquery(at(parenthesized), tree.queries().bareQuery(parenthesized.bareQuery())));
        }
        QueryTailContext tail = parenthesized.queryTail();
        if (tail.getChildCount() == 0) {
            return each(parenthesized.item(), this::item);
        }
        Query query = tree.queries().continued(tail, () -> {
            List<Expr> items = each(parenthesized.item(), this::item);
            if (items.size() == 1 && items.getFirst() instanceof Expr.Subquery first) {
                return first.query();
            }
            throw ParseErrors.unexpected(tail.start);
        });
        return List.of(new Expr.Subquery(at(parenthesized), query));
    }

    Query subquery(ParenthesizedContext parenthesized) {
        List<Expr> items = items(parenthesized);
        if (items.size() == 1 && items.getFirst() instanceof Expr.Subquery subquery) {
            return subquery.query();
        }
        throw ParseErrors.unexpected(parenthesized.item(0).start);
    }

    Expr item(ItemContext item) {
        if (item.token != null) {
            Expr constant = tree.constant(item.token);
            return item.getChildCount() == 1 ? constant : OperatorBuilder.prefixed(item.start, constant);
        }
        if (item.getChildCount() > 1) {
            throw ParseErrors.unsupported(item.start, "** spread operator");
        }
        return tree.operators().expression(item.expression());
    }

    Expr.Star star(StarContext star) {
        List<Identifier> qualifier = new ArrayList<>(each(star.identifier(), tree::identifier));
        List<Identifier> exclude =
                star.excluded == null ? tree.identifiers(star.identifierList()) : List.of(qualifier.removeLast());
        return new Expr.Star(
                at(star),
                List.copyOf(qualifier),
                optional(star.string(), TreeBuilder::string),
                exclude,
                each(
                        star.replacement(),
                        replacement -> new Expr.Replacement(
                                tree.operators().expression(replacement.expression()),
                                tree.identifier(replacement.identifier()))),
                each(
                        star.renaming(),
                        renaming -> new Expr.Renaming(
                                tree.identifier(renaming.identifier(0)), tree.identifier(renaming.identifier(1)))));
    }
}
