package firn.services.statement.listing;

import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Constraints;
import firn.services.statement.ddl.ForeignKey;
import firn.services.statement.stage.FileFormats;
import firn.sql.Lists;
import firn.sql.SessionParameter;
import firn.sql.parser.Spelling;
import firn.sql.tree.FunctionTrait;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// GET_DDL: writes the statements that would make an object again, with all that it holds but stages and temporary
/// objects.
///
/// @param qualified whether the objects get their full names
public record DdlWriter(StatementContext context, boolean qualified) {
    public String write(Located object) {
        if (object.isBuiltIn() || context.names().access().conceals(object)) {
            throw Errors.cannotPerform();
        }
        return switch (object.object().definition()) {
            case Definition.Database _ -> container(object, "database", members(object, Namespace.SCHEMA));
            case Definition.Schema _ -> container(object, "schema", inOrderOfUse(object));
            case Definition.Table table -> table(object, table);
            case Definition.View view -> view(object, view);
            case Definition.Sequence sequence ->
                "create or replace sequence %s start with %d increment by %d %s%s;"
                        .formatted(
                                name(object),
                                sequence.start(),
                                sequence.increment(),
                                order(sequence),
                                comment(object, " ", ""));
            case Definition.Function function -> function(object, function);
            case Definition.FileFormat _ -> fileFormat(object);
            case Definition.Warehouse warehouse -> warehouse(object, warehouse);
            case Definition.Stage _,
                    Definition.Account _,
                    Definition.Role _,
                    Definition.Share _,
                    Definition.User _,
                    Definition.NetworkPolicy _ -> throw Errors.cannotPerform();
        };
    }

    static String keyword(Definition.KeyKind kind) {
        return switch (kind) {
            case PRIMARY -> "primary key";
            case UNIQUE -> "unique";
            case FOREIGN -> "foreign key";
        };
    }

    private String container(Located container, String noun, List<Located> members) {
        String head = "create or replace %s%s %s%s;\n"
                .formatted(
                        container.isTransient() ? "transient " : "",
                        noun,
                        name(container) + (container.isManaged() ? " with managed access" : ""),
                        comment(container, " ", ""));
        return members.isEmpty() ? head : head + "\n" + String.join("\n", Lists.map(members, this::write));
    }

    /// An object is usually younger than those that it needs, and a table needs only sequences and tables.
    private List<Located> inOrderOfUse(Located schema) {
        return Stream.of(Namespace.SEQUENCE, Namespace.RELATION, Namespace.FILE_FORMAT, Namespace.FUNCTION)
                .flatMap(namespace -> members(schema, namespace).stream())
                .sorted(Comparator.comparing(
                                (Located member) -> switch (member.object().definition()) {
                                    case Definition.Sequence _ -> 0;
                                    case Definition.Table _ -> 1;
                                    default -> 2;
                                })
                        .thenComparing(Located::createdAt))
                .toList();
    }

    private List<Located> members(Located container, Namespace namespace) {
        return Lists.without(
                context.names().children(List.of(container), namespace),
                member -> member.isBuiltIn()
                        || context.names().access().conceals(member)
                        || member.object().isTemporary());
    }

    private String table(Located located, Definition.Table table) {
        List<String> elements = new ArrayList<>(Lists.map(table.columns(), this::column));
        ForeignKey.shownKeys(context.snapshot(), context.names(), located)
                .forEach(key -> elements.add(key(located, key)));
        table.checks()
                .forEach(check -> elements.add(constraintName(check.name()) + "check ("
                        + check.condition().text() + ")"));
        return "create or replace %sTABLE %s %s(\n\t%s\n)%s;"
                .formatted(
                        located.object().isTemporary() ? "TEMPORARY " : located.isTransient() ? "TRANSIENT " : "",
                        name(located),
                        table.clusterBy().isEmpty()
                                ? ""
                                : "cluster by ("
                                        + String.join(", ", Lists.map(table.clusterBy(), Definition.Formula::text))
                                        + ")",
                        String.join(",\n\t", elements),
                        comment(located, "", "\n"));
    }

    private String column(Definition.Column column) {
        var text = new StringBuilder(Spelling.name(column.name())).append(' ').append(column.type());
        if (!column.nullable()) {
            text.append(" NOT NULL");
        }
        Optional.ofNullable(ColumnListings.shownDefault(context.names(), column))
                .ifPresent(value -> text.append(" DEFAULT ").append(value));
        Optional.ofNullable(column.identity())
                .ifPresent(identity -> text.append(" autoincrement start %d increment %d %s"
                        .formatted(identity.start(), identity.increment(), order(identity))));
        return text + comment(column);
    }

    private String key(Located table, Definition.Key key) {
        return "%s%s (%s)%s"
                .formatted(
                        constraintName(key.name()),
                        keyword(key.kind()),
                        Spelling.list(table.columnNames(key.fieldIds())),
                        ForeignKey.shown(context.snapshot(), context.names(), table).stream()
                                .filter(foreign -> foreign.key().equals(key))
                                .findFirst()
                                .map(foreign -> references(table, foreign))
                                .orElse(""));
    }

