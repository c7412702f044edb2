package firn.sql.parser;

import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.each;
import static firn.sql.parser.TreeBuilder.optional;

import firn.sql.grammar.FirnLexer;
import firn.sql.grammar.FirnParser.*;
import firn.sql.grammar.FirnParser.SortItemContext;
import firn.sql.tree.Expr;
import firn.sql.tree.GroupBy;
import firn.sql.tree.Query;
import firn.sql.tree.QueryBody;
import firn.sql.tree.QueryBody.SetOperator;
import firn.sql.tree.SortItem;
import firn.sql.tree.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/// Builds queries and the clauses of SELECT.
record QueryBuilder(TreeBuilder tree) {
    Query query(QueryContext query) {
        return query.bareQuery() != null
                ? bareQuery(query.bareQuery())
                : continued(query.queryTail(), () -> query(query.query()));
    }

    Query bareQuery(BareQueryContext query) {
        List<Query.Cte> with = query.with() == null ? List.of() : ctes(query.with());
        SelectContext select =
                query.with() == null ? query.select() : query.queryTerm().select();
        QueryTailContext tail = query.queryTail();
        if (select == null || !tail.setOperator().isEmpty()) {
            QueryBody body = setOperations(tail, () -> select == null ? term(query.queryTerm()) : operand(select));
            return finish(query, with, body, null, tail);
        }
        // Alone, a SELECT's TOP applies after the ORDER BY that follows it.
        return finish(query, with, select(select), top(select), tail);
    }

    /// A parenthesized query with what follows it.
    Query continued(QueryTailContext tail, Supplier<QueryBody> first) {
        return finish(tail.getParent(), List.of(), setOperations(tail, first), null, tail);
    }

    private List<Query.Cte> ctes(WithContext with) {
        List<CteContext> ctes = with.cte();
        boolean recursive = ctes.stream().anyMatch(cte -> cte.RECURSIVE() != null);
        return each(
                ctes,
                cte -> new Query.Cte(
                        at(cte),
                        tree.identifier(cte.identifier()),
                        tree.identifiers(cte.identifierList()),
                        query(cte.query()),
                        recursive));
    }

    private Query finish(
            ParserRuleContext whole, List<Query.Cte> with, QueryBody body, @Nullable Expr top, QueryTailContext tail) {
        if (tail.FOR() != null) {
            throw ParseErrors.unsupported(tail.FOR().getSymbol(), "FOR UPDATE");
        }
        OrderByContext orderBy = tail.orderBy();
        LimitContext limit = tail.limit();
        if (with.isEmpty() && top == null && orderBy == null && limit == null) {
            return Query.of(body);
        }
        Expr count = top;
        if (limit != null) {
            if (top != null) {
                throw ParseErrors.invalid(limit.start, "Duplicate LIMIT: a query with TOP cannot have another.");
            }
            count = optional(limit.fetch() == null ? limit.count : limit.fetch().constant(), tree::constant);
        }
        DirectionContext all = orderBy == null ? null : orderBy.direction();
        return new Query(
                at(whole),
                with,
                body,
                sortItems(orderBy == null ? null : orderBy.sortItems()),
                all == null ? null : new Query.OrderByAll(at(orderBy), all.DESC() != null, nullsFirst(all)),
                count,
                limit == null ? null : optional(limit.offset, tree::constant));
    }

    List<SortItem> sortItems(@Nullable SortItemsContext items) {
        if (items == null) {
            return List.of();
        }
        return items.sortItem().stream().flatMap(this::sortKeys).toList();
    }

    /// A list in parentheses stands for its items, unless a direction follows it.
    private Stream<SortItem> sortKeys(SortItemContext item) {
        Expr key = tree.operators().expression(item.expression());
        DirectionContext direction = item.direction();
        if (key instanceof Expr.Row row && direction.getChildCount() == 0) {
            return row.items().stream().map(each -> new SortItem(each.position(), each, false, null));
        }
        return Stream.of(new SortItem(at(item), key, direction.DESC() != null, nullsFirst(direction)));
    }

