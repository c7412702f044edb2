package firn.services.statement.ddl;

import firn.catalog.Definition;
import firn.catalog.Definition.Column;
import firn.catalog.Definition.Table;
import firn.planner.function.Effects;
import firn.planner.plan.Expression;
import firn.services.statement.Errors;
import firn.services.statement.StatementContext;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Alteration;
import firn.sql.tree.ColumnDefinition;
import firn.sql.tree.Identifier;
import firn.sql.tree.TypeName;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/// Adds, drops, renames and changes the columns in a table's definition.
record ColumnEdits(StatementContext context, List<String> tableName, ExistingRows rows) {
    /// Without those that IF NOT EXISTS skips, for a name that the table or an earlier one of them has.
    static List<Alteration.AddedColumn> notSkipped(Table table, List<Alteration.AddedColumn> columns) {
        Set<String> taken = new HashSet<>(Lists.map(table.columns(), Column::name));
        List<Alteration.AddedColumn> wanted = new ArrayList<>();
        for (Alteration.AddedColumn added : columns) {
            if (taken.add(added.column().name().text()) || !added.ifNotExists()) {
                wanted.add(added);
            }
        }
        return wanted;
    }

    Table add(Table table, List<Alteration.AddedColumn> columns) {
        for (Alteration.AddedColumn added : columns) {
            ColumnDefinition written = added.column();
            if (added.ifNotExists()
                    && (written.defaultValue() != null || written.identity() != null || hasKey(added))) {
                throw Errors.refused(written.position(), "IF NOT EXISTS cannot be used with a default or a key.");
            }
        }
        Table result = table;
        var maker = new NewColumns(context, tableName);
        for (Alteration.AddedColumn added : notSkipped(table, columns)) {
            ColumnDefinition written = added.column();
            requireFree(result, written.name());
            Column column =
                    maker.of(written, result.lastFieldId() + 1, maker.typeOf(written, table.defaultCollation()));
            result = result.withColumns(Lists.plus(result.columns(), backfilled(column, written)));
        }
        return result;
    }

    /// The table with just these columns, and no constraints. Those that it has are matched by name and keep their
    /// values, and so their order.
    Table redefine(Table table, List<ColumnDefinition> written) {
        List<Column> columns = new ArrayList<>();
        int lastFieldId = table.lastFieldId();
        for (ColumnDefinition wanted : written) {
            DataType type = new NewColumns(context, tableName).typeOf(wanted, table.defaultCollation());
            Column old = has(table, wanted.name()) ? find(table, wanted.name()) : null;
            Column column =
                    new NewColumns(context, tableName).of(wanted, old == null ? ++lastFieldId : old.fieldId(), type);
            if (!columns.isEmpty() && columns.getLast().fieldId() > column.fieldId()) {
                throw Errors.refused(
                        wanted.position(),
                        "CREATE OR ALTER cannot reorder columns, and adds new ones only at the end.");
            }
            if (old != null && column.identity() != null && !column.identity().equals(old.identity())) {
                throw Errors.refused(wanted.position(), "CREATE OR ALTER cannot change how a column is numbered.");
            }
            columns.add(
                    old == null
                            ? backfilled(column, wanted)
                            : column.withType(widened(
                                                    old,
                                                    new Alteration.ChangeType(
                                                            wanted.name(), new TypeName.Exact(wanted.position(), type)))
                                            .type())
                                    .withBackfill(old.backfill()));
        }
        Columns.requireDistinct(columns);
        return table.withColumns(columns).withKeys(List.of()).withChecks(List.of());
    }

    private static boolean hasKey(Alteration.AddedColumn added) {
        return added.constraints().stream().anyMatch(constraint -> constraint.check() == null);
    }

    /// The default is computed once, now, for all the rows that the table has.
    private Column backfilled(Column column, ColumnDefinition written) {
        Expression value = new NewColumns(context, tableName).bindDefault(column.withNullable(true));
        if (!Effects.isConstant(value)) {
            rows.requireNone(Errors.refused(
                    written.position(),
                    "Cannot add column '%s' with non-constant default to non-empty table '%s'."
                            .formatted(column.name(), tableName.getLast())));
            return column;
        }
        Value frozen = context.environment()
                .kernel()
                .evaluate(List.of(value), context.settings())
                .getFirst();
        return frozen instanceof Value.Null ? column : column.withBackfill(frozen);
    }

