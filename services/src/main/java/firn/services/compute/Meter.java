package firn.services.compute;

import firn.catalog.Catalog;
import firn.catalog.Event;
import firn.catalog.WarehouseUse;
import firn.catalog.WarehouseUse.Measure;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Records what one warehouse does for its account's histories, without writing to the catalog.
final class Meter {
    private final @Nullable Catalog catalog;
    private WarehouseUse.Subject subject;

    /// Why clusters start and stop, by Snowflake's names.
    enum Reason {
        WAREHOUSE_RESUME,
        WAREHOUSE_AUTORESUME,
        WAREHOUSE_SUSPEND,
        WAREHOUSE_AUTOSUSPEND,
        WAREHOUSE_RESIZE,
        MULTICLUSTER_SPINUP,
        MULTICLUSTER_SPINDOWN
    }

    /// @param initiator null where no statement is the cause
    record Cause(Reason reason, Event.@Nullable Initiator initiator) {}

    Meter(@Nullable Catalog catalog, WarehouseUse.Subject subject) {
        this.catalog = catalog;
        this.subject = subject;
    }

    /// For processes that are no account's.
    static Meter off() {
        return new Meter(null, new WarehouseUse.Subject(0, 0, ""));
    }

    WarehouseUse.Subject subject() {
        return subject;
    }

    void rename(String name) {
        subject = new WarehouseUse.Subject(subject.accountId(), subject.warehouseId(), name);
    }

    void count(Measure measure, long count, long fromMillis, long toMillis) {
        if (catalog != null && count > 0) {
            catalog.warehouseUse().add(subject, measure, count, fromMillis, toMillis);
        }
    }

    void ofWarehouse(long time, String name, Cause cause) {
        add(new Event.Warehouse(
                time, named(), null, name, cause.reason().name(), false, cause.initiator(), null, null));
    }

    void ofCluster(long time, int number, Cause cause) {
        String name = switch (cause.reason()) {
            case WAREHOUSE_RESUME, WAREHOUSE_AUTORESUME -> "RESUME_CLUSTER";
            case WAREHOUSE_SUSPEND, WAREHOUSE_AUTOSUSPEND -> "SUSPEND_CLUSTER";
            case WAREHOUSE_RESIZE -> "RESIZE_CLUSTER";
            case MULTICLUSTER_SPINUP -> "SPINUP_CLUSTER";
            case MULTICLUSTER_SPINDOWN -> "SPINDOWN_CLUSTER";
        };
        add(new Event.Warehouse(
                time, named(), number, name, cause.reason().name(), false, cause.initiator(), null, null));
        add(new Event.Warehouse(time, named(), number, "CLUSTER_CONSISTENT", null, true, null, null, null));
    }

    void consistent(long time, String size, int clusters) {
        String plain = size.replace("-", "").toUpperCase(Locale.ROOT);
        add(new Event.Warehouse(time, named(), null, "WAREHOUSE_CONSISTENT", null, true, null, plain, clusters));
    }

    private Event.Named named() {
        return new Event.Named(subject.warehouseId(), subject.name());
    }

    private void add(Event event) {
        if (catalog != null) {
            catalog.events().add(subject.accountId(), event);
        }
    }
}
