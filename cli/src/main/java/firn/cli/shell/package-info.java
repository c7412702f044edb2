/// `firn sql` and `firn demo`.
///
/// **Invariant:** what a server sends reaches a terminal only through [firn.cli.shell.Visible], so that a value cannot
/// move the cursor or send the terminal a command. `ShellTest` guards it.
package firn.cli.shell;
