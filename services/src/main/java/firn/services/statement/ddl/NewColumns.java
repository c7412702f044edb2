package firn.services.statement.ddl;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Definition.Column;
import firn.planner.plan.Expression;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.PlannerForms;
import firn.services.statement.StatementContext;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.parser.SqlParser;
import firn.sql.tree.ColumnDefinition;
import firn.sql.tree.Numbering;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.WrittenExpr;
import firn.sql.type.Collation;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Turns the columns that CREATE TABLE and ADD COLUMN spell out into definitions.
record NewColumns(StatementContext context, List<String> tableName) {
    /// The type that is written. A text without COLLATE takes the default of its table, schema or database.
    DataType typeOf(ColumnDefinition written, @Nullable String tableCollation) {
        DataType type = Objects.requireNonNull(written.type()).resolve(context.settings());
        if (written.collates() || !type.is(TypeKind.TEXT)) {
            return type;
        }
        String specification = tableCollation != null
                ? tableCollation
                : context.names()
                        .locate(ObjectKind.SCHEMA, tableName.subList(0, 2))
                        .defaultCollation();
        return type.collated(Collation.named(specification, false));
    }

    Column of(ColumnDefinition written, int fieldId, DataType type) {
        Column column = Column.of(fieldId, written.name().text(), type, !written.notNull())
                .withComment(written.comment());
        Numbering identity = written.identity();
        if (identity == null) {
            return withDefault(column, written.defaultValue());
        }
        if (written.defaultValue() != null || !(type.is(TypeKind.NUMBER) || type.is(TypeKind.FLOAT))) {
            throw Errors.refused(written.position(), "AUTOINCREMENT needs a numeric column with no DEFAULT.");
        }
        return column.withIdentity(SequenceDdl.definition(identity));
    }

    Column withDefault(Column column, @Nullable WrittenExpr value) {
        if (value == null) {
            return column.withDefault(null, List.of());
        }
        List<Definition.SequenceUse> sequences = SqlParser.DEFAULT.sequenceNames(value.text()).stream()
                .map(name -> new Definition.SequenceUse(
                        name.texts(), sequence(name, value).id()))
                .distinct()
                .toList();
        Column changed = column.withDefault(value.text(), sequences);
        bindDefault(changed);
        return changed;
    }

    /// To look at, and not to draw from: an identity column's counter is that of no table.
    Expression bindDefault(Column column) {
        return context.plannerInside(tableName).bindDefault(PlannerForms.column(TableDdl.NO_ID, column));
    }

    /// A name is completed from the session, and failing that from the table's own.
    private CatalogObject sequence(ObjectName.Parts written, WrittenExpr value) {
        List<String> parts = written.texts();
        List<List<String>> candidates = new ArrayList<>();
        if (context.state().schema() != null) {
            candidates.add(context.fullName(ObjectKind.SEQUENCE, written, "CREATE TABLE"));
        }
        if (parts.size() <= tableName.size()) {
            List<String> beside = new ArrayList<>(tableName.subList(0, tableName.size() - parts.size()));
            beside.addAll(parts);
            candidates.add(beside);
        }
        return candidates.stream()
                .map(name -> context.names().probe(ObjectKind.SEQUENCE, name).map(Located::object))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow(() -> SqlException.compilation(
                        ErrorCode.INVALID_IDENTIFIER,
                        value.value().position(),
                        "invalid identifier '%s.NEXTVAL'".formatted(String.join(".", parts))));
    }
}
