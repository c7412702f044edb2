package firn.planner.function;

import static firn.planner.function.JavaArguments.intAt;
import static firn.planner.function.JavaArguments.longAt;
import static firn.planner.function.JavaArguments.textAt;

import firn.planner.function.JavaFunction.Carrier;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/// The Java bodies that define the regular expression functions. Each takes a text, a pattern and its parameters,
/// and all but the first then a position. The text before the position is not seen, even by `^` and `\b`.
final class RegexBodies {
    /// Stands for a group that the call does not name.
    static final long NO_GROUP = Long.MIN_VALUE;

    static final JavaFunction MATCHES = new JavaFunction(
            "regex_matches",
            List.of(Carrier.TEXT, Carrier.TEXT, Carrier.TEXT),
            Carrier.BOOLEAN,
            true,
            arguments -> Value.of(
                    Regex.of(textAt(arguments, 1), textAt(arguments, 2)).matches(textAt(arguments, 0))));

    static final JavaFunction COUNT = searching("count", Carrier.INTEGER, call -> {
        int count = 0;
        while (call.search().next()) {
            count++;
        }
        return Value.of(count);
    });

    /// Then an occurrence and a group.
    static final JavaFunction EXTRACT = searching(
            "extract",
            Carrier.TEXT,
            call -> call.advanceToOccurrence()
                    ? call.search().group(call.group()).map(Value::of).orElse(Value.NULL)
                    : Value.NULL,
            Carrier.INTEGER,
            Carrier.INTEGER);

    /// Then the first occurrence, and a group.
    static final JavaFunction EXTRACT_ALL =
            searching("extract_all", Carrier.TEXT, RegexBodies::extractAll, Carrier.INTEGER, Carrier.INTEGER);

    /// Then an occurrence, a group, and 1 for the place after the match or 0 for its start.
    static final JavaFunction LOCATE = searching(
            "locate", Carrier.INTEGER, RegexBodies::locate, Carrier.INTEGER, Carrier.INTEGER, Carrier.INTEGER);

    /// Then an occurrence, or 0 for all, and a replacement.
    static final JavaFunction REPLACE =
            searching("replace", Carrier.TEXT, RegexBodies::replace, Carrier.INTEGER, Carrier.TEXT);

    /// @param skipped the text before the position
    /// @param rest the arguments after the position
    private record Call(Regex regex, String skipped, String text, Regex.Search search, List<Value> rest) {
        int occurrence(int least) {
            return atLeast(least, intAt(rest, 0), "Occurrence");
        }

        int group() {
            return longAt(rest, 1) == NO_GROUP ? regex.defaultGroup() : atLeast(0, intAt(rest, 1), "Group");
        }

        boolean hasGroup() {
            return group() <= regex.groupCount();
        }

        boolean advanceToOccurrence() {
            return search.advance(occurrence(1)) && hasGroup();
        }
    }

    private RegexBodies() {}

    private static JavaFunction searching(String name, Carrier result, Function<Call, Value> body, Carrier... rest) {
        List<Carrier> parameters = new ArrayList<>(List.of(Carrier.TEXT, Carrier.TEXT, Carrier.TEXT, Carrier.INTEGER));
        parameters.addAll(List.of(rest));
        return new JavaFunction("regex_" + name, List.copyOf(parameters), result, true, arguments -> {
            String whole = textAt(arguments, 0);
            Regex regex = Regex.of(textAt(arguments, 1), textAt(arguments, 2));
            int before = atLeast(1, intAt(arguments, 3), "Position") - 1;
            boolean beyondEnd = before > 0 && before > whole.codePointCount(0, whole.length());
            int start = beyondEnd ? whole.length() : whole.offsetByCodePoints(0, before);
            String text = whole.substring(start);
            // The empty pattern finds nothing.
            Regex.Search search = (beyondEnd ? Regex.of("", "") : regex).search(text);
            return body.apply(
                    new Call(regex, whole.substring(0, start), text, search, arguments.subList(4, arguments.size())));
        });
    }

    private static int atLeast(int least, int value, String name) {
        if (value < least) {
            throw Regex.invalidArgument(
                    Integer.toString(value), name + (least == 0 ? " must not be negative" : " must be positive"));
        }
        return value;
    }

    private static Value extractAll(Call call) {
        if (!call.hasGroup()) {
            return Value.NULL;
        }
        Stream<Boolean> matches = Stream.iterate(
                call.advanceToOccurrence(), found -> found, _ -> call.search().next());
        return Variant.array(matches.map(
                        _ -> Variant.of(call.search().group(call.group()).orElse(""))))
                .toValue();
    }

    private static Value locate(Call call) {
        int option = intAt(call.rest(), 2);
        if (option != 0 && option != 1) {
            throw Regex.invalidArgument(Integer.toString(option), "Option must be 0 or 1");
        }
        int offset = call.advanceToOccurrence() ? call.search().offset(call.group(), option == 1) : -1;
        return Value.of(
                offset < 0
                        ? 0
                        : call.skipped().codePoints().count() + call.text().codePointCount(0, offset) + 1);
    }

    private static Value replace(Call call) {
        int occurrence = call.occurrence(0);
        StringBuilder result = new StringBuilder(call.skipped());
        int copied = 0;
        for (boolean found = call.search().advance(Math.max(1, occurrence));
                found;
                found = occurrence == 0 && call.search().next()) {
            result.append(call.text(), copied, call.search().offset(0, false));
            appendReplacement(result, textAt(call.rest(), 1), call);
            copied = call.search().offset(0, true);
        }
        return Texts.checkedText(result.append(call.text(), copied, call.text().length()));
    }

    /// A backslash names a group with a digit, and otherwise makes the next character plain.
    private static void appendReplacement(StringBuilder result, String replacement, Call call) {
        int index = 0;
        while (index < replacement.length()) {
            boolean escaped = replacement.charAt(index) == '\\' && index + 1 < replacement.length();
            char next = replacement.charAt(escaped ? index + 1 : index);
            index += escaped ? 2 : 1;
            if (!escaped || next < '0' || next > '9') {
                result.append(next);
            } else if (next - '0' > call.regex().groupCount()) {
                throw Regex.invalidArgument(replacement, "The pattern has no group " + next);
            } else {
                result.append(call.search().group(next - '0').orElse(""));
            }
            if (result.length() > DataType.MAX_TEXT_LENGTH) {
                throw Texts.tooLong(DataType.MAX_TEXT_LENGTH);
            }
        }
    }
}
