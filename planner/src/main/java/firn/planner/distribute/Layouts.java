package firn.planner.distribute;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.sql.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// How an operator's inputs must lie on the nodes, so that each task can apply it to its own rows.
final class Layouts {
    private Layouts() {}

    /// For an operator that takes one row at a time; empty if it computes the keys that are wanted.
    static Optional<Need> below(Plan node, Need need) {
        return node instanceof Plan.Project project ? renamed(need, project.assignments()) : Optional.of(need);
    }

    /// A need for each input, for each way. None if the operator must see all its rows.
    static List<List<Need>> of(Search search, Template template, Need need) {
        return switch (template.shape()) {
            case Plan.Aggregate aggregate -> {
                List<Plan.Assignment> keys = aggregate.keys().stream()
                        .filter(key -> aggregate.groupingSets().stream().allMatch(set -> set.contains(key.column())))
                        .toList();
                yield renamed(need, keys).stream()
                        .flatMap(below -> hashed(search, below, Lists.map(keys, Plan.Assignment::expression)))
                        .map(List::of)
                        .toList();
            }
            case Plan.Window window -> {
                List<Expression> keys = new ArrayList<>(window.columns().stream()
                        .findFirst()
                        .map(first -> first.over().partitionBy())
                        .orElse(List.of()));
                window.columns().forEach(column -> keys.retainAll(column.over().partitionBy()));
                yield hashed(search, need, keys).map(List::of).toList();
            }
            case Plan.SetOperation set -> {
                Stream<Need> needs = set.operator() == Plan.SetOperator.UNION_ALL && need.equals(Need.SPREAD)
                        ? Stream.of(need)
                        : hashed(search, need, Lists.map(set.output(), Column::ref));
                yield needs.map(each -> Lists.map(set.inputs(), input -> byPosition(each, set, input)))
                        .toList();
            }
            default -> List.of();
        };
    }

    /// The needs under which rows that agree in these keys meet.
    private static Stream<Need> hashed(Search search, Need need, List<Expression> keys) {
        if (need instanceof Need.Hashed hashed) {
            return keys.containsAll(hashed.keys()) ? Stream.of(need) : Stream.empty();
        }
        return search.keyChoices(keys).stream().map(chosen -> new Need.Hashed(Lists.pick(keys, chosen)));
    }

    private static Need byPosition(Need need, Plan.SetOperation set, Plan input) {
        List<Plan.Assignment> columns = new ArrayList<>();
        set.output()
                .forEach(column -> columns.add(new Plan.Assignment(
                        column, input.output().get(columns.size()).ref())));
        return renamed(need, columns).orElseThrow();
    }

    private static Optional<Need> renamed(Need need, List<Plan.Assignment> assignments) {
        if (!(need instanceof Need.Hashed hashed)) {
            return Optional.of(need);
        }
        Map<Expression, Expression> sources = new HashMap<>();
        assignments.forEach(assignment -> sources.put(assignment.column().ref(), assignment.expression()));
        List<Expression> keys = new ArrayList<>();
        for (Expression key : hashed.keys()) {
            Expression source = sources.get(key);
            if (source == null || !Equality.isHashable(source)) {
                return Optional.empty();
            }
            keys.add(source);
        }
        return Optional.of(new Need.Hashed(keys));
    }
}
