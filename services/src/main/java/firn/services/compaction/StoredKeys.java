package firn.services.compaction;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.planner.Bindings;
import firn.planner.ConstantEvaluator;
import firn.planner.Metadata;
import firn.planner.Planner;
import firn.planner.SessionAccess;
import firn.planner.SessionContext;
import firn.planner.plan.ClusteringKey;
import firn.planner.table.ObjectName;
import firn.services.statement.PlannerForms;
import firn.services.statement.Statements;
import firn.services.statement.ddl.Formulas;
import firn.sql.ErrorCode;
import firn.sql.Settings;
import firn.sql.SqlException;
import java.lang.reflect.Proxy;

/// Binds a table's clustering key for upkeep, which has no session. A key reads nothing but its row.
final class StoredKeys {
    private StoredKeys() {}

    static ClusteringKey bind(CatalogObject table, ConstantEvaluator evaluator) {
        var definition = (Definition.Table) table.definition();
        var session = new SessionContext(
                "",
                null,
                null,
                null,
                null,
                null,
                Statements.DIALECT_VERSION,
                absent(SessionAccess.class),
                true,
                Settings.DEFAULTS);
        return new Planner(absent(Metadata.class), evaluator, session, Bindings.NONE)
                .bindKey(
                        PlannerForms.table(table.id(), new ObjectName("", "", table.name()), definition),
                        Formulas.parsed(definition.clusterBy()));
    }

    private static <T> T absent(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, _, _) -> {
            throw new SqlException(ErrorCode.UNSUPPORTED_FEATURE, "A clustering key cannot depend on a session.");
        }));
    }
}
