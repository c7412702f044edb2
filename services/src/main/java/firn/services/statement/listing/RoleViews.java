package firn.services.statement.listing;

import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.catalog.Owner;
import firn.catalog.Privilege;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.listing.CatalogReader.Entry;
import firn.services.statement.listing.InformationSchema.View;
import firn.sql.Lists;
import firn.sql.tree.ObjectKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// INFORMATION_SCHEMA's views of roles and privileges.
final class RoleViews {
    private static final Listing<Entry<GrantListings.Row>> PRIVILEGES = new Listing<Entry<GrantListings.Row>>()
            .text("GRANTOR", entry -> entry.part().grantor())
            .text("GRANTEE", entry -> entry.part().grantee().name())
            .text("GRANTED_TO", entry -> entry.part().grantee().kind().name())
            .text("OBJECT_CATALOG", entry -> entry.located().databaseName())
            .text("OBJECT_SCHEMA", entry -> entry.located().schemaName())
            .text("OBJECT_NAME", entry -> entry.located().name())
            .text("OBJECT_TYPE", entry -> entry.located().kind().words())
            .text("PRIVILEGE_TYPE", entry -> entry.part().grant().privilege().words())
            .yesOrNo("IS_GRANTABLE", entry -> entry.part().grant().withOption())
            .timestamp("CREATED", entry -> entry.part().grant().grantedAt());

    static final List<View<?>> ALL = List.of(
            new View<>(
                    "APPLICABLE_ROLES",
                    "The grants of roles that reach the session's user",
                    (reader, _) -> reader.parts(
                            roles(reader, reader.names().rights().available().all()), role -> holders(reader, role)),
                    new Listing<Entry<GrantListings.Row>>()
                            .text("GRANTEE", entry -> entry.part().grantee().name())
                            .text("ROLE_NAME", entry -> entry.located().name())
                            .text("ROLE_OWNER", RoleViews::owner)
                            .yesOrNo(
                                    "IS_GRANTABLE",
                                    entry -> entry.part().grant().withOption())),
            new View<>(
                    "ENABLED_ROLES",
                    "The roles whose privileges the session has",
                    (reader, _) ->
                            reader.entries(roles(reader, reader.names().rights().active()), Definition.class),
                    new Listing<Entry<Definition>>()
                            .text("ROLE_NAME", entry -> entry.located().name())
                            .text("ROLE_OWNER", RoleViews::owner)),
            new View<>(
                    "OBJECT_PRIVILEGES",
                    "The privileges on this database, on all that is in it, and on warehouses",
                    (reader, database) -> privileges(reader, database, _ -> true),
                    PRIVILEGES),
            new View<>(
                    "USAGE_PRIVILEGES",
                    "Those of them that are USAGE",
                    (reader, database) -> privileges(reader, database, privilege -> privilege == Privilege.USAGE),
                    PRIVILEGES));

    private RoleViews() {}

    private static List<Located> roles(CatalogReader reader, Collection<Owner> roles) {
        return roles.stream()
                .sorted(Comparator.comparing(Owner::name))
                .flatMap(role -> reader.names().locate(role.id()).stream())
                .toList();
    }

    private static List<GrantListings.Row> holders(CatalogReader reader, Located role) {
        return reader.grants().apply(role).stream()
                .filter(row -> row.grant().privilege() == Privilege.MEMBERSHIP
                        && (row.grantee().id() == reader.userId()
                                || reader.names()
                                        .rights()
                                        .available()
                                        .includes(row.grantee().id())))
                .toList();
    }

    private static List<Entry<GrantListings.Row>> privileges(
            CatalogReader reader, Located database, Predicate<Privilege> wanted) {
        List<Located> objects = new ArrayList<>(reader.names().inAccount(Namespace.WAREHOUSE));
        objects.add(database);
        objects.addAll(reader.schemas(database));
        Stream.of(ObjectKind.TABLE, ObjectKind.STAGE, ObjectKind.FILE_FORMAT, ObjectKind.SEQUENCE, ObjectKind.FUNCTION)
                .map(Namespace::of)
                .distinct()
                .forEach(namespace -> objects.addAll(reader.members(database, namespace)));
        return reader.parts(
                objects,
                object -> Lists.without(
                        reader.grants().apply(object),
                        row -> row.grant().futureKind() != null
                                || !wanted.test(row.grant().privilege())));
    }

    private static @Nullable String owner(Entry<?> entry) {
        return entry.located().owner().isEmpty() ? null : entry.located().owner();
    }
}
