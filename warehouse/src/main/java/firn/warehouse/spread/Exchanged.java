package firn.warehouse.spread;

import firn.kernel.Cuts;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.warehouse.api.Blob;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// What an exchange has given.
///
/// @param shuffle where its blobs lie; -1 if they are kept, and so say it themselves
/// @param slots the node that each task was meant for
record Exchanged(List<DataType> types, int buckets, int shuffle, List<List<Blob>> byTask, List<Integer> slots) {
    /// Some buckets of some tasks' blobs. Both ranges leave out their ends.
    record Portion(Exchanged of, int fromTask, int toTask, int fromBucket, int toBucket) {
        Stream<Blob> blobs() {
            return of.byTask.subList(fromTask, toTask).stream()
                    .flatMap(List::stream)
                    .filter(blob -> blob.bucket() >= fromBucket && blob.bucket() < toBucket);
        }

        long rowCount() {
            return blobs().mapToLong(Blob::rowCount).sum();
        }

        /// About so many, of about equal rows, that part its tasks.
        List<Portion> divide(int count) {
            List<Portion> tasks = IntStream.range(fromTask, toTask)
                    .mapToObj(task -> new Portion(of, task, task + 1, fromBucket, toBucket))
                    .toList();
            return Lists.map(
                    Cuts.into(tasks, Portion::rowCount, count),
                    run -> new Portion(of, run.getFirst().fromTask, run.getLast().toTask, fromBucket, toBucket));
        }
    }

    Portion buckets(int from, int to) {
        return new Portion(this, 0, byTask.size(), from, to);
    }

    Portion all() {
        return buckets(0, buckets);
    }
}