    private static @Nullable Boolean nullsFirst(DirectionContext direction) {
        return direction.NULLS() == null ? null : direction.FIRST() != null;
    }

    private QueryBody setOperations(QueryTailContext tail, Supplier<QueryBody> first) {
        List<Combination> operators = each(tail.setOperator(), Combination::of);
        if (operators.isEmpty()) {
            return first.get();
        }
        int changes = 0;
        for (int index = 1; index < operators.size(); index++) {
            changes += operators.get(index).sameAs(operators.get(index - 1)) ? 0 : 1;
        }
        return tree.nested(changes, tail.start, () -> {
            List<QueryBody> operands = new ArrayList<>();
            operands.add(first.get());
            operands.addAll(each(tail.queryTerm(), this::term));
            return withPrecedence(operands, operators);
        });
    }

    /// INTERSECT binds tighter than UNION and EXCEPT.
    private static QueryBody withPrecedence(List<QueryBody> operands, List<Combination> operators) {
        List<QueryBody> looseOperands = new ArrayList<>();
        List<Combination> looseOperators = new ArrayList<>();
        int start = 0;
        for (int index = 0; index < operators.size(); index++) {
            if (operators.get(index).operator != SetOperator.INTERSECT) {
                looseOperands.add(leftToRight(operands.subList(start, index + 1), operators.subList(start, index)));
                looseOperators.add(operators.get(index));
                start = index + 1;
            }
        }
        looseOperands.add(
                leftToRight(operands.subList(start, operands.size()), operators.subList(start, operators.size())));
        return leftToRight(looseOperands, looseOperators);
    }

    private static QueryBody leftToRight(List<QueryBody> operands, List<Combination> operators) {
        QueryBody result = operands.getFirst();
        int index = 0;
        while (index < operators.size()) {
            Combination combination = operators.get(index);
            List<QueryBody> run = new ArrayList<>(List.of(result));
            while (index < operators.size() && operators.get(index).sameAs(combination)) {
                run.add(operands.get(++index));
            }
            result = new QueryBody.SetOperation(
                    at(combination.node),
                    combination.operator,
                    combination.all,
                    combination.byName(),
                    List.copyOf(run));
        }
        return result;
    }

    private record Combination(SetOperatorContext node, SetOperator operator, boolean all) {
        static Combination of(SetOperatorContext node) {
            if (node.NAME() != null && node.UNION() == null) {
                throw ParseErrors.unsupported(node.start, TreeBuilder.upper(node.kind) + " BY NAME");
            }
            SetOperator operator = switch (node.kind.getType()) {
                case FirnLexer.UNION -> SetOperator.UNION;
                case FirnLexer.INTERSECT -> SetOperator.INTERSECT;
                default -> SetOperator.EXCEPT;
            };
            return new Combination(node, operator, node.ALL() != null);
        }

        boolean byName() {
            return node.NAME() != null;
        }

        boolean sameAs(Combination other) {
            return operator == other.operator && all == other.all && byName() == other.byName();
        }
    }

    private QueryBody term(QueryTermContext term) {
        return term.select() == null ? query(term.query()) : operand(term.select());
    }

    private QueryBody operand(SelectContext select) {
        Expr top = top(select);
        QueryBody body = select(select);
        return top == null ? body : new Query(at(select), List.of(), body, List.of(), null, top, null);
    }

    private @Nullable Expr top(SelectContext select) {
        if (select.top.size() > 1) {
            throw ParseErrors.unexpected(select.TOP(1).getSymbol());
        }
        return select.top.isEmpty() ? null : tree.constant(select.top.getFirst());
    }

