package firn.services.compute;

import firn.sql.ErrorCode;

/// What servers say to each other about a warehouse. Two releases may meet here, so these records, and those in them,
/// change only with [PeerLine]'s version. Tasks and their replies have no such promise, and pass within a release only.
sealed interface PeerMessage {
    /// Answered by [Obeyed].
    record Obey(Order order) implements PeerMessage {}

    record Obeyed(Status before) implements PeerMessage {}

    /// Answered by [Admitted], after [Queued] if it has to wait.
    ///
    /// @param needsProcess false if the caller will run the task in a process of its own
    record Join(Request request, boolean needsProcess) implements PeerMessage {}

    record Queued() implements PeerMessage {}

    /// Followed by [Ready] if the cluster is provisioning.
    record Admitted(int cluster, boolean isProvisioning) implements PeerMessage {}

    record Ready() implements PeerMessage {}

    /// The task follows. Answered by [Ran], which the task's reply follows.
    record Run(String taskId) implements PeerMessage {}

    record Ran(boolean hadCompany) implements PeerMessage {}

    /// Answered by the same, once the turn is over and the line is free for another.
    record Leave() implements PeerMessage {}

    /// Can stand in for any answer, like [Died]. It ends the turn, and the line's use.
    record Refused(ErrorCode code, String message) implements PeerMessage {}

    /// The cluster's process did.
    record Died() implements PeerMessage {}
}
