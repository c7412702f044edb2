package firn.sql.tree;

import firn.sql.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What an ALTER does.
public sealed interface Alteration {
    record Rename(ObjectName newName) implements Alteration {}

    record Swap(ObjectName other) implements Alteration {}

    record SetProperties(List<Option> options) implements Alteration {}

    record UnsetProperties(List<Identifier> names) implements Alteration {}

    record Secure(boolean secure) implements Alteration {}

    /// ENABLE or DISABLE MANAGED ACCESS, of a schema.
    record ManageAccess(boolean managed) implements Alteration {}

    /// Changes the accounts that may import a share.
    record ChangeAccounts(SetChange change, List<ObjectName> accounts, List<Option> options) implements Alteration {}

    enum SetChange {
        ADD,
        REMOVE,
        SET
    }

    /// A change to a user's credentials, or ABORT ALL QUERIES.
    sealed interface OfUser extends Alteration {}

    /// A change to a user's programmatic access tokens.
    sealed interface OfToken extends OfUser {}

    record AddToken(Identifier name, boolean ifNotExists, List<Option> options) implements OfToken {}

    record RotateToken(Identifier name, boolean ifExists, List<Option> options) implements OfToken {}

    /// MODIFY of a token.
    ///
    /// @param change a [Rename], [SetProperties] or [UnsetProperties]
    record ModifyToken(Identifier name, boolean ifExists, Alteration change) implements OfToken {}

    record RemoveToken(Identifier name, boolean ifExists) implements OfToken {}

    record EnrollMfa() implements OfUser {}

    record RemoveMfa(Identifier method) implements OfUser {}

    record AbortQueries() implements OfUser {}

    /// What the holder of OPERATE may do to a warehouse.
    record Operate(Operation operation) implements Alteration {}

    enum Operation {
        SUSPEND,
        RESUME,
        RESUME_IF_SUSPENDED,
        ABORT_ALL_QUERIES
    }

    /// What ALTER SEQUENCE sets.
    record Renumber(Numbering numbering, List<Option> options) implements Alteration {}

    /// A change to a table's columns, constraints or clustering key.
    sealed interface OfTable extends Alteration {}

    /// CLUSTER BY, or with no expression DROP CLUSTERING KEY.
    record ClusterBy(List<WrittenExpr> key) implements OfTable {}

    /// SUSPEND or RESUME RECLUSTER.
    record Recluster(boolean suspended) implements OfTable {}

    record AddColumns(List<AddedColumn> columns) implements OfTable {}

    record AddedColumn(ColumnDefinition column, List<Constraint> constraints, boolean ifNotExists) {}

    record DropColumns(List<Identifier> columns, boolean ifExists) implements OfTable {}

    record RenameColumn(Identifier column, Identifier newName) implements OfTable {}

    record AlterColumns(List<ColumnChange> changes) implements OfTable {
        /// A view's columns take these changes too.
        public boolean onlyComments() {
            return changes.stream().allMatch(ChangeComment.class::isInstance);
        }
    }

    record AddConstraints(List<Constraint> constraints) implements OfTable {}

    record RenameConstraint(Identifier constraint, Identifier newName) implements OfTable {}

    /// Drops the constraint of a name, or else the key of a kind.
    ///
    /// @param columns those of the key; may be empty for the primary key
    record DropConstraint(
            Position position,
            @Nullable Identifier name,
            Constraint.@Nullable Kind kind,
            List<Identifier> columns,
            boolean restrict)
            implements OfTable {}

    /// One item of ALTER COLUMN.
    sealed interface ColumnChange {
        Identifier column();
    }

    /// SET DEFAULT, or with no value DROP DEFAULT.
    record ChangeDefault(Identifier column, @Nullable WrittenExpr value) implements ColumnChange {}

    record ChangeNullability(Identifier column, boolean nullable) implements ColumnChange {}

    record ChangeComment(Identifier column, @Nullable String comment) implements ColumnChange {}

    record ChangeType(Identifier column, TypeName type) implements ColumnChange {}
}
