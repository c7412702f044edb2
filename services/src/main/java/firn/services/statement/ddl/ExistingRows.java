package firn.services.statement.ddl;

import firn.catalog.CommitConflictException;
import firn.catalog.Definition;
import firn.catalog.Snapshot;
import firn.planner.plan.QueryPlan;
import firn.planner.table.Partition;
import firn.planner.table.TableCheck;
import firn.planner.table.TableDefinition;
import firn.services.statement.Errors;
import firn.services.statement.PlannerForms;
import firn.services.statement.StatementContext;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.value.Value;
import firn.warehouse.result.Results;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/// Makes sure that every row of a table suits its new definition, up to the very commit that publishes it. Writes that
/// commit later are refused unless they are sure to fit.
final class ExistingRows {
    private final StatementContext context;
    private final long tableId;
    private final List<String> name;

    /// What statistics can tell, and so may be asked inside a commit.
    private final List<Consumer<Partition>> rules = new ArrayList<>();

    private final List<Consumer<List<Partition>>> queries = new ArrayList<>();
    private long checkedUpTo;

    ExistingRows(StatementContext context, long tableId, List<String> name) {
        this.context = context;
        this.tableId = tableId;
        this.name = name;
    }

    void requireNone(SqlException otherwise) {
        rules.add(_ -> {
            throw otherwise;
        });
    }

    void require(Definition.Table before, Definition.Table after, List<Definition.Check> checks) {
        for (Definition.Column column : after.columns()) {
            Optional<Definition.Column> old = before.column(column.fieldId());
            if (!column.nullable() && old.map(Definition.Column::nullable).orElse(true)) {
                rules.add(partition -> requireNoNull(partition, column, old.isEmpty()));
            }
        }
        TableDefinition table = PlannerForms.table(tableId, PlannerForms.objectName(name), after);
        for (Definition.Check check : checks) {
            queries.add(partitions -> requirePassed(partitions, table, PlannerForms.check(check)));
        }
    }

    /// Checks the rows that have been committed since the last call.
    void catchUp() {
        if (rules.isEmpty() && queries.isEmpty()) {
            return;
        }
        Snapshot latest = context.catalog().snapshot();
        List<Partition> added = latest.changesSince(tableId, checkedUpTo).added();
        rules.forEach(added::forEach);
        if (!added.isEmpty()) {
            queries.forEach(query -> query.accept(added));
        }
        checkedUpTo = latest.number();
    }

    /// To be called inside the commit. A conflict asks for another [#catchUp].
    void confirm(Snapshot committing) {
        if (rules.isEmpty() && queries.isEmpty()) {
            return;
        }
        List<Partition> added = committing.changesSince(tableId, checkedUpTo).added();
        rules.forEach(added::forEach);
        if (!added.isEmpty() && !queries.isEmpty()) {
            throw new CommitConflictException("Rows were added after the check");
        }
    }

    private void requireNoNull(Partition partition, Definition.Column column, boolean isNew) {
        boolean hasNull = partition
                .column(column.fieldId())
                .map(stored -> stored.statistics().nullCount() > 0)
                .orElse(column.backfill() == null);
        if (hasNull) {
            if (!isNew) {
                throw Errors.compilation(
                        ErrorCode.COLUMN_HAS_NULLS,
                        "Column '%s' contains null values. Not null constraint cannot be added."
                                .formatted(column.name()));
            }
            throw new SqlException(
                    ErrorCode.NULL_IN_NON_NULLABLE_COLUMN,
                    "Non-nullable column '%s' cannot be added to non-empty table '%s' unless it has a non-null default value."
                            .formatted(column.name(), name.getLast()));
        }
    }

    private void requirePassed(List<Partition> partitions, TableDefinition table, TableCheck check) {
        QueryPlan plan = context.planner().planViolations(table, check, partitions);
        Value count = Results.rows(
                        context.tasks().query(plan, Map.of()),
                        context.environment().store())
                .getFirst()
                .getFirst();
        if (count instanceof Value.Decimal(BigDecimal failing) && failing.signum() > 0) {
            throw new SqlException(
                    ErrorCode.CHECK_VIOLATED,
                    "CHECK constraint %s cannot be added to table '%s': existing rows violate %s"
                            .formatted(check.name(), name.getLast(), check.expressionText()));
        }
    }
}
