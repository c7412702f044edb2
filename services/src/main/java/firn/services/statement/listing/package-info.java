/// What tells of the catalog and the account's past: SHOW, DESCRIBE, GET_DDL, INFORMATION_SCHEMA and ACCOUNT_USAGE.
///
/// **Invariant:** outside ACCOUNT_USAGE, which is for those who may see the whole account, a listing has only objects
/// that the session can see. `SecrecyTest` reads every one.
package firn.services.statement.listing;
