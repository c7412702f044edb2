package firn.services.statement;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import firn.planner.Planner;
import firn.planner.distribute.Forecast;
import firn.planner.plan.Explanation;
import firn.planner.plan.Explanation.Operator;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.QueryPlan;
import firn.planner.table.Partition;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.services.reply.Outcome;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Modification;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// EXPLAIN. It plans a statement, and takes no lock and runs nothing.
final class ExplainStatements {
    private static final String INDENT = "     ";

    /// Deeper operators are indented no further, so that the text stays in proportion to the plan.
    private static final int MAX_INDENT_LEVELS = 100;

    private static final Listing<Line> TABULAR = new Listing<Line>()
            .number("step", line -> line.id() == null ? null : 1)
            .number("id", Line::id)
            .text("parentOperators", line -> line.parent() == null ? null : "[" + line.parent() + "]")
            .text("operation", line -> line.operator().operation())
            .text("objects", line -> line.operator().object())
            .absent("alias")
            .text(
                    "expressions",
                    line -> line.operator().expressions().isEmpty()
                            ? null
                            : String.join(", ", line.operator().expressions()))
            .number(
                    "partitionsTotal",
                    line -> line.pruning().map(Pruning::total).orElse(null))
            .number(
                    "partitionsAssigned",
                    line -> line.pruning().map(Pruning::assigned).orElse(null))
            .number("bytesAssigned", line -> line.pruning().map(Pruning::bytes).orElse(null));

    private final StatementContext context;
    private final List<TableDefinition> targets = new ArrayList<>();
    private final List<Line> lines = new ArrayList<>();

    private record Line(
            @Nullable Integer id, @Nullable Integer parent, int depth, Operator operator, Optional<Pruning> pruning) {}

    private record Pruning(long total, long assigned, long bytes) {
        static Pruning of(Plan.Scan scan) {
            return new Pruning(
                    scan.partitionsTotal(),
                    scan.partitions().size(),
                    scan.partitions().stream().mapToLong(Partition::sizeBytes).sum());
        }

        Pruning plus(Pruning other) {
            return new Pruning(total + other.total, assigned + other.assigned, bytes + other.bytes);
        }

        String text(String separator) {
            return String.join(
                    separator, "partitionsTotal=" + total, "partitionsAssigned=" + assigned, "bytesAssigned=" + bytes);
        }

        void addTo(ObjectNode json) {
            json.put("partitionsTotal", total)
                    .put("partitionsAssigned", assigned)
                    .put("bytesAssigned", bytes);
        }
    }

    ExplainStatements(StatementContext context) {
        this.context = context;
    }

    Outcome explain(Statement.Explain explain) {
        add(root(explain.statement()), null, 0);
        if (context.reads().hasConcealedFormula()) {
            throw SqlException.unsupported(
                    explain.position(), "EXPLAIN of a call to another role's secure scalar function");
        }
        Pruning all =
                lines.stream().flatMap(line -> line.pruning().stream()).reduce(new Pruning(0, 0, 0), Pruning::plus);
        var global = new Line(
                null, null, 0, new Operator("GlobalStats", null, List.of(), null, List.of()), Optional.of(all));
        return switch (explain.format()) {
            case TABULAR ->
                TABULAR.of(
                        context,
                        Stream.concat(Stream.of(global), lines.stream()).toList());
            case TEXT -> content(text(all));
            case JSON -> content(json(all));
        };
    }

    private Operator root(Statement statement) {
        Planner planner = context.planner();
        return switch (statement) {
            case Statement.Select select -> operator("Result", planner.planQuery(select.query()));
            case Statement.Insert insert ->
                operator("Insert", planner.planInsert(target(insert.table()), insert.columns(), insert.source()));
            case Statement.InsertMany many ->
                operator(
                        "Insert",
                        planner.planSpread(many.insert(), this::target).source());
            case Statement.Modify(var _, Modification change) ->
                operator(
                        Errors.title(change.kind()),
                        planner.planModification(target(change.table()), change).query());
            case Statement.CreateTable create
            when create.query() != null -> operator("CreateTableAsSelect", planner.planQuery(create.query()));
            default -> throw SqlException.unsupported(statement.position(), "EXPLAIN of a statement that has no plan");
        };
    }

    private TableDefinition target(ObjectName name) {
        targets.add(new DmlStatements(context).target(name, "EXPLAIN").definition());
        return targets.getLast();
    }

    private Operator operator(String operation, QueryPlan plan) {
        Map<String, Map<Integer, String>> names = new HashMap<>();
        Stream.concat(targets.stream(), context.metadata().tables().stream())
                .forEach(table -> names.put(
                        table.name().toString(),
                        table.columns().stream().collect(Collectors.toMap(TableColumn::fieldId, TableColumn::name))));
        // An exchange inside a secure view would show what it reads.
        Optional<Forecast> forecast = Plans.anyNode(plan.root(), Plan.Barrier.class::isInstance)
                ? Optional.empty()
                : context.tasks().forecast(plan.root(), !operation.equals("Result"));
        return Explanation.of(
                operation,
                targets.isEmpty()
                        ? null
                        : String.join(
                                ", ", Lists.map(targets, table -> table.name().toString())),
                forecast.map(Forecast::plan).orElse(plan.root()),
                forecast.map(Forecast::boundaries).orElse(Map.of()),
                (table, fieldId) -> names.getOrDefault(table, Map.of()).getOrDefault(fieldId, "METADATA$ROW_ID"));
    }

    private void add(Operator operator, @Nullable Integer parent, int depth) {
        int id = lines.size();
        lines.add(new Line(
                id,
                parent,
                depth,
                operator,
                Optional.ofNullable(operator.scan()).map(Pruning::of)));
        operator.inputs().forEach(input -> add(input, id, depth + 1));
    }

    private String text(Pruning all) {
        var text = new StringBuilder("GlobalStats:\n    " + all.text("\n    ") + "\nOperations:\n");
        for (Line line : lines) {
            Operator operator = line.operator();
            text.append("1:")
                    .append(line.id())
                    .repeat(INDENT, 1 + Math.min(line.depth(), MAX_INDENT_LEVELS))
                    .append("->")
                    .append(operator.operation());
            Optional.ofNullable(operator.object())
                    .ifPresent(object -> text.append("  ").append(object));
            if (!operator.expressions().isEmpty()) {
                text.append("  ").append(String.join(", ", operator.expressions()));
            }
            line.pruning()
                    .ifPresent(pruning ->
                            text.append("  {").append(pruning.text(", ")).append('}'));
            text.append('\n');
        }
        return text.toString();
    }

    private String json(Pruning all) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        all.addTo(json.putObject("GlobalStats"));
        ArrayNode step = json.putArray("Operations").addArray();
        for (Line line : lines) {
            ObjectNode node = step.addObject().put("id", line.id());
            Optional.ofNullable(line.parent())
                    .ifPresent(parent -> node.putArray("parentOperators").add(parent));
            node.put("operation", line.operator().operation());
            Optional.ofNullable(line.operator().object())
                    .ifPresent(object -> node.putArray("objects").add(object));
            line.operator().expressions().forEach(node.putArray("expressions")::add);
            line.pruning().ifPresent(pruning -> pruning.addTo(node));
        }
        return json.toString();
    }

    private Outcome content(String content) {
        return new Listing<String>().text("content", text -> text).of(context, List.of(content));
    }
}
