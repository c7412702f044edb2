package firn.services.statement;

import firn.catalog.CatalogObject;
import firn.catalog.Commit;
import firn.catalog.Definition;
import firn.catalog.Event;
import firn.catalog.Event.Figure;
import firn.catalog.Snapshot;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.QueryPlan;
import firn.planner.table.Partition;
import firn.services.audit.Trace;
import firn.sql.parser.Spelling;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import firn.sql.variant.Variant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The objects that a statement reads and changes, as ACCESS_HISTORY shows them, and how much it scans.
public final class Footprint {
    private final Map<Map<String, Variant>, Map<String, Integer>> direct = new LinkedHashMap<>();
    private final Map<Map<String, Variant>, Map<String, Integer>> base = new LinkedHashMap<>();
    private final Set<Map<String, Variant>> modified = new LinkedHashSet<>();
    private final Map<Figure, Long> scans = new EnumMap<>(Figure.class);
    private @Nullable Variant ddl;

    /// Notes a read of some columns.
    ///
    /// @param isNamed whether the statement names it, and not one of its views or functions
    public void read(Located object, boolean isNamed, List<String> columnNames) {
        Map<String, Integer> columns = new LinkedHashMap<>();
        Set<String> wanted = Set.copyOf(columnNames);
        object.columns().stream()
                .filter(column -> wanted.contains(column.name()))
                .forEach(column -> columns.put(column.name(), column.fieldId()));
        if (isNamed) {
            add(direct, describe(object), columns);
        }
        // What another account's view reads is that account's business.
        if (object.kind() != ObjectKind.VIEW || object.isShared() || object.isBuiltIn()) {
            add(base, describe(object), columns);
        }
    }

    /// A named stage, or that of a table or user.
    public void useStage(Located owner, boolean isNamed, boolean isChanged) {
        Map<String, Variant> stage = describe(owner);
        stage.put("objectDomain", Variant.of("Stage"));
        stage.put(
                "stageKind",
                Variant.of(
                        owner.object().definition() instanceof Definition.Stage named
                                ? named.external() == null ? "Internal Named" : "External Named"
                                : domain(owner.kind())));
        use(stage, isNamed, isChanged);
    }

    public void useUrl(String url, boolean isChanged) {
        use(Map.of("location", Variant.of(url)), true, isChanged);
    }

    void write(Located table) {
        modified.add(describe(table));
    }

    /// Takes the steps of the statement's commit, of which one is what the statement is about.
    void define(Statement statement, Commit commit, Trace trace) {
        Commit.Action wanted = switch (statement) {
            case Statement.Drop _ -> Commit.Action.DROP;
            case Statement.Undrop _ -> Commit.Action.UNDROP;
            case Statement.Alter _, Statement.AlterOwn _ -> Commit.Action.ALTER;
            default -> Commit.Action.CREATE;
        };
        Snapshot snapshot = commit.snapshot();
        List<Commit.Step> steps = commit.steps();
        steps.stream()
                .filter(step -> step.action() == wanted)
                .findFirst()
                .or(() -> steps.stream().findFirst())
                .ifPresent(step -> {
                    CatalogObject object = step.object();
                    var located = new Located(
                            object,
                            object.kind().nameLength() == 1
                                    ? null
                                    : Located.find(snapshot, object.parentId()).orElse(null));
                    boolean replaces = step.action() == Commit.Action.CREATE
                            && steps.stream().anyMatch(other -> other.action() == Commit.Action.DROP);
                    Map<String, Variant> fields = describe(located);
                    fields.put(
                            "operationType",
                            Variant.of(replaces ? "REPLACE" : step.action().name()));
                    ddl = Variant.object(fields);
                    if (statement instanceof Statement.Clone && object.kind() == ObjectKind.TABLE) {
                        write(located);
                    }
                    if (statement instanceof Statement.CreateTable create && create.query() != null) {
                        write(located);
                        trace.measure(
                                Figure.ROWS_INSERTED,
                                snapshot.version(object.id()).rowCount());
                    }
                });
        for (Commit.Step step : steps) {
            CatalogObject object = step.object();
            if (step.action() == Commit.Action.DROP
                    && (object.kind() == ObjectKind.USER || object.kind() == ObjectKind.ROLE)) {
                trace.cause(new Event.Departure(
                        snapshot.time().toEpochMilli(),
                        new Event.Named(object.id(), object.name()),
                        object.createdAt().toEpochMilli(),
                        object.comment(),
                        object.definition() instanceof Definition.User user ? user : null));
            }
        }
    }

