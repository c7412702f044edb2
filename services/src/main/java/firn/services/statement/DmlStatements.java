package firn.services.statement;

import firn.catalog.CatalogObject;
import firn.catalog.PartitionChanges;
import firn.planner.dml.RowAction;
import firn.planner.dml.RowChanges;
import firn.planner.dml.Spread;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.planner.table.Partition;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.services.compute.Appetite;
import firn.services.reply.DmlCounts;
import firn.services.reply.Outcome;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.parser.Selects;
import firn.sql.tree.Expr;
import firn.sql.tree.Modification;
import firn.sql.tree.MultiInsert;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Query;
import firn.sql.tree.Relation;
import firn.sql.tree.Statement;
import firn.sql.value.Value;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import firn.warehouse.result.Results;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/// INSERT, UPDATE, DELETE, MERGE and TRUNCATE. One that removes rows takes the table's lock before it binds.
final class DmlStatements {
    private StatementContext context;

    record Target(CatalogObject object, TableDefinition definition) {}

    DmlStatements(StatementContext context) {
        this.context = context;
    }

    Outcome insert(Statement.Insert insert) {
        if (insert.overwrite()) {
            lock(insert.table(), "INSERT");
        }
        Target table = target(insert.table(), "INSERT");
        QueryPlan plan = context.planner().planInsert(table.definition(), insert.columns(), insert.source());
        if (context.describing()) {
            return counts(Map.of(DmlCounts.INSERTED, 0L));
        }
        var inputs = context.inputs().all();
        Set<String> replaced = insert.overwrite() ? locations(table) : Set.of();
        return context.tasks()
                .write(
                        table.object().id(),
                        Appetite.of(plan.root(), inputs),
                        (process, taskId, key) -> process.run(
                                taskId,
                                new Task.Write(plan, inputs, table.definition().columns(), key)),
                        written -> context.write(writes -> {
                            if (insert.overwrite()) {
                                writes.clearLoadHistory(table.object());
                            }
                            writes.change(table.object(), new PartitionChanges(written.partitions(), replaced));
                            return counts(Map.of(DmlCounts.INSERTED, written.rowCount()));
                        }));
    }

    /// Two tasks whose files are published together. USING is computed once, before either.
    Outcome insertDeleting(Statement.InsertDeleting statement) {
        Statement.Insert insert = statement.insert();
        lock(insert.table(), "INSERT");
        Target table = target(insert.table(), "INSERT");
        Expr condition = statement.condition();
        Query source = insert.source();
        if (statement.using() != null) {
            Query.Cte using = computed(statement.using());
            Query test = Selects.of(condition.position(), "", List.of(condition), List.of());
            condition = new Expr.Subquery(condition.position(), Selects.with(using, test));
            source = Selects.with(using, source);
        }
        var branch = new Modification.Branch(statement.position(), null, new Modification.Delete());
        RowChanges deletions = context.planner()
                .planModification(
                        table.definition(),
                        new Modification(
                                Modification.Kind.DELETE,
                                insert.table(),
                                statement.alias(),
                                List.of(),
                                condition,
                                List.of(branch)));
        QueryPlan additions = context.planner().planInsert(table.definition(), insert.columns(), source);
        if (context.describing()) {
            return counts(Map.of(DmlCounts.INSERTED, 0L));
        }
        var inputs = context.inputs().all();
        List<TableColumn> columns = table.definition().columns();
        Tasks.Attempt<Reply.Modified> delete =
                (process, taskId, key) -> process.run(taskId, new Task.Modify(deletions, inputs, columns, key));
        Tasks.Attempt<Reply.Written> add =
                (process, taskId, key) -> process.run(taskId, new Task.Write(additions, inputs, columns, key));
        return context.tasks()
                .write(
                        table.object().id(),
                        Appetite.of(deletions, inputs),
                        delete,
                        deleted -> context.tasks()
                                .write(
                                        table.object().id(),
                                        Appetite.of(additions.root(), inputs),
                                        add,
                                        added -> context.write(writes -> {
                                            writes.change(
                                                    table.object(),
                                                    new PartitionChanges(
                                                            deleted.added(), Set.copyOf(deleted.removed())));
                                            writes.change(table.object(), PartitionChanges.adding(added.partitions()));
                                            return counts(Map.of(DmlCounts.INSERTED, added.rowCount()));
                                        })));
    }

    /// The same CTE, reading rows that are computed now.
    private Query.Cte computed(Query.Cte cte) {
        QueryPlan plan = context.planner().planQuery(cte.query());
        String id = UUID.randomUUID().toString();
        QueryResult rows = context.describing()
                ? Results.of(plan.columns(), List.of())
                : context.tasks().query(plan, context.inputs().all());
        context.inputs().result(id, _ -> rows);
        Position position = cte.position();
        var scan = new Relation.TableFunction(
                position, Expr.Call.of(position, "RESULT_SCAN", List.of(new Expr.Literal(position, Value.of(id)))));
        return new Query.Cte(position, cte.name(), List.of(), Selects.all(scan), false);
    }

