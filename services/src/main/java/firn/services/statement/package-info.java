/// What every statement runs with: its context, the way from names to objects, the check of its privileges, and its
/// tasks. `Statements` picks the handler. Those for rows and sessions are here, and the others in the packages below.
///
/// **Invariant:** a statement reads one snapshot and changes the catalog in one commit, which also stores its reply.
/// An option that no handler takes is refused by name.
package firn.services.statement;
