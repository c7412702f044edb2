package firn.cli.shell;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// An array with an object for each row. Numbers keep their digits.
final class JsonPrinter implements ResultPrinter {
    private static final JsonFactory JSON = new JsonFactory();

    private final PrintWriter out;
    private final List<Heading> headings;
    private final List<String> keys;
    private boolean isEmpty = true;

    JsonPrinter(PrintWriter out, List<Heading> headings) {
        this.out = out;
        this.headings = headings;
        Set<String> unique = new LinkedHashSet<>();
        for (Heading heading : headings) {
            String key = heading.name();
            for (int count = 2; !unique.add(key); count++) {
                key = heading.name() + "_" + count;
            }
        }
        this.keys = unique.stream().map(JsonPrinter::string).toList();
    }

    @Override
    public void row(List<@Nullable String> values) {
        var object = new StringJoiner(",", isEmpty ? "[\n{" : ",\n{", "}");
        for (int column = 0; column < values.size(); column++) {
            String value = values.get(column);
            object.add(keys.get(column) + ":"
                    + (value == null ? "null" : json(value, headings.get(column).kind())));
        }
        out.print(Visible.of(object.toString()));
        isEmpty = false;
    }

    @Override
    public void finish() {
        out.print(isEmpty ? "[]\n" : "\n]\n");
    }

    private static String json(String value, Kind kind) {
        return switch (kind) {
            case BOOLEAN -> value.toLowerCase(Locale.ROOT);
            case NUMBER, VARIANT -> compact(value);
            case TEXT, OTHER -> string(value);
        };
    }

    /// What JSON cannot hold, such as NaN, XML or an array with `undefined`, becomes a string.
    private static String compact(String value) {
        var text = new StringWriter();
        try (JsonParser parser = JSON.createParser(value);
                JsonGenerator copy = JSON.createGenerator(text)) {
            while (parser.nextToken() != null) {
                if (parser.currentToken().isNumeric()) {
                    copy.writeNumber(parser.getText());
                } else {
                    copy.copyCurrentEvent(parser);
                }
            }
        } catch (IOException _) {
            return string(value);
        }
        return text.toString();
    }

    private static String string(String text) {
        return TextNode.valueOf(text).toString();
    }
}