    Outcome insertMany(MultiInsert insert) {
        if (insert.overwrite()) {
            // In one order, so that two such statements cannot deadlock.
            insert.targets().stream()
                    .map(into -> context.fullName(ObjectKind.TABLE, into.table(), "INSERT"))
                    .distinct()
                    .sorted(Comparator.comparing(List::toString))
                    .toList()
                    .forEach(name -> context = context.lock(name));
        }
        Map<TableDefinition, Target> tables = new HashMap<>();
        Spread spread = context.planner().planSpread(insert, name -> {
            Target table = target(name, "INSERT");
            tables.put(table.definition(), table);
            return table.definition();
        });
        List<Target> targets = spread.targets().stream()
                .map(target -> tables.get(target.table()))
                .toList();
        List<ResultColumn> columns = targets.stream()
                .map(table -> DmlCounts.column(
                        DmlCounts.INSERTED + " into " + table.object().name()))
                .toList();
        if (context.describing()) {
            return context.rows(columns, List.of());
        }
        var inputs = context.inputs().all();
        List<Set<String>> replaced = targets.stream()
                .map(table -> insert.overwrite() ? locations(table) : Set.<String>of())
                .toList();
        return context.tasks()
                .writeMany(
                        Lists.map(targets, target -> target.object().id()),
                        Appetite.of(spread.source().root(), inputs),
                        (process, taskId, keys) -> process.run(taskId, new Task.WriteMany(spread, inputs, keys)),
                        reply -> context.write(writes -> {
                            List<Value> counts = new ArrayList<>();
                            for (Reply.Written written : reply.tables()) {
                                CatalogObject table = targets.get(counts.size()).object();
                                if (insert.overwrite()) {
                                    writes.clearLoadHistory(table);
                                }
                                writes.change(
                                        table, new PartitionChanges(written.partitions(), replaced.get(counts.size())));
                                counts.add(Value.of(written.rowCount()));
                            }
                            return context.rows(columns, List.of(counts));
                        }));
    }

    Outcome modify(Modification statement) {
        lock(statement.table(), statement.kind().name());
        Target table = target(statement.table(), statement.kind().name());
        if (statement.kind() == Modification.Kind.DELETE
                && statement.sources().isEmpty()
                && statement.condition() == null) {
            return deleteAll(table);
        }
        RowChanges changes = context.planner().planModification(table.definition(), statement);
        if (context.describing()) {
            return counts(statement, Map.of());
        }
        var inputs = context.inputs().all();
        return context.tasks()
                .write(
                        table.object().id(),
                        Appetite.of(changes, inputs),
                        (process, taskId, key) -> process.run(
                                taskId,
                                new Task.Modify(
                                        changes, inputs, table.definition().columns(), key)),
                        modified -> context.write(writes -> {
                            writes.change(
                                    table.object(),
                                    new PartitionChanges(modified.added(), Set.copyOf(modified.removed())));
                            return counts(statement, modified.counts());
                        }));
    }

    private Outcome deleteAll(Target table) {
        long rowCount = context.metadata().partitions(table.definition()).stream()
                .mapToLong(Partition::rowCount)
                .sum();
        Outcome outcome = counts(Map.of(DmlCounts.DELETED, rowCount));
        var changes = new PartitionChanges(List.of(), locations(table));
        return context.describing()
                ? outcome
                : context.write(writes -> {
                    writes.change(table.object(), changes);
                    return outcome;
                });
    }

    Outcome truncate(Statement.Truncate truncate) {
        List<String> name = context.fullName(ObjectKind.TABLE, truncate.table(), "TRUNCATE");
        if (truncate.ifExists() && context.names().find(ObjectKind.TABLE, name).isEmpty()) {
            return context.executed();
        }
        context = context.lock(name);
        Target table = target(truncate.table(), "TRUNCATE");
        var changes = new PartitionChanges(List.of(), locations(table));
        return context.write(writes -> {
            writes.change(table.object(), changes);
            writes.clearLoadHistory(table.object());
            return context.executed();
        });
    }

    private void lock(ObjectName table, String operation) {
        context = context.lock(context.fullName(ObjectKind.TABLE, table, operation));
    }

    Target target(ObjectName written, String operation) {
        List<String> name = context.fullName(ObjectKind.TABLE, written, operation);
        CatalogObject table = context.names().require(ObjectKind.TABLE, name);
        return new Target(table, PlannerForms.table(table, name));
    }

    private Set<String> locations(Target table) {
        return context.metadata().partitions(table.definition()).stream()
                .map(Partition::location)
                .collect(Collectors.toSet());
    }

    /// A count for each kind of action that the statement has, in Snowflake's order.
    private Outcome counts(Modification statement, Map<RowAction, Long> done) {
        Map<String, Long> counts = new LinkedHashMap<>();
        long multiJoined = done.getOrDefault(RowAction.MULTI_JOINED_UPDATE, 0L);
        if (has(statement, Modification.Insert.class)) {
            counts.put(DmlCounts.INSERTED, done.getOrDefault(RowAction.INSERT, 0L));
        }
        if (has(statement, Modification.Update.class)) {
            counts.put(DmlCounts.UPDATED, done.getOrDefault(RowAction.UPDATE, 0L) + multiJoined);
        }
        if (statement.kind() == Modification.Kind.UPDATE) {
            counts.put(DmlCounts.MULTI_JOINED, multiJoined);
        }
        if (has(statement, Modification.Delete.class)) {
            counts.put(DmlCounts.DELETED, done.getOrDefault(RowAction.DELETE, 0L));
        }
        return counts(counts);
    }

    private static boolean has(Modification statement, Class<? extends Modification.Action> action) {
        return statement.branches().stream().anyMatch(branch -> action.isInstance(branch.action()));
    }

    private Outcome counts(Map<String, Long> counts) {
        return context.rows(
                counts.keySet().stream().map(DmlCounts::column).toList(),
                List.of(counts.values().stream().map(Value::of).toList()));
    }
}
