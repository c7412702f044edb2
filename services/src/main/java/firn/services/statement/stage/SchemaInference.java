package firn.services.statement.stage;

import firn.planner.plan.Plan;
import firn.planner.plan.QueryPlan;
import firn.services.compute.Appetite;
import firn.services.statement.Listing;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.TableArguments;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.parser.Spelling;
import firn.sql.parser.SqlParser;
import firn.sql.tree.ColumnDefinition;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.tree.Query;
import firn.sql.tree.Statement;
import firn.sql.tree.TypeName;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import firn.sql.variant.VariantPrinter;
import firn.sql.variant.VariantType;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.FileSet;
import firn.warehouse.api.FormatOption;
import firn.warehouse.api.InferredColumn;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import firn.warehouse.result.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// INFER_SCHEMA, and CREATE TABLE USING TEMPLATE, which takes its rows.
public record SchemaInference(StatementContext context) {
    private record Row(InferredColumn column, int order, String expression) {}

    private static final Listing<Row> ROWS = new Listing<Row>()
            .text("COLUMN_NAME", row -> row.column().name())
            .text("TYPE", row -> spell(row.column().type()))
            .with("NULLABLE", DataType.BOOLEAN, row -> Value.of(row.column().nullable()))
            .text(
                    "EXPRESSION",
                    row -> row.expression() + "::" + spell(row.column().type()))
            .text("FILENAMES", row -> String.join(", ", row.column().files()))
            .number("ORDER_ID", Row::order);

    public QueryResult rows(TableArguments arguments) {
        if (context.describing()) {
            return Results.of(ROWS.columns(), List.of());
        }
        Options options = arguments.options();
        StagePath location = StagePath.resolve(
                context,
                SqlParser.of(context.settings()).stageLocation(options.text(arguments.required("LOCATION"))),
                "INFER_SCHEMA");
        FileFormat format = formatOf(location, options.text(arguments.required("FILE_FORMAT")));
        if (format instanceof FileFormat.Xml) {
            throw SqlException.unsupported(arguments.position(), "INFER_SCHEMA of XML files");
        }
        List<Task.StagedFile> files = FileChoice.take(location, options).all().stream()
                .limit(options.number("MAX_FILE_COUNT", 1, Long.MAX_VALUE).orElse(Long.MAX_VALUE))
                .map(location::staged)
                .toList();
        long maxRecords =
                options.number("MAX_RECORDS_PER_FILE", 1, Long.MAX_VALUE).orElse(Long.MAX_VALUE);
        boolean ignoreCase = options.flag("IGNORE_CASE", false);
        options.only(Map.of("KIND", "STANDARD", "INFER_NESTED_TYPES", "FALSE"));
        options.refuseRest();

        Reply.Inferred inferred = context.tasks()
                .read(
                        Appetite.STREAMING,
                        (process, taskId, key) -> process.run(
                                taskId, new Task.Infer(new FileSet(files, format), maxRecords, ignoreCase, key)));
        List<Row> rows = new ArrayList<>();
        for (InferredColumn column : inferred.columns()) {
            String key = column.name().matches("[A-Za-z_][\\w$]*") ? column.name() : Spelling.quoted(column.name());
            String expression = format instanceof FileFormat.Csv
                    ? "$" + (rows.size() + 1)
                    : ignoreCase ? "GET_IGNORE_CASE($1, %s)".formatted(Spelling.string(column.name())) : "$1:" + key;
            rows.add(new Row(column, rows.size(), expression));
        }
        return Results.of(ROWS.columns(), ROWS.rows(rows));
    }

    /// `write_pandas` says BINARY_AS_TEXT = FALSE on its stage and in its COPY, but not in the format that it names
    /// here.
    private FileFormat formatOf(StagePath location, String name) {
        FileFormat named = new FileFormats(context).named(name);
        List<String> ofStage = location.fileFormat().get(FormatOption.BINARY_AS_TEXT.name());
        return ofStage != null
                        && named instanceof FileFormat.Parquet
                        && !named.written().containsKey(FormatOption.BINARY_AS_TEXT)
                ? named.with(FormatOption.BINARY_AS_TEXT, ofStage)
                : named;
    }

    /// The same statement, with the columns that its template gives.
    public Statement.CreateTable fill(Statement.CreateTable create, Query template) {
        Position position = template.position();
        QueryPlan plan = context.planner().planQuery(template);
        List<List<Value>> rows = plan.columns().size() == 1
                        && plan.columns().getFirst().type().kind().isSemiStructured()
                ? context.metadata()
                        .rows(new QueryPlan(new Plan.Limit(plan.root(), 0, 2L), plan.columns(), plan.settings()))
                : List.of();
        List<Variant> described = rows.size() == 1 && rows.getFirst().getFirst() instanceof Value.Text(String shown)
                ? VariantPrinter.undisplay(shown).elements()
                : List.of();
        if (described.isEmpty()) {
            throw invalid(position, "it must give one array that is not empty, with an object for each column");
        }
        return new Statement.CreateTable(
                create.position(),
                create.name(),
                create.ifExists(),
                create.persistence(),
                Lists.map(described, column -> column(column, position)),
                create.constraints(),
                create.clusterBy(),
                create.options(),
                null,
                null);
    }

    private ColumnDefinition column(Variant column, Position position) {
        Variant name = column.field("COLUMN_NAME");
        Variant type = column.field("TYPE");
        Variant nullable = column.field("NULLABLE");
        if (!name.isString() || !type.isString() || nullable.type() != VariantType.BOOLEAN) {
            throw invalid(position, "each object needs COLUMN_NAME and TYPE as texts, and NULLABLE as a boolean");
        }
        SqlParser parser = SqlParser.of(context.settings());
        String identifier =
                parser.objectName(Spelling.quoted(name.string())).texts().getFirst();
        return new ColumnDefinition(
                position,
                new Identifier(position, identifier, true),
                typeName(type.string(), position),
                false,
                nullable.equals(Variant.of(false)),
                null,
                null,
                null);
    }

    private TypeName typeName(String text, Position position) {
        try {
            if (SqlParser.of(context.settings()).expression("NULL::" + text) instanceof Expr.Cast cast
                    && cast.operand() instanceof Expr.Literal) {
                return cast.type();
            }
        } catch (SqlException _) {
            // Its position would be in a text that the user never wrote.
        }
        throw invalid(position, "'%s' is not a data type".formatted(text));
    }

    private static SqlException invalid(Position position, String reason) {
        return SqlException.compilation(ErrorCode.INVALID_PARAMETER_VALUE, position, "Invalid template: " + reason);
    }

    private static String spell(DataType type) {
        return switch (type.kind()) {
            case NUMBER -> "NUMBER(%d, %d)".formatted(type.precision(), type.scale());
            case FLOAT -> "REAL";
            default -> type.kind().name();
        };
    }
}
