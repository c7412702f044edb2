package firn.services.statement;

import static firn.catalog.Privilege.DELETE;
import static firn.catalog.Privilege.INSERT;
import static firn.catalog.Privilege.OWNERSHIP;
import static firn.catalog.Privilege.SELECT;

import firn.catalog.Owner;
import firn.catalog.Privilege;
import firn.services.access.SystemRole;
import firn.services.statement.account.Delegation;
import firn.services.statement.account.NetworkPolicyDdl;
import firn.services.statement.account.UserAuthority;
import firn.services.statement.ddl.Alterations;
import firn.services.statement.ddl.Copier;
import firn.services.statement.listing.BuiltInSchema;
import firn.services.statement.stage.StagePath;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Alteration;
import firn.sql.tree.Modification;
import firn.sql.tree.MultiInsert;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Statement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The check that every statement must pass: before it runs, after each lock that it waits for, and inside its commit.
/// The switch has no default, so a new kind of statement does not compile until it says what it needs.
///
/// What a statement only reads is checked as it is bound, by [StatementMetadata] and [StagePath], since a view's
/// inside has other rights. An object that [Names] cannot see passes here, because no handler can find it either.
record Authorization(StatementContext context, Names names) {
    void check(Statement statement) {
        switch (statement) {
            case Statement.Describe describe
            when describe.kind() == ObjectKind.USER ->
                find(ObjectKind.USER, describe.name(), "DESCRIBE").ifPresent(users()::requireMayDescribe);
            case Statement.Describe describe
            when describe.kind() == ObjectKind.NETWORK_POLICY ->
                find(ObjectKind.NETWORK_POLICY, describe.name(), "DESCRIBE")
                        .ifPresent(policy -> access().require(policy, OWNERSHIP));
            case Statement.Describe describe
            when describe.kind() == ObjectKind.WAREHOUSE ->
                find(ObjectKind.WAREHOUSE, describe.name(), "DESCRIBE")
                        .ifPresent(warehouse -> access().require(warehouse, Privilege.MONITOR));
            case Statement.Show show when UserAuthority.listsPrivateThings(show) -> users().requireMayList(show);
            case Statement.AlterOwn alter -> check(Alterations.named(context, alter));
            case Statement.Select _,
                    Statement.SetVariables _,
                    Statement.Show _,
                    Statement.Describe _,
                    Statement.DescribeResult _,
                    Statement.ShowGrants _,
                    Statement.Use _,
                    Statement.Get _,
                    Statement.ListFiles _ -> {
                // These only read.
            }
            case Statement.UseSecondaryRoles _,
                    Statement.UnsetVariables _,
                    Statement.SetParameters _,
                    Statement.UnsetParameters _,
                    Statement.Begin _,
                    Statement.Commit _,
                    Statement.Rollback _ -> {
                // These change only the session.
            }
            case Statement.Explain explain -> check(explain.statement());
            case Statement.Insert insert -> insert(insert.table(), insert.overwrite());
            case Statement.InsertDeleting insert -> check(insert.insert());
            case Statement.InsertMany(var _, MultiInsert insert) ->
                insert.targets().forEach(into -> insert(into.table(), insert.overwrite()));
            case Statement.Modify(var _, Modification change) ->
                change.branches()
                        .forEach(
                                branch -> onTable(change.table(), change.kind().name(), privilegeFor(branch.action())));
            case Statement.Truncate truncate -> onTable(truncate.table(), "TRUNCATE", Privilege.TRUNCATE);
            case Statement.CopyInto copy -> onTable(copy.table(), "COPY", INSERT);
            case Statement.CopyIntoLocation copy -> StagePath.requireWritable(context, names, copy.target(), "COPY");
            case Statement.Put put -> StagePath.requireWritable(context, names, put.stage(), "PUT");
            case Statement.RemoveFiles remove -> StagePath.requireWritable(context, names, remove.stage(), "REMOVE");
            case Statement.CreateDatabase create ->
                create(ObjectKind.DATABASE, create.name(), create.ifExists(), false);
            case Statement.CreateSchema create -> create(ObjectKind.SCHEMA, create.name(), create.ifExists(), false);
            case Statement.CreateWarehouse create ->
                create(ObjectKind.WAREHOUSE, create.name(), create.ifExists(), false);
            case Statement.CreateSequence create ->
                create(ObjectKind.SEQUENCE, create.name(), create.ifExists(), false);
            case Statement.CreateAccessObject create -> create(create.kind(), create.name(), create.ifExists(), false);
            case Statement.CreateTable create ->
                create(ObjectKind.TABLE, create.name(), create.ifExists(), isTemporary(create.persistence()));
            case Statement.CreateView create ->
                create(ObjectKind.VIEW, create.name(), create.ifExists(), isTemporary(create.persistence()));
            case Statement.CreateStage create ->
                create(ObjectKind.STAGE, create.name(), create.ifExists(), isTemporary(create.persistence()));
            case Statement.CreateFileFormat create ->
                create(ObjectKind.FILE_FORMAT, create.name(), create.ifExists(), isTemporary(create.persistence()));
            case Statement.CreateFunction create ->
                create(
                        ObjectKind.FUNCTION,
                        new ObjectName.Overload(
                                create.position(),
                                create.name(),
                                Lists.map(create.parameters(), Statement.Parameter::type)),
                        create.ifExists(),
                        isTemporary(create.persistence()));
            case Statement.CreateTableLike create -> {
                create(ObjectKind.TABLE, create.name(), create.ifExists(), isTemporary(create.persistence()));
                onTable(create.source(), "CREATE TABLE", SELECT);
            }
            case Statement.Clone clone -> {
                create(clone.kind(), clone.name(), clone.ifExists(), isTemporary(clone.persistence()));
                find(clone.kind(), clone.source(), "CLONE")
                        .ifPresent(source -> Copier.requireCopyable(access(), source));
            }
            case Statement.ImportShare create -> {
                create(ObjectKind.DATABASE, create.name(), create.ifExists(), false);
                onAccount(access().primary(), Privilege.IMPORT_SHARE);
            }
            case Statement.Undrop undrop ->
                createIn(
                        undrop.kind(),
                        context.fullName(undrop.kind(), undrop.name(), "UNDROP"),
                        undrop.kind() == ObjectKind.TABLE);
            case Statement.Drop drop ->
                find(drop.kind(), drop.name(), "DROP").ifPresent(object -> access().require(object, OWNERSHIP));
            case Statement.Alter alter ->
                find(alter.kind(), alter.name(), "ALTER " + alter.kind())
                        .ifPresent(object -> alter(object, alter.alteration()));
            case Statement.Grant grant ->
                delegation().requireAuthority(grant.securable(), grant.privileges(), grant.grantee());
            case Statement.Revoke revoke ->
                delegation().requireAuthority(revoke.securable(), revoke.privileges(), revoke.grantee());
            case Statement.GrantOwnership grant -> delegation().requireMayTransfer(grant.securable(), grant.grantee());
            case Statement.GrantRoles grant -> grant.roles().forEach(delegation()::requireMayGrantRole);
            case Statement.RevokeRoles revoke -> revoke.roles().forEach(delegation()::requireMayGrantRole);
        }
    }

