package firn.planner.bind;

import firn.planner.load.StagedData;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.table.CatalogView;
import firn.planner.table.Custody;
import firn.planner.table.ObjectName;
import firn.planner.table.Partition;
import firn.planner.table.PastPoint;
import firn.planner.table.RelationDefinition;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.planner.table.ViewDefinition;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Expr;
import firn.sql.tree.Relation;
import firn.sql.tree.TimeTravel;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/// Binds the leaves of FROM: tables, views, CTEs and table functions.
record TableBinder(Environment environment) {
    BoundRelation named(Relation.Table table, Scope scope) {
        List<String> parts = environment.nameParts(table.name());
        Optional<Scope.Cte> cte = parts.size() == 1 ? scope.findCte(parts.getFirst()) : Optional.empty();
        TimeTravel clause = table.point();
        if (clause != null) {
            if (cte.isPresent()) {
                throw SqlException.unsupported(clause.position(), "time travel on a CTE");
            }
            PastPoint point = new TimeTravelBinder(environment).bind(clause);
            return new TableBinder(environment.at(point))
                    .named(new Relation.Table(table.position(), table.name()), scope);
        }
        if (cte.isPresent()) {
            return cte(cte.get(), parts, table.position());
        }
        if (parts.equals(List.of("DUAL"))
                && (environment.session().schema() == null || find(parts).isEmpty())) {
            Column column = environment.newColumn(DataType.NULL);
            Plan row = new Plan.Values(
                    List.of(column), List.of(List.of(new Expression.Literal(DataType.NULL, Value.NULL))));
            return new BoundRelation(
                    row, List.of(Field.of("COLUMN1", column.ref()).in(parts)));
        }
        RelationDefinition definition = find(parts)
                .orElseThrow(() -> SqlException.compilation(
                        ErrorCode.OBJECT_NOT_FOUND,
                        table.position(),
                        "Object '%s' does not exist or not authorized.".formatted(String.join(".", parts))));
        BoundRelation bound = switch (definition) {
            case TableDefinition stored -> scan(stored);
            case CatalogView view -> new InputBinder(environment).catalogView(view, table.position());
            case ViewDefinition view ->
                environment.budget().inView(view.name(), table.position(), () -> view(view, table.position()));
        };
        ObjectName name = definition.name();
        List<String> qualifier = List.of(name.database(), name.schema(), name.name());
        return new BoundRelation(
                bound.plan(),
                Lists.map(bound.fields(), field -> field.in(qualifier).from(name)));
    }

    private Optional<RelationDefinition> find(List<String> parts) {
        return environment.session().candidates(parts, "SELECT").stream()
                .flatMap(name -> environment.metadata().findRelation(name).stream())
                .findFirst();
    }

    private BoundRelation cte(Scope.Cte cte, List<String> name, Position position) {
        if (cte.fields() == null) {
            throw RecursionBinder.invalid(position, "A CTE can read itself only after an anchor and UNION ALL.");
        }
        environment.budget().reach(position, cte.levels());
        List<Column> sources = new ArrayList<>();
        List<Column> output = new ArrayList<>();
        List<Field> fields = Lists.map(cte.fields(), field -> {
            sources.add(((Expression.ColumnRef) field.value()).column());
            output.add(environment.newColumn(field.value().type()));
            return field.holding(output.getLast().ref()).in(name);
        });
        return new BoundRelation(new Plan.CteScan(cte.id(), sources, output), fields);
    }

    BoundRelation scan(TableDefinition table) {
        PastPoint past = environment.past();
        List<Plan.Field> read = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (TableColumn stored : table.columns()) {
            Column column = environment.newColumn(stored.type());
            read.add(Plan.Field.of(stored, column));
            // Old rows may be from before the column was NOT NULL.
            boolean nullable = stored.nullable() || past != null;
            fields.add(new Field(List.of(), stored.name(), column.ref(), nullable, false, null));
        }
        List<Partition> partitions = past == null
                ? environment.metadata().partitions(table)
                : environment.metadata().partitions(table, past);
        environment.budget().uses.add(fields, environment.metadata().readerOf(table.id()), partitions.size());
        return new BoundRelation(
                new Plan.Scan(table.id(), table.name().toString(), read, List.of(), partitions, partitions.size()),
                fields);
    }

