package firn.sql.tree;

import firn.sql.Position;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A statement. A COMMENT on an object is among its options.
public sealed interface Statement {
    Position position();

    record Select(Position position, Query query) implements Statement {}

    /// INSERT into one table.
    ///
    /// @param columns empty for all of them
    /// @param source for INSERT … VALUES, a query whose body is [QueryBody.Values]
    record Insert(Position position, ObjectName table, List<Identifier> columns, Query source, boolean overwrite)
            implements Statement {}

    /// INSERT OVERWRITE … DELETING WHERE.
    ///
    /// @param using what both the condition and the inserted query may read
    record InsertDeleting(
            Position position, Insert insert, @Nullable Identifier alias, Query.@Nullable Cte using, Expr condition)
            implements Statement {}

    record InsertMany(Position position, MultiInsert insert) implements Statement {}

    record Modify(Position position, Modification modification) implements Statement {}

    record Truncate(Position position, ObjectName table, boolean ifExists) implements Statement {}

    /// What CREATE does when the name is taken: fail, OR REPLACE, OR ALTER, or IF NOT EXISTS.
    enum IfExists {
        FAIL,
        REPLACE,
        ALTER,
        SKIP
    }

    enum Persistence {
        PERMANENT,
        TRANSIENT,
        TEMPORARY
    }

    record CreateDatabase(
            Position position, ObjectName name, IfExists ifExists, Persistence persistence, List<Option> options)
            implements Statement {}

    record CreateSchema(
            Position position, ObjectName name, IfExists ifExists, Persistence persistence, List<Option> options)
            implements Statement {}

    /// CREATE TABLE, with or without AS.
    ///
    /// @param query present for CREATE TABLE AS, whose `columns` may be empty or lack types
    /// @param template the query of USING TEMPLATE, which gives the columns
    record CreateTable(
            Position position,
            ObjectName name,
            IfExists ifExists,
            Persistence persistence,
            List<ColumnDefinition> columns,
            List<Constraint> constraints,
            List<WrittenExpr> clusterBy,
            List<Option> options,
            @Nullable Query query,
            @Nullable Query template)
            implements Statement {}

    /// CREATE VIEW.
    ///
    /// @param text the whole statement as written
    record CreateView(
            Position position,
            ObjectName name,
            IfExists ifExists,
            Persistence persistence,
            boolean secure,
            List<ColumnDefinition> columns,
            List<Option> options,
            Query query,
            String queryText,
            String text)
            implements Statement {}

    record CreateStage(
            Position position, ObjectName name, IfExists ifExists, Persistence persistence, List<Option> options)
            implements Statement {}

    record CreateFileFormat(
            Position position, ObjectName name, IfExists ifExists, Persistence persistence, List<Option> options)
            implements Statement {}

    record CreateSequence(
            Position position, ObjectName name, IfExists ifExists, Numbering numbering, List<Option> options)
            implements Statement {}

    /// CREATE FUNCTION, in SQL.
    ///
    /// @param returnType null for a table function
    /// @param columns of a table function
    record CreateFunction(
            Position position,
            ObjectName name,
            IfExists ifExists,
            Persistence persistence,
            List<Parameter> parameters,
            @Nullable TypeName returnType,
            List<Parameter> columns,
            Set<FunctionTrait> traits,
            @Nullable String comment,
            String body,
            Position bodyPosition,
            boolean copiesGrants)
            implements Statement {}

    /// An argument or a column of a function.
    record Parameter(
            Identifier name, TypeName type, @Nullable WrittenExpr defaultValue) {}

    record CreateWarehouse(Position position, ObjectName name, IfExists ifExists, List<Option> options)
            implements Statement {}

    /// CREATE TABLE … LIKE.
    ///
    /// @param clusterBy empty to take the source's
    record CreateTableLike(
            Position position,
            ObjectName name,
            IfExists ifExists,
            Persistence persistence,
            ObjectName source,
            List<WrittenExpr> clusterBy,
            List<Option> options)
            implements Statement {}

