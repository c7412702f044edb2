/// Runs one task on a warehouse's nodes, a stage at a time.
///
/// **Invariant:** a stage's result is that of one attempt at each of its assignments. An attempt stores files under
/// names of its own, and only the replies that count name any. `ClusterTest` kills a node in each stage.
package firn.warehouse.spread;
