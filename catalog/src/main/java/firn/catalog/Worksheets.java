package firn.catalog;

import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/// The console's worksheets. Only its owner changes one, and the whole account reads one that is shared.
public final class Worksheets {
    private static final int MAX_PER_USER = 1000;
    private static final String VISIBLE = """
             FROM worksheets sheet JOIN users ON users.user_id = sheet.user_id
            WHERE sheet.account_id = ? AND (sheet.user_id = ? OR is_shared = 1)""";
    private static final String HEADING =
            "SELECT worksheet_id, title, sheet.user_id, user_name, is_shared, revision, updated_at";

    private final Database database;
    private final InstantSource clock;

    /// All of a worksheet but its text.
    public record Heading(
            String id, String title, long ownerId, String owner, boolean shared, long revision, Instant updatedAt) {}

    /// A worksheet as it is stored.
    public record Worksheet(Heading heading, String text) {}

    /// A worksheet as it is to be.
    ///
    /// @param revision the one that was edited; 0 for a new worksheet
    public record Draft(String id, String title, String text, boolean shared, long revision) {}

    Worksheets(Database database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
    }

    /// The latest first.
    public List<Heading> list(User reader) {
        return database.read(handle -> handle.select(
                        HEADING + VISIBLE + " ORDER BY updated_at DESC", reader.accountId(), reader.id())
                .map((row, _) -> heading(row))
                .list());
    }

    public Worksheet get(User reader, String id) {
        Optional<Worksheet> found = database.read(handle -> handle.select(
                        HEADING + ", sql_text" + VISIBLE + " AND worksheet_id = ?", reader.accountId(), reader.id(), id)
                .map((row, _) -> new Worksheet(heading(row), database.sealer().unseal(row.getString("sql_text"))))
                .findOne());
        return found.orElseThrow(() -> notFound(id));
    }

    /// Returns the new revision. Fails if another has been saved since the draft's, so that no edit is lost unseen.
    public long save(User owner, Draft draft) {
        return database.write(handle -> {
            if (handle.select(
                                    "SELECT count(*) FROM worksheets WHERE user_id = ? AND worksheet_id <> ?",
                                    owner.id(),
                                    draft.id())
                            .mapTo(Long.class)
                            .one()
                    >= MAX_PER_USER) {
                throw new SqlException(
                        ErrorCode.BAD_REQUEST, "A user can have at most %d worksheets.".formatted(MAX_PER_USER));
            }
            int saved = handle.execute(
                    """
                    INSERT INTO worksheets VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (account_id, worksheet_id) DO UPDATE
                    SET is_shared = excluded.is_shared, revision = excluded.revision, updated_at = excluded.updated_at,
                        title = excluded.title, sql_text = excluded.sql_text
                    WHERE worksheets.user_id = excluded.user_id AND worksheets.revision + 1 = excluded.revision""",
                    owner.accountId(),
                    draft.id(),
                    owner.id(),
                    draft.shared() ? 1 : 0,
                    draft.revision() + 1,
                    Database.micros(clock.instant()),
                    database.sealer().seal(owner.id(), draft.title()),
                    database.sealer().seal(owner.id(), draft.text()));
            if (saved == 0) {
                throw new SqlException(
                        ErrorCode.BAD_REQUEST,
                        "The worksheet was changed elsewhere, or is not yours. Duplicate it to keep this text.");
            }
            return draft.revision() + 1;
        });
    }

    public void delete(User owner, String id) {
        int deleted = database.write(handle ->
                handle.execute("DELETE FROM worksheets WHERE user_id = ? AND worksheet_id = ?", owner.id(), id));
        if (deleted == 0) {
            throw notFound(id);
        }
    }

    private Heading heading(ResultSet row) throws SQLException {
        return new Heading(
                row.getString(1),
                database.sealer().unseal(row.getString(2)),
                row.getLong(3),
                row.getString(4),
                row.getInt(5) == 1,
                row.getLong(6),
                Database.instant(row.getLong(7)));
    }

    private static SqlException notFound(String id) {
        return new SqlException(
                ErrorCode.OBJECT_NOT_FOUND, "Worksheet '%s' does not exist or not authorized.".formatted(id));
    }
}
