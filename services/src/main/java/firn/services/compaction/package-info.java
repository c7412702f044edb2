/// Merges small partitions, and keeps clustered tables in the order of their keys.
///
/// **Invariant:** a rewrite leaves a table's rows as they are, takes no lock, and gives way to any statement that
/// changes
/// the same partitions. `CompactionFaultTest` and `RewritingTest` hold this.
package firn.services.compaction;
