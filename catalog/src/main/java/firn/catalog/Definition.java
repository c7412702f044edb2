package firn.catalog;

import firn.planner.table.Counter;
import firn.sql.tree.FunctionTrait;
import firn.sql.tree.ObjectKind;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What is particular to each kind of object. The components' names are stored, and `StoredFormTest` pins them.
public sealed interface Definition {
    default ObjectKind kind() {
        return switch (this) {
            case Account _ -> ObjectKind.ACCOUNT;
            case Role _ -> ObjectKind.ROLE;
            case User _ -> ObjectKind.USER;
            case Share _ -> ObjectKind.SHARE;
            case NetworkPolicy _ -> ObjectKind.NETWORK_POLICY;
            case Database _ -> ObjectKind.DATABASE;
            case Warehouse _ -> ObjectKind.WAREHOUSE;
            case Schema _ -> ObjectKind.SCHEMA;
            case Table _ -> ObjectKind.TABLE;
            case View _ -> ObjectKind.VIEW;
            case Stage _ -> ObjectKind.STAGE;
            case FileFormat _ -> ObjectKind.FILE_FORMAT;
            case Function _ -> ObjectKind.FUNCTION;
            case Sequence _ -> ObjectKind.SEQUENCE;
        };
    }

    default Namespace namespace() {
        return Namespace.of(kind());
    }

    default boolean secure() {
        return false;
    }

    /// What others may see of a secure view or function.
    default Definition withoutSql() {
        return this;
    }

    /// A kind that has no retention of its own inherits its parent's.
    default Retention retention() {
        return Retention.DEFAULT;
    }

    default Definition withRetention(Retention changed) {
        return this;
    }

    /// DEFAULT_DDL_COLLATION: empty for none, and null to inherit the parent's.
    default @Nullable String defaultCollation() {
        return null;
    }

    default Definition withDefaultCollation(@Nullable String changed) {
        return this;
    }

    /// A tenant.
    ///
    /// @param graceDays how long it can be restored once it is dropped; null until then
    record Account(@Nullable Integer graceDays, @Nullable Long networkPolicyId) implements Definition {
        public Account(@Nullable Integer graceDays) {
            this(graceDays, null);
        }

        @Override
        public Retention retention() {
            return new Retention(true, graceDays);
        }

        @Override
        public Account withRetention(Retention changed) {
            return new Account(changed.days(), networkPolicyId);
        }

        public Account withNetworkPolicy(@Nullable Long id) {
            return new Account(graceDays, id);
        }
    }

    record Role() implements Definition {}

    /// A user, apart from its password, tokens and second factor.
    ///
    /// @param parameters its sessions' defaults, by name
    record User(Map<UserProperty, String> values, Map<String, String> parameters) implements Definition {
        public static final User BLANK = new User(Map.of(), Map.of());
        public static final String NO_ROLES = "[]";

        public @Nullable String text(UserProperty property) {
            return values.get(property);
        }

        public boolean flag(UserProperty property) {
            return Boolean.parseBoolean(text(property));
        }

        public Optional<Instant> time(UserProperty property) {
            return Optional.ofNullable(text(property)).map(Instant::parse);
        }

        public @Nullable String defaultRole() {
            return text(UserProperty.DEFAULT_ROLE);
        }

        public @Nullable String defaultWarehouse() {
            return text(UserProperty.DEFAULT_WAREHOUSE);
        }

        /// Whether its sessions start with all of its roles as secondary ones.
        public boolean allSecondaryRoles() {
            return !NO_ROLES.equals(text(UserProperty.DEFAULT_SECONDARY_ROLES));
        }

        public String type() {
            return values.getOrDefault(UserProperty.TYPE, "PERSON");
        }

        public boolean takesPassword() {
            return !type().equals("SERVICE");
        }

        public boolean takesSecondFactor() {
            return type().equals("PERSON");
        }

        public Optional<Long> networkPolicyId() {
            return Optional.ofNullable(text(UserProperty.NETWORK_POLICY_ID)).map(Long::valueOf);
        }

        /// Null unsets it.
        public User with(UserProperty property, @Nullable Object value) {
            return new User(changed(values, property, value), parameters);
        }

        public User withParameter(String name, @Nullable String value) {
            return new User(values, changed(parameters, name, value));
        }

