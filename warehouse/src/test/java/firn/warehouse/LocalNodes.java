package firn.warehouse;

import firn.kernel.Cancellation;
import firn.planner.plan.Plan.Assignment;
import firn.warehouse.api.WarehouseConfig;
import firn.warehouse.spread.Nodes;
import firn.warehouse.spread.Parcel;
import firn.warehouse.spread.TaskFailure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// Nodes inside the test's process, which take their assignments one after another.
final class LocalNodes implements Nodes {
    private final List<Node> nodes = new ArrayList<>();

    int stages;
    int lastServedStage = Integer.MAX_VALUE;
    final List<Fetch> fetches = new ArrayList<>();
    final List<Parcel> fetched = new ArrayList<>();

    LocalNodes(WarehouseConfig config, Path root, int count) {
        while (nodes.size() < count) {
            nodes.add(new Node(config, root.resolve("node" + nodes.size()), () -> 0));
        }
    }

    @Override
    public void resize(int count) {}

    @Override
    public Job begin(Cancellation cancellation) {
        return new Job() {
            private final List<List<List<Parcel>>> shuffles = new ArrayList<>();

            @Override
            public List<byte[]> run(List<Assignment> assignments) {
                return run(assignments, null);
            }

            @Override
            public Shuffle shuffle(List<Assignment> assignments, int buckets) {
                List<List<Parcel>> parcels = new ArrayList<>();
                List<byte[]> replies = run(assignments, parcels);
                shuffles.add(parcels);
                return new Shuffle(shuffles.size() - 1, replies);
            }

            private List<byte[]> run(List<Assignment> assignments, List<List<Parcel>> parcels) {
                List<byte[]> replies = new ArrayList<>();
                if (++stages > lastServedStage) {
                    throw new Unavailable();
                }
                for (Assignment assignment : assignments) {
                    int slot = assignment.slot() < 0 ? replies.size() % nodes.size() : assignment.slot();
                    try (Node.Attempt attempt = nodes.get(slot).attempt()) {
                        fetches.addAll(assignment.fetches());
                        assignment.fetches().forEach(fetch -> fetch(fetch, attempt));
                        replies.add(attempt.run(assignment.order(), false));
                        if (parcels != null) {
                            parcels.add(new ArrayList<>());
                            attempt.parcels().forEachRemaining(parcels.getLast()::add);
                        }
                    } catch (TaskFailure failure) {
                        throw failure.toException();
                    }
                }
                return replies;
            }

            private void fetch(Fetch fetch, Node.Attempt attempt) {
                for (List<Parcel> made : shuffles.get(fetch.shuffle()).subList(fetch.fromTask(), fetch.toTask())) {
                    for (Parcel parcel : made) {
                        if (parcel.bucket() >= fetch.fromBucket() && parcel.bucket() < fetch.toBucket()) {
                            attempt.receive(fetch.input(), parcel);
                            fetched.add(parcel);
                        }
                    }
                }
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void close() {
        nodes.forEach(Node::close);
    }
}