    record Alter(Position position, ObjectKind kind, ObjectName name, boolean ifExists, Alteration alteration)
            implements Statement {}

    /// ALTER USER, ACCOUNT or WAREHOUSE with no name, for the session's own.
    record AlterOwn(Position position, ObjectKind kind, Alteration alteration) implements Statement {
        public Alter of(String name) {
            return new Alter(
                    position,
                    kind,
                    new ObjectName.Parts(position, List.of(new Identifier(position, name, true))),
                    false,
                    alteration);
        }
    }

    /// DROP of any kind of object.
    ///
    /// @param restrict whether RESTRICT is written; CASCADE is the default
    record Drop(
            Position position,
            ObjectKind kind,
            ObjectName name,
            boolean ifExists,
            boolean restrict,
            List<Option> options)
            implements Statement {}

    record Undrop(Position position, ObjectKind kind, ObjectName name) implements Statement {}

    /// CREATE … CLONE of a database, schema or table.
    ///
    /// @param point null for the present
    /// @param skipsExpired IGNORE TABLES WITH INSUFFICIENT DATA RETENTION
    /// @param withStages INCLUDE INTERNAL STAGES
    record Clone(
            Position position,
            ObjectKind kind,
            ObjectName name,
            IfExists ifExists,
            Persistence persistence,
            ObjectName source,
            @Nullable TimeTravel point,
            boolean skipsExpired,
            boolean withStages,
            List<Option> options)
            implements Statement {}

    /// `USE x` without a keyword is a DATABASE if the name has one part, and otherwise a SCHEMA.
    record Use(Position position, ObjectKind kind, ObjectName name) implements Statement {}

    /// SHOW of any kind of object.
    ///
    /// @param from the name that a page starts after
    record Show(
            Position position,
            ShowKind kind,
            boolean terse,
            boolean history,
            @Nullable String like,
            @Nullable Scope scope,
            @Nullable String startsWith,
            @Nullable Long limit,
            @Nullable String from)
            implements Statement {}

    enum ShowKind {
        DATABASES,
        SCHEMAS,
        OBJECTS,
        TABLES,
        VIEWS,
        COLUMNS,
        STAGES,
        FILE_FORMATS,
        SEQUENCES,
        WAREHOUSES,
        PARAMETERS,
        LOCKS,
        TRANSACTIONS,
        PRIMARY_KEYS,
        UNIQUE_KEYS,
        IMPORTED_KEYS,
        EXPORTED_KEYS,
        VARIABLES,
        FUNCTIONS,
        USER_FUNCTIONS,
        PROCEDURES,
        USER_PROCEDURES,
        INDEXES,
        DYNAMIC_TABLES,
        EVENT_TABLES,
        EXTERNAL_TABLES,
        HYBRID_TABLES,
        ICEBERG_TABLES,
        MATERIALIZED_VIEWS,
        SEMANTIC_VIEWS,
        STREAMS,
        TASKS,
        PIPES,
        TAGS,
        MASKING_POLICIES,
        ROW_ACCESS_POLICIES,
        ACCOUNTS,
        ROLES,
        USERS,
        SHARES,
        NETWORK_POLICIES,
        USER_PATS,
        MFA_METHODS
    }

    /// What follows IN (or FOR). At least one of the two is present.
    ///
    /// @param kind null where the keyword is left out
    /// @param name null for the current one
    record Scope(
            Position position,
            @Nullable ScopeKind kind,
            @Nullable ObjectName name) {}

    enum ScopeKind {
        ACCOUNT,
        SESSION,
        USER,
        WAREHOUSE,
        DATABASE,
        SCHEMA,
        TABLE,
        VIEW
    }

    /// DESCRIBE or DESC.
    ///
    /// @param options such as `TYPE = COLUMNS`
    record Describe(Position position, ObjectKind kind, ObjectName name, List<Option> options) implements Statement {}

    record DescribeResult(Position position, Expr queryId) implements Statement {}

    /// SHOW GRANTS. It is on a securable, to a grantee, of a role or share, or in a container.
    ///
    /// @param subject null for the session's user
    record ShowGrants(
            Position position,
            boolean future,
            GrantsRelation relation,
            @Nullable Securable subject,
            @Nullable Long limit)
            implements Statement {}

