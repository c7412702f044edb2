package firn.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import firn.planner.Bindings;
import firn.planner.Metadata;
import firn.planner.SessionAccess;
import firn.planner.SessionContext;
import firn.planner.bind.Binder;
import firn.planner.plan.QueryPlan;
import firn.planner.prune.PartitionList;
import firn.planner.rewrite.Rewrites;
import firn.planner.rewrite.Shortcut;
import firn.planner.table.ObjectName;
import firn.planner.table.Partition;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.sql.Settings;
import firn.sql.parser.SqlParser;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/// Tables of the same columns in a local warehouse, on which SQL can be run with and without rewrites.
final class PlannedTables implements AutoCloseable {
    private static final SessionContext SESSION = new SessionContext(
            "A",
            "U",
            "R",
            "D",
            "S",
            "W",
            "9",
            fake(SessionAccess.class, Map.of("hasSchema", _ -> true)),
            false,
            Settings.DEFAULTS);

    private final List<TableColumn> columns;
    private final LocalWarehouse warehouse;
    private final SmallKernel kernel = new SmallKernel();
    private final Map<String, List<Partition>> tables = new HashMap<>();
    private final Metadata metadata;

    PlannedTables(Path folder, List<TableColumn> columns) {
        this(new LocalWarehouse(folder), columns);
    }

    PlannedTables(LocalWarehouse warehouse, List<TableColumn> columns) {
        this.columns = columns;
        this.warehouse = warehouse;
        this.metadata = fake(
                Metadata.class,
                Map.of(
                        "findRelation",
                        name -> Optional.of(
                                new TableDefinition(name.hashCode(), (ObjectName) name, columns, List.of())),
                        "partitions",
                        table -> new PartitionList(
                                partitions(((TableDefinition) table).name().name())),
                        "readerOf",
                        _ -> (Consumer<List<String>>) _ -> {}));
    }

    LocalWarehouse warehouse() {
        return warehouse;
    }

    List<Partition> partitions(String table) {
        return tables.computeIfAbsent(table.toUpperCase(Locale.ROOT), _ -> new ArrayList<>());
    }

    void insert(String table, String query) {
        partitions(table).addAll(warehouse.write(columns, bind(query).root()));
    }

    QueryPlan bind(String sql) {
        return new Binder(metadata, kernel, SESSION, Bindings.NONE).bindQuery(SqlParser.DEFAULT.query(sql));
    }

    QueryPlan rewrite(QueryPlan plan) {
        return Rewrites.apply(plan, kernel);
    }

    QueryPlan rewriteWithout(Shortcut shortcut, QueryPlan plan) {
        return Rewrites.apply(plan, kernel, Shortcut.allBut(shortcut.name()));
    }

    /// Brings all that a query reads into the hot tier.
    void heat(String sql) {
        QueryPlan plan = rewrite(bind(sql));
        for (int run = 0; run < 100 && !warehouse.isHot(plan.root()); run++) {
            warehouse.heat();
        }
        assertThat(warehouse.isHot(plan.root())).as("hot: %s", sql).isTrue();
    }

    /// Has the same partitions as another, which uses the same folder.
    void share(PlannedTables other) {
        tables.putAll(other.tables);
    }

    List<String> lines(String sql) {
        return lines(rewrite(bind(sql)));
    }

    /// Sorted.
    List<String> lines(QueryPlan plan) {
        return warehouse.rows(plan.root()).stream().map(List::toString).sorted().toList();
    }

    @Override
    public void close() {
        warehouse.close();
        kernel.close();
    }

    /// Answers these methods from their first argument, and fails on any other.
    private static <T> T fake(Class<T> type, Map<String, UnaryOperator<Object>> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (_, method, arguments) -> Objects.requireNonNull(answers.get(method.getName()), method.getName())
                        .apply(arguments[0])));
    }
}