    /// A statement may be planned more than once, so its largest plan counts.
    void scan(QueryPlan plan, long partitionsTotal) {
        List<Partition> partitions = new ArrayList<>();
        Plans.forEachNode(plan.root(), node -> {
            if (node instanceof Plan.Scan scan) {
                partitions.addAll(scan.partitions());
            }
        });
        long bytes = partitions.stream().mapToLong(Partition::columnBytes).sum();
        scans.merge(Figure.BYTES_SCANNED, bytes, Math::max);
        scans.merge(Figure.PARTITIONS_SCANNED, (long) partitions.size(), Math::max);
        scans.merge(Figure.PARTITIONS_TOTAL, partitionsTotal, Math::max);
    }

    long partitionsToScan() {
        return scans.getOrDefault(Figure.PARTITIONS_SCANNED, 0L);
    }

    /// Takes over what planning found.
    void addAll(Footprint other) {
        other.direct.forEach((object, columns) -> add(direct, object, columns));
        other.base.forEach((object, columns) -> add(base, object, columns));
        scans.putAll(other.scans);
    }

    /// @param hasRead false for a statement that only planned a query, as CREATE VIEW and EXPLAIN do
    /// @param hasConcealed whether sizes could tell of rows that a secure view hides
    void report(Trace trace, boolean hasRead, boolean hasConcealed) {
        if (!hasRead) {
            direct.clear();
            base.clear();
        } else if (!hasConcealed) {
            trace.showWork();
            scans.forEach(trace::measure);
        }
        if (!direct.isEmpty() || !modified.isEmpty() || ddl != null) {
            trace.access(new Event.Accesses(
                    text(direct),
                    text(base),
                    Variant.array(modified.stream().map(Variant::object)).text(),
                    ddl == null ? null : ddl.text()));
        }
    }

    private void use(Map<String, Variant> place, boolean isNamed, boolean isChanged) {
        if (isChanged) {
            modified.add(place);
            return;
        }
        add(base, place, Map.of());
        if (isNamed) {
            add(direct, place, Map.of());
        }
    }

    private static void add(
            Map<Map<String, Variant>, Map<String, Integer>> objects,
            Map<String, Variant> object,
            Map<String, Integer> columns) {
        objects.computeIfAbsent(object, _ -> new LinkedHashMap<>()).putAll(columns);
    }

    private static Map<String, Variant> describe(Located object) {
        Map<String, Variant> fields = new HashMap<>();
        fields.put("objectDomain", Variant.of(domain(object.kind())));
        fields.put("objectName", Variant.of(Spelling.qualified(object.fullName())));
        if (!object.isBuiltIn()) {
            fields.put("objectId", Variant.of(object.object().id()));
        }
        return fields;
    }

    private static String domain(ObjectKind kind) {
        String words = kind.words();
        return kind == ObjectKind.FUNCTION
                ? words
                : words.charAt(0) + words.substring(1).toLowerCase(Locale.ROOT);
    }

    private static String text(Map<Map<String, Variant>, Map<String, Integer>> objects) {
        return Variant.array(objects.entrySet().stream().map(object -> {
                    Map<String, Variant> fields = new HashMap<>(object.getKey());
                    if (!object.getValue().isEmpty()) {
                        fields.put(
                                "columns",
                                Variant.array(object.getValue().entrySet().stream()
                                        .map(column -> Variant.object(Map.of(
                                                "columnName", Variant.of(column.getKey()),
                                                "columnId", Variant.of(column.getValue()))))));
                    }
                    return Variant.object(fields);
                }))
                .text();
    }
}
