package firn.warehouse.spread;

import firn.kernel.Cancellation;
import firn.warehouse.api.ClusterConfig;
import firn.warehouse.api.WarehouseConfig;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/// A warehouse's nodes. Each has a slot, counted from 0, which its replacement takes over.
public interface Nodes extends AutoCloseable {
    /// The cluster module provides one.
    interface Manager {
        static Optional<Manager> find() {
            return ServiceLoader.load(Manager.class).findFirst();
        }

        /// Starts no node yet.
        Nodes connect(ClusterConfig cluster, WarehouseConfig node);
    }

    /// One task, for one node.
    ///
    /// @param slot of the node that has its files; -1 for any. An idle one may take it all the same.
    /// @param order for `Node`
    @SuppressWarnings("ArrayRecordComponent")
    record Assignment(int slot, byte[] order, List<Fetch> fetches) implements Serializable {}

    /// Some buckets of what some of a shuffle's assignments gave. Both ranges leave out their ends.
    record Fetch(String input, int shuffle, int fromTask, int toTask, int fromBucket, int toBucket)
            implements Serializable {}

    /// A stage whose blobs lie on the nodes.
    ///
    /// @param replies one for each assignment
    record Shuffle(int id, List<byte[]> replies) {}

    /// The cluster has given no node for so long that a statement should go on without.
    final class Unavailable extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Unavailable() {
            super("The cluster gives no node", null, false, false);
        }
    }

    /// The stages of one statement. Running one blocks, and throws the failure of a task or [Unavailable].
    interface Job extends AutoCloseable {
        /// Returns each assignment's reply.
        List<byte[]> run(List<Assignment> assignments);

        /// The blobs stay on the nodes until the job is closed. Those of a lost node are computed again.
        Shuffle shuffle(List<Assignment> assignments, int buckets);

        @Override
        void close();
    }

    /// Does not wait.
    void resize(int count);

    Job begin(Cancellation cancellation);

    @Override
    void close();
}