    /// A column takes along its keys, and the checks that read nothing else.
    static Table drop(Table table, Alteration.DropColumns drop) {
        Table result = table;
        for (Identifier name : drop.columns()) {
            if (!drop.ifExists() || has(result, name)) {
                result = drop(result, name);
            }
        }
        return result;
    }

    private static Table drop(Table table, Identifier name) {
        Column column = find(table, name);
        int fieldId = column.fieldId();
        if (table.columns().size() == 1) {
            throw cannotDrop(name, "is the table's only column");
        }
        if (table.clusterBy().stream().anyMatch(key -> key.fieldIds().contains(fieldId))) {
            throw cannotDrop(name, "belongs to a clustering key");
        }
        List<Definition.Check> checks = Lists.without(
                table.checks(), check -> check.condition().fieldIds().equals(List.of(fieldId)));
        for (Definition.Check check : checks) {
            if (check.condition().fieldIds().contains(fieldId)) {
                throw cannotDrop(name, "CHECK constraint %s reads with other columns".formatted(check.name()));
            }
        }
        return table.withColumns(Lists.without(table.columns(), column::equals))
                .withChecks(checks)
                .withKeys(Lists.without(table.keys(), key -> key.fieldIds().contains(fieldId)));
    }

    private static SqlException cannotDrop(Identifier name, String why) {
        return Errors.refused(name.position(), "Cannot drop column '%s' which %s.".formatted(name.text(), why));
    }

    Table rename(Table table, Alteration.RenameColumn rename) {
        Column column = find(table, rename.column());
        requireFree(table, rename.newName());
        String newName = rename.newName().text();
        var formulas = new Formulas(context, table.columns());
        return replace(table, column.withName(newName))
                .withClusterBy(Lists.map(table.clusterBy(), key -> formulas.renaming(key, column, newName)))
                .withReclusterSuspended(!table.reclusters())
                .withChecks(Lists.map(
                        table.checks(),
                        check -> new Definition.Check(
                                check.name(), formulas.renaming(check.condition(), column, newName))));
    }

    Table change(Table table, List<Alteration.ColumnChange> changes) {
        Table result = table;
        for (Alteration.ColumnChange change : changes) {
            Column column = find(result, change.column());
            Column changed = switch (change) {
                case Alteration.ChangeDefault value ->
                    new NewColumns(context, tableName).withDefault(column, value.value());
                case Alteration.ChangeNullability nullability -> column.withNullable(nullability.nullable());
                case Alteration.ChangeComment comment -> column.withComment(comment.comment());
                case Alteration.ChangeType type -> widened(column, type);
            };
            result = replace(result, changed);
        }
        return result;
    }

    /// Partitions hold a value in the same way under every precision and length.
    private Column widened(Column column, Alteration.ChangeType change) {
        DataType from = column.type();
        DataType to = change.type().resolve(context.settings());
        boolean alike = from.kind() == to.kind()
                && from.scale() == to.scale()
                && Objects.equals(from.collation(), to.collation());
        if (alike && from.is(TypeKind.NUMBER) && to.precision() < from.precision()) {
            throw SqlException.unsupported(change.column().position(), "lowering a column's precision");
        }
        if (from.equals(to)
                || (alike && (from.is(TypeKind.NUMBER) || (from.is(TypeKind.TEXT) && to.length() > from.length())))) {
            return column.withType(to);
        }
        throw SqlException.compilation(
                ErrorCode.INVALID_TYPE_CHANGE,
                change.column().position(),
                "cannot change column %s from type %s to %s".formatted(column.name(), from, to));
    }

    private static Table replace(Table table, Column changed) {
        return table.withColumns(
                Lists.map(table.columns(), column -> column.fieldId() == changed.fieldId() ? changed : column));
    }

    private static Column find(Table table, Identifier name) {
        return Columns.named(table.columns(), List.of(name)).getFirst();
    }

    private static boolean has(Table table, Identifier name) {
        return table.columns().stream().anyMatch(column -> column.name().equals(name.text()));
    }

    private static void requireFree(Table table, Identifier name) {
        if (has(table, name)) {
            throw SqlException.compilation(
                    ErrorCode.COLUMN_EXISTS, name.position(), "column '%s' already exists".formatted(name.text()));
        }
    }
}