        private static <K> Map<K, String> changed(Map<K, String> map, K key, @Nullable Object value) {
            Map<K, String> copy = new HashMap<>(map);
            copy.compute(key, (_, _) -> Objects.toString(value, null));
            return copy;
        }
    }

    /// What a share holds, and who may import it, are grants.
    record Share() implements Definition {}

    /// Addresses and ranges of them, as they were written.
    ///
    /// @param allowed null for all
    record NetworkPolicy(@Nullable List<String> allowed, List<String> blocked) implements Definition {}

    /// A database.
    ///
    /// @param shareId present for one that is made from a share, and holds nothing of its own
    record Database(
            Retention retention,
            @Nullable String defaultCollation,
            @Nullable Long shareId) implements Definition {
        /// `SNOWFLAKE`, which every account has. It is made from no real share, and so holds only what is built in.
        public static final Database SYSTEM = new Database(Retention.DEFAULT, null, -1L);

        public Database(Retention retention) {
            this(retention, null, null);
        }

        @Override
        public Database withDefaultCollation(@Nullable String changed) {
            return new Database(retention, changed, shareId);
        }

        @Override
        public Database withRetention(Retention changed) {
            return new Database(changed, defaultCollation, shareId);
        }
    }

    /// A schema.
    ///
    /// @param managedAccess whether its owner, and not theirs, decides the grants on its objects
    record Schema(Retention retention, @Nullable String defaultCollation, boolean managedAccess) implements Definition {
        public Schema(Retention retention) {
            this(retention, null, false);
        }

        @Override
        public Schema withDefaultCollation(@Nullable String changed) {
            return new Schema(retention, changed, managedAccess);
        }

        @Override
        public Schema withRetention(Retention changed) {
            return new Schema(changed, defaultCollation, managedAccess);
        }
    }

    /// A table, apart from its rows.
    ///
    /// @param lastFieldId the highest that any column of the table has ever had
    /// @param stage the defaults of its stage; null for none
    /// @param reclusterSuspended true, or null while the table may be reclustered
    record Table(
            List<Column> columns,
            int lastFieldId,
            List<Key> keys,
            List<Check> checks,
            List<Formula> clusterBy,
            Retention retention,
            @Nullable String defaultCollation,
            @Nullable Stage stage,
            @Nullable Boolean reclusterSuspended)
            implements Definition {
        /// A table with nothing but columns, whose field ids count from 1.
        public static Table of(List<Column> columns, Retention retention) {
            return new Table(columns, columns.size(), List.of(), List.of(), List.of(), retention, null, null, null);
        }

        public Optional<Column> column(int fieldId) {
            return columns.stream()
                    .filter(column -> column.fieldId() == fieldId)
                    .findFirst();
        }

        public Table withColumns(List<Column> changed) {
            int last = changed.stream().mapToInt(Column::fieldId).reduce(lastFieldId, Math::max);
            return new Table(
                    changed, last, keys, checks, clusterBy, retention, defaultCollation, stage, reclusterSuspended);
        }

        public Stage ownStage() {
            return stage == null ? Stage.DEFAULT : stage;
        }

        public Table withStage(Stage changed) {
            return new Table(
                    columns,
                    lastFieldId,
                    keys,
                    checks,
                    clusterBy,
                    retention,
                    defaultCollation,
                    changed.equals(Stage.DEFAULT) ? null : changed,
                    reclusterSuspended);
        }

        public Table withKeys(List<Key> changed) {
            return new Table(
                    columns,
                    lastFieldId,
                    changed,
                    checks,
                    clusterBy,
                    retention,
                    defaultCollation,
                    stage,
                    reclusterSuspended);
        }

        public Table withChecks(List<Check> changed) {
            return new Table(
                    columns,
                    lastFieldId,
                    keys,
                    changed,
                    clusterBy,
                    retention,
                    defaultCollation,
                    stage,
                    reclusterSuspended);
        }

        /// Another key resumes reclustering.
        public Table withClusterBy(List<Formula> changed) {
            return new Table(columns, lastFieldId, keys, checks, changed, retention, defaultCollation, stage, null)
                    .withReclusterSuspended(reclusterSuspended != null && changed.equals(clusterBy));
        }

        public Table withReclusterSuspended(boolean suspended) {
            return new Table(
                    columns,
                    lastFieldId,
                    keys,
                    checks,
                    clusterBy,
                    retention,
                    defaultCollation,
                    stage,
                    (suspended && !clusterBy.isEmpty()) ? true : null);
        }

        public boolean reclusters() {
            return !clusterBy.isEmpty() && reclusterSuspended == null;
        }

        @Override
        public Table withDefaultCollation(@Nullable String changed) {
            return new Table(
                    columns, lastFieldId, keys, checks, clusterBy, retention, changed, stage, reclusterSuspended);
        }

        @Override
        public Table withRetention(Retention changed) {
            return new Table(
                    columns,
                    lastFieldId,
                    keys,
                    checks,
                    clusterBy,
                    changed,
                    defaultCollation,
                    stage,
                    reclusterSuspended);
        }
    }

