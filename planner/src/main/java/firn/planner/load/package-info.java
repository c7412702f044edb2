/// What a statement takes from staged files, and how a load turns that into rows.
///
/// **Invariant:** a plan says what is taken from each record and what becomes of it. How a file is cut into records
/// is left to the warehouse.
package firn.planner.load;
