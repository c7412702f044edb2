/// What every module shares: errors and their places, session parameters, and threads with deep stacks.
///
/// **Invariant:** a failure that a client may see is a `SqlException` with Snowflake's code, and a code never changes
/// its meaning.
package firn.sql;
