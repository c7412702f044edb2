/// Logical types and collations, as a client sees them.
///
/// **Invariant:** a type says nothing of how its values are held. The kernel chooses that, and no answer depends on it.
package firn.sql.type;
