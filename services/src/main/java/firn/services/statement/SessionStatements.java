package firn.services.statement;

import firn.catalog.SessionState;
import firn.planner.SearchPath;
import firn.services.reply.Outcome;
import firn.services.statement.ddl.ContainerDdl;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SessionParameter;
import firn.sql.SqlException;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Option;
import firn.sql.tree.Statement;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/// USE and ALTER SESSION.
final class SessionStatements {
    private final StatementContext context;

    SessionStatements(StatementContext context) {
        this.context = context;
    }

    Outcome use(Statement.Use use) {
        List<String> name = context.fullName(use.kind(), use.name(), "USE");
        String first = name.getFirst();
        boolean exists = use.kind() == ObjectKind.ROLE
                ? context.names().rights().available().find(first).isPresent()
                : context.names().probe(use.kind(), name).isPresent();
        if (!exists) {
            throw Errors.cannotPerform();
        }
        return switch (use.kind()) {
            case DATABASE -> {
                boolean hasPublic = context.names()
                        .find(ObjectKind.SCHEMA, List.of(first, ContainerDdl.PUBLIC))
                        .isPresent();
                yield change(state -> state.withSchema(first, hasPublic ? ContainerDdl.PUBLIC : null));
            }
            case SCHEMA -> change(state -> state.withSchema(first, name.getLast()));
            case WAREHOUSE -> change(state -> state.withWarehouse(first));
            case ROLE -> change(state -> state.withRole(first));
            default -> throw Errors.cannotPerform();
        };
    }

    Outcome use(Statement.UseSecondaryRoles use) {
        if (context.session().origin().restrictsRole()
                && (use.all() || !use.roles().isEmpty())) {
            throw Errors.refused(use.position(), "The session's token restricts it to one role.");
        }
        for (Identifier role : use.roles()) {
            if (context.names().rights().available().find(role.text()).isEmpty()) {
                throw Errors.refused(role.position(), "Role '%s' is not granted to the user.".formatted(role.text()));
            }
        }
        return change(state -> state.withSecondaryRoles(
                new SessionState.SecondaryRoles(use.all(), Lists.map(use.roles(), Identifier::text))));
    }

    Outcome set(Statement.SetParameters set) {
        var options = new Options(context.planner(), set.parameters());
        Map<String, String> values = new HashMap<>();
        for (Option option : options.takeRest()) {
            SessionParameter parameter = parameter(option.position(), option.name());
            values.put(parameter.name(), parameter.validate(options.text(option)));
        }
        requireSchemas(values.getOrDefault(SessionParameter.SEARCH_PATH.name(), ""));
        commitIfAutocommitIn(values.keySet());
        return changeParameters(parameters -> parameters.putAll(values));
    }

    Outcome unset(Statement.UnsetParameters unset) {
        List<String> names = unset.names().stream()
                .map(name -> parameter(name.position(), name.text()).name())
                .toList();
        commitIfAutocommitIn(names);
        return changeParameters(parameters -> names.forEach(parameters::remove));
    }

    private void requireSchemas(String searchPath) {
        for (List<String> parts : SearchPath.named(searchPath)) {
            context.names().require(ObjectKind.SCHEMA, context.fullName(ObjectKind.SCHEMA, parts, "ALTER SESSION"));
        }
    }

    private void commitIfAutocommitIn(Collection<String> parameters) {
        if (parameters.contains(SessionParameter.AUTOCOMMIT.name())) {
            context.scope().commitFirst();
        }
    }

    private Outcome changeParameters(Consumer<Map<String, String>> edit) {
        return change(state -> {
            Map<String, String> parameters = new HashMap<>(state.parameters());
            edit.accept(parameters);
            return state.withParameters(parameters);
        });
    }

    Outcome change(UnaryOperator<SessionState> change) {
        return context.commit(_ -> {
            context.changeSession(change);
            return context.executed();
        });
    }

    static SessionParameter parameter(Position position, String name) {
        return SessionParameter.named(name)
                .orElseThrow(() -> SqlException.compilation(
                        ErrorCode.INVALID_PARAMETER, position, "invalid parameter '%s'".formatted(name)));
    }
}