    private void insert(ObjectName table, boolean overwrite) {
        onTable(table, "INSERT", INSERT);
        if (overwrite) {
            onTable(table, "INSERT", DELETE);
        }
    }

    private static Privilege privilegeFor(Modification.Action action) {
        return switch (action) {
            case Modification.Insert _ -> INSERT;
            case Modification.Update _ -> Privilege.UPDATE;
            case Modification.Delete _ -> DELETE;
        };
    }

    private void alter(Located object, Alteration alteration) {
        ObjectKind kind = object.kind();
        boolean isSetting =
                alteration instanceof Alteration.SetProperties || alteration instanceof Alteration.UnsetProperties;
        if (alteration instanceof Alteration.ChangeAccounts
                && names.rights().hasOnAccount(Privilege.MANAGE_SHARE_TARGET)) {
            return;
        }
        if (alteration instanceof Alteration.Operate) {
            access().require(object, Privilege.OPERATE);
            return;
        }
        if (kind == ObjectKind.USER) {
            users().requireMayAlter(object, alteration);
            return;
        }
        if (kind == ObjectKind.ACCOUNT && NetworkPolicyDdl.attaches(alteration)) {
            if (object.object().id() != names.rights().accountId()) {
                throw Errors.insufficient(object);
            }
            onAccount(access(), Privilege.ATTACH_POLICY);
            return;
        }
        access().require(object, isSetting && Privilege.MODIFY.appliesTo(kind) ? Privilege.MODIFY : OWNERSHIP);
        switch (alteration) {
            case Alteration.Rename rename -> {
                List<String> name = context.fullName(kind, rename.newName(), "RENAME");
                if (kind == ObjectKind.DATABASE
                        || kind == ObjectKind.SCHEMA
                        || (name.size() > 1
                                && names.parentId(kind, name) != object.object().parentId())) {
                    moveTo(kind, name, object.object().isTemporary());
                }
            }
            case Alteration.Swap swap ->
                find(kind, swap.other(), "SWAP").ifPresent(other -> {
                    access().require(other, OWNERSHIP);
                    if (other.object().parentId() != object.object().parentId()) {
                        Stream.of(object, other)
                                .forEach(each -> moveTo(
                                        kind, each.fullName(), each.object().isTemporary()));
                    }
                });
            // The schema's owner could then grant itself what others own in it.
            case Alteration.ManageAccess(boolean managed)
            when managed && !access().managesGrants(object) -> throw Errors.insufficient(object);
            default -> {}
        }
    }