    private QueryBody select(SelectContext select) {

        OperatorBuilder operators = tree.operators();
        return new QueryBody.Select(
                at(select),
                select.DISTINCT() != null,
                each(select.selectItem(), this::selectItem),
                select.relations() == null ? List.of() : tree.relations().relations(select.relations()),
                hierarchy(select.hierarchy()),
                optional(select.where, operators::expression),
                optional(select.groupBy(), this::groupBy),
                optional(select.having, operators::expression),
                select.windows() == null ? List.of() : windows(select.windows()),
                optional(select.qualify, operators::expression));
    }

    private QueryBody.@Nullable Hierarchy hierarchy(List<HierarchyContext> clauses) {
        Expr start = null;
        List<Expr> connect = List.of();
        for (HierarchyContext clause : clauses) {
            if (clause.START() != null && start == null) {
                start = tree.operators().expression(clause.expression(0));
            } else if (clause.CONNECT() != null && connect.isEmpty()) {
                connect = tree.operators().expressions(clause.expression());
            } else {
                throw ParseErrors.unexpected(clause.start);
            }
        }
        if (start != null && connect.isEmpty()) {
            throw ParseErrors.invalid(clauses.getFirst().start, "START WITH needs a CONNECT BY.");
        }
        return connect.isEmpty() ? null : new QueryBody.Hierarchy(at(clauses.getFirst()), start, connect);
    }

    QueryBody.SelectItem selectItem(SelectItemContext item) {
        ParserRuleContext value = item.star() != null ? item.star() : item.expression();
        ParserRuleContext alias = item.identifier() != null ? item.identifier() : item.bareColumnAlias();
        return new QueryBody.SelectItem(
                at(item),
                item.star() != null
                        ? tree.primaries().star(item.star())
                        : tree.operators().expression(item.expression()),
                optional(alias, tree::identifier),
                tree.text(value, Limits.MAX_IDENTIFIER_LENGTH));
    }

    private List<Window.Named> windows(WindowsContext windows) {
        List<IdentifierContext> names = windows.identifier();
        List<Window.Named> named = new ArrayList<>();
        for (WindowContext window : windows.window()) {
            named.add(new Window.Named(
                    tree.identifier(names.get(named.size())), tree.calls().window(window)));
        }
        return List.copyOf(named);
    }

    private GroupBy groupBy(GroupByContext groupBy) {
        return groupBy.ALL() != null
                ? new GroupBy.All(at(groupBy))
                : new GroupBy.Elements(at(groupBy), each(groupBy.groupingElement(), this::groupingElement));
    }

    private GroupBy.Element groupingElement(GroupingElementContext element) {
        if (element.SETS() != null) {
            return new GroupBy.GroupingSets(at(element), each(element.groupingElement(), this::groupingElement));
        }
        if (element.expression() == null) {
            return new GroupBy.Keys(List.of());
        }
        Expr key = tree.operators().expression(element.expression());
        if (key instanceof Expr.Call call) {
            String name = PrimaryBuilder.bareWord(call.name());
            if (name.equals("ROLLUP") || name.equals("CUBE")) {
                if (call.arguments().isEmpty() || !call.isPlain()) {
                    throw ParseErrors.invalid(element.start, name + " takes a list of grouping keys.");
                }
                List<GroupBy.Keys> items = each(call.arguments(), QueryBuilder::keys);
                return name.equals("CUBE")
                        ? new GroupBy.Cube(at(element), items)
                        : new GroupBy.Rollup(at(element), items);
            }
        }
        return keys(key);
    }

    private static GroupBy.Keys keys(Expr key) {
        return new GroupBy.Keys(key instanceof Expr.Row row ? row.items() : List.of(key));
    }

    Query values(ValuesContext values) {
        return Query.of(new QueryBody.Values(at(values), each(values.row(), this::row)));
    }

    List<Expr> row(RowContext row) {
        return each(row.item(), this::cell);
    }

    static boolean isDefault(ParserRuleContext value) {
        return value.start.getType() == FirnLexer.DEFAULT && value.start.getTokenIndex() == value.stop.getTokenIndex();
    }

    private Expr cell(ItemContext item) {
        return isDefault(item) ? new Expr.Default(at(item)) : tree.primaries().item(item);
    }
}
