package firn.services.statement.ddl;

import firn.catalog.Definition;
import firn.catalog.Snapshot;
import firn.services.statement.Located;
import firn.services.statement.Names;
import firn.sql.Lists;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A foreign key with the table that it refers to. It lapses when that table, or a column that it refers to, is
/// dropped.
public record ForeignKey(Definition.Key key, Located parent, List<Integer> parentFields) {
    static List<ForeignKey> of(Snapshot snapshot, Located table) {
        return table.keys().stream()
                .flatMap(key -> find(snapshot, key).stream())
                .toList();
    }

    /// Empty for another kind of key, and for one that has lapsed.
    static Optional<ForeignKey> find(Snapshot snapshot, Definition.Key key) {
        return Optional.ofNullable(key.references())
                .flatMap(target -> Located.find(snapshot, target.tableId())
                        .filter(parent -> Lists.map(parent.columns(), Definition.Column::fieldId)
                                .containsAll(target.fieldIds()))
                        .map(parent -> new ForeignKey(key, parent, target.fieldIds())));
    }

    /// Only those whose other table can be seen, and with that table as it is seen.
    public static List<ForeignKey> shown(Snapshot snapshot, Names names, Located table) {
        long databaseId = table.database().object().id();
        return of(snapshot, table).stream()
                .flatMap(foreign -> names.locate(foreign.parent.object().id(), databaseId).stream()
                        .map(parent -> new ForeignKey(foreign.key, parent, foreign.parentFields)))
                .toList();
    }

    /// A table's keys of every kind, without the foreign keys that are not [#shown].
    public static List<Definition.Key> shownKeys(Snapshot snapshot, Names names, Located table) {
        List<Definition.Key> foreign = Lists.map(shown(snapshot, names, table), ForeignKey::key);
        return Lists.without(table.keys(), key -> key.references() != null && !foreign.contains(key));
    }

    public @Nullable String parentKeyName() {
        return parent.keys().stream()
                .filter(held -> held.kind() != Definition.KeyKind.FOREIGN
                        && held.fieldIds().equals(parentFields))
                .map(Definition.Key::name)
                .findFirst()
                .orElse(null);
    }
}
