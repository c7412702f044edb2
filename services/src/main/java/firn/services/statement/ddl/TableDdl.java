package firn.services.statement.ddl;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.PartitionChanges;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.planner.table.TableDefinition;
import firn.services.reply.Outcome;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.Options;
import firn.services.statement.PlannerForms;
import firn.services.statement.RowStatements;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Lifecycle.Draft;
import firn.services.statement.stage.SchemaInference;
import firn.services.statement.stage.StageDefaults;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.ColumnDefinition;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Option;
import firn.sql.tree.Query;
import firn.sql.tree.Statement;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// CREATE TABLE, also LIKE and AS SELECT. The rows are written first, and the table appears with them in one commit.
public final class TableDdl {
    static final Map<String, String> FIXED_OPTIONS =
            Map.of("CHANGE_TRACKING", "FALSE", "ENABLE_SCHEMA_EVOLUTION", "FALSE");

    /// Stands for the id of a table that does not exist yet.
    static final long NO_ID = 0;

    private final StatementContext context;

    /// A table's options.
    ///
    /// @param keepsComments whether those of the table that is replaced carry over
    record Properties(
            Definition.Retention retention,
            @Nullable String comment,
            @Nullable String defaultCollation,
            boolean keepsComments,
            boolean copiesGrants,
            Definition.Stage stage) {}

    public TableDdl(StatementContext context) {
        this.context = context;
    }

    public Outcome create(Statement.CreateTable create) {
        if (create.template() != null) {
            return create(new SchemaInference(context).fill(create, create.template()));
        }
        List<String> name = context.fullName(ObjectKind.TABLE, create.name(), "CREATE TABLE");
        Properties properties = properties(create.persistence(), create.options());

        boolean alters = create.ifExists() == Statement.IfExists.ALTER;
        boolean temporary = create.persistence() == Statement.Persistence.TEMPORARY;
        if (alters && context.names().findOwn(ObjectKind.TABLE, name, temporary).isPresent()) {
            return TableAlteration.redefine(context, name, create, properties);
        }
        Query query = create.query();
        QueryPlan plan = query == null ? null : context.planner().planQuery(query);
        List<Definition.Column> columns = columns(create, name, properties, plan == null ? List.of() : plan.columns());
        var constraints = new Constraints(context, create.constraints());
        Definition.Table definition = constraints
                .addOwn(Definition.Table.of(columns, properties.retention()))
                .withClusterBy(new Formulas(context, columns).clusteringKey(create.clusterBy()));
        var draft = draft(
                name,
                alters ? Statement.IfExists.FAIL : create.ifExists(),
                create.persistence(),
                properties,
                definition);
        var lifecycle = new Lifecycle(context);
        if (query == null || plan == null) {
            return lifecycle.create(draft, constraints::addForeign);
        }
        if (Lifecycle.isSkipped(context.names(), draft)) {
            return context.commit(_ -> lifecycle.skipped(draft));
        }

        TableDefinition table = PlannerForms.table(NO_ID, PlannerForms.objectName(name), definition);
        boolean converts = !create.columns().isEmpty() || !create.constraints().isEmpty();
        QueryPlan rows = converts ? context.planner().planInsert(table, List.of(), query) : plan;
        return new RowStatements(context)
                .write(
                        definition.clusterBy().isEmpty()
                                ? rows
                                : context.planner()
                                        .bindKey(table, Formulas.parsed(definition.clusterBy()))
                                        .sort(rows),
                        table,
                        (change, written) -> lifecycle.create(change, draft, (_, made) -> {
                            constraints.addForeign(change, made);
                            change.commit().change(made, PartitionChanges.adding(written.partitions()));
                        }));
    }

