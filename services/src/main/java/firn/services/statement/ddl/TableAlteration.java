package firn.services.statement.ddl;

import firn.catalog.CatalogObject;
import firn.catalog.CommitConflictException;
import firn.catalog.Definition;
import firn.services.reply.Outcome;
import firn.services.statement.Change;
import firn.services.statement.Errors;
import firn.services.statement.StatementContext;
import firn.services.statement.listing.ClusteringReport;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Alteration;
import firn.sql.tree.Constraint;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import java.util.List;
import java.util.function.UnaryOperator;

/// Changes a table's columns, constraints or clustering key, under its lock. No partition is rewritten.
final class TableAlteration {
    private static final int MAX_ROUNDS = 100;

    private final StatementContext context;
    private final List<String> name;
    private final CatalogObject table;
    private final Definition.Table before;
    private final ExistingRows rows;
    private final ColumnEdits columns;
    private final KeyEdits keys;

    private TableAlteration(StatementContext context, List<String> name) {
        this.context = context;
        this.name = name;
        table = context.names().require(ObjectKind.TABLE, name);
        before = (Definition.Table) table.definition();
        rows = new ExistingRows(context, table.id(), name);
        columns = new ColumnEdits(context, name, rows);
        keys = new KeyEdits(context, table);
    }

    static Outcome run(StatementContext context, List<String> name, Alteration.OfTable alteration) {
        return new TableAlteration(context.lock(name), name).run(alteration);
    }

    /// CREATE OR ALTER TABLE, of a table that exists: the statement describes all that it is to be.
    static Outcome redefine(
            StatementContext context, List<String> name, Statement.CreateTable create, TableDdl.Properties properties) {
        return new TableAlteration(context.lock(name), name).redefine(create, properties);
    }

    private Outcome redefine(Statement.CreateTable create, TableDdl.Properties properties) {
        if (table.isTemporary() != (create.persistence() == Statement.Persistence.TEMPORARY)
                || before.retention().failSafe() != properties.retention().failSafe()) {
            throw Errors.refused(
                    create.position(), "CREATE OR ALTER cannot change whether a table is temporary or transient.");
        }
        var constraints = new Constraints(context, create.constraints());
        Definition.Table bare = columns.redefine(
                before.withDefaultCollation(properties.defaultCollation()).withStage(properties.stage()),
                create.columns());
        Definition.Table after = constraints
                .addOwn(bare)
                .withClusterBy(new Formulas(context, bare.columns()).clusteringKey(create.clusterBy()));
        List<Definition.Formula> known = Lists.map(before.checks(), Definition.Check::condition);
        rows.require(
                before,
                after,
                Lists.without(constraints.checksToValidate(bare, after), check -> known.contains(check.condition())));
        return commit(
                after,
                constraints,
                changed -> changed.withComment(properties.comment())
                        .withDefinition(changed.definition().withRetention(properties.retention())));
    }

    private Outcome run(Alteration.OfTable alteration) {
        var constraints = new Constraints(context, added(alteration));
        Definition.Table edited = edit(alteration);
        Definition.Table keyed = constraints.addOwn(edited);
        // As in Snowflake, a primary key that is added later leaves its columns as they are.
        Definition.Table after =
                alteration instanceof Alteration.AddConstraints ? keyed.withColumns(edited.columns()) : keyed;
        rows.require(before, after, constraints.checksToValidate(edited, after));
        return commit(after, constraints, UnaryOperator.identity());
    }

    /// Inserts do not wait for the lock, so each round looks at those that were committed during the one before.
    private Outcome commit(Definition.Table after, Constraints constraints, UnaryOperator<CatalogObject> properties) {
        for (int round = 0; round < MAX_ROUNDS; round++) {
            rows.catchUp();
            try {
                return context.commit(change -> publish(change, after, constraints, properties));
            } catch (CommitConflictException _) {
                // More rows came.
            }
        }
        throw new SqlException(
                ErrorCode.CANNOT_PERFORM_OPERATION,
                "Rows were added to table '%s' faster than they could be checked. Pause its writers and try again."
                        .formatted(name.getLast()));
    }

    private Definition.Table edit(Alteration.OfTable alteration) {
        return switch (alteration) {
            case Alteration.ClusterBy cluster ->
                before.withClusterBy(new Formulas(context, before.columns()).clusteringKey(cluster.key()));
            case Alteration.Recluster _ when before.clusterBy().isEmpty() -> throw ClusteringReport.notClustered(table);
            case Alteration.Recluster recluster -> before.withReclusterSuspended(recluster.suspended());
            case Alteration.AddColumns add -> columns.add(before, add.columns());
            case Alteration.DropColumns drop -> ColumnEdits.drop(before, drop);
            case Alteration.RenameColumn rename -> columns.rename(before, rename);
            case Alteration.AlterColumns alter -> columns.change(before, alter.changes());
            case Alteration.AddConstraints _ -> before;
            case Alteration.RenameConstraint rename -> KeyEdits.rename(before, rename);
            case Alteration.DropConstraint drop -> keys.drop(before, drop);
        };
    }

    private List<Constraint> added(Alteration.OfTable alteration) {
        return switch (alteration) {
            case Alteration.AddConstraints add -> add.constraints();
            case Alteration.AddColumns add ->
                ColumnEdits.notSkipped(before, add.columns()).stream()
                        .flatMap(column -> column.constraints().stream())
                        .toList();
            default -> List.of();
        };
    }

    /// The lock keeps out other changes of this kind, but not a new name, comment or retention.
    private Outcome publish(
            Change change, Definition.Table after, Constraints constraints, UnaryOperator<CatalogObject> properties) {
        CatalogObject current = change.names().require(ObjectKind.TABLE, name);
        var definition = (Definition.Table) current.definition();
        if (current.id() != table.id()
                || !definition.withRetention(before.retention()).equals(before)) {
            throw new SqlException(
                    ErrorCode.CANNOT_PERFORM_OPERATION,
                    "Table '%s' was changed while the statement ran.".formatted(name.getLast()));
        }
        rows.confirm(change.commit().snapshot());
        CatalogObject changed = properties.apply(current.withDefinition(after.withRetention(definition.retention())));
        change.commit().alter(changed);
        constraints.addForeign(change, changed);
        keys.cascade(change);
        return context.executed();
    }
}
