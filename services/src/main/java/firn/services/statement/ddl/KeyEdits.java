package firn.services.statement.ddl;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Definition.KeyKind;
import firn.catalog.Definition.Table;
import firn.catalog.Namespace;
import firn.services.statement.Change;
import firn.services.statement.Errors;
import firn.services.statement.StatementContext;
import firn.services.statement.listing.ShowScope;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Alteration;
import firn.sql.tree.Constraint;
import firn.sql.tree.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/// Renames and drops a table's constraints.
final class KeyEdits {
    private final StatementContext context;
    private final CatalogObject table;
    private final List<Referrer> referrers = new ArrayList<>();

    /// A table with a foreign key to a key that is being dropped.
    private record Referrer(long tableId, Definition.Reference target) {}

    KeyEdits(StatementContext context, CatalogObject table) {
        this.context = context;
        this.table = table;
    }

    static Table rename(Table before, Alteration.RenameConstraint rename) {
        requireNamed(before, rename.constraint());
        Constraints.requireFree(before, rename.newName());
        UnaryOperator<String> renamed = name ->
                name.equals(rename.constraint().text()) ? rename.newName().text() : name;
        return before.withKeys(Lists.map(
                        before.keys(),
                        key -> new Definition.Key(
                                renamed.apply(key.name()), key.kind(), key.fieldIds(), key.references())))
                .withChecks(Lists.map(
                        before.checks(),
                        check -> new Definition.Check(renamed.apply(check.name()), check.condition())));
    }

    Table drop(Table before, Alteration.DropConstraint drop) {
        Identifier written = drop.name();
        String name = written == null ? described(before, drop).name() : requireNamed(before, written);
        List<Definition.Key> kept =
                Lists.without(before.keys(), key -> key.name().equals(name));
        before.keys().stream()
                .filter(key -> key.name().equals(name) && key.kind() != KeyKind.FOREIGN)
                // A foreign key refers to columns, and stays while another key has the same ones.
                .filter(key -> kept.stream()
                        .noneMatch(other -> other.kind() != KeyKind.FOREIGN
                                && other.fieldIds().equals(key.fieldIds())))
                .forEach(key -> findReferrers(new Definition.Reference(table.id(), key.fieldIds())));
        if (drop.restrict() && !referrers.isEmpty()) {
            throw Errors.refused(drop.position(), "A foreign key refers to constraint '%s'.".formatted(name));
        }
        return before.withKeys(kept)
                .withChecks(Lists.without(before.checks(), check -> check.name().equals(name)));
    }

    /// Drops the foreign keys that referred to a dropped key.
    void cascade(Change change) {
        for (Referrer referrer : referrers) {
            change.commit().snapshot().find(referrer.tableId()).ifPresent(child -> {
                var definition = (Table) child.definition();
                List<Definition.Key> kept = Lists.without(
                        definition.keys(), key -> referrer.target().equals(key.references()));
                change.commit().alter(child.withDefinition(definition.withKeys(kept)));
            });
        }
    }

    private void findReferrers(Definition.Reference target) {
        ShowScope.wholeAccount(context, Namespace.RELATION).stream()
                .filter(child -> child.keys().stream().anyMatch(key -> target.equals(key.references())))
                .forEach(child -> referrers.add(new Referrer(child.object().id(), target)));
    }

    private static Definition.Key described(Table table, Alteration.DropConstraint drop) {
        KeyKind kind = drop.kind() == Constraint.Kind.PRIMARY_KEY
                ? KeyKind.PRIMARY
                : drop.kind() == Constraint.Kind.UNIQUE ? KeyKind.UNIQUE : KeyKind.FOREIGN;
        List<Integer> fieldIds = Constraints.fieldIds(table.columns(), drop.columns());
        return table.keys().stream()
                .filter(key -> key.kind() == kind
                        && (fieldIds.isEmpty() || key.fieldIds().equals(fieldIds)))
                .findFirst()
                .orElseThrow(() -> missing(drop.position(), kind + " KEY"));
    }

    private static String requireNamed(Table table, Identifier name) {
        if (Constraints.names(table).noneMatch(name.text()::equals)) {
            throw missing(name.position(), name.text());
        }
        return name.text();
    }

    private static SqlException missing(Position position, String constraint) {
        return SqlException.compilation(
                ErrorCode.CONTAINER_NOT_FOUND, position, "constraint '%s' does not exist".formatted(constraint));
    }
}
