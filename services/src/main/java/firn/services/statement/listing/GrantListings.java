package firn.services.statement.listing;

import firn.catalog.CatalogObject;
import firn.catalog.Grant;
import firn.catalog.Grants;
import firn.catalog.Privilege;
import firn.catalog.Snapshot;
import firn.services.access.Rights;
import firn.services.reply.Outcome;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.Names;
import firn.services.statement.StatementContext;
import firn.services.statement.account.Delegation;
import firn.sql.parser.Spelling;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/// SHOW GRANTS and SHOW ROLES. A grant shows only if its object can be seen, and its grantee too unless the session
/// has a say in it.
public final class GrantListings {
    /// A grant, with its parties. Ownership is shown as one.
    public record Row(Grant grant, Located object, CatalogObject grantee, String grantor) {
        String name() {
            String name = Spelling.qualified(object.fullName());
            return grant.futureKind() != null
                    ? "%s.<%s>".formatted(name, grant.futureKind())
                    : object.kind() == ObjectKind.FUNCTION
                            ? name
                                    + object.object()
                                            .name()
                                            .substring(object.name().length())
                            : name;
        }
    }

    private static final Listing<Row> START =
            new Listing<Row>().timestamp("created_on", row -> row.grant().grantedAt());
    private static final Listing<Row> PRIVILEGES = START.text(
                    "privilege", row -> row.grant().privilege().words())
            .text("granted_on", row -> row.object().kind().name())
            .text("name", Row::name)
            .text("granted_to", row -> row.grantee().kind().name())
            .text("grantee_name", row -> row.grantee().name())
            .text("grant_option", row -> String.valueOf(row.grant().withOption()));
    private static final Listing<Row> FUTURE = START.text(
                    "privilege", row -> row.grant().privilege().words())
            .text("grant_on", row -> String.valueOf(row.grant().futureKind()))
            .text("name", Row::name)
            .text("grant_to", row -> row.grantee().kind().name())
            .text("grantee_name", row -> row.grantee().name())
            .text("grant_option", row -> String.valueOf(row.grant().withOption()));
    private static final Listing<Row> HOLDERS = START.text(
                    "role", row -> row.object().name())
            .text("granted_to", row -> row.grantee().kind().name())
            .text("grantee_name", row -> row.grantee().name())
            .text("granted_by", Row::grantor);
    private static final Listing<Row> OF_USER = START.text(
                    "privilege", row -> row.grant().privilege().words())
            .text("granted_on", row -> row.object().kind().name())
            .text("name", Row::name)
            .text(
                    "role",
                    row -> row.object().kind() == ObjectKind.ROLE ? row.object().name() : null)
            .text("granted_to", row -> row.grantee().kind().name())
            .text("grantee_name", row -> row.grantee().name())
            .text("grant_option", row -> String.valueOf(row.grant().withOption()))
            .text("granted_by", Row::grantor);
    private static final Listing<Row> CONSUMERS = START.text(
                    "share", row -> row.object().name())
            .constant("granted_to", "ACCOUNT")
            .text("grantee_name", row -> row.grantee().name());

    private final StatementContext context;
    private final Grants grants;
    private final Snapshot snapshot;

    public GrantListings(StatementContext context) {
        this.context = context;
        this.grants = context.catalog().grants();
        this.snapshot = context.snapshot();
    }

    public Outcome show(Statement.ShowGrants show) {
        Located subject = show.subject() == null
                ? context.names()
                        .locate(
                                ObjectKind.USER,
                                List.of(context.session().user().name()))
                : new Delegation(context, context.names())
                        .objects(show.subject())
                        .getFirst();
        List<Row> rows = (show.relation() == Statement.GrantsRelation.TO ? to(subject) : shownOn(subject))
                .stream()
                        .filter(row -> (row.grant().futureKind() != null) == show.future())
                        .filter(row -> show.relation() != Statement.GrantsRelation.OF
                                || row.grant().privilege() == Privilege.MEMBERSHIP)
                        .limit(Objects.requireNonNullElse(show.limit(), Long.MAX_VALUE))
                        .toList();
        if (show.future()) {
            return FUTURE.of(context, rows);
        }
        return switch (show.relation()) {
            case OF -> (subject.kind() == ObjectKind.SHARE ? CONSUMERS : HOLDERS).of(context, rows);
            case TO ->
                (subject.kind() == ObjectKind.USER ? OF_USER : PRIVILEGES.text("granted_by", Row::grantor))
                        .of(context, rows);
            case ON, IN ->
                PRIVILEGES
                        .constant("granted_by_role_type", "ROLE")
                        .text("granted_by", Row::grantor)
                        .of(context, rows);
        };
    }