    public Outcome create(Statement.CreateTableLike create) {
        List<String> name = context.fullName(ObjectKind.TABLE, create.name(), "CREATE TABLE");
        Properties properties = properties(create.persistence(), create.options());

        List<String> sourceName = context.fullName(ObjectKind.TABLE, create.source(), "CREATE TABLE");
        CatalogObject source = context.names()
                .find(ObjectKind.TABLE, sourceName)
                .orElseThrow(() -> Errors.notFound(ObjectKind.TABLE, String.join(".", sourceName)));
        Definition.Table model = source.definition() instanceof Definition.Table table
                ? table.withRetention(properties.retention())
                : Definition.Table.of(new Located(source, null).columns(), properties.retention());
        Definition.Table definition = model.withColumns(Lists.map(model.columns(), column -> column.withBackfill(null)))
                .withClusterBy(
                        create.clusterBy().isEmpty()
                                ? model.clusterBy()
                                : new Formulas(context, model.columns()).clusteringKey(create.clusterBy()))
                .withReclusterSuspended(false);
        Draft draft = draft(name, create.ifExists(), create.persistence(), properties, definition);
        return new Lifecycle(context)
                .create(
                        draft.copyingGrants(properties.copiesGrants(), source.id()),
                        (change, made) -> change.commit()
                                .alter(made.withDefinition(Constraints.retargeted(
                                        (Definition.Table) made.definition(),
                                        id -> id == source.id() ? made.id() : id))));
    }

    private Properties properties(Statement.Persistence persistence, List<Option> written) {
        var options = new Options(context.planner(), written);
        // There are no tags to carry over.
        options.take("COPY TAGS");
        List<String> copied = options.take("COPY")
                .map(option -> options.choices(option, List.of("COMMENTS", "TAGS", "GRANTS")))
                .orElse(List.of());
        var properties = new Properties(
                Lifecycle.retention(persistence, options),
                options.comment(),
                options.defaultCollation(),
                copied.contains("COMMENTS"),
                options.copiesGrants() || copied.contains("GRANTS"),
                StageDefaults.take(context, options, StageDefaults.OF_TABLE).apply(Definition.Stage.DEFAULT));
        options.only(FIXED_OPTIONS);
        options.refuseRest();
        return properties;
    }

    private Draft draft(
            List<String> name,
            Statement.IfExists ifExists,
            Statement.Persistence persistence,
            Properties properties,
            Definition.Table table) {
        Optional<Located> replaced = properties.keepsComments()
                ? context.names()
                        .findOwn(ObjectKind.TABLE, name, persistence == Statement.Persistence.TEMPORARY)
                        .map(old -> new Located(old, null))
                : Optional.empty();
        List<Definition.Column> columns = Lists.map(
                table.columns(),
                column -> replaced.stream()
                        .flatMap(old -> old.columns().stream())
                        .filter(old -> old.comment() != null
                                && old.name().equals(column.name())
                                && old.type().equals(column.type()))
                        .findFirst()
                        .map(old -> column.withComment(old.comment()))
                        .orElse(column));
        String comment = replaced.map(old -> old.object().comment()).orElse(properties.comment());
        return new Draft(
                        ObjectKind.TABLE,
                        name,
                        ifExists,
                        comment,
                        table.withColumns(columns)
                                .withDefaultCollation(properties.defaultCollation())
                                .withStage(properties.stage()))
                .lasting(persistence)
                .copyingGrants(properties.copiesGrants(), null);
    }

    private List<Definition.Column> columns(
            Statement.CreateTable create, List<String> name, Properties properties, List<ResultColumn> queried) {
        if (create.query() != null) {
            Columns.requireOneEach(create.columns(), queried);
        }
        List<Definition.Column> columns = new ArrayList<>();
        for (ColumnDefinition written : create.columns()) {
            var maker = new NewColumns(context, name);
            DataType type = written.type() == null
                    ? queriedType(written, queried, columns.size())
                    : maker.typeOf(written, properties.defaultCollation());
            columns.add(maker.of(written, columns.size() + 1, type));
        }
        if (create.columns().isEmpty()) {
            for (ResultColumn column : queried) {
                columns.add(Definition.Column.of(columns.size() + 1, column.name(), column.type(), true));
            }
        }
        if (columns.isEmpty()) {
            throw Errors.compilation(ErrorCode.MISSING_COLUMN_SPECIFICATION, "Missing column specification");
        }
        Columns.requireDistinct(columns);
        return columns;
    }

    private static DataType queriedType(ColumnDefinition written, List<ResultColumn> queried, int index) {
        if (queried.isEmpty()) {
            throw SqlException.compilation(
                    ErrorCode.MISSING_COLUMN_SPECIFICATION, written.position(), "Missing column specification");
        }
        return queried.get(index).type();
    }
}
