package firn.catalog;

import firn.sql.FileKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Collects what one DML statement did, for its session's open transaction or for a commit of its own. Each `table`
/// is the object as the statement saw it when it made its rows.
public final class TableWrites {
    private final Transactions.View view;
    private final List<Step> steps = new ArrayList<>();

    /// One change to one table. The components' names are stored, here and in the records below.
    ///
    /// @param definition what the added rows were made for; null if there are none
    /// @param forgetsLoadsUpTo the loads that leave the table's history
    record Step(
            long tableId,
            String tableName,
            Definition.@Nullable Table definition,
            List<AddedFile> added,
            Set<String> removed,
            @Nullable Seen forgetsLoadsUpTo,
            List<Load> loads,
            @Nullable LoadReport report) {}

    /// What a statement saw: the commits up to one, and its transaction's first so many writes.
    record Seen(long commit, long writeCount) {}

    record AddedFile(String location, long rowCount, long sizeBytes, StoredLayout layout, FileKey key) {}

    /// @param force whether the file may have been loaded before
    /// @param purge whether the file leaves its stage at the commit
    record Load(
            long stageId,
            String path,
            String location,
            long keyId,
            long sizeBytes,
            String md5,
            int checksum,
            long modifiedAt,
            long rowCount,
            boolean force,
            boolean purge) {
        StageFile file() {
            return new StageFile(
                    stageId, path, location, keyId, sizeBytes, md5, checksum, Database.instant(modifiedAt));
        }
    }

    record Document(List<Step> steps) {}

    /// @param view the statement's
    public TableWrites(Transactions.View view) {
        this.view = view;
    }

    /// The added files must already be durable.
    public void change(CatalogObject table, PartitionChanges changes) {
        List<AddedFile> added = changes.added().stream()
                .map(file -> new AddedFile(
                        file.location(), file.rowCount(), file.sizeBytes(), StoredLayout.of(file), file.key()))
                .toList();
        Definition.Table definition = added.isEmpty() ? null : (Definition.Table) table.definition();
        steps.add(new Step(table.id(), table.name(), definition, added, changes.removed(), null, List.of(), null));
    }

    /// The tables that the statement has written to, though perhaps no rows.
    public List<Long> tableIds() {
        return steps.stream().map(Step::tableId).distinct().toList();
    }

    /// Forgets the files that the statement sees as loaded.
    public void clearLoadHistory(CatalogObject table) {
        var seen = new Seen(view.snapshot().number(), view.ownWrites().count());
        steps.add(new Step(table.id(), table.name(), null, List.of(), Set.of(), seen, List.of(), null));
    }

    public void recordLoad(CatalogObject table, StageFile file, long rowCount, boolean force, boolean purge) {
        var load = new Load(
                file.stageId(),
                file.path(),
                file.location(),
                file.keyId(),
                file.sizeBytes(),
                file.md5(),
                file.checksum(),
                Database.micros(file.modifiedAt()),
                rowCount,
                force,
                purge);
        steps.add(new Step(table.id(), table.name(), null, List.of(), Set.of(), null, List.of(load), null));
    }

    public void recordReport(CatalogObject table, LoadReport report) {
        steps.add(new Step(table.id(), table.name(), null, List.of(), Set.of(), null, List.of(), report));
    }

    /// Returns what forgets all that is collected from now on.
    public Runnable savepoint() {
        int count = steps.size();
        return () -> steps.subList(count, steps.size()).clear();
    }

    List<Step> steps() {
        return steps;
    }
}