    /// A named query.
    ///
    /// @param text the statement that created the view
    /// @param columns as they were at creation
    record View(String text, String queryText, List<Column> columns, boolean secure) implements Definition {
        @Override
        public View withoutSql() {
            return new View("", "", columns, secure);
        }
    }

    /// One overload of a function in SQL.
    ///
    /// @param returnType null for a table function
    /// @param columns of a table function
    record Function(
            List<Parameter> parameters,
            @Nullable DataType returnType,
            List<Parameter> columns,
            String body,
            List<FunctionTrait> traits)
            implements Definition {
        @Override
        public boolean secure() {
            return has(FunctionTrait.SECURE);
        }

        @Override
        public Function withoutSql() {
            return new Function(parameters, returnType, columns, "", traits);
        }

        public boolean has(FunctionTrait trait) {
            return traits.contains(trait);
        }

        public List<Parameter> required() {
            return parameters.stream()
                    .filter(parameter -> parameter.defaultText() == null)
                    .toList();
        }
    }

    /// An argument or a column of a function.
    record Parameter(String name, DataType type, @Nullable String defaultText) {}

    /// A stage, apart from its files.
    ///
    /// @param fileFormat each option's value, or values for a list
    /// @param copyOptions null for none
    /// @param external null for an internal stage
    /// @param undropDays how long an internal stage is kept once it is dropped; null for not at all
    record Stage(
            Map<String, List<String>> fileFormat,
            @Nullable Map<String, String> copyOptions,
            @Nullable External external,
            @Nullable Integer undropDays)
            implements Definition {
        public static final Stage DEFAULT = new Stage(Map.of(), null, null, null);

        @Override
        public Retention retention() {
            return external == null ? new Retention(true, undropDays == null ? 0 : undropDays) : Retention.DEFAULT;
        }

        public Map<String, String> copyOptionsGiven() {
            return copyOptions == null ? Map.of() : copyOptions;
        }

        public Stage withDefaults(Map<String, List<String>> format, Map<String, String> options) {
            return new Stage(format, options.isEmpty() ? null : options, external, undropDays);
        }

        public Stage withExternal(@Nullable External changed) {
            return new Stage(fileFormat, copyOptions, changed, undropDays);
        }

        public Stage withUndropDays(@Nullable Integer changed) {
            return new Stage(fileFormat, copyOptions, external, changed);
        }
    }

    /// Where an external stage's files are. The maps have the options' names in SQL.
    record External(
            String url, @Nullable String endpoint, Map<String, String> credentials, Map<String, String> encryption) {
        /// Without the credentials.
        @Override
        public String toString() {
            return url;
        }
    }

    /// A named file format.
    ///
    /// @param options TYPE and those that were written, each with its value, or values for a list
    record FileFormat(Map<String, List<String>> options) implements Definition {}

    /// A sequence, apart from its next value.
    ///
    /// @param ordered only recorded: every sequence keeps the promise of ORDER
    record Sequence(long start, long increment, boolean ordered) implements Definition {
        public Counter counter(long objectId, int fieldId) {
            return new Counter(objectId, fieldId, start, increment);
        }
    }

