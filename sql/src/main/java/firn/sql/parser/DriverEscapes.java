package firn.sql.parser;

import static firn.sql.parser.TreeBuilder.at;

import firn.sql.Position;
import firn.sql.grammar.FirnParser.DriverEscapeContext;
import firn.sql.tree.Expr;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/// Builds ODBC's and JDBC's escapes, such as `{d '2024-01-31'}` and `{fn UCASE(a)}`, which drivers send as they are.
/// A function is listed only if ODBC's meaning is that of one of Firn's: LENGTH and DAYOFWEEK, for example, differ.
record DriverEscapes(TreeBuilder tree) {
    private static final Set<String> SAME = Set.of("""
            ABS ACOS ASCII ASIN ATAN CHAR CONCAT COS COT CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP DAYNAME DAYOFMONTH
            DAYOFYEAR DEGREES EXP FLOOR HOUR IFNULL INSERT LEFT LTRIM MINUTE MOD MONTH MONTHNAME OCTET_LENGTH PI POWER
            QUARTER RADIANS REPEAT REPLACE RIGHT ROUND RTRIM SECOND SIGN SIN SPACE SQRT SUBSTRING TAN TRUNCATE YEAR
            """.strip().split("\\s+"));

    private static final Map<String, String> RENAMED = Map.ofEntries(
            Map.entry("CEILING", "CEIL"),
            Map.entry("CHAR_LENGTH", "LENGTH"),
            Map.entry("CHARACTER_LENGTH", "LENGTH"),
            Map.entry("CURDATE", "CURRENT_DATE"),
            Map.entry("CURTIME", "CURRENT_TIME"),
            Map.entry("DATABASE", "CURRENT_DATABASE"),
            Map.entry("LCASE", "LOWER"),
            Map.entry("LOCATE", "POSITION"),
            Map.entry("LOG", "LN"),
            Map.entry("NOW", "CURRENT_TIMESTAMP"),
            Map.entry("UCASE", "UPPER"),
            Map.entry("USER", "CURRENT_USER"));

    private static final Map<String, String> CONVERSIONS = Map.of(
            "SQL_BIGINT", "TO_NUMBER",
            "SQL_INTEGER", "TO_NUMBER",
            "SQL_DOUBLE", "TO_DOUBLE",
            "SQL_FLOAT", "TO_DOUBLE",
            "SQL_VARCHAR", "TO_VARCHAR",
            "SQL_WVARCHAR", "TO_VARCHAR",
            "SQL_DATE", "TO_DATE",
            "SQL_TIME", "TO_TIME",
            "SQL_TIMESTAMP", "TO_TIMESTAMP_NTZ");

    private static final String UNIT_PREFIX = "SQL_TSI_";

    Expr expression(DriverEscapeContext escape) {
        String kind = TreeBuilder.upper(escape.kind);
        if (escape.call() != null) {
            if (!kind.equals("FN")) {
                throw ParseErrors.unexpected(escape.kind);
            }
            return function(tree.calls().call(escape.call()), escape.call().start);
        }
        String conversion = switch (kind) {
            case "D" -> "TO_DATE";
            case "T" -> "TO_TIME";
            case "TS" -> "TO_TIMESTAMP_NTZ";
            default -> throw ParseErrors.unexpected(escape.kind);
        };
        // The text is in ISO's form, whatever the session's input format.
        Position position = at(escape);
        Expr format = new Expr.Literal(position, Value.of("AUTO"));
        return Expr.Call.of(position, conversion, List.of(tree.constant(escape.string().start), format));
    }

    private static Expr function(Expr.Call call, Token start) {
        String name = PrimaryBuilder.bareWord(call.name());
        List<Expr> arguments = new ArrayList<>(call.arguments());
        String target = SAME.contains(name) ? name : RENAMED.get(name);
        if (name.equals("CONVERT") && arguments.size() == 2) {
            String type = word(arguments.removeLast());
            name += " to " + type;
            target = CONVERSIONS.get(type);
        } else if (name.matches("TIMESTAMP(ADD|DIFF)") && !arguments.isEmpty()) {
            String unit = word(arguments.getFirst());
            if (unit.startsWith(UNIT_PREFIX) && !unit.endsWith("FRAC_SECOND")) {
                arguments.set(0, new Expr.Literal(call.position(), Value.of(unit.substring(UNIT_PREFIX.length()))));
                target = name;
            }
        }
        if (target == null || !call.isPlain()) {
            throw ParseErrors.unsupported(start, "{fn %s}".formatted(ParseErrors.abbreviate(name)));
        }
        return Expr.Call.of(call.position(), target, List.copyOf(arguments));
    }

    private static String word(Expr argument) {
        return argument instanceof Expr.Column column ? PrimaryBuilder.bareWord(column.name()) : "";
    }
}
