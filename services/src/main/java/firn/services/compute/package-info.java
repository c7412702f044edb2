/// Runs warehouses: their queues, clusters and processes, on this server or through the one that holds their lease.
///
/// **Invariant:** a task changes nothing until its statement's server commits what it returns. So one whose process or
/// host dies can be run again, and two hosts of one warehouse do no harm. `WarehousesAcrossServersTest` loses both.
package firn.services.compute;
