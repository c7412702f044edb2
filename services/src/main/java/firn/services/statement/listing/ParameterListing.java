package firn.services.statement.listing;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Session;
import firn.services.reply.Outcome;
import firn.services.statement.Errors;
import firn.services.statement.Listing;
import firn.services.statement.StatementContext;
import firn.services.statement.account.NetworkPolicyDdl;
import firn.services.statement.account.UserAuthority;
import firn.services.statement.ddl.WarehouseOptions;
import firn.sql.SessionParameter;
import firn.sql.SqlException;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// SHOW PARAMETERS, of the session, a user, a warehouse or the account.
record ParameterListing(StatementContext context) {
    private static final Listing<Row> COLUMNS = new Listing<Row>()
            .text("key", Row::key)
            .text("value", Row::value)
            .text("default", Row::byDefault)
            .text("level", Row::level)
            .text("description", Row::description)
            .text("type", Row::type);

    private record Row(String key, String value, String byDefault, String level, String description, String type) {}

    Outcome show(Statement.Show show) {
        Statement.Scope scope = show.scope();
        Session session = context.session();
        List<Row> rows = new ArrayList<>();
        if (scope == null || scope.kind() == Statement.ScopeKind.SESSION) {
            rows.addAll(parameters(session.origin().defaults(), session.state().parameters()));
        } else if (scope.kind() == Statement.ScopeKind.USER) {
            var user = (Definition.User) new UserAuthority(context, context.names())
                    .subject(show)
                    .object()
                    .definition();
            rows.addAll(parameters(user.parameters(), Map.of()));
            rows.add(networkPolicy(user.networkPolicyId()));
        } else if (scope.kind() == Statement.ScopeKind.ACCOUNT && scope.name() == null) {
            rows.addAll(parameters(Map.of(), Map.of()));
            rows.add(networkPolicy(Optional.empty()));
        } else if (scope.kind() == Statement.ScopeKind.WAREHOUSE) {
            rows.addAll(ofWarehouse(scope.name()));
        } else {
            throw SqlException.unsupported(
                    scope.position(),
                    "SHOW PARAMETERS for anything but the session, a user, a warehouse or the account");
        }
        rows.sort(Comparator.comparing(Row::key));
        return COLUMNS.of(context, ShowFilter.apply(show, rows, Row::key));
    }

    private static List<Row> parameters(Map<String, String> ofUser, Map<String, String> ofSession) {
        return Arrays.stream(SessionParameter.values())
                .map(parameter -> {
                    String name = parameter.name();
                    return new Row(
                            name,
                            ofSession.getOrDefault(name, ofUser.getOrDefault(name, parameter.defaultValue())),
                            parameter.defaultValue(),
                            ofSession.containsKey(name) ? "SESSION" : ofUser.containsKey(name) ? "USER" : "",
                            parameter.description(),
                            parameter.type().name());
                })
                .toList();
    }

    private List<Row> ofWarehouse(@Nullable ObjectName written) {
        List<String> name = written == null
                ? List.of(Optional.ofNullable(context.state().warehouse()).orElseThrow(Errors::noWarehouse))
                : context.fullName(ObjectKind.WAREHOUSE, written, "SHOW PARAMETERS");
        var settings = (Definition.Warehouse)
                context.names().require(ObjectKind.WAREHOUSE, name).definition();
        SessionParameter queued = SessionParameter.STATEMENT_QUEUED_TIMEOUT_IN_SECONDS;
        SessionParameter timeout = SessionParameter.STATEMENT_TIMEOUT_IN_SECONDS;
        return List.of(
                ofWarehouse(
                        WarehouseOptions.CONCURRENCY_LEVEL,
                        settings.concurrencyLevel(),
                        String.valueOf(Definition.Warehouse.DEFAULT_CONCURRENCY_LEVEL),
                        "The long statements that a cluster runs at once."),
                ofWarehouse(
                        queued.name(), settings.queuedTimeoutSeconds(), queued.defaultValue(), queued.description()),
                ofWarehouse(
                        timeout.name(),
                        settings.statementTimeoutSeconds(),
                        timeout.defaultValue(),
                        timeout.description()));
    }

    private static Row ofWarehouse(String name, @Nullable Long value, String byDefault, String description) {
        return new Row(
                name,
                Objects.toString(value, byDefault),
                byDefault,
                value == null ? "" : "WAREHOUSE",
                description,
                "NUMBER");
    }

    private Row networkPolicy(Optional<Long> ofUser) {
        Optional<Long> id = ofUser.or(
                () -> Optional.ofNullable(context.session().user().account().networkPolicyId()));
        return new Row(
                NetworkPolicyDdl.PARAMETER,
                id.flatMap(context.snapshot()::find).map(CatalogObject::name).orElse(""),
                "",
                ofUser.isPresent() ? "USER" : id.isPresent() ? "ACCOUNT" : "",
                "The addresses from which clients may connect.",
                "STRING");
    }
}
