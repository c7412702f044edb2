package firn.services.compute;

import firn.planner.dml.RowChanges;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.TaskInput;
import java.util.List;
import java.util.Map;

/// What a task is expected to take of a warehouse, judged by the most rows that its plan reads.
///
/// @param bytes of memory
/// @param isShort whether it reads so little that it need not wait behind long tasks
public record Appetite(long bytes, boolean isShort) {
    /// For a task that streams files, a few pieces at a time.
    public static final Appetite STREAMING = new Appetite(256L << 20, false);

    private static final double MAX_SHORT_VALUES = 4e6;
    private static final int BYTES_PER_VALUE = 16;

    public static Appetite of(Plan plan, Map<String, TaskInput> inputs) {
        var tally = new Tally(inputs);
        double held = tally.output(plan) + tally.held;
        return new Appetite(
                (long) (held * BYTES_PER_VALUE + (tally.readsFiles ? STREAMING.bytes : 0)),
                tally.work <= MAX_SHORT_VALUES && !tally.readsFiles);
    }

    /// It also rewrites whole partitions, a few at a time.
    public static Appetite of(RowChanges changes, Map<String, TaskInput> inputs) {
        Appetite finding = of(changes.query().root(), inputs);
        Appetite rewriting = of(changes.target(), inputs);
        return new Appetite(
                Math.max(finding.bytes, Math.min(rewriting.bytes, STREAMING.bytes)),
                finding.isShort && rewriting.isShort);
    }

    /// Counts values, as if no filter removed a row.
    private static final class Tally {
        private final Map<String, TaskInput> inputs;
        double work;
        double held;
        boolean readsFiles;

        Tally(Map<String, TaskInput> inputs) {
            this.inputs = inputs;
        }

        double output(Plan plan) {
            List<Double> sizes = Lists.map(Plans.inputs(plan), this::output);
            double below = sizes.stream().mapToDouble(Double::doubleValue).sum();
            for (Expression expression : Plans.expressions(plan)) {
                Expressions.mapSubqueries(expression, inner -> {
                    hold(output(inner));
                    return inner;
                });
            }
            return switch (plan) {
                case Plan.Scan scan -> read(scan, scan.rowCount());
                case Plan.Generate generate -> read(plan, generate.rowCount());
                case Plan.Values values -> read(plan, values.rows().size());
                case Plan.Input input ->
                    read(plan, inputs.get(input.name()) instanceof QueryResult result ? result.rowCount() : 0);
                case Plan.FileScan _ -> {
                    readsFiles = true;
                    yield 0;
                }
                case Plan.Join join -> {
                    hold(Math.min(sizes.getFirst(), sizes.getLast()));
                    work += hasKey(join) ? 0 : sizes.getFirst() * sizes.getLast();
                    yield below;
                }
                case Plan.Recursion _ -> {
                    work = Double.POSITIVE_INFINITY;
                    yield hold(below);
                }
                case Plan.Aggregate aggregate -> aggregate.keys().isEmpty() ? 1 : hold(below);
                case Plan.Limit(var _, long _, Long count)
                when count != null ->
                    Math.min(below, (double) count * plan.output().size());
                case Plan.Sort _, Plan.Window _ -> hold(below);
                default -> below;
            };
        }

        private static boolean hasKey(Plan.Join join) {
            return join.conjuncts().stream()
                    .anyMatch(conjunct -> conjunct instanceof Expression.Operation operation
                            && operation.primitive() == Primitive.EQUAL);
        }

        private double read(Plan leaf, long rows) {
            double values = (double) rows * Math.max(1, leaf.output().size());
            work += values;
            return values;
        }

        private double hold(double values) {
            held += values;
            return values;
        }
    }
}
