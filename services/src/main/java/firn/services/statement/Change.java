package firn.services.statement;

import firn.catalog.Commit;

/// A statement's commit.
///
/// @param names as the commit sees them, which may be later than the statement's snapshot
public record Change(Commit commit, Names names) {}
