package firn.server;

import java.util.ArrayList;
import java.util.List;

/// Bounds the files that the server holds at once, so that neither one user nor one account can take every place.
final class UploadSlots {
    private static final int PER_SERVER = 4;
    private static final int PER_ACCOUNT = 3;
    private static final int PER_USER = 2;

    private record Holder(long accountId, long userId) {}

    private final List<Holder> holders = new ArrayList<>();

    /// Returns what gives the place back, and fails if there is none.
    synchronized Runnable take(long accountId, long userId) {
        var holder = new Holder(accountId, userId);
        refuseAt(PER_USER, holders.stream().filter(holder::equals).count(), "of your files");
        refuseAt(
                PER_ACCOUNT,
                holders.stream().filter(other -> other.accountId() == accountId).count(),
                "of this account's files");
        refuseAt(PER_SERVER, holders.size(), "files");
        holders.add(holder);
        return () -> release(holder);
    }

    private synchronized void release(Holder holder) {
        holders.remove(holder);
    }

    private static void refuseAt(int limit, long held, String what) {
        if (held >= limit) {
            throw Call.badRequest("the server is reading %d %s already; try again".formatted(limit, what));
        }
    }
}
