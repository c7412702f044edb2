package firn.services.statement;

import firn.planner.plan.Plan;
import firn.planner.plan.QueryPlan;
import firn.planner.table.TableDefinition;
import firn.services.compute.Appetite;
import firn.services.reply.Outcome;
import firn.sql.SessionParameter;
import firn.sql.tree.Statement;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import java.util.List;
import java.util.function.BiFunction;

/// SELECT, and the query of CREATE TABLE AS.
public final class RowStatements {
    private final StatementContext context;

    public RowStatements(StatementContext context) {
        this.context = context;
    }

    Outcome select(Statement.Select select) {
        return select(context.environment().plans().plan(context, select.query()));
    }

    public Outcome select(QueryPlan query) {
        if (context.describing()) {
            return context.rows(query.columns(), List.of());
        }
        long maxRows = context.settings().number(SessionParameter.ROWS_PER_RESULTSET);
        QueryPlan plan = maxRows == 0
                ? query
                : new QueryPlan(new Plan.Limit(query.root(), 0, maxRows), query.columns(), query.settings());
        return context.result(context.environment()
                .results()
                .get(
                        context,
                        plan,
                        () -> context.tasks().query(plan, context.inputs().all())));
    }

    /// Runs a plan into partitions that fit a new table, and commits.
    public Outcome write(QueryPlan plan, TableDefinition table, BiFunction<Change, Reply.Written, Outcome> publish) {
        var inputs = context.inputs().all();
        return context.tasks()
                .write(
                        null,
                        Appetite.of(plan.root(), inputs),
                        (process, taskId, key) ->
                                process.run(taskId, new Task.Write(plan, inputs, table.columns(), key)),
                        written -> context.commit(change -> publish.apply(change, written)));
    }
}
