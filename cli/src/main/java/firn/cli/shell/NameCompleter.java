package firn.cli.shell;

import firn.cli.client.ClientFailure;
import firn.cli.client.Login;
import firn.sql.SqlException;
import firn.sql.parser.Spelling;
import firn.sql.parser.SqlParser;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jspecify.annotations.Nullable;

/// Completes keywords and the catalog's names. It asks in a session of its own, so that LAST_QUERY_ID and an open
/// transaction never notice.
final class NameCompleter implements Completer, AutoCloseable {
    private static final Pattern TABLE =
            Pattern.compile("(?i)\\b(?:FROM|JOIN|INTO|UPDATE|TABLE)\\s+((?:[\\w$.]++|\"[^\"]*+\")++)");
    private static final int TIMEOUT_SECONDS = 5;

    private final Login login;
    private final Connection user;
    private final Map<String, List<String>> listings = new HashMap<>();
    private @Nullable Connection own;
    private boolean hasTriedLogin;

    NameCompleter(Login login, Connection user) {
        this.login = login;
        this.user = user;
    }

    /// For when a statement may have changed the catalog.
    void forget() {
        listings.clear();
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        String word = line.word();
        String qualifier = word.substring(0, word.lastIndexOf('.') + 1);
        Set<String> names = new TreeSet<>(qualifier.isEmpty() ? SqlParser.keywords() : Set.of());
        try {
            addNames(parts(qualifier), line.line(), names);
        } catch (SQLException _) {
            // The next statement reports a lost session.
        }
        boolean isLowerCase = !word.equals(word.toUpperCase(Locale.ROOT));
        for (String name : names) {
            String spelled = isLowerCase && !name.startsWith("\"") ? name.toLowerCase(Locale.ROOT) : name;
            if (name.indexOf('\n') < 0 && Visible.of(name).equals(name)) {
                candidates.add(new Candidate(qualifier + spelled, spelled, null, null, null, null, false));
            }
        }
    }

    private void addNames(List<String> qualifier, String text, Set<String> names) throws SQLException {
        List<String> here = Stream.of(user.getCatalog(), user.getSchema())
                .takeWhile(Objects::nonNull)
                .toList();
        if (qualifier.isEmpty()) {
            names.addAll(list("SHOW TERSE DATABASES", "name"));
            list("SHOW FUNCTIONS", "name").forEach(name -> names.add(name.replaceFirst("^\"([A-Z_]+)\"$", "$1")));
        }
        if (qualifier.size() <= 1) {
            within(here, qualifier, 1)
                    .ifPresent(database -> names.addAll(list("SHOW TERSE SCHEMAS IN DATABASE " + database, "name")));
            // A qualifier may be any table's alias.
            for (Matcher table = TABLE.matcher(text); table.find(); ) {
                Optional.of(parts(table.group(1)))
                        .flatMap(name -> within(here, name, 3))
                        .ifPresent(name -> names.addAll(list("SHOW COLUMNS IN " + name, "column_name")));
            }
        }
        within(here, qualifier, 2)
                .ifPresent(schema -> names.addAll(list("SHOW TERSE OBJECTS IN SCHEMA " + schema, "name")));
    }

    /// A name of so many parts, of which the session gives those that are missing in front.
    private static Optional<String> within(List<String> here, List<String> name, int length) {
        int missing = length - name.size();
        return missing < 0 || missing > here.size()
                ? Optional.empty()
                : Optional.of(Spelling.qualified(Stream.concat(here.stream().limit(missing), name.stream())
                        .toList()));
    }

    private static List<String> parts(String name) {
        try {
            return name.isEmpty()
                    ? List.of()
                    : SqlParser.DEFAULT
                            .objectName(name.replaceFirst("\\.$", ""))
                            .texts();
        } catch (SqlException _) {
            return List.of(name);
        }
    }

    /// Empty if it fails, as it does for a name that is half typed.
    private List<String> list(String show, String column) {
        return listings.computeIfAbsent(show, _ -> {
            List<String> names = new ArrayList<>();
            try {
                if (!hasTriedLogin) {
                    // Only once, since failed logins lock a user out.
                    hasTriedLogin = true;
                    own = login.connect();
                }
                if (own != null) {
                    try (Statement statement = own.createStatement()) {
                        statement.setQueryTimeout(TIMEOUT_SECONDS);
                        for (ResultSet rows = statement.executeQuery(show); rows.next(); ) {
                            names.add(Spelling.name(rows.getString(column)));
                        }
                    }
                }
            } catch (SQLException | IOException | ClientFailure _) {
                return List.of();
            }
            return names;
        });
    }

    @Override
    public void close() throws SQLException {
        if (own != null) {
            own.close();
        }
    }
}
