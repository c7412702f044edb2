/// Speaks Snowflake's wire protocol and SQL API, and serves the console.
///
/// **Invariant:** no reply is HTTP 500, which drivers would retry for minutes. A driver's call that fails is HTTP 200
/// with Snowflake's code, and no reply holds a stack trace. Files and chunks pass through one buffer or chunk at a
/// time.
package firn.server;