    enum GrantsRelation {
        ON,
        TO,
        OF,
        IN
    }

    /// GRANT of privileges, other than OWNERSHIP.
    ///
    /// @param privileges empty for ALL
    record Grant(
            Position position,
            List<Identifier> privileges,
            Securable securable,
            Securable.One grantee,
            boolean withOption)
            implements Statement {}

    /// REVOKE of privileges.
    ///
    /// @param privileges empty for ALL
    record Revoke(
            Position position,
            List<Identifier> privileges,
            Securable securable,
            Securable.One grantee,
            boolean onlyOption,
            boolean cascade)
            implements Statement {}

    record GrantOwnership(Position position, Securable securable, Securable.One grantee, CurrentGrants currentGrants)
            implements Statement {}

    /// What a transfer of ownership does with the object's grants.
    enum CurrentGrants {
        FAIL,
        COPY,
        REVOKE
    }

    record GrantRoles(Position position, List<ObjectName> roles, Securable.One grantee) implements Statement {}

    record RevokeRoles(Position position, List<ObjectName> roles, Securable.One grantee) implements Statement {}

    /// USE SECONDARY ROLES.
    ///
    /// @param roles empty for ALL and NONE
    record UseSecondaryRoles(Position position, boolean all, List<Identifier> roles) implements Statement {}

    /// CREATE of an account, role, user, share or network policy, which have nothing but options.
    record CreateAccessObject(
            Position position, ObjectKind kind, ObjectName name, IfExists ifExists, List<Option> options)
            implements Statement {}

    /// CREATE DATABASE … FROM SHARE.
    record ImportShare(Position position, ObjectName name, IfExists ifExists, ObjectName share, List<Option> options)
            implements Statement {}

    record Explain(Position position, ExplainFormat format, Statement statement) implements Statement {}

    enum ExplainFormat {
        TABULAR,
        TEXT,
        JSON
    }

    /// SET.
    ///
    /// @param values gives a column for each name
    record SetVariables(Position position, List<Identifier> names, Query values) implements Statement {}

    record UnsetVariables(Position position, List<Identifier> names) implements Statement {}

    /// ALTER SESSION SET.
    record SetParameters(Position position, List<Option> parameters) implements Statement {}

    /// ALTER SESSION UNSET.
    record UnsetParameters(Position position, List<Identifier> names) implements Statement {}

    record Begin(Position position, @Nullable Identifier name) implements Statement {}

    record Commit(Position position) implements Statement {}

    record Rollback(Position position) implements Statement {}

    /// PUT. The local path is as written, without `file://`.
    record Put(Position position, String localPath, StageLocation stage, List<Option> options) implements Statement {}

    /// GET. The local path is as written, without `file://`.
    record Get(Position position, StageLocation stage, String localPath, List<Option> options) implements Statement {}

    record ListFiles(Position position, StageLocation stage, List<Option> options) implements Statement {}

    record RemoveFiles(Position position, StageLocation stage, List<Option> options) implements Statement {}

    /// COPY from a table or a query into files. A bare HEADER is among the options, as `HEADER = TRUE`.
    record CopyIntoLocation(
            Position position,
            StageLocation target,
            Relation source,
            @Nullable Expr partitionBy,
            List<Option> options) implements Statement {
        public boolean onlyValidates() {
            return options.stream().anyMatch(option -> option.name().equals("VALIDATION_MODE"));
        }
    }

    /// COPY from a stage into a table.
    ///
    /// @param source null where FROM is left out, for the table's own stage
    record CopyInto(
            Position position,
            ObjectName table,
            List<Identifier> columns,
            @Nullable StageLocation source,
            @Nullable Transformation transformation,
            List<Option> options)
            implements Statement {}

    /// The SELECT of a COPY INTO a table. The stage's arguments are also among the statement's options.
    record Transformation(
            List<QueryBody.SelectItem> items,
            Relation.Stage stage,
            @Nullable Identifier alias) {}
}
