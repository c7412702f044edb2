package firn.catalog;

import firn.catalog.TableWrites.Load;
import firn.planner.table.Partition;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/// What a transaction has done to one table. It does not change once an [OwnWrites] holds it.
final class PendingTable {
    private final long id;
    private final String name;
    private final Set<Definition.Table> writtenFor = new HashSet<>();
    private final Map<String, Partition> added = new LinkedHashMap<>();
    private final Set<String> removed = new HashSet<>();
    private final Map<LoadedFile, Load> loads = new LinkedHashMap<>();

    /// The transaction's latest write that loaded each file.
    private final Map<LoadedFile, Long> loadedBy = new HashMap<>();

    /// By the number of the write that made each.
    private final NavigableMap<Long, LoadReport> reports = new TreeMap<>();

    private final List<StageFile> purges = new ArrayList<>();
    private long forgetsLoadsUpTo;

    private record LoadedFile(long stageId, String path, String md5) {
        static LoadedFile of(Load load) {
            return new LoadedFile(load.stageId(), load.path(), load.md5());
        }
    }

    PendingTable(long id, String name) {
        this.id = id;
        this.name = name;
    }

    PendingTable copy() {
        var copy = new PendingTable(id, name);
        copy.writtenFor.addAll(writtenFor);
        copy.added.putAll(added);
        copy.removed.addAll(removed);
        copy.loads.putAll(loads);
        copy.loadedBy.putAll(loadedBy);
        copy.purges.addAll(purges);
        copy.reports.putAll(reports);
        copy.forgetsLoadsUpTo = forgetsLoadsUpTo;
        return copy;
    }

    void apply(TableWrites.Step step, long writeNumber) {
        if (step.definition() != null) {
            writtenFor.add(step.definition());
        }
        for (String location : step.removed()) {
            if (added.remove(location) == null) {
                removed.add(location);
            }
        }
        for (TableWrites.AddedFile file : step.added()) {
            added.put(
                    file.location(),
                    file.layout().partition(file.location(), file.rowCount(), file.sizeBytes(), file.key()));
        }
        TableWrites.Seen seen = step.forgetsLoadsUpTo();
        if (seen != null) {
            // A COPY that ran beside the statement keeps its rows, and so its history.
            forgetsLoadsUpTo = Math.max(forgetsLoadsUpTo, seen.commit());
            loadedBy.values().removeIf(number -> number <= seen.writeCount());
            loads.keySet().retainAll(loadedBy.keySet());
            reports.headMap(seen.writeCount(), true).clear();
        }
        if (step.report() != null) {
            reports.put(writeNumber, step.report());
        }
        for (Load load : step.loads()) {
            loads.putIfAbsent(LoadedFile.of(load), load);
            loadedBy.put(LoadedFile.of(load), writeNumber);
            if (load.purge()) {
                purges.add(load.file());
            }
        }
    }

    List<Partition> over(List<Partition> committed) {
        return Stream.concat(
                        committed.stream().filter(partition -> !removed.contains(partition.location())),
                        added.values().stream())
                .toList();
    }

    /// By this transaction, or by any commit so far: loading such a file again could never commit.
    boolean hasLoaded(Handle handle, long stageId, String path, String md5) {
        var file = new LoadedFile(stageId, path, md5);
        return loads.containsKey(file) || isInHistory(handle, file);
    }

    /// The committed ones, then the transaction's own.
    List<LoadReport> reports(Handle handle, Sealer sealer, long sinceMillis) {
        List<LoadReport> all = new ArrayList<>(handle.select("""
                        SELECT document FROM load_reports WHERE table_id = ? AND commit_number > ? AND loaded_at >= ?
                        ORDER BY commit_number, loaded_at""", id, forgetsLoadsUpTo, sinceMillis * 1000)
                .map((row, _) -> sealer.read(row.getString(1), LoadReport.class))
                .list());
        all.addAll(reports.values());
        return all;
    }

    /// Refuses at once a further step that could not commit.
    void check(Handle handle, Snapshot now, TableWrites.Step step) {
        CatalogObject table = live(now);
        if (step.definition() != null) {
            RowFit.require(step.definition(), table);
        }
        for (Load load : step.loads()) {
            if (!load.force() && hasLoaded(handle, load.stageId(), load.path(), load.md5())) {
                throw loadedMeanwhile(load);
            }
        }
    }

    void publish(Handle handle, Commit commit, Sealer sealer, StageFiles stages) {
        CatalogObject table = live(commit.snapshot());
        if (!added.isEmpty()) {
            writtenFor.forEach(definition -> RowFit.require(definition, table));
        }
        commit.change(table, new PartitionChanges(List.copyOf(added.values()), removed));
        if (forgetsLoadsUpTo > 0) {
            handle.execute("DELETE FROM load_history WHERE table_id = ? AND commit_number <= ?", id, forgetsLoadsUpTo);
            handle.execute("DELETE FROM load_reports WHERE table_id = ? AND commit_number <= ?", id, forgetsLoadsUpTo);
        }
        loads.forEach((file, load) -> {
            if (!load.force() && isInHistory(handle, file)) {
                throw loadedMeanwhile(load);
            }
            commit.recordLoad(table, load.file(), load.rowCount());
        });
        for (LoadReport report : reports.values()) {
            handle.execute(
                    "INSERT INTO load_reports VALUES (?, ?, ?, ?, ?)",
                    id,
                    report.queryId(),
                    commit.snapshot().number(),
                    report.loadedAt() * 1000,
                    sealer.write(id, report));
        }
        stages.remove(purges);
    }

    private CatalogObject live(Snapshot now) {
        return now.find(id)
                .filter(_ -> now.isLive(id))
                .orElseThrow(() -> new SqlException(
                        ErrorCode.OBJECT_NOT_FOUND,
                        ("Object '%s' does not exist or not authorized. It was dropped or replaced before the write"
                                        + " could commit.")
                                .formatted(name)));
    }

    private boolean isInHistory(Handle handle, LoadedFile file) {
        return Database.exists(handle, """
                        SELECT 1 FROM load_history
                        WHERE table_id = ? AND stage_id = ? AND path = ? AND md5 = ? AND commit_number > ? LIMIT 1""", id, file.stageId(), file.path(), file.md5(), forgetsLoadsUpTo);
    }

    private CommitConflictException loadedMeanwhile(Load load) {
        return new CommitConflictException(
                "Another COPY has loaded file '%s' into table '%s'.".formatted(load.path(), name));
    }
}