    /// A warehouse's settings. The last three are parameters, and null where they are not set.
    ///
    /// @param size one of [#SIZES]
    /// @param autoSuspendSeconds null or 0 for never
    record Warehouse(
            String size,
            @Nullable Long autoSuspendSeconds,
            boolean autoResume,
            int minClusters,
            int maxClusters,
            ScalingPolicy scalingPolicy,
            @Nullable Long concurrencyLevel,
            @Nullable Long queuedTimeoutSeconds,
            @Nullable Long statementTimeoutSeconds)
            implements Definition {
        public static final List<String> SIZES = List.of(
                "X-Small",
                "Small",
                "Medium",
                "Large",
                "X-Large",
                "2X-Large",
                "3X-Large",
                "4X-Large",
                "5X-Large",
                "6X-Large");
        public static final long DEFAULT_CONCURRENCY_LEVEL = 8;
        public static final Warehouse DEFAULT = of(SIZES.getFirst(), 600);

        public enum ScalingPolicy {
            STANDARD,
            ECONOMY
        }

        /// With every other setting at its default.
        public static Warehouse of(String size, long autoSuspendSeconds) {
            return new Warehouse(size, autoSuspendSeconds, true, 1, 1, ScalingPolicy.STANDARD, null, null, null);
        }

        /// In each cluster. Each size has twice those of the one before.
        public int nodes() {
            return 1 << SIZES.indexOf(size);
        }
    }

    /// How long an object's history is to be kept.
    ///
    /// @param failSafe false for a TRANSIENT object
    /// @param days null to inherit from the parent
    record Retention(boolean failSafe, @Nullable Integer days) {
        public static final Retention DEFAULT = new Retention(true, null);
    }

    /// A column of a table or view.
    ///
    /// @param sequences those that the default draws from; null for none
    /// @param identity how an AUTOINCREMENT column is numbered
    /// @param backfill what it holds in the partitions that were written before it was added; null for NULL
    record Column(
            int fieldId,
            String name,
            DataType type,
            boolean nullable,
            @Nullable String defaultText,
            @Nullable List<SequenceUse> sequences,
            @Nullable Sequence identity,
            @Nullable String comment,
            @Nullable Value backfill) {
        public static Column of(int fieldId, String name, DataType type, boolean nullable) {
            return new Column(fieldId, name, type.ofColumn(), nullable, null, null, null, null, null);
        }

        public List<SequenceUse> sequencesUsed() {
            return sequences == null ? List.of() : sequences;
        }

        boolean mayBeMissing() {
            return backfill != null || (nullable && defaultText == null && identity == null);
        }

        /// The column is then no longer an identity column.
        public Column withDefault(@Nullable String text, List<SequenceUse> used) {
            return new Column(
                    fieldId, name, type, nullable, text, used.isEmpty() ? null : used, null, comment, backfill);
        }

        public Column withName(String changed) {
            return new Column(fieldId, changed, type, nullable, defaultText, sequences, identity, comment, backfill);
        }

        public Column withType(DataType changed) {
            return new Column(fieldId, name, changed, nullable, defaultText, sequences, identity, comment, backfill);
        }

        public Column withNullable(boolean changed) {
            return new Column(fieldId, name, type, changed, defaultText, sequences, identity, comment, backfill);
        }

        public Column withIdentity(Sequence changed) {
            return new Column(fieldId, name, type, nullable, defaultText, sequences, changed, comment, backfill);
        }

        public Column withComment(@Nullable String changed) {
            return new Column(fieldId, name, type, nullable, defaultText, sequences, identity, changed, backfill);
        }

        public Column withBackfill(@Nullable Value changed) {
            return new Column(fieldId, name, type, nullable, defaultText, sequences, identity, comment, changed);
        }
    }

    /// A sequence, by the name that a default gave it and by its id.
    record SequenceUse(List<String> name, long sequenceId) {}

    /// An expression over one row of a table.
    ///
    /// @param text with the columns' current names
    /// @param fieldIds the columns that it reads
    record Formula(String text, List<Integer> fieldIds) {}

    record Check(String name, Formula condition) {}

    /// A key, recorded and not enforced.
    ///
    /// @param references present exactly for a foreign key
    record Key(
            String name,
            KeyKind kind,
            List<Integer> fieldIds,
            @Nullable Reference references) {}

    enum KeyKind {
        PRIMARY,
        UNIQUE,
        FOREIGN
    }

    record Reference(long tableId, List<Integer> fieldIds) {}
}
