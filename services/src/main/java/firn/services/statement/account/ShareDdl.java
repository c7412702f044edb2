package firn.services.statement.account;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Grant;
import firn.catalog.Grants;
import firn.catalog.Namespace;
import firn.catalog.Privilege;
import firn.services.access.Rights;
import firn.services.reply.Outcome;
import firn.services.statement.Access;
import firn.services.statement.Change;
import firn.services.statement.Errors;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Lifecycle;
import firn.services.statement.listing.GrantListings;
import firn.services.statement.listing.ShowFilter;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.parser.Spelling;
import firn.sql.tree.Alteration;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Shares: their consumers, the databases made from them, and their listings.
public record ShareDdl(StatementContext context) {
    /// Throws unless a privilege on an object can be granted to a share.
    static void requireShareable(
            Access access, CatalogObject share, Located object, Privilege privilege, Position position) {
        boolean fits = switch (object.kind()) {
            case DATABASE, SCHEMA, TABLE -> !object.object().isTemporary();
            case VIEW, FUNCTION ->
                !object.object().isTemporary() && object.object().definition().secure();
            default -> false;
        };
        if (!fits) {
            throw Errors.refused(
                    position,
                    "A share holds only a database, its schemas and tables, and its secure views and functions.");
        }
        Optional<CatalogObject> offered = access.offeredBy(share);
        boolean isOffered = offered.map(
                        database -> database.id() == object.database().object().id())
                .orElse(object.kind() == ObjectKind.DATABASE);
        if (!isOffered && privilege != Privilege.REFERENCE_USAGE) {
            throw Errors.refused(
                    position, "A share holds one database. Grant USAGE on it first, and then only on what it holds.");
        }
    }

    public void changeAccounts(Change change, CatalogObject share, Alteration.ChangeAccounts alteration) {
        var options = new Options(context.planner(), alteration.options());
        // All accounts are of one edition.
        options.flag("SHARE_RESTRICTIONS", true);
        options.refuseRest();
        Grants grants = context.catalog().grants();
        Set<Long> named = alteration.accounts().stream()
                .map(name -> consumer(change, name, share))
                .collect(Collectors.toSet());
        for (Grant held : grants.on(share.id())) {
            boolean ends = switch (alteration.change()) {
                case ADD -> false;
                case REMOVE -> named.contains(held.granteeId());
                case SET -> !named.contains(held.granteeId());
            };
            if (ends) {
                grants.remove(held);
            }
            named.remove(held.granteeId());
        }
        if (alteration.change() != Alteration.SetChange.REMOVE) {
            named.forEach(id -> grants.add(Grant.plain(
                    share.id(),
                    Privilege.MEMBERSHIP,
                    id,
                    share.owner().id(),
                    change.commit().snapshot().time())));
        }
    }

    public Outcome create(Statement.ImportShare create) {
        List<String> name = context.fullName(ObjectKind.DATABASE, create.name(), "CREATE DATABASE");
        var options = new Options(context.planner(), create.options());
        String comment = options.comment();
        options.refuseRest();
        var definition = new Definition.Database(
                new Definition.Retention(true, 0), null, inbound(create.share()).id());
        return new Lifecycle(context)
                .create(
                        new Lifecycle.Draft(ObjectKind.DATABASE, name, create.ifExists(), comment, definition),
                        (_, _) -> {});
    }

    public Outcome show(Statement.Show show) {
        Access access = context.names().access();
        List<Located> shares = new ArrayList<>(context.names().inAccount(Namespace.SHARE));
        if (access.rights().hasOnAccount(Privilege.IMPORT_SHARE)) {
            context.catalog().grants().to(access.rights().accountId()).stream()
                    .flatMap(held -> Located.find(context.snapshot(), held.objectId()).stream())
                    .filter(share -> access.mayImport(share.object()))
                    .forEach(shares::add);
        }
        return new Listing<Located>()
                .timestamp("created_on", Located::createdAt)
                .text("kind", share -> isOwn(share.object()) ? "OUTBOUND" : "INBOUND")
                .text("owner_account", share -> provider(share.object()))
                .text("name", Located::name)
                .text(
                        "database_name",
                        share -> (isOwn(share.object()) ? access.offeredBy(share.object()) : importOf(share.object()))
                                .map(CatalogObject::name)
                                .orElse(""))
                .text(
                        "to",
                        share -> isOwn(share.object())
                                ? new GrantListings(context)
                                        .on(share).stream()
                                                .filter(row -> row.grant().privilege() == Privilege.MEMBERSHIP)
                                                .map(row -> row.grantee().name())
                                                .collect(Collectors.joining(", "))
                                : "")
                .text("owner", share -> isOwn(share.object()) ? share.owner() : "")
                .text("comment", Located::comment)
                .constant("listing_global_name", "")
                .constant("secure_objects_only", "true")
                .of(context, ShowFilter.apply(show, shares, Located::name));
    }