    private BoundRelation view(ViewDefinition view, Position position) {
        Environment inside = environment.inside(view.custody(), position);
        BoundRelation bound;
        try {
            bound = new QueryBinder(inside)
                    .bind(SqlParser.of(environment.settings()).query(view.queryText()), Scope.EMPTY);
        } catch (SqlException e) {
            if (view.custody().concealed()) {
                throw failedExpansion(view, position, Custody.REDACTED);
            }
            if (e.errorCode() == ErrorCode.LIMIT_EXCEEDED
                    || e.errorCode() == ErrorCode.VIEW_EXPANSION
                    || e.errorCode() == ErrorCode.TIME_TRAVEL_NOT_AVAILABLE) {
                throw new SqlException(e.errorCode(), String.valueOf(e.getMessage()), position, null);
            }
            throw failedExpansion(view, position, String.valueOf(e.getMessage()));
        }
        if (bound.fields().size() != view.columnNames().size()) {
            throw SqlException.compilation(
                    ErrorCode.VIEW_COLUMN_COUNT,
                    position,
                    "View definition for '%s' declared %d column(s), but view query produces %d column(s)."
                            .formatted(
                                    view.name(),
                                    view.columnNames().size(),
                                    bound.fields().size()));
        }
        List<Field> fields = new ArrayList<>();
        bound.fields()
                .forEach(field -> fields.add(field.named(view.columnNames().get(fields.size()))));
        environment
                .budget()
                .uses
                .add(fields, environment.metadata().readerOf(view.custody().objectId()), 0);
        if (!view.custody().secure()) {
            return new BoundRelation(bound.plan(), fields);
        }
        BoundRelation rows = QueryBinder.project(inside, bound.plan(), fields);
        return new BoundRelation(new Plan.Barrier(rows.plan(), view.name().toString()), rows.fields());
    }

    private static SqlException failedExpansion(ViewDefinition view, Position position, String why) {
        return SqlException.compilation(
                ErrorCode.VIEW_EXPANSION,
                position,
                "Failure during expansion of view '%s': %s"
                        .formatted(view.name().name(), why));
    }

    /// @param scope what the arguments may read
    BoundRelation function(Expr.Call call, Scope scope) {
        List<String> name = environment.nameParts(call.name());
        CallBinder.refuseModifiers(String.join(".", name), call);
        Optional<StagedData.TableFunction> answered = StagedData.TableFunction.named(name);
        if (answered.isPresent()) {
            return new StageBinder(environment).function(answered.get(), call);
        }
        return switch (String.join(".", name)) {
            case "GENERATOR" -> generator(call);
            case "RESULT_SCAN" -> new InputBinder(environment).resultScan(call);
            default -> new UserCallBinder(ExpressionBinder.of(environment, scope, Clause.VALUES), call).table();
        };
    }

    private BoundRelation generator(Expr.Call call) {
        if (!call.arguments().isEmpty()) {
            throw SqlException.unsupported(call.position(), "GENERATOR arguments without names");
        }
        long rowCount = 0;
        for (Expr.NamedArgument argument : call.namedArguments()) {
            if (!argument.name().text().equals("ROWCOUNT")) {
                throw SqlException.unsupported(
                        argument.name().position(),
                        "GENERATOR argument " + argument.name().text());
            }
            if (!argument.equals(call.namedArguments().getFirst())) {
                throw Arguments.invalid("repeated argument ROWCOUNT", "GENERATOR", call);
            }
            rowCount = Objects.requireNonNullElse(Ordering.rowCount(argument.value(), "ROWCOUNT", environment), 0L);
        }
        return new BoundRelation(new Plan.Generate(environment.newColumn(DataType.number(19, 0)), rowCount), List.of());
    }
}
