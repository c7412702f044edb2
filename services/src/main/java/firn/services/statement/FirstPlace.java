package firn.services.statement;

import firn.catalog.Catalog;
import firn.catalog.Session;
import firn.catalog.SessionState;
import firn.services.statement.ddl.ContainerDdl;
import firn.sql.tree.ObjectKind;
import java.util.List;
import java.util.Optional;

/// Where a new session starts. As in Snowflake, a database, schema or warehouse that its roles cannot see is left
/// unset, and fails no login.
public final class FirstPlace {
    private FirstPlace() {}

    public static SessionState of(
            Catalog catalog,
            Session session,
            Optional<String> database,
            Optional<String> schema,
            Optional<String> warehouse) {
        Names names = Names.forReading(catalog.snapshot(), session);
        Optional<String> seen = database.filter(
                name -> names.probe(ObjectKind.DATABASE, List.of(name)).isPresent());
        String wanted = schema.orElse(ContainerDdl.PUBLIC);
        return session.state()
                .withSchema(
                        seen.orElse(null),
                        seen.filter(name -> names.hasSchema(List.of(name, wanted)))
                                        .isPresent()
                                ? wanted
                                : null)
                .withWarehouse(warehouse
                        .filter(name ->
                                names.probe(ObjectKind.WAREHOUSE, List.of(name)).isPresent())
                        .orElse(null));
    }
}