    /// A name of two parts is another account's share, whose database's name is not shown.
    public Outcome describe(ObjectName written) {
        List<String> name = context.planner().nameParts(written);
        Rights rights = context.names().rights();
        if (name.size() > 1 && !rights.hasOnAccount(Privilege.IMPORT_SHARE)) {
            throw Errors.notFound(ObjectKind.SHARE, String.join(".", name));
        }
        CatalogObject share =
                name.size() > 1 ? inbound(written) : context.names().require(ObjectKind.SHARE, name);
        Rights held = Rights.ofShare(context.catalog().grants(), share);
        Optional<CatalogObject> offered = context.names().access().offeredBy(share);
        String database = (isOwn(share) ? offered : importOf(share))
                .map(found -> Spelling.name(found.name()))
                .orElse("<DB>");
        List<Map.Entry<Located, Instant>> members = context.catalog().grants().to(share.id()).stream()
                .flatMap(grant -> Located.find(context.snapshot(), grant.objectId()).stream()
                        .filter(member -> offered.filter(member::isWithin).isPresent()
                                && (member.parent() == null
                                        || held.hasAny(member.parent().object())))
                        .map(member -> Map.entry(member, grant.grantedAt())))
                .sorted(Comparator.comparing(
                        member -> Spelling.qualified(member.getKey().fullName())))
                .toList();
        return new Listing<Map.Entry<Located, Instant>>()
                .text("kind", member -> member.getKey().kind().name())
                .text(
                        "name",
                        member -> Stream.concat(
                                        Stream.of(database),
                                        member.getKey().fullName().stream()
                                                .skip(1)
                                                .map(Spelling::name))
                                .collect(Collectors.joining(".")))
                .timestamp("shared_on", Map.Entry::getValue)
                .of(context, members);
    }

    /// For SHOW DATABASES: the share that a database is made from.
    public String origin(Located database) {
        if (database.isSystem()) {
            return "SNOWFLAKE.ACCOUNT_USAGE";
        }
        return Optional.ofNullable(((Definition.Database) database.object().definition()).shareId())
                .map(id -> context.snapshot()
                        .find(id)
                        .filter(context.names().access()::mayImport)
                        .map(share -> provider(share) + "." + share.name())
                        .orElse("<revoked>"))
                .orElse("");
    }

    private CatalogObject inbound(ObjectName written) {
        List<String> name = context.planner().nameParts(written);
        return Optional.of(name)
                .filter(parts -> parts.size() == 2)
                .flatMap(parts -> context.names().findOwn(ObjectKind.ACCOUNT, parts.subList(0, 1), false))
                .flatMap(account -> context.snapshot().find(account.id(), Namespace.SHARE, name.getLast()))
                .filter(context.names().access()::mayImport)
                .orElseThrow(() -> Errors.notFound(ObjectKind.SHARE, String.join(".", name)));
    }

    private long consumer(Change change, ObjectName written, CatalogObject share) {
        List<String> name = context.planner().nameParts(written);
        if (name.size() > 1) {
            throw SqlException.unsupported(written.position(), "an organization's name before an account's");
        }
        return change.names()
                .findOwn(ObjectKind.ACCOUNT, name, false)
                .map(CatalogObject::id)
                .filter(id -> id != share.parentId())
                .orElseThrow(() -> Errors.refused(
                        written.position(),
                        "'%s' is not another account of this installation.".formatted(name.getFirst())));
    }

    private Optional<CatalogObject> importOf(CatalogObject share) {
        return context.names().databases().stream()
                .map(Located::object)
                .filter(database -> Objects.equals(((Definition.Database) database.definition()).shareId(), share.id()))
                .findFirst();
    }

    private boolean isOwn(CatalogObject share) {
        return share.parentId() == context.session().user().accountId();
    }

    private String provider(CatalogObject share) {
        return context.snapshot()
                .find(share.parentId())
                .map(CatalogObject::name)
                .orElse("");
    }
}
