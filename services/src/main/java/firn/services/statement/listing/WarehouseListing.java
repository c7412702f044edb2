package firn.services.statement.listing;

import firn.catalog.Definition;
import firn.services.compute.Status;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.sql.type.DataType;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;

/// The columns of SHOW WAREHOUSES.
final class WarehouseListing {
    private final StatementContext context;

    /// So that the cells of a row agree, and another server is asked once.
    private final Map<Long, Status> statuses = new HashMap<>();

    WarehouseListing(StatementContext context) {
        this.context = context;
    }

    Listing<Located> columns() {
        String byDefault = context.session().user().properties().defaultWarehouse();
        return new Listing<Located>()
                .text("name", Located::name)
                .text("state", warehouse -> state(status(warehouse)))
                .constant("type", "STANDARD")
                .text("size", warehouse -> settings(warehouse).size())
                .number("min_cluster_count", warehouse -> settings(warehouse).minClusters())
                .number("max_cluster_count", warehouse -> settings(warehouse).maxClusters())
                .number("started_clusters", warehouse -> status(warehouse).clusters())
                .number("running", warehouse -> status(warehouse).running())
                .number("queued", warehouse -> status(warehouse).queued())
                .flag("is_default", warehouse -> warehouse.name().equals(byDefault))
                .flag(
                        "is_current",
                        warehouse -> warehouse.name().equals(context.state().warehouse()))
                .constant("is_interactive", "N")
                .number("auto_suspend", warehouse -> settings(warehouse).autoSuspendSeconds())
                .text(
                        "auto_resume",
                        warehouse -> String.valueOf(settings(warehouse).autoResume()))
                .text("available", share(status -> status.clusters() - status.provisioning() - status.quiescing()))
                .text("provisioning", share(Status::provisioning))
                .text("quiescing", share(Status::quiescing))
                .text("other", share(_ -> 0))
                .timestamp("created_on", Located::createdAt)
                .timestamp(
                        "resumed_on",
                        warehouse ->
                                Instant.ofEpochMilli(status(warehouse).state().resumedAt()))
                .timestamp("updated_on", this::updatedAt)
                .text("owner", Located::owner)
                .text("comment", Located::comment)
                .constant("enable_query_acceleration", "false")
                .number("query_acceleration_max_scale_factor", _ -> 8)
                .constant("resource_monitor", "null")
                .absent(DataType.INTEGER, "actives", "pendings", "failed", "suspended")
                .text("uuid", warehouse -> String.valueOf(warehouse.object().id()))
                .text(
                        "scaling_policy",
                        warehouse -> settings(warehouse).scalingPolicy().name())
                .constant("owner_role_type", "ROLE")
                .absent("resource_constraint", "generation");
    }

    private static String state(Status status) {
        if (status.state().started()) {
            return "STARTED";
        }
        return status.clusters() > 0 ? "SUSPENDING" : "SUSPENDED";
    }

    /// A percentage of its clusters, and empty if it has none.
    private Listing.TextCell<Located> share(ToIntFunction<Status> part) {
        return warehouse -> {
            Status status = status(warehouse);
            return status.clusters() == 0 ? "" : String.valueOf(100 * part.applyAsInt(status) / status.clusters());
        };
    }

    private Instant updatedAt(Located warehouse) {
        Instant altered = context.snapshot().alteredAt(warehouse.object().id()).orElse(warehouse.createdAt());
        Instant changed = Instant.ofEpochMilli(status(warehouse).state().changedAt());
        return changed.isAfter(altered) ? changed : altered;
    }

    private Status status(Located warehouse) {
        return statuses.computeIfAbsent(
                warehouse.object().id(), context.environment().warehouses()::status);
    }

    private static Definition.Warehouse settings(Located warehouse) {
        return (Definition.Warehouse) warehouse.object().definition();
    }
}
