package firn.sql.parser;

import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.each;

import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.grammar.FirnLexer;
import firn.sql.grammar.FirnParser;
import firn.sql.grammar.FirnParser.*;
import firn.sql.tree.Expr;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Query;
import firn.sql.tree.Relation;
import firn.sql.tree.Relation.JoinKind;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/// Builds the items of FROM.
record RelationBuilder(TreeBuilder tree) {
    private static final Set<String> SPECIAL_SOURCES = Set.of("DIRECTORY", "SEMANTIC_VIEW");

    /// Commas count as joins, since that is what they become.
    List<Relation> relations(RelationsContext relations) {
        List<RelationContext> items = relations.relation();
        return tree.nested(items.size() - 1, relations.start, () -> each(items, this::relation));
    }

    private Relation relation(RelationContext relation) {
        List<JoinStepContext> steps = relation.joinStep();
        int joins = (int) steps.stream().filter(JoinContext.class::isInstance).count();
        return tree.nested(joins, relation.start, () -> {
            Relation first = aliased(relation.aliasedSource());
            List<Step> chain = new ArrayList<>();
            for (JoinStepContext step : steps) {
                switch (step) {
                    case JoinContext join -> chain.add(step(join));
                    case JoinOnContext on ->
                        close(chain, new Relation.On(tree.operators().expression(on.expression())), on);
                    case JoinUsingContext using ->
                        close(chain, new Relation.Using(tree.identifiers(using.identifierList())), using);
                    case JoinMatchContext match -> match(chain, match);
                    case FirnParser.JoinReadOrderContext order
                    when !chain.isEmpty() -> checkReadOrder(order, first, chain);
                    default -> throw ParseErrors.unexpected(step.start);
                }
            }
            return leftDeep(first, chain);
        });
    }

    /// A join whose left side is not yet known.
    private record Step(
            JoinContext node,
            JoinKind kind,
            Relation right,
            Relation.@Nullable JoinCondition condition,
            @Nullable Expr match) {
        boolean isOpen() {
            return condition == null && kind != JoinKind.CROSS;
        }
    }

    private Step step(JoinContext join) {
        JoinKind kind = switch (join.kind == null ? FirnLexer.INNER : join.kind.getType()) {
            case FirnLexer.INNER -> JoinKind.INNER;
            case FirnLexer.LEFT -> JoinKind.LEFT;
            case FirnLexer.RIGHT -> JoinKind.RIGHT;
            case FirnLexer.FULL -> JoinKind.FULL;
            case FirnLexer.CROSS -> JoinKind.CROSS;
            default -> JoinKind.ASOF;
        };
        if (join.NATURAL() != null && (kind == JoinKind.CROSS || kind == JoinKind.ASOF)) {
            throw ParseErrors.unexpected(join.kind);
        }
        return new Step(
                join,
                kind,
                aliased(join.aliasedSource()),
                join.NATURAL() == null ? null : new Relation.Natural(),
                null);
    }

    /// Like DIRECTED itself, FIRST or LAST says only which side is read first, and so is checked and then ignored.
    private void checkReadOrder(JoinReadOrderContext order, Relation first, List<Step> chain) {
        Step join = chain.getLast();
        if (join.node.DIRECTED() == null) {
            throw SqlException.compilation(
                    ErrorCode.READ_ORDER_NOT_DIRECTED, at(order), "FIRST or LAST is only valid on a DIRECTED JOIN.");
        }
        String name = tree.identifier(order.identifier()).text();
        if (!isNamed(join.right, name) && !(chain.size() == 1 && isNamed(first, name))) {
            throw SqlException.compilation(
                    ErrorCode.READ_ORDER_OPERAND,
                    at(order),
                    "FIRST or LAST requires two direct operands, and alias '%s' must name one of them."
                            .formatted(name));
        }
    }

    private static boolean isNamed(Relation relation, String name) {
        return switch (relation) {
            case Relation.Aliased aliased -> aliased.alias().text().equals(name);
            case Relation.Sample sample -> isNamed(sample.relation(), name);
            // IDENTIFIER's name is not known yet.
            case Relation.Table table ->
                !(table.name() instanceof ObjectName.Parts parts)
                        || parts.texts().getLast().equals(name);
            default -> false;
        };
    }

    private void match(List<Step> chain, JoinMatchContext match) {
        Step last = chain.isEmpty() ? null : chain.removeLast();
        if (last == null || last.kind != JoinKind.ASOF || last.match != null || last.condition != null) {
            throw ParseErrors.unexpected(match.start);
        }
        chain.add(new Step(
                last.node, last.kind, last.right, null, tree.operators().expression(match.expression())));
    }

