package firn.services.compute;

/// A warehouse, at the server that runs it.
interface Host {
    /// Like all that follows it, this throws [HostLostException] if that server runs the warehouse no longer.
    Seat join(Request request, Cancellation cancellation);

    /// Gives the status from before the order.
    Status obey(Order order);
}
