/// CREATE, ALTER, CLONE, DROP and UNDROP: what all kinds of object share, and what is particular to containers, tables,
/// views, functions, sequences and warehouses.
///
/// **Invariant:** names are looked up inside the commit, so no other change to an object is lost. No partition is
/// rewritten, and a table's rows suit its new definition. `AlterTableTest` races the two.
package firn.services.statement.ddl;
