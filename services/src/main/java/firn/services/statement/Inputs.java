package firn.services.statement;

import firn.warehouse.api.QueryResult;
import firn.warehouse.api.TaskInput;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/// What one statement's plans read besides tables, by the names that they know it by.
///
/// RESULT_SCAN names a result, and can name nothing else here: the rest may have been read with a view's rights.
public final class Inputs {
    private final Reads reads;
    private final Map<String, QueryResult> results = new HashMap<>();
    private final Map<String, Supplier<TaskInput>> supplied = new HashMap<>();

    Inputs(Reads reads) {
        this.reads = reads;
    }

    /// The rows that go by a query's id, which are fetched only once.
    QueryResult result(String queryId, Function<String, QueryResult> fetch) {
        reads.addPassing();
        return results.computeIfAbsent(queryId, fetch);
    }

    /// Adds staged files, or the rows of a built-in view or table function, and returns their name. They are made when
    /// a task first needs them.
    String supply(Supplier<TaskInput> input) {
        reads.addPassing();
        String name = "@" + supplied.size();
        supplied.put(name, () -> {
            TaskInput made = input.get();
            supplied.put(name, () -> made);
            return made;
        });
        return name;
    }

    public Map<String, TaskInput> all() {
        Map<String, TaskInput> all = new HashMap<>(results);
        Map.copyOf(supplied).forEach((name, input) -> all.put(name, input.get()));
        return all;
    }
}
