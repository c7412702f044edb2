package firn.services.statement;

import firn.catalog.Owner;
import firn.catalog.Privilege;
import firn.catalog.Snapshot;
import firn.services.reply.Clearance;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.util.Optional;

/// Keeps an earlier result from a session that could no longer get it.
public final class Clearances {
    private Clearances() {}

    public static Clearance of(StatementContext context) {
        return new Clearance(
                context.sessionRights().active().stream()
                        .map(Owner::id)
                        .sorted()
                        .toList(),
                context.reads().direct().stream()
                        .map(read -> new Clearance.Read(
                                read.isBuiltIn()
                                        ? read.database().object().id()
                                        : read.object().id(),
                                read.database().object().id()))
                        .distinct()
                        .toList());
    }

    /// What has been dropped since asks for nothing. The statement then counts as having read the rest itself.
    static void require(StatementContext context, Clearance clearance, String queryId) {
        Snapshot snapshot = context.snapshot();
        boolean cleared = clearance.roleIds().stream()
                .allMatch(id -> context.sessionRights().includes(id)
                        || snapshot.find(id).isEmpty());
        for (Clearance.Read read : clearance.reads()) {
            if (snapshot.isLive(read.objectId())) {
                Optional<Located> object = context.names()
                        .locate(read.objectId(), read.databaseId())
                        .filter(found -> mayRead(context.names().access(), found));
                object.ifPresent(context.reads()::addDirect);
                cleared &= object.isPresent();
            }
        }
        if (!cleared) {
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    "SQL access control error:\nThe result of statement %s took roles or privileges that this session lacks."
                            .formatted(queryId));
        }
    }

    /// Whoever sees one of the other kinds may use it.
    private static boolean mayRead(Access access, Located object) {
        return !Privilege.SELECT.appliesTo(object.kind()) || access.has(object, Privilege.SELECT);
    }
}
