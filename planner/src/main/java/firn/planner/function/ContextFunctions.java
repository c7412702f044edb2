package firn.planner.function;

import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.INTEGER;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.SqlFunction.function;

import firn.planner.SessionAccess;
import firn.planner.SessionContext;
import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.sql.Lists;
import firn.sql.SessionParameter;
import firn.sql.parser.Spelling;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/// Functions of the session and the statement's time. Each is a literal by the time the statement is bound.
final class ContextFunctions {
    static final SqlFunction CURRENT_ACCOUNT =
            text("CURRENT_ACCOUNT", "The account.", session -> Optional.of(session.account()));
    static final SqlFunction CURRENT_USER =
            text("CURRENT_USER", "The user.", session -> Optional.ofNullable(session.user()));
    static final SqlFunction CURRENT_ROLE =
            text("CURRENT_ROLE", "The role in use.", session -> Optional.ofNullable(session.role()));
    static final SqlFunction CURRENT_DATABASE =
            text("CURRENT_DATABASE", "The database in use.", session -> Optional.ofNullable(session.database()));
    static final SqlFunction CURRENT_SCHEMA =
            text("CURRENT_SCHEMA", "The schema in use.", session -> Optional.ofNullable(session.schema()));
    static final SqlFunction CURRENT_WAREHOUSE =
            text("CURRENT_WAREHOUSE", "The warehouse in use.", session -> Optional.ofNullable(session.warehouse()));
    static final SqlFunction CURRENT_SESSION = text(
            "CURRENT_SESSION",
            "The session's id.",
            session -> Optional.of(Long.toString(session.access().sessionId())));
    static final SqlFunction CURRENT_VERSION = text(
            "CURRENT_VERSION",
            "The Snowflake version that the server reports.",
            session -> Optional.of(session.version()));

    static final SqlFunction CURRENT_TRANSACTION = text(
            "CURRENT_TRANSACTION",
            "The id of the session's open transaction.",
            session -> session.access().currentTransaction().map(String::valueOf));

    static final SqlFunction LAST_TRANSACTION = text(
            "LAST_TRANSACTION",
            "The id of the last transaction that the session committed or rolled back.",
            session -> session.access().lastTransaction().map(String::valueOf));

    static final SqlFunction CURRENT_ACCOUNT_NAME =
            text("CURRENT_ACCOUNT_NAME", "The account.", session -> Optional.of(session.account()));
    static final SqlFunction CURRENT_ORGANIZATION_NAME = text(
            "CURRENT_ORGANIZATION_NAME",
            "NULL, since an installation's organization has no name.",
            _ -> Optional.empty());
    static final SqlFunction CURRENT_REGION = text(
            "CURRENT_REGION", "LOCAL, since an installation belongs to no cloud's region.", _ -> Optional.of("LOCAL"));
    static final SqlFunction CURRENT_CLIENT = text(
            "CURRENT_CLIENT",
            "The driver and its version.",
            session -> Optional.of(session.access().client()));
    static final SqlFunction CURRENT_STATEMENT = text(
            "CURRENT_STATEMENT",
            "The statement's text.",
            session -> Optional.of(session.access().statementText()));
    static final SqlFunction CURRENT_ROLE_TYPE =
            text("CURRENT_ROLE_TYPE", "The kind of the role in use.", _ -> Optional.of("ROLE"));
    static final SqlFunction CURRENT_AVAILABLE_ROLES = text(
            "CURRENT_AVAILABLE_ROLES",
            "The user's roles, as JSON.",
            session -> Optional.of(jsonList(session.access().roles(), ",")));
    static final SqlFunction CURRENT_SECONDARY_ROLES =
            text("CURRENT_SECONDARY_ROLES", "The secondary roles in use, as JSON.", session -> {
                SessionAccess.SecondaryRoles roles = session.access().secondaryRoles();
                return Optional.of("{\"roles\":%s,\"value\":\"%s\"}"
                        .formatted(Variant.of(String.join(",", roles.names())).text(), roles.all() ? "ALL" : ""));
            });

    static final SqlFunction INVOKER_ROLE = text(
            "INVOKER_ROLE",
            "Inside a view or function its owner, and elsewhere the role in use.",
            session -> session.access().invokerRole());

    static final SqlFunction CURRENT_SCHEMAS = text(
            "CURRENT_SCHEMAS",
            "The schemas of the search path, as JSON.",
            session -> Optional.of(jsonList(Lists.map(session.searchPath(), Spelling::qualified), ", ")));

    static final SqlFunction IS_ROLE_IN_SESSION =
            roleTest("IS_ROLE_IN_SESSION", "Whether the session has a role's privileges.", SessionAccess::activeRoles);

    static final SqlFunction IS_GRANTED_TO_INVOKER_ROLE = roleTest(
            "IS_GRANTED_TO_INVOKER_ROLE", "Whether INVOKER_ROLE has a role's privileges.", SessionAccess::invokerRoles);

