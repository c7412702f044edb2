/// Plans of the statements that change or spread rows, as a warehouse runs them in steps.
///
/// **Invariant:** the query that finds the rows runs once, and every later step reads its kept result. So a random
/// value is drawn once, and the counts agree with what is written.
package firn.planner.dml;
