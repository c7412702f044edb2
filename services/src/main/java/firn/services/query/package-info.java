/// The life of a request, from its arrival until its reply expires.
///
/// **Invariant:** a request id that has changed anything never runs again. A running request is found in memory or,
/// where servers share the catalog, by its claim there. A change is committed together with its request's id and reply.
/// A request of several statements is stored before the first one runs. `RequestTest` and `SeveralServersTest` hold
/// this.
package firn.services.query;
