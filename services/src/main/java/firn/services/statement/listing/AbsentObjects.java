package firn.services.statement.listing;

import firn.services.reply.Outcome;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.services.statement.listing.InformationSchema.View;
import firn.sql.tree.Statement;
import firn.sql.type.DataType;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/// The listings of kinds of object that Firn cannot make. Tools ask for them, and the true answer has Snowflake's
/// columns and no rows.
enum AbsentObjects {
    INDEXES("""
            created_on name is_unique columns included_columns table database_name schema_name owner owner_role_type"""),
    DYNAMIC_TABLES("""
            created_on name database_name schema_name cluster_by rows bytes owner target_lag scheduler refresh_mode
            refresh_mode_reason warehouse comment text automatic_clustering scheduling_state last_suspended_on is_clone
            is_replica is_iceberg data_timestamp owner_role_type immutable_where execute_as_user"""),
    EVENT_TABLES(
            "created_on name database_name schema_name owner comment owner_role_type",
            "created_on name database_name schema_name"),
    EXTERNAL_TABLES("""
            created_on name database_name schema_name invalid invalid_reason owner comment stage location
            file_format_name file_format_type cloud region notification_channel last_refreshed_on table_format
            last_refresh_details owner_role_type"""),
    HYBRID_TABLES("created_on name database_name schema_name owner rows bytes comment owner_role_type"),
    ICEBERG_TABLES("""
            created_on name database_name schema_name owner external_volume_name catalog_name iceberg_table_type
            catalog_table_name catalog_namespace base_location can_write_metadata comment name_mapping owner_role_type
            catalog_sync_name auto_refresh_status partition_specs current_partition_spec_id"""),
    MATERIALIZED_VIEWS("""
            created_on name reserved database_name schema_name cluster_by rows bytes source_database_name
            source_schema_name source_table_name refreshed_on compacted_on owner invalid invalid_reason behind_by comment
            text is_secure automatic_clustering owner_role_type"""),
    SEMANTIC_VIEWS("created_on name database_name schema_name comment owner owner_role_type extension"),
    STREAMS("""
            created_on name database_name schema_name owner comment table_name source_type base_tables type stale mode
            stale_after invalid_reason owner_role_type""", "created_on name kind database_name schema_name tableOn"),
    TASKS("""
            created_on name id database_name schema_name owner comment warehouse schedule scheduling_mode
            target_completion_interval predecessors state definition condition allow_overlapping_execution
            error_integration success_integration last_committed_on last_suspended_on owner_role_type config
            last_suspended_reason task_relations execute_as_user overlap_policy""", "created_on name kind database_name schema_name schedule"),
    PIPES("""
            created_on name database_name schema_name definition owner notification_channel comment integration pattern
            error_integration owner_role_type invalid_reason kind"""),
    TAGS("created_on name database_name schema_name owner comment allowed_values owner_role_type"),
    MASKING_POLICIES("created_on name database_name schema_name kind owner comment options owner_role_type"),
    ROW_ACCESS_POLICIES("created_on name database_name schema_name kind owner comment options owner_role_type");

    static final List<View<?>> VIEWS = List.of(
            view("PROCEDURES", "stored procedures", """
                    PROCEDURE_CATALOG PROCEDURE_SCHEMA PROCEDURE_NAME PROCEDURE_OWNER ARGUMENT_SIGNATURE DATA_TYPE
                    CHARACTER_MAXIMUM_LENGTH CHARACTER_OCTET_LENGTH NUMERIC_PRECISION NUMERIC_PRECISION_RADIX
                    NUMERIC_SCALE PROCEDURE_LANGUAGE PROCEDURE_DEFINITION CREATED LAST_ALTERED COMMENT
                    EXTERNAL_ACCESS_INTEGRATIONS SECRETS RUNTIME_VERSION PACKAGES INSTALLED_PACKAGES ARTIFACT_REPOSITORY
                    OWNER_ROLE_TYPE"""),
            view("PIPES", "pipes", """
                    PIPE_CATALOG PIPE_SCHEMA PIPE_NAME PIPE_OWNER DEFINITION IS_AUTOINGEST_ENABLED
                    NOTIFICATION_CHANNEL_NAME CREATED LAST_ALTERED COMMENT PATTERN"""),
            view("EXTERNAL_TABLES", "external tables", """
                    TABLE_CATALOG TABLE_SCHEMA TABLE_NAME TABLE_OWNER CREATED LAST_ALTERED LAST_DDL LAST_DDL_BY
                    AUTO_CLUSTERING_ON COMMENT LOCATION FILE_FORMAT_NAME FILE_FORMAT_TYPE"""));

    private final String columns;
    private final String terseColumns;

    AbsentObjects(String columns) {
        this(columns, "created_on name kind database_name schema_name");
    }

    AbsentObjects(String columns, String terseColumns) {
        this.columns = columns;
        this.terseColumns = terseColumns;
    }

    static Outcome show(StatementContext context, Statement.Show show) {
        AbsentObjects kind = valueOf(show.kind().name());
        var scope = new ShowScope(context, show.scope());
        // A scope that does not exist is an error, as it is for any other kind.
        var _ = kind == INDEXES ? scope.relations() : scope.ofSchemaObjects();
        return listing(show.terse() && kind != INDEXES ? kind.terseColumns : kind.columns)
                .of(context, List.of());
    }

    private static View<?> view(String name, String things, String columns) {
        return new View<Located>(name, "Empty, since Firn has no " + things, (_, _) -> List.of(), listing(columns));
    }

    private static <T> Listing<T> listing(String columns) {
        Listing<T> listing = new Listing<>();
        for (String name : Pattern.compile("\\s+").splitAsStream(columns).toList()) {
            listing = switch (name.toLowerCase(Locale.ROOT)) {
                case "created_on",
                        "compacted_on",
                        "data_timestamp",
                        "last_committed_on",
                        "last_refreshed_on",
                        "last_suspended_on",
                        "refreshed_on",
                        "stale_after",
                        "created",
                        "last_altered",
                        "last_ddl" -> listing.unknownTimestamp(name);
                case "rows",
                        "bytes",
                        "current_partition_spec_id",
                        "character_maximum_length",
                        "character_octet_length",
                        "numeric_precision",
                        "numeric_precision_radix",
                        "numeric_scale" -> listing.absent(DataType.INTEGER, name);
                case "auto_clustering_on" -> listing.absent(DataType.BOOLEAN, name);
                default -> listing.absent(name);
            };
        }
        return listing;
    }
}
