/// Turns syntax trees into plans: binds, rewrites and prunes. It declares here what it needs from the services.
///
/// **Invariant:** it reaches the catalog, the session and the kernel only through `Metadata`, `SessionAccess` and
/// `ConstantEvaluator`, so a statement is planned against one snapshot.
package firn.planner;
