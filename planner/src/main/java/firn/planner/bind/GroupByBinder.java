package firn.planner.bind;

import firn.planner.function.Effects;
import firn.planner.plan.Expression;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.GroupBy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Turns GROUP BY into its sets of keys. Plain grouping has one set.
record GroupByBinder(ExpressionBinder expressions, SelectState select, List<Field> items) {
    private static final int MAX_SETS = 4096;

    List<List<Expression>> bind(GroupBy groupBy) {

        return switch (groupBy) {
            case GroupBy.All _ -> List.of(allKeys());
            case GroupBy.Elements elements -> {
                List<List<Expression>> sets = product(Lists.map(elements.elements(), this::sets), groupBy.position());
                refuseOptionalLiterals(sets, groupBy.position());
                yield sets;
            }
        };
    }

    /// A constant divides no group. But it stays a key where there is no other, since no rows then make no group.
    private List<Expression> allKeys() {
        List<Expression> keys = Lists.without(Lists.map(items, Field::value), select::reducesRows);
        List<Expression> dividing = Lists.without(keys, Effects::isConstant);
        return dividing.isEmpty() ? keys : dividing;
    }

    /// Where a set leaves such a key out, its uses could not be told from other literals of the same value.
    private static void refuseOptionalLiterals(List<List<Expression>> sets, Position position) {
        Stream<Expression> literals = sets.stream()
                .flatMap(List::stream)
                .filter(key -> key instanceof Expression.Literal)
                .distinct();
        if (literals.anyMatch(key -> !sets.stream().allMatch(set -> set.contains(key)))) {
            throw SqlException.unsupported(position, "a literal key in only some grouping sets");
        }
    }

    private List<List<Expression>> sets(GroupBy.Element element) {
        return switch (element) {
            case GroupBy.Keys keys -> List.of(keys(keys));
            case GroupBy.GroupingSets list -> {
                List<List<Expression>> sets = new ArrayList<>();
                for (GroupBy.Element member : list.sets()) {
                    sets.addAll(sets(member));
                    requireFew(sets.size(), list.position());
                }
                yield sets;
            }
            case GroupBy.Rollup rollup -> {
                requireFew(rollup.items().size(), rollup.position());
                List<List<Expression>> sets = new ArrayList<>(List.of(List.of()));
                rollup.items().forEach(item -> sets.add(Lists.both(sets.getLast(), keys(item))));
                yield sets.reversed();
            }
            case GroupBy.Cube cube ->
                product(Lists.map(cube.items(), item -> List.of(keys(item), List.<Expression>of())), cube.position());
        };
    }

    /// Every way to take one set from each list.
    private static List<List<Expression>> product(List<List<List<Expression>>> choices, Position position) {
        List<List<Expression>> sets = List.of(List.of());
        for (List<List<Expression>> choice : choices) {
            requireFew(sets.size() * choice.size(), position);
            sets = sets.stream()
                    .flatMap(set -> choice.stream().map(more -> Lists.both(set, more)))
                    .toList();
        }
        return sets;
    }

    private static void requireFew(int count, Position position) {
        if (count > MAX_SETS) {
            throw Budget.exceeded(position, "GROUP BY has more than %d grouping sets.".formatted(MAX_SETS));
        }
    }

    private List<Expression> keys(GroupBy.Keys keys) {
        return Lists.map(keys.keys(), key -> {
            Expression value = Ordering.byPosition(key, items, "group by")
                    .or(() -> alias(key))
                    .orElseGet(() -> expressions.bind(key));
            select.requireAllowed(value, Clause.GROUP_BY, key.position());
            return value;
        });
    }

    private Optional<Expression> alias(Expr key) {
        if (!(key instanceof Expr.Column column)) {
            return Optional.empty();
        }
        List<String> name = expressions.environment().nameParts(column.name());
        return name.size() == 1
                        && expressions.scope().findHere(name, key.position()).isEmpty()
                ? select.findAlias(name.getFirst(), key.position())
                : Optional.empty();
    }
}
