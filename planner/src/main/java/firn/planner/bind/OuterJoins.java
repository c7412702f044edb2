package firn.planner.bind;

import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The outer joins that WHERE writes with `(+)`. Each marked table is joined on its marked conjuncts, and padded.
final class OuterJoins {
    private record Marked(Position position, Set<Column> padded, Expression conjunct) {}

    private final List<Marked> marked = new ArrayList<>();
    private final Set<Column> marks = new HashSet<>();

    /// Notes a column that has a `(+)`, in the conjunct being bound.
    Expression mark(Expression column) {
        marks.addAll(Expressions.freeColumns(column));
        return column;
    }

    /// The conjuncts of WHERE that have no `(+)`. It keeps the others.
    List<Expression> bindWhere(Expr condition, ExpressionBinder binder) {
        List<Expression> plain = new ArrayList<>();
        if (condition instanceof Expr.And and) {
            and.operands().forEach(operand -> plain.addAll(bindWhere(operand, binder)));
            return plain;
        }
        Expression bound = binder.condition(condition);
        if (marks.isEmpty()) {
            plain.addAll(Expressions.conjuncts(bound));
        } else {
            marked.add(new Marked(condition.position(), Set.copyOf(marks), bound));
            marks.clear();
        }
        return plain;
    }

    boolean isEmpty() {
        return marked.isEmpty();
    }

    /// The inputs of a tree of inner joins, whose conditions are added to the list.
    static List<Plan> tables(Plan plan, List<Expression> conditions) {
        List<Plan> tables = new ArrayList<>();
        if (plan instanceof Plan.Join join && join.kind() == Plan.JoinKind.INNER && !join.lateral()) {
            tables.addAll(tables(join.left(), conditions));
            tables.addAll(tables(join.right(), conditions));
            conditions.addAll(join.conjuncts());
        } else {
            tables.add(plan);
        }
        return tables;
    }

    /// The indexes of the tables that have any of the columns.
    static Set<Integer> owners(Set<Column> columns, List<Plan> tables) {
        return IntStream.range(0, tables.size())
                .filter(index -> tables.get(index).output().stream().anyMatch(columns::contains))
                .boxed()
                .collect(Collectors.toSet());
    }

    Plan plan(BoundRelation from) {
        return marked.isEmpty() ? from.plan() : plan(from, from.plan(), marked);
    }

    /// @param part the plan of FROM, or of its first items
    private static Plan plan(BoundRelation from, Plan part, List<Marked> joins) {
        List<Expression> filters = new ArrayList<>();
        List<Plan> tables = tables(part, filters);
        List<Marked> own = new ArrayList<>(joins);
        tables.replaceAll(table -> endsInLateral(table) ? padBelowLateral(from, table, own) : table);
        Map<Integer, List<Marked>> conditions = new LinkedHashMap<>();
        Map<Integer, Integer> partners = new TreeMap<>();
        for (Marked join : own) {
            int padded = paddedTable(join, from, tables);
            conditions.computeIfAbsent(padded, _ -> new ArrayList<>()).add(join);
            for (int other : owners(Expressions.freeColumns(join.conjunct), tables)) {
                int earlier = other == padded ? other : partners.computeIfAbsent(padded, _ -> other);
                if (earlier != other) {
                    throw invalid(
                            join.position,
                            "Table '%s' is outer joined to multiple tables: '%s' and '%s'.",
                            from,
                            Stream.of(padded, other, earlier).map(tables::get));
                }
            }
        }
        Plan plan = null;
        Set<Integer> placed = new HashSet<>();
        for (int index = 0; index < tables.size(); index++) {
            if (!partners.containsKey(index)) {
                Plan table = tables.get(index);
                plan = plan == null ? table : new Plan.Join(Plan.JoinKind.INNER, plan, table, List.of(), false);
                placed.add(index);
                conditions.getOrDefault(index, List.of()).forEach(filter -> filters.add(filter.conjunct));
            }
        }
        while (!partners.isEmpty()) {
            Map.Entry<Integer, Integer> first = partners.entrySet().iterator().next();
            int next = partners.keySet().stream()
                    .filter(padded -> placed.contains(partners.get(padded)))
                    .findFirst()
                    .orElseThrow(() -> cycle(
                            own.getFirst(),
                            from,
                            Stream.of(first.getKey(), first.getValue()).map(tables::get)));
            List<Expression> on = Expressions.conjuncts(
                    Terms.and(Lists.map(conditions.getOrDefault(next, List.of()), Marked::conjunct)));
            plan = new Plan.Join(Plan.JoinKind.LEFT, Objects.requireNonNull(plan), tables.get(next), on, false);
            placed.add(next);
            partners.remove(next);
        }
        return new Plan.Filter(Objects.requireNonNull(plan), filters);
    }

    private static boolean endsInLateral(Plan plan) {
        return plan instanceof Plan.Join join ? join.lateral() : ExpansionBinder.isStacked(plan);
    }

    /// A lateral item reads padded rows, so the tables before it are joined first. Their joins leave the list.
    private static Plan padBelowLateral(BoundRelation from, Plan lateral, List<Marked> joins) {
        List<Marked> inside = new ArrayList<>();
        joins.removeIf(join -> !Collections.disjoint(join.padded, lateral.output()) && inside.add(join));
        if (inside.isEmpty()) {
            return lateral;
        }
        UnaryOperator<Plan> pad = before -> {
            Set<Column> later = new HashSet<>(from.plan().output());
            before.output().forEach(later::remove);
            for (Marked join : inside) {
                if (!Collections.disjoint(Expressions.freeColumns(join.conjunct), later)) {
                    throw SqlException.unsupported(join.position, "(+) on a lateral item, or across one");
                }
            }
            return plan(from, before, inside);
        };
        return lateral instanceof Plan.Join join
                ? new Plan.Join(join.kind(), pad.apply(join.left()), join.right(), join.conjuncts(), true)
                : ExpansionBinder.mapBottom(lateral, pad);
    }

    private static int paddedTable(Marked join, BoundRelation from, List<Plan> tables) {
        Set<Integer> padded = owners(join.padded, tables);
        if (padded.size() > 1) {
            throw cycle(join, from, padded.stream().sorted().limit(2).map(tables::get));
        }
        if (padded.isEmpty() || tables.get(padded.iterator().next()) instanceof Plan.Join) {
            throw SqlException.unsupported(join.position, "(+) on an enclosing query, or within an outer join");
        }
        if (Effects.varies(join.conjunct)) {
            throw SqlException.unsupported(join.position, "(+) with a random value");
        }
        return padded.iterator().next();
    }

    private static SqlException cycle(Marked join, BoundRelation from, Stream<Plan> tables) {
        return invalid(join.position, "Outer join predicates form a cycle between '%s' and '%s'.", from, tables);
    }

    private static SqlException invalid(Position position, String template, BoundRelation from, Stream<Plan> tables) {
        Object[] names = tables.map(table -> from.fields().stream()
                        .filter(field -> !field.qualifier().isEmpty()
                                && table.output().containsAll(Expressions.freeColumns(field.value())))
                        .map(field -> field.qualifier().getLast())
                        .findFirst()
                        .orElse("a subquery"))
                .toArray();
        return SqlException.compilation(ErrorCode.INVALID_JOIN, position, template.formatted(names));
    }
}
