package firn.services.statement;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.planner.table.Custody;
import firn.planner.table.FunctionDefinition;
import firn.planner.table.ObjectName;
import firn.planner.table.SequenceUse;
import firn.planner.table.TableCheck;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.sql.Lists;
import firn.sql.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/// The catalog's definitions, in the forms that the planner takes.
public final class PlannerForms {
    private PlannerForms() {}

    public static FunctionDefinition function(ObjectName name, Definition.Function function, Custody custody) {
        Function<Definition.Parameter, FunctionDefinition.Slot> slot =
                parameter -> new FunctionDefinition.Slot(parameter.name(), parameter.type(), parameter.defaultText());
        return new FunctionDefinition(
                name,
                Lists.map(function.parameters(), slot),
                function.returnType(),
                Lists.map(function.columns(), slot),
                function.body(),
                custody);
    }

    public static ObjectName objectName(List<String> name) {
        return new ObjectName(name.get(0), name.get(1), name.get(2));
    }

    public static TableDefinition table(CatalogObject table, List<String> name) {
        return table(table.id(), objectName(name), (Definition.Table) table.definition());
    }

    public static TableDefinition table(long id, ObjectName name, Definition.Table table) {
        return new TableDefinition(
                id,
                name,
                Lists.map(table.columns(), column -> column(id, column)),
                Lists.map(table.checks(), PlannerForms::check));
    }

    public static TableCheck check(Definition.Check check) {
        return new TableCheck(check.name(), check.condition().text());
    }

    public static TableColumn column(long tableId, Definition.Column column) {
        Definition.Sequence identity = column.identity();
        return new TableColumn(
                column.fieldId(),
                column.name(),
                column.type(),
                column.nullable(),
                column.defaultText(),
                Lists.map(column.sequencesUsed(), use -> new SequenceUse(use.name(), use.sequenceId(), tableId)),
                identity == null ? null : identity.counter(tableId, column.fieldId()),
                Objects.requireNonNullElse(column.backfill(), Value.NULL));
    }
}