    static final SqlFunction IS_DATABASE_ROLE_IN_SESSION = function("IS_DATABASE_ROLE_IN_SESSION")
            .describedAs("FALSE, since there are no database roles.")
            .signature(required("role", TEXT))
            .returns(DataType.BOOLEAN)
            .fromSession((_, _) -> Terms.FALSE);

    static final SqlFunction GETVARIABLE = function("GETVARIABLE", "SESSION_CONTEXT")
            .describedAs("A session variable as text, or NULL. The name is exact, and so usually in upper case.")
            .signature(required("name", TEXT).constant())
            .with(SqlFunction.Trait.READS_PRIVATELY)
            .returns(DataType.TEXT)
            .fromSession((call, session) -> call.cast(
                    call.constantText(0).flatMap(session.access()::variable).orElse(Terms.nullOf(DataType.TEXT)),
                    DataType.TEXT));

    static final SqlFunction LAST_QUERY_ID = function("LAST_QUERY_ID")
            .describedAs("The id of an earlier statement of the session: -1 is the latest, and 1 the first.")
            .signature(optional("which", INTEGER).constant())
            .returns(DataType.TEXT)
            .fromSession((call, session) -> new Literal(
                    DataType.TEXT,
                    session.access()
                            .queryId(call.constantInteger(0).orElse(-1))
                            .map(Value::of)
                            .orElse(Value.NULL)));

    static final SqlFunction CURRENT_DATE = function("CURRENT_DATE")
            .describedAs("Today, in the session's time zone.")
            .signature()
            .returns(DataType.DATE)
            .fromSession((_, session) -> new Literal(
                    DataType.DATE,
                    new Value.Date(local(session, session.access().statementTime())
                            .toLocalDate()
                            .toEpochDay())));

    static final SqlFunction CURRENT_TIME = function("CURRENT_TIME", "LOCALTIME")
            .describedAs("The time of day, in the session's time zone.")
            .signature(optional("precision", INTEGER).constant())
            .returns(call -> temporal(TypeKind.TIME, call))
            .fromSession((call, session) -> new Literal(
                    call.returnType(),
                    new Value.Time(
                            local(session, now(call, session)).toLocalTime().toNanoOfDay())));

    static final SqlFunction CURRENT_TIMESTAMP = timestamp(
            function("CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "GETDATE", "SYSTIMESTAMP"),
            TypeKind.TIMESTAMP_LTZ,
            "The statement's time.");
    static final SqlFunction SYSDATE =
            timestamp(function("SYSDATE"), TypeKind.TIMESTAMP_NTZ, "The statement's time in UTC.");

    private ContextFunctions() {}

    private static SqlFunction text(String name, String description, Function<SessionContext, Optional<String>> value) {
        return function(name)
                .describedAs(description)
                .signature()
                .returns(DataType.TEXT)
                .fromSession((_, session) -> new Literal(
                        DataType.TEXT, value.apply(session).map(Value::of).orElse(Value.NULL)));
    }

    private static SqlFunction roleTest(String name, String description, Function<SessionAccess, List<String>> roles) {
        return function(name)
                .describedAs(description)
                .signature(required("role", TEXT))
                .returns(DataType.BOOLEAN)
                .fromSession((call, session) -> {
                    List<Expression> names = Lists.map(roles.apply(session.access()), Terms::text);
                    return names.isEmpty()
                            ? Terms.FALSE
                            : new Expression.InList(call.cast(call.argument(0), DataType.TEXT), names);
                });
    }

    private static String jsonList(List<String> texts, String separator) {
        return texts.stream().map(text -> Variant.of(text).text()).collect(Collectors.joining(separator, "[", "]"));
    }

    private static SqlFunction timestamp(SqlFunction.Builder function, TypeKind kind, String description) {
        return function.describedAs(description)
                .signature(optional("precision", INTEGER).constant())
                .returns(call -> temporal(kind, call))
                .fromSession(
                        (call, session) -> new Literal(call.returnType(), Value.Timestamp.of(now(call, session), 0)));
    }

    private static DataType temporal(TypeKind kind, Invocation call) {
        int scale = call.constantInteger(0).orElse(DataType.MAX_TIME_SCALE);
        if (scale < 0 || scale > DataType.MAX_TIME_SCALE) {
            throw call.invalid("invalid precision [%d]".formatted(scale));
        }
        return DataType.temporal(kind, scale);
    }

    private static Instant now(Invocation call, SessionContext session) {
        Instant time = session.access().statementTime();
        return time.minusNanos(time.getLong(ChronoField.NANO_OF_SECOND)
                % Math.powExact(10L, DataType.MAX_TIME_SCALE - call.returnType().scale()));
    }

    private static ZonedDateTime local(SessionContext session, Instant time) {
        return time.atZone(ZoneId.of(session.settings().text(SessionParameter.TIMEZONE)));
    }
}
