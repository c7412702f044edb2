package firn.services.statement.ddl;

import firn.catalog.Definition;
import firn.planner.plan.ResultColumn;
import firn.services.reply.Outcome;
import firn.services.statement.Options;
import firn.services.statement.PlannerForms;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Lifecycle.Draft;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.Alteration;
import firn.sql.tree.ColumnDefinition;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;

/// CREATE VIEW. The query is bound now to check it and to name its columns, and again at every use.
public final class ViewDdl {
    private final StatementContext context;

    public ViewDdl(StatementContext context) {
        this.context = context;
    }

    public Outcome create(Statement.CreateView create) {
        List<String> name = context.fullName(ObjectKind.VIEW, create.name(), "CREATE VIEW");
        var options = new Options(context.planner(), create.options());
        String comment = options.comment();
        boolean copiesGrants = options.copiesGrants();
        options.refuseRest();

        List<ResultColumn> queried =
                context.plannerInside(name).planQuery(create.query()).columns();
        if ((create.ifExists() == Statement.IfExists.REPLACE
                        || create.ifExists() == Statement.IfExists.ALTER
                        || create.persistence() == Statement.Persistence.TEMPORARY)
                && context.metadata().wasRead(PlannerForms.objectName(name))) {
            throw SqlException.compilation(
                    ErrorCode.CANNOT_PERFORM_OPERATION,
                    create.query().position(),
                    "View definition refers to view being defined: '%s'.".formatted(String.join(".", name)));
        }
        var definition = new Definition.View(
                create.text(), create.queryText(), columns(create.columns(), queried), create.secure());
        return new Lifecycle(context)
                .create(
                        new Draft(ObjectKind.VIEW, name, create.ifExists(), comment, definition)
                                .lasting(create.persistence())
                                .copyingGrants(copiesGrants, null),
                        (_, _) -> {});
    }

    static Definition.View commented(Definition.View view, Alteration.AlterColumns comments) {
        List<Definition.Column> columns = new ArrayList<>(view.columns());
        for (Alteration.ColumnChange change : comments.changes()) {
            Definition.Column column =
                    Columns.named(columns, List.of(change.column())).getFirst();
            columns.set(columns.indexOf(column), column.withComment(((Alteration.ChangeComment) change).comment()));
        }
        return new Definition.View(view.text(), view.queryText(), columns, view.secure());
    }

    private static List<Definition.Column> columns(List<ColumnDefinition> written, List<ResultColumn> queried) {
        Columns.requireOneEach(written, queried);
        List<Definition.Column> columns = new ArrayList<>();
        for (ResultColumn column : queried) {
            ColumnDefinition named = written.isEmpty() ? null : written.get(columns.size());
            columns.add(Definition.Column.of(
                            columns.size() + 1,
                            named == null ? column.name() : named.name().text(),
                            column.type(),
                            column.nullable())
                    .withComment(named == null ? null : named.comment()));
        }
        Columns.requireDistinct(columns);
        return columns;
    }
}
