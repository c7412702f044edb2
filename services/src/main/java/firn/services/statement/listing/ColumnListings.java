package firn.services.statement.listing;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Definition.KeyKind;
import firn.catalog.Owner;
import firn.planner.plan.ResultColumn;
import firn.services.reply.ClientType;
import firn.services.reply.Outcome;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.Names;
import firn.services.statement.StatementContext;
import firn.sql.Lists;
import firn.sql.parser.Spelling;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Expr;
import firn.sql.tree.Statement;
import firn.sql.type.DataType;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// SHOW COLUMNS, and DESCRIBE of a table, view or result.
final class ColumnListings {
    private static final Listing<Member> SHOWN = new Listing<Member>()
            .text("table_name", member -> member.relation().name())
            .text("schema_name", member -> member.relation().schemaName())
            .text("column_name", Member::name)
            .text("data_type", member -> typeAsJson(member.column()))
            .text("null?", member -> member.column().nullable() ? "true" : "NOT_NULL")
            .text("default", member -> Objects.requireNonNullElse(member.defaultText(), ""))
            .constant("kind", "COLUMN")
            .constant("expression", "")
            .text(
                    "comment",
                    member -> Objects.requireNonNullElse(member.column().comment(), ""))
            .text("database_name", member -> member.relation().databaseName())
            .text("autoincrement", member -> Objects.requireNonNullElse(member.identity(), ""))
            .absent("schema_evolution_record");

    private static final Listing<Member> DESCRIBED = new Listing<Member>()
            .text("name", Member::name)
            .text("type", member -> member.column().type().toString())
            .constant("kind", "COLUMN")
            .flag("null?", member -> member.column().nullable())
            .text("default", member -> member.identity() == null ? member.defaultText() : member.identity())
            .flag("primary key", member -> member.isIn(KeyKind.PRIMARY))
            .flag("unique key", member -> member.isIn(KeyKind.UNIQUE))
            .constant("check", null)
            .constant("expression", null)
            .text("comment", member -> member.column().comment())
            .constant("policy name", null)
            .constant("privacy domain", null);

    private record Member(
            Located relation,
            Definition.Column column,
            @Nullable String defaultText) {
        String name() {
            return column.name();
        }

        @Nullable
        String identity() {
            Definition.Sequence identity = column.identity();
            return identity == null
                    ? null
                    : "IDENTITY START %d INCREMENT %d %s"
                            .formatted(
                                    identity.start(), identity.increment(), identity.ordered() ? "ORDER" : "NOORDER");
        }

        boolean isIn(KeyKind kind) {
            return relation.keys().stream()
                    .anyMatch(key -> key.kind() == kind && key.fieldIds().contains(column.fieldId()));
        }
    }

    private ColumnListings() {}

    static Outcome show(StatementContext context, Statement.Show show, List<Located> relations) {
        return SHOWN.of(context, ShowFilter.apply(show, members(context, relations), Member::name));
    }

    static Outcome describe(StatementContext context, Located relation) {
        return DESCRIBED.of(context, members(context, List.of(relation)));
    }

    /// The columns of a result are described as a view's are.
    static Outcome describe(StatementContext context, List<ResultColumn> result) {
        List<Definition.Column> columns =
                Lists.map(result, column -> Definition.Column.of(0, column.name(), column.type(), column.nullable()));
        var view = new CatalogObject(
                0, 0, "", Instant.EPOCH, Owner.NOBODY, null, new Definition.View("", "", columns, false), null);
        return describe(context, new Located(view, null));
    }

    /// As written, except that a lone NEXTVAL has its sequence's present full name, if that can be seen.
    static @Nullable String shownDefault(Names names, Definition.Column column) {
        String text = column.defaultText();
        if (text == null
                || column.sequencesUsed().isEmpty()
                || !(SqlParser.DEFAULT.expression(text) instanceof Expr.Column)) {
            return text;
        }
        return names.locate(column.sequencesUsed().getFirst().sequenceId())
                .map(sequence -> Spelling.qualified(sequence.fullName()) + "." + SqlParser.NEXT_VALUE)
                .orElse(text);
    }

    private static List<Member> members(StatementContext context, List<Located> relations) {
        return relations.stream()
                .flatMap(relation -> relation.columns().stream()
                        .map(column -> new Member(relation, column, shownDefault(context.names(), column))))
                .toList();
    }

    private static String typeAsJson(Definition.Column column) {
        DataType type = column.type();
        String nullable = "\"nullable\":" + column.nullable();
        String details = switch (type.kind()) {
            case NUMBER, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                "\"precision\":" + type.precision() + ",\"scale\":" + type.scale() + "," + nullable;
            case TEXT, BINARY ->
                "\"length\":" + type.length() + ",\"byteLength\":" + ClientType.byteLength(type) + "," + nullable
                        + ",\"fixed\":false";
            case NULL, BOOLEAN, FLOAT, DATE, VARIANT, OBJECT, ARRAY -> nullable;
        };
        return "{\"type\":\"" + ClientType.name(type) + "\"," + details + "}";
    }
}