    /// Gives a condition to the latest join that lacks one. The joins after that one become its right side.
    private static void close(List<Step> chain, Relation.JoinCondition condition, JoinStepContext node) {
        int index = chain.size() - 1;
        while (index >= 0 && !chain.get(index).isOpen()) {
            index--;
        }
        if (index < 0) {
            throw ParseErrors.unexpected(node.start);
        }
        Step open = chain.get(index);
        List<Step> inner = chain.subList(index + 1, chain.size());
        Relation right = leftDeep(open.right, inner);
        inner.clear();
        chain.set(index, new Step(open.node, open.kind, right, condition, open.match));
    }

    private static Relation leftDeep(Relation first, List<Step> chain) {
        Relation result = first;
        for (Step step : chain) {
            if (step.kind == JoinKind.ASOF && step.match == null) {
                throw ParseErrors.invalid(step.node.start, "ASOF JOIN needs a MATCH_CONDITION.");
            }
            result = new Relation.Join(at(step.node), step.kind, result, step.right, step.condition, step.match);
        }
        return result;
    }

    Relation aliased(AliasedSourceContext source) {
        return tree.nested(source.sourceModifier().size(), source.start, () -> withModifiers(source));
    }

    private Relation withModifiers(AliasedSourceContext source) {
        Relation relation = source(source.source());
        for (SourceModifierContext modifier : source.sourceModifier()) {
            if (modifier.timeTravel() != null) {
                relation = inThePast(relation, modifier);
            }
        }
        for (ParseTree child : source.children) {
            if (child instanceof TableAliasContext alias) {
                relation = new Relation.Aliased(
                        at(source),
                        relation,
                        tree.identifier(alias.AS() != null ? alias.tableWord() : alias.bareTableAlias()),
                        tree.identifiers(alias.identifierList()));
            } else if (child instanceof SourceModifierContext modifier && modifier.timeTravel() == null) {
                relation = new ModifierBuilder(tree).modified(relation, modifier);
            }
        }
        return relation;
    }

    private Relation inThePast(Relation relation, SourceModifierContext modifier) {
        if (modifier.CHANGES() != null) {
            throw ParseErrors.unsupported(modifier.start, TreeBuilder.upper(modifier.start));
        }
        if (relation instanceof Relation.Table table && table.point() == null) {
            return new Relation.Table(
                    table.position(), table.name(), new HistoryBuilder(tree).timeTravel(modifier.timeTravel()));
        }
        throw ParseErrors.unexpected(modifier.start);
    }

    private Relation source(SourceContext source) {
        return switch (source) {
            case TableSourceContext table -> new Relation.Table(at(table), tree.objectName(table.objectName()));
            case NestedSourceContext nested -> nested(nested);
            case TableFunctionSourceContext function -> tableFunction(function);
            case LateralCallSourceContext lateral ->
                new Relation.TableFunction(at(lateral), tree.calls().call(lateral.call()));
            case ValuesSourceContext values ->
                new Relation.Derived(at(values), tree.queries().values(values.values()), false);
            case StageSourceContext stage -> new StageBuilder(tree).relation(stage);
            case SpecialSourceContext special ->
                throw SPECIAL_SOURCES.contains(TreeBuilder.upper(source.start))
                        ? ParseErrors.unsupported(source.start, TreeBuilder.upper(source.start))
                        : ParseErrors.unexpected(special.balanced().start);
            case PipedSourceContext _ -> new Relation.Piped(at(source), stepsBack(source.start));
            default -> throw TreeBuilder.unknown(source);
        };
    }

    private static int stepsBack(Token position) {
        if (position.getText().length() > "$999999".length()) {
            throw ParseErrors.unexpected(position);
        }
        return Integer.parseInt(position.getText().substring(1));
    }

    private Relation nested(NestedSourceContext nested) {
        boolean lateral = nested.LATERAL() != null;
        if (nested.bareQuery() != null) {
            return new Relation.Derived(at(nested), tree.queries().bareQuery(nested.bareQuery()), lateral);
        }
        QueryTailContext tail = nested.queryTail();
        if (tail.getChildCount() == 0 && !lateral) {
            return relation(nested.relation());
        }
        Query query = tree.queries().continued(tail, () -> {
            if (relation(nested.relation()) instanceof Relation.Derived derived) {
                return derived.query();
            }
            throw ParseErrors.unexpected(tail.start);
        });
        return new Relation.Derived(at(nested), query, lateral);
    }

    private Relation tableFunction(TableFunctionSourceContext source) {
        if (source.bareQuery() != null) {
            throw ParseErrors.unsupported(source.start, "TABLE of a query");
        }
        Expr argument = tree.operators().expression(source.expression());
        if (argument instanceof Expr.Call call) {
            return new Relation.TableFunction(at(source), call);
        }
        boolean text = argument instanceof Expr.Literal literal && literal.value() instanceof Value.Text;
        if (text || argument instanceof Expr.Bind || argument instanceof Expr.Variable) {
            return new Relation.Table(at(source), new ObjectName.Dynamic(at(source), argument));
        }
        throw ParseErrors.unexpected(source.expression().start);
    }
}
