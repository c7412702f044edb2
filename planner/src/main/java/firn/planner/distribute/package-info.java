/// Cuts a plan into fragments for many nodes, by a top-down search over groups of equivalent plans.
///
/// **Invariant:** a fragment whose rows may be computed again after a node is lost gives the same rows each time. Any
/// other is kept, once, outside the nodes. `DistributedQueryTest` compares random queries with one node's answers.
package firn.planner.distribute;