    private void create(ObjectKind kind, ObjectName written, Statement.IfExists ifExists, boolean temporary) {
        List<String> name = context.fullName(kind, written, "CREATE " + kind.words());
        Optional<Located> holder =
                names.findOwn(kind, name, temporary).map(object -> new Located(object, names.parent(name)));
        if (ifExists == Statement.IfExists.REPLACE || ifExists == Statement.IfExists.ALTER) {
            holder.filter(taken -> !taken.isBuiltIn()).ifPresent(taken -> access().require(taken, OWNERSHIP));
        }
        if (ifExists != Statement.IfExists.ALTER || holder.isEmpty()) {
            createIn(kind, name, temporary);
        }
    }

    /// An object brings its grants along, and in a managed schema those are for the schema's owner to decide.
    private void moveTo(ObjectKind kind, List<String> name, boolean temporary) {
        createIn(kind, name, temporary);
        Located parent = names.parent(name);
        if (parent != null && parent.isManaged()) {
            access().require(parent, OWNERSHIP);
        }
    }

    /// Only the primary role creates. As in Snowflake, a temporary object takes no privilege beyond reaching its
    /// schema.
    private void createIn(ObjectKind kind, List<String> name, boolean temporary) {
        Access primary = access().primary();
        Located parent = names.parent(name);
        if (parent == null) {
            if (kind != ObjectKind.ACCOUNT) {
                onAccount(primary, Privilege.toCreate(kind));
            } else if (!primary.rights().includes(SystemRole.ORGADMIN)) {
                throw insufficientOnAccount();
            }
        } else if (parent.isBuiltIn()) {
            throw BuiltInSchema.readOnly(parent.name());
        } else if (parent.database().isImported()) {
            throw Errors.insufficient(parent);
        } else if (!temporary) {
            primary.require(parent, Privilege.toCreate(kind));
        }
        if (primary.rights().role().equals(Owner.NOBODY)) {
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    "SQL access control error:\nThe session's role is no longer granted to its user. Call 'USE ROLE'.");
        }
    }

    private void onTable(ObjectName table, String operation, Privilege privilege) {
        find(ObjectKind.TABLE, table, operation).ifPresent(found -> access().require(found, privilege));
    }

    private void onAccount(Access access, Privilege privilege) {
        if (!access.rights().hasOnAccount(privilege)) {
            throw insufficientOnAccount();
        }
    }

    private SqlException insufficientOnAccount() {
        return Errors.insufficient(ObjectKind.ACCOUNT, context.session().user().accountName());
    }

    /// What is built in is left to the handlers, none of which can change it.
    private Optional<Located> find(ObjectKind kind, ObjectName name, String operation) {
        return names.probe(kind, context.fullName(kind, name, operation)).filter(found -> !found.isBuiltIn());
    }

    private Access access() {
        return names.access();
    }

    private UserAuthority users() {
        return new UserAuthority(context, names);
    }

    private Delegation delegation() {
        return new Delegation(context, names);
    }

    private static boolean isTemporary(Statement.Persistence persistence) {
        return persistence == Statement.Persistence.TEMPORARY;
    }
}
