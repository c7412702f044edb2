package firn.planner.distribute;

/// Nanoseconds of one node.
///
/// @param earlier until the fragment can start
/// @param shared of the fragment's work that every task repeats
/// @param split of its work that the nodes divide
record Cost(double earlier, double shared, double split) {
    static final Cost NONE = new Cost(0, 0, 0);

    static Cost of(Need need, double nanos) {
        return Need.isSplit(need) ? new Cost(0, 0, nanos) : new Cost(0, nanos, 0);
    }

    Cost plus(Cost other) {
        return new Cost(earlier + other.earlier, shared + other.shared, split + other.split);
    }

    double total(int nodes) {
        return earlier + shared + split / nodes;
    }
}
