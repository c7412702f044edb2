package firn.warehouse.api;

/// What a plan reads under a name: the rows of a `Plan.Input`, or the files of a `Plan.FileScan`.
public sealed interface TaskInput permits QueryResult, FileSet, Blobs {}
