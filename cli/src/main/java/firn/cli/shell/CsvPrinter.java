package firn.cli.shell;

import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// RFC 4180 with line feeds. NULL is an empty field, and an empty text a pair of quotes.
final class CsvPrinter implements ResultPrinter {
    private static final Pattern FORMULA = Pattern.compile("[\t\r\n]|(?U)\\s*[=+\\-@＝＋－＠]");
    private static final Pattern SPECIAL = Pattern.compile("[\",\r\n]");

    private final PrintWriter out;
    private final List<Heading> headings;
    private final boolean isRaw;
    private final boolean isTerminal;

    /// @param isRaw whether to leave text as it is that a spreadsheet would take for a formula
    CsvPrinter(PrintWriter out, List<Heading> headings, boolean isRaw, boolean isTerminal) {
        this.out = out;
        this.headings = headings;
        this.isRaw = isRaw;
        this.isTerminal = isTerminal;
        out.print(headings.stream()
                .map(heading -> field(heading.name(), Kind.TEXT))
                .collect(Collectors.joining(",", "", "\n")));
    }

    @Override
    public void row(List<@Nullable String> values) {
        for (int column = 0; column < values.size(); column++) {
            String value = values.get(column);
            out.print(value == null ? "" : field(value, headings.get(column).kind()));
            out.print(column + 1 < values.size() ? ',' : '\n');
        }
    }

    @Override
    public void finish() {}

    private String field(String value, Kind kind) {
        String text = kind == Kind.TEXT && !isRaw && FORMULA.matcher(value).lookingAt() ? "'" + value : value;
        String field = text.isEmpty() || SPECIAL.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
        return isTerminal ? Visible.of(field) : field;
    }
}
