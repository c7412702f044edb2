package firn.services.statement.listing;

import firn.catalog.Definition.KeyKind;
import firn.catalog.Namespace;
import firn.services.reply.Outcome;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.ForeignKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// SHOW PRIMARY, UNIQUE, IMPORTED and EXPORTED KEYS: one row for each column of each key.
final class KeyListings {
    private static final Listing<Part> OWN = new Listing<Part>()
            .timestamp("created_on", part -> part.table().createdAt())
            .text("database_name", part -> part.table().databaseName())
            .text("schema_name", part -> part.table().schemaName())
            .text("table_name", part -> part.table().name())
            .text("column_name", Part::columnName)
            .number("key_sequence", part -> part.index() + 1)
            .text("constraint_name", Part::keyName)
            .constant("rely", "false")
            .constant("comment", null);

    private static final Listing<Link> FOREIGN = new Listing<Link>()
            .timestamp("created_on", link -> link.child().table().createdAt())
            .text("pk_database_name", link -> link.parent().table().databaseName())
            .text("pk_schema_name", link -> link.parent().table().schemaName())
            .text("pk_table_name", link -> link.parent().table().name())
            .text("pk_column_name", link -> link.parent().columnName())
            .text("fk_database_name", link -> link.child().table().databaseName())
            .text("fk_schema_name", link -> link.child().table().schemaName())
            .text("fk_table_name", link -> link.child().table().name())
            .text("fk_column_name", link -> link.child().columnName())
            .number("key_sequence", link -> link.child().index() + 1)
            .constant("update_rule", "NO ACTION")
            .constant("delete_rule", "NO ACTION")
            .text("fk_name", link -> link.child().keyName())
            .text("pk_name", link -> link.parent().keyName())
            .constant("deferrability", "NOT DEFERRABLE")
            .constant("rely", "false")
            .constant("comment", null);

    private record Part(Located table, @Nullable String keyName, List<Integer> fieldIds, int index) {
        String columnName() {
            return table.columnNames(fieldIds).get(index);
        }
    }

    private record Link(Part parent, Part child) {}

    private KeyListings() {}

    static Outcome own(StatementContext context, List<Located> tables, KeyKind kind) {
        List<Part> parts = tables.stream()
                .flatMap(table -> table.keys().stream()
                        .filter(key -> key.kind() == kind)
                        .flatMap(key -> IntStream.range(0, key.fieldIds().size())
                                .mapToObj(index -> new Part(table, key.name(), key.fieldIds(), index))))
                .toList();
        return OWN.of(context, parts);
    }

    static Outcome imported(StatementContext context, List<Located> tables) {
        return FOREIGN.of(context, links(context, tables));
    }

    static Outcome exported(StatementContext context, List<Located> tables) {
        Set<Long> ids = tables.stream().map(table -> table.object().id()).collect(Collectors.toSet());
        List<Link> links = links(context, ShowScope.wholeAccount(context, Namespace.RELATION)).stream()
                .filter(link -> ids.contains(link.parent().table().object().id()))
                .toList();
        return FOREIGN.of(context, links);
    }

    private static List<Link> links(StatementContext context, List<Located> children) {
        List<Link> links = new ArrayList<>();
        for (Located child : children) {
            for (ForeignKey foreign : ForeignKey.shown(context.snapshot(), context.names(), child)) {
                for (int index = 0; index < foreign.parentFields().size(); index++) {
                    links.add(new Link(
                            new Part(foreign.parent(), foreign.parentKeyName(), foreign.parentFields(), index),
                            new Part(child, foreign.key().name(), foreign.key().fieldIds(), index)));
                }
            }
        }
        return links;
    }
}
