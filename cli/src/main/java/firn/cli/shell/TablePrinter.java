package firn.cli.shell;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/// Aligned columns. Only a page of rows is held, so a later page that needs wider columns repeats the heading.
final class TablePrinter implements ResultPrinter {
    private static final int PAGE_ROWS = 1000;

    private final PrintWriter out;
    private final List<Heading> headings;
    private final List<List<List<String>>> page = new ArrayList<>();
    private final int[] widths;
    private boolean needsHeading = true;

    TablePrinter(PrintWriter out, List<Heading> headings) {
        this.out = out;
        this.headings = headings;
        this.widths = new int[headings.size()];
    }

    @Override
    public void row(List<@Nullable String> values) {
        page.add(measure(
                values.stream().map(value -> value == null ? "NULL" : value).toList()));
        if (page.size() == PAGE_ROWS) {
            printPage();
        }
    }

    @Override
    public void finish() {
        printPage();
        rule();
    }

    /// Gives the lines of each cell.
    private List<List<String>> measure(List<String> values) {
        List<List<String>> cells = values.stream()
                .map(value -> List.of(Visible.of(value).split("\n", -1)))
                .toList();
        for (int column = 0; column < widths.length; column++) {
            for (String line : cells.get(column)) {
                int width = width(line);
                needsHeading |= width > widths[column];
                widths[column] = Math.max(widths[column], width);
            }
        }
        return cells;
    }

    private void printPage() {
        if (needsHeading) {
            List<List<String>> names =
                    measure(headings.stream().map(Heading::name).toList());
            rule();
            print(names);
            rule();
            needsHeading = false;
        }
        page.forEach(this::print);
        page.clear();
    }

    private void print(List<List<String>> cells) {
        int height = cells.stream().mapToInt(List::size).max().orElse(1);
        for (int line = 0; line < height; line++) {
            for (int column = 0; column < widths.length; column++) {
                String text =
                        line < cells.get(column).size() ? cells.get(column).get(line) : "";
                String padding = " ".repeat(widths[column] - width(text));
                out.print("| " + (headings.get(column).kind() == Kind.NUMBER ? padding + text : text + padding) + " ");
            }
            out.print("|\n");
        }
    }

    private void rule() {
        for (int width : widths) {
            out.print("+" + "-".repeat(width + 2));
        }
        out.print("+\n");
    }

    private static int width(String line) {
        return line.codePoints()
                .map(character -> Math.max(0, WCWidth.wcwidth(character)))
                .sum();
    }
}
