/// Who may come in and what they may do: accounts, users, tokens, network policies, roles, shares and grants.
///
/// **Invariant:** nobody grants what they have no authority over, and an account keeps a user who holds ACCOUNTADMIN.
/// `GrantsTest` and `UsersTest` hold this.
package firn.services.statement.account;
