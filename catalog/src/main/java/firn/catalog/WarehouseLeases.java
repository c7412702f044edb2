package firn.catalog;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/// Which server runs each warehouse. A lease holds for as long as its server is alive, or until that gives it up.
public final class WarehouseLeases {
    private static final String LIVE = " FROM warehouse_leases JOIN servers USING (server_id)";

    private final Database database;
    private final Servers servers;

    /// How to reach a lease's holder.
    ///
    /// @param key in Base64, and this lease's alone
    public record Contact(String host, int port, String key) {
        @Override
        public String toString() {
            return host + ", port " + port;
        }
    }

    /// A lease that holds.
    ///
    /// @param isSameRelease whether its holder runs this server's release
    public record Lease(long id, long serverId, boolean isSameRelease, Contact contact) {}

    WarehouseLeases(Database database, Servers servers) {
        this.database = database;
        this.servers = servers;
    }

    private Optional<Lease> find(long warehouseId) {
        return database.read(handle -> handle.select(
                        "SELECT lease_id, server_id, release_name, contact" + LIVE + " WHERE warehouse_id = ?",
                        warehouseId)
                .map((row, _) -> new Lease(
                        row.getLong(1),
                        row.getLong(2),
                        row.getString(3).equals(servers.release()),
                        database.sealer().read(row.getString(4), Contact.class)))
                .findOne());
    }

    public Optional<Lease> ofAnother(long warehouseId) {
        return find(warehouseId).filter(lease -> lease.serverId() != servers.id());
    }

    /// Gives this server the lease unless another holds it, and returns the lease that then holds. There is none if
    /// this server has been taken for dead.
    public Optional<Lease> claim(CatalogObject warehouse, long leaseId, Contact contact) {
        return database.write(handle -> {
            if (ofAnother(warehouse.id()).isEmpty()) {
                handle.execute(
                        """
                        INSERT INTO warehouse_leases VALUES (?, ?, ?, ?) ON CONFLICT (warehouse_id) DO UPDATE
                        SET server_id = excluded.server_id, lease_id = excluded.lease_id, contact = excluded.contact""",
                        warehouse.id(),
                        servers.id(),
                        leaseId,
                        database.sealer().write(warehouse.parentId(), contact));
            }
            return find(warehouse.id());
        });
    }

    public void giveUp(long leaseId) {
        database.update(handle -> handle.execute("DELETE FROM warehouse_leases WHERE lease_id = ?", leaseId));
    }

    /// The ids of the leases that hold, with those of their servers.
    public Map<Long, Long> holding() {
        return database.read(handle -> handle.select("SELECT lease_id, server_id" + LIVE)
                .map((row, _) -> Map.entry(row.getLong(1), row.getLong(2)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}