    private String references(Located table, ForeignKey foreign) {
        Located parent = foreign.parent();
        boolean isBeside = parent.object().parentId() == table.object().parentId();
        return " references %s(%s)"
                .formatted(
                        isBeside ? name(parent) : Spelling.qualified(parent.fullName()),
                        Spelling.list(parent.columnNames(foreign.parentFields())));
    }

    private String view(Located located, Definition.View view) {
        // The blanks before the query are kept as they were written.
        String head = view.text().endsWith(view.queryText())
                ? view.text()
                        .substring(0, view.text().length() - view.queryText().length())
                : "";
        String gap = head.substring(head.stripTrailing().length());
        return "create or replace %s%sview %s(\n\t%s\n)%s as%s%s;"
                .formatted(
                        view.secure() ? "secure " : "",
                        located.object().isTemporary() ? "temporary " : "",
                        name(located),
                        String.join(
                                ",\n\t",
                                Lists.map(view.columns(), column -> Spelling.name(column.name()) + comment(column))),
                        comment(located, " ", "\n"),
                        gap.isEmpty() ? " " : gap,
                        view.queryText());
    }

    private String function(Located located, Definition.Function function) {
        DataType type = function.returnType();
        return "CREATE OR REPLACE %s%sFUNCTION %s%s\nRETURNS %s\nLANGUAGE SQL\n%s%sAS %s;"
                .formatted(
                        located.object().isTemporary() ? "TEMPORARY " : "",
                        function.has(FunctionTrait.SECURE) ? "SECURE " : "",
                        qualified ? name(located) : Spelling.quoted(located.name()),
                        parameters(function.parameters()),
                        type == null ? "TABLE " + parameters(function.columns()) : type,
                        function.traits().stream()
                                .filter(trait -> trait != FunctionTrait.SECURE)
                                .map(trait -> trait + "\n")
                                .collect(Collectors.joining()),
                        comment(located, "", "\n"),
                        Spelling.string(function.body()));
    }

    private static String parameters(List<Definition.Parameter> parameters) {
        return parameters.stream()
                .map(parameter -> Spelling.quoted(parameter.name()) + " " + parameter.type()
                        + (parameter.defaultText() == null ? "" : " DEFAULT " + parameter.defaultText()))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private String fileFormat(Located located) {
        return "CREATE OR REPLACE %sFILE FORMAT %s\n%s%s;"
                .formatted(
                        located.object().isTemporary() ? "TEMPORARY " : "",
                        name(located),
                        String.join(
                                "",
                                Lists.map(FileFormats.of(located.object()).clauses(), clause -> "\t" + clause + "\n")),
                        comment(located, "", "\n"));
    }

    private String warehouse(Located located, Definition.Warehouse warehouse) {
        List<String> options = List.of(
                "warehouse_type='STANDARD'",
                "warehouse_size=" + Spelling.string(warehouse.size()),
                "max_cluster_count=" + warehouse.maxClusters(),
                "min_cluster_count=" + warehouse.minClusters(),
                "scaling_policy=" + warehouse.scalingPolicy(),
                "auto_suspend=" + Objects.toString(warehouse.autoSuspendSeconds(), "NULL"),
                "auto_resume=" + (warehouse.autoResume() ? "TRUE" : "FALSE"),
                "initially_suspended=TRUE",
                "enable_query_acceleration=FALSE",
                "query_acceleration_max_scale_factor=8",
                "max_concurrency_level="
                        + Objects.requireNonNullElse(
                                warehouse.concurrencyLevel(), Definition.Warehouse.DEFAULT_CONCURRENCY_LEVEL),
                "statement_queued_timeout_in_seconds=" + Objects.toString(warehouse.queuedTimeoutSeconds(), "0"),
                "statement_timeout_in_seconds="
                        + Objects.toString(
                                warehouse.statementTimeoutSeconds(),
                                SessionParameter.STATEMENT_TIMEOUT_IN_SECONDS.defaultValue()));
        return "create or replace warehouse %s\nwith\n\t%s%s\n;"
                .formatted(name(located), String.join("\n\t", options), comment(located, "\n\t", ""));
    }

    private String name(Located object) {
        return Spelling.qualified(qualified ? object.fullName() : List.of(object.name()));
    }

    private static String constraintName(String name) {
        return name.startsWith(Constraints.GENERATED_PREFIX) ? "" : "constraint " + Spelling.name(name) + " ";
    }

    private static String order(Definition.Sequence sequence) {
        return sequence.ordered() ? "order" : "noorder";
    }

    private static String comment(Located object, String before, String after) {
        String comment = object.object().comment();
        return comment == null ? "" : before + "COMMENT=" + Spelling.string(comment) + after;
    }

    private static String comment(Definition.Column column) {
        String comment = column.comment();
        return comment == null ? "" : " COMMENT " + Spelling.string(comment);
    }
}
