package firn.services.compute;

/// A warehouse, at the server that runs it.
interface Host {
    Seat join(Request request, Cancellation cancellation);

    /// Gives the status from before the order.
    Status obey(Order order);
}
