package firn.warehouse.api;

import firn.planner.dml.RowChanges;
import firn.planner.dml.Spread;
import firn.planner.load.LoadPlan;
import firn.planner.plan.Plan;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.planner.table.TableColumn;
import firn.storage.FileContent;
import firn.storage.crypto.WriteKey;
import java.util.List;
import java.util.Map;

/// One statement's work. Its `key` names and encrypts the files that it stores.
public sealed interface Task {
    WriteKey key();

    /// A task whose work starts from the rows of one plan.
    sealed interface Planned extends Task {
        QueryPlan plan();

        Map<String, TaskInput> inputs();

        /// The same work on the rows of another plan with the same columns.
        Task from(Plan root, Map<String, TaskInput> others);
    }

    /// Runs a plan, whose last column is each row's bucket, into blobs.
    ///
    /// @param isKept whether the blobs must outlive the process
    record Export(QueryPlan plan, Map<String, TaskInput> inputs, int buckets, boolean isKept, WriteKey key)
            implements Planned {
        @Override
        public Task from(Plan root, Map<String, TaskInput> others) {
            return new Export(plan.of(root), others, buckets, isKept, key);
        }
    }

    /// Runs a plan to a result.
    ///
    /// @param inputs by the names under which the plan reads them
    record Query(QueryPlan plan, Map<String, TaskInput> inputs, WriteKey key) implements Planned {
        @Override
        public Task from(Plan root, Map<String, TaskInput> others) {
            return new Query(plan.of(root), others, key);
        }
    }

    /// Runs a plan into new partitions.
    ///
    /// @param columns match the plan's output by position and type; the plan enforces lengths and NOT NULL
    record Write(QueryPlan plan, Map<String, TaskInput> inputs, List<TableColumn> columns, WriteKey key)
            implements Planned {
        @Override
        public Task from(Plan root, Map<String, TaskInput> others) {
            return new Write(plan.of(root), others, columns, key);
        }
    }

    /// Runs a multi-table INSERT.
    ///
    /// @param keys one for each target
    record WriteMany(Spread spread, Map<String, TaskInput> inputs, List<WriteKey> keys) implements Planned {
        @Override
        public QueryPlan plan() {
            return spread.source();
        }

        @Override
        public Task from(Plan root, Map<String, TaskInput> others) {
            return new WriteMany(new Spread(plan().of(root), spread.targets()), others, keys);
        }

        @Override
        public WriteKey key() {
            return keys.getFirst();
        }
    }

    /// Runs an UPDATE, DELETE or MERGE.
    ///
    /// @param columns all of the table's
    record Modify(RowChanges changes, Map<String, TaskInput> inputs, List<TableColumn> columns, WriteKey key)
            implements Planned {
        @Override
        public Task from(Plan root, Map<String, TaskInput> others) {
            return new Modify(
                    new RowChanges(plan().of(root), changes.valueFields(), changes.updatedFields(), changes.target()),
                    others,
                    columns,
                    key);
        }

        @Override
        public QueryPlan plan() {
            return changes.query();
        }
    }

    /// Loads staged files into new partitions, in order.
    record Load(List<StagedFile> files, FileFormat format, LoadPlan plan, OnError onError, WriteKey key)
            implements Task {}

    /// Reads files as a load would, and gives a result of their errors, in the columns of [LoadError#COLUMNS].
    ///
    /// @param known errors to put first
    record FindErrors(FileSet source, LoadPlan plan, List<LoadError> known, WriteKey key) implements Task {}

    /// Gives the first rows that a load would make, or fails at a bad record among them.
    ///
    /// @param columns the plan's, in the order in which the result has them
    record Preview(FileSet source, LoadPlan plan, List<TableColumn> columns, long rowCount, WriteKey key)
            implements Task {}

    /// Works out the columns of files.
    record Infer(FileSet source, long maxRecordsPerFile, boolean ignoreCase, WriteKey key) implements Task {}

    /// Runs a plan into files for a stage.
    ///
    /// @param partitioned whether the plan's first column is not to be written, and sorts the rows into folders
    /// @param single whether there is one file, which fails the task if it is too large
    record Unload(
            QueryPlan plan,
            Map<String, TaskInput> inputs,
            FileFormat format,
            boolean header,
            boolean partitioned,
            boolean single,
            long maxFileBytes,
            WriteKey key)
            implements Planned {
        @Override
        public Task from(Plan root, Map<String, TaskInput> others) {
            return new Unload(plan.of(root), others, format, header, partitioned, single, maxFileBytes, key);
        }

        /// Those that are written.
        public List<ResultColumn> columns() {
            return plan.columns().subList(partitioned ? 1 : 0, plan.columns().size());
        }
    }

    /// A file in a stage of any kind.
    ///
    /// @param name what errors and METADATA$FILENAME call the file
    /// @param contentKey a checksum
    record StagedFile(FileContent content, String name, String contentKey, long modifiedMillis) {}
}
