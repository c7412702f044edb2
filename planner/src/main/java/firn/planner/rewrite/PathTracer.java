package firn.planner.rewrite;

import firn.planner.function.VariantPaths;
import firn.planner.function.VariantPaths.Path;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.FreshColumns;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.sql.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/// Lets a rule replace an expression on a variant by new columns of the operator that the variant comes from. It traces
/// columns back through projections, and carries the new ones up through them. An outer join pads both with NULL, and
/// every path of NULL is NULL, so they agree there too.
final class PathTracer {
    /// For the columns that are traced to a root: the root itself, a path from it, or a cast of such a path.
    record Meanings(Map<Column, Expression> byColumn) {
        /// Its base is a reference to a root.
        Optional<Path> path(Expression value) {
            if (!value.type().kind().isSemiStructured()) {
                return Optional.empty();
            }
            Path own = VariantPaths.split(value);
            Expression meaning =
                    own.base() instanceof Expression.ColumnRef(Column column) ? byColumn.get(column) : null;
            return Optional.ofNullable(meaning)
                    .map(base -> VariantPaths.split(base).then(own.steps()));
        }

        /// What a column stands for; any other expression as it is.
        Expression resolve(Expression value) {
            return value instanceof Expression.ColumnRef(Column column) ? byColumn.getOrDefault(column, value) : value;
        }

        private Optional<Expression> of(Expression value) {
            if (value instanceof Expression.Cast cast && !cast.type().kind().isSemiStructured()) {
                return path(cast.operand())
                        .map(path -> new Expression.Cast(spell(path), cast.type(), cast.lenient(), cast.origin()));
            }
            return value instanceof Expression.ColumnRef(Column column)
                    ? Optional.ofNullable(byColumn.get(column))
                    : path(value).map(Meanings::spell);
        }

        private static Expression spell(Path path) {
            return VariantPaths.follow(path.base(), path.steps());
        }
    }

    interface Rule {
        /// The variants that this very operator can give paths of.
        List<Column> roots(Plan node);

        /// Empty to leave the expression to its operands.
        Optional<Expression> replace(Expression expression, Meanings meanings);

        /// A condition that holds wherever the conjunct does.
        default Optional<Expression> implied(Expression conjunct, Meanings meanings) {
            return Optional.empty();
        }

        /// The operator with the new columns that were asked of it.
        Plan widen(Plan node);
    }

    private record Traced(Plan plan, Map<Column, Expression> meanings) {}

    private final Rule rule;
    private final FreshColumns columns;

    private PathTracer(Rule rule, FreshColumns columns) {
        this.rule = rule;
        this.columns = columns;
    }

    static Plan apply(Plan plan, Function<FreshColumns, Rule> rule) {
        FreshColumns columns = new FreshColumns(plan);
        PathTracer tracer = new PathTracer(rule.apply(columns), columns);
        return tracer.widenInside(tracer.trace(plan, Map.of()).plan());
    }

    private Traced trace(Plan plan, Map<Column, Expression> outer) {
        Map<Column, Expression> below = new HashMap<>();
        Map<Column, Expression> visible = new HashMap<>(outer);
        Plan inputsTraced = Plans.mapInputs(plan, input -> {
            Traced traced = trace(input, plan instanceof Plan.Join join && join.lateral() ? visible : outer);
            if (plan instanceof Plan.With) {
                below.clear();
            }
            below.putAll(traced.meanings());
            visible.putAll(traced.meanings());
            return traced.plan();
        });
        Meanings meanings = new Meanings(visible);
        Plan rewritten = Plans.mapExpressions(inputsTraced, expression -> rewrite(expression, meanings));
        Map<Column, Expression> above = passedOn(plan, below);
        rule.roots(plan).forEach(root -> above.put(root, root.ref()));
        return new Traced(withImplied(rewritten, Plans.expressions(plan), meanings), above);
    }

    /// What an outer query's column means is not passed on, since a join inside the subquery would not pad it.
    private static Map<Column, Expression> passedOn(Plan plan, Map<Column, Expression> below) {
        return switch (plan) {
            case Plan.Project project -> {
                Map<Column, Expression> defined = new HashMap<>();
                for (Plan.Assignment assignment : project.assignments()) {
                    new Meanings(below)
                            .of(assignment.expression())
                            .ifPresent(meaning -> defined.put(assignment.column(), meaning));
                }
                yield defined;
            }
            case Plan.Filter _,
                    Plan.Join _,
                    Plan.Sort _,
                    Plan.Limit _,
                    Plan.Window _,
                    Plan.Unnest _,
                    Plan.With _,
                    Plan.Barrier _ -> below;
            default -> new HashMap<>();
        };
    }

    private Expression rewrite(Expression expression, Meanings meanings) {
        Expression done = Expressions.subquery(expression).isPresent()
                ? Expressions.withSubquery(
                        expression, plan -> trace(plan, meanings.byColumn()).plan())
                : expression;
        return (meanings.byColumn().isEmpty() ? Optional.<Expression>empty() : rule.replace(done, meanings))
                .orElseGet(() -> Expressions.mapOperands(done, operand -> rewrite(operand, meanings)));
    }

    private Plan withImplied(Plan plan, List<Expression> written, Meanings meanings) {
        if (meanings.byColumn().isEmpty() || !(plan instanceof Plan.Filter filter)) {
            return plan;
        }
        List<Expression> conjuncts = new ArrayList<>(filter.conjuncts());
        written.forEach(conjunct -> rule.implied(conjunct, meanings).ifPresent(conjuncts::add));
        return new Plan.Filter(filter.input(), conjuncts);
    }

    /// A plan that also has the new columns of its roots.
    private Plan widen(Plan plan) {
        Plan node = widenChildren(plan);
        if (node instanceof Plan.Project project) {
            List<Plan.Assignment> assignments = new ArrayList<>(project.assignments());
            columns.among(project.input()).forEach(column -> assignments.add(Plan.Assignment.keep(column)));
            return new Plan.Project(project.input(), assignments);
        }
        return rule.widen(node);
    }

    /// A plan with just the columns that it had, for a reader that takes them by position.
    private Plan widenInside(Plan plan) {
        Plan wide = plan instanceof Plan.Project ? widenChildren(plan) : widen(plan);
        return columns.among(wide).isEmpty()
                ? wide
                : new Plan.Project(wide, Lists.map(plan.output(), Plan.Assignment::keep));
    }

    private Plan widenChildren(Plan plan) {
        Plan node = Plans.mapExpressions(plan, expression -> Expressions.mapSubqueries(expression, this::widenInside));
        return switch (node) {
            case Plan.With with -> new Plan.With(with.cteId(), widenInside(with.definition()), widen(with.body()));
            case Plan.SetOperation _, Plan.Recursion _ -> Plans.mapInputs(node, this::widenInside);
            default -> Plans.mapInputs(node, this::widen);
        };
    }
}