    Listing<Located> roles() {
        Rights rights = context.names().rights();
        return new Listing<Located>()
                .timestamp("created_on", Located::createdAt)
                .text("name", Located::name)
                .flag(
                        "is_default",
                        role -> role.name()
                                .equals(context.session().user().properties().defaultRole()))
                .flag("is_current", role -> role.object().id() == rights.role().id())
                .flag(
                        "is_inherited",
                        role -> role.object().id() != rights.role().id()
                                && rights.includes(role.object().id()))
                .number("assigned_to_users", role -> holders(role, ObjectKind.USER))
                .number("granted_to_roles", role -> holders(role, ObjectKind.ROLE))
                .number(
                        "granted_roles",
                        role -> grants.to(role.object().id()).stream()
                                .filter(held -> held.privilege() == Privilege.MEMBERSHIP)
                                .count())
                .text("owner", Located::owner)
                .text("comment", Located::comment);
    }

    List<Row> shownOn(Located object) {
        Names names = context.names();
        boolean controls = names.access().controls(object);
        return on(object).stream()
                .filter(row -> controls
                        || row.grantee().kind() == ObjectKind.ACCOUNT
                        || names.rights().includes(row.grant().grantorId())
                        || names.locate(row.grantee().id()).isPresent())
                .toList();
    }

    /// With ownership and future grants. Another account's grants are its own business.
    public List<Row> on(Located object) {
        if (object.isShared() || object.isBuiltIn()) {
            return List.of();
        }
        return rows(Stream.concat(
                        Stream.of(ownership(object.object())),
                        grants.on(object.object().id()).stream())
                .flatMap(grant -> row(grant, object).stream()));
    }

    List<Row> to(Located grantee) {
        return to(grantee.object().id(), context.names()::locate);
    }

    /// Those on the objects that a look-up finds.
    List<Row> to(long id, LongFunction<Optional<Located>> lookUp) {
        return rows(Stream.concat(
                        grants.to(id).stream(),
                        grants.ownedBy(id).stream()
                                .flatMap(owned -> snapshot.find(owned).stream())
                                .map(GrantListings::ownership))
                .flatMap(grant -> lookUp.apply(grant.objectId()).flatMap(object -> row(grant, object)).stream()));
    }

    private long holders(Located role, ObjectKind kind) {
        return on(role).stream()
                .filter(row -> row.grant().privilege() == Privilege.MEMBERSHIP
                        && row.grantee().kind() == kind)
                .count();
    }

    private Optional<Row> row(Grant grant, Located object) {
        return snapshot.find(grant.granteeId())
                .map(grantee -> new Row(
                        grant,
                        object,
                        grantee,
                        snapshot.find(grant.grantorId())
                                .map(CatalogObject::name)
                                .orElse("")));
    }

    private static List<Row> rows(Stream<Row> rows) {
        return rows.sorted(Comparator.comparing((Row row) -> row.object().kind().name())
                        .thenComparing(Row::name)
                        .thenComparing(row -> row.grant().privilege().words())
                        .thenComparing(row -> row.grantee().name()))
                .toList();
    }

    private static Grant ownership(CatalogObject object) {
        return new Grant(
                object.id(),
                null,
                Privilege.OWNERSHIP,
                object.owner().id(),
                object.owner().id(),
                true,
                false,
                object.createdAt());
    }
}
