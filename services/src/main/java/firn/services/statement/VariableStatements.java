package firn.services.statement;

import firn.catalog.SessionState;
import firn.planner.Variables;
import firn.planner.function.Coercions;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.QueryPlan;
import firn.services.reply.ClientType;
import firn.services.reply.Outcome;
import firn.services.session.SessionVariables;
import firn.services.statement.listing.ShowFilter;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Identifier;
import firn.sql.tree.Statement;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// SET, UNSET and SHOW VARIABLES.
public record VariableStatements(StatementContext context) {
    private record Shown(
            String name,
            SessionState.Variable stored,
            @Nullable String text) {}

    /// Every value is computed before any is set. A query without rows gives NULLs.
    Outcome set(Statement.SetVariables set) {
        QueryPlan plan = context.planner().planQuery(set.values());
        if (plan.columns().size() != set.names().size()) {
            throw SqlException.compilation(
                    ErrorCode.INVALID_COLUMN_LIST,
                    set.position(),
                    "SET names %d variable(s) but gives %d value(s)."
                            .formatted(set.names().size(), plan.columns().size()));
        }
        if (plan.columns().stream().anyMatch(column -> column.type().kind().isSemiStructured())) {
            throw SqlException.unsupported(set.position(), "a semi-structured value in a session variable");
        }
        var firstTwo = new QueryPlan(new Plan.Limit(plan.root(), 0, 2L), plan.columns(), plan.settings());
        List<List<Value>> rows = context.metadata().rows(firstTwo);
        if (rows.size() > 1) {
            throw new SqlException(
                    ErrorCode.SUBQUERY_RETURNS_MANY_ROWS, "Single-row subquery returns more than one row.");
        }
        Map<String, Literal> values = new HashMap<>();
        for (int index = 0; index < set.names().size(); index++) {
            Value value = rows.isEmpty() ? Value.NULL : rows.getFirst().get(index);
            values.put(
                    name(set.names().get(index)),
                    new Literal(plan.columns().get(index).type(), value));
        }
        return new SessionStatements(context)
                .change(state -> SessionVariables.with(
                        state, values, context.environment().clock().instant()));
    }

    Outcome unset(Statement.UnsetVariables unset) {
        return new SessionStatements(context).change(state -> {
            Map<String, SessionState.Variable> variables = new HashMap<>(state.variables());
            for (Identifier written : unset.names()) {
                if (variables.remove(name(written)) == null) {
                    throw Variables.notFound(written.position(), name(written));
                }
            }
            return state.withVariables(variables);
        });
    }

    public Outcome show(Statement.Show show) {
        List<String> names = ShowFilter.apply(
                show, context.state().variables().keySet().stream().sorted().toList(), name -> name);
        List<Value> texts = context.environment()
                .kernel()
                .evaluate(
                        Lists.map(
                                names,
                                name -> Coercions.cast(
                                        SessionVariables.find(context.state(), name)
                                                .orElseThrow(),
                                        DataType.TEXT,
                                        false,
                                        Origin.UNKNOWN)),
                        context.settings());
        List<Shown> shown = new ArrayList<>();
        for (String name : names) {
            String text = texts.get(shown.size()) instanceof Value.Text(String value) ? value : null;
            shown.add(new Shown(
                    name, Objects.requireNonNull(context.state().variables().get(name)), text));
        }
        return new Listing<Shown>()
                .number("session_id", _ -> context.session().id())
                .timestamp(
                        "created_on",
                        variable -> Instant.ofEpochMilli(variable.stored().createdAt()))
                .timestamp(
                        "updated_on",
                        variable -> Instant.ofEpochMilli(variable.stored().updatedAt()))
                .text("name", Shown::name)
                .text("value", Shown::text)
                .text(
                        "type",
                        variable -> ClientType.name(variable.stored().type()).toLowerCase(Locale.ROOT))
                .constant("comment", "")
                .of(context, shown);
    }

    private static String name(Identifier written) {
        return written.text().toUpperCase(Locale.ROOT);
    }
}
