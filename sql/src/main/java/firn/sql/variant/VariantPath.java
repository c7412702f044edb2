package firn.sql.variant;

import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.value.TextCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/// Paths such as `a.b[0]['c d']`, in which a colon may stand for a dot and a name may be in double quotes.
public final class VariantPath {
    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_$][\\w$]*+");

    private final String path;
    private final TextCursor cursor;

    private VariantPath(String path) {
        this.path = path;
        this.cursor = new TextCursor(path);
    }

    /// [Variant#UNDEFINED] if the path leads nowhere. An empty path gives the value itself.
    public static Variant follow(Variant value, String path) {
        return follow(value, steps(path));
    }

    public static Variant follow(Variant value, List<Variant> steps) {
        Variant found = value;
        for (Variant step : steps) {
            found = step.isString()
                    ? found.field(step.string())
                    : found.element(Math.round(Double.parseDouble(step.text())));
        }
        return found;
    }

    /// Each step is a name, as a string, or an index, as a whole number.
    public static List<Variant> steps(String path) {
        VariantPath reader = new VariantPath(path);
        List<Variant> steps = new ArrayList<>();
        while (!reader.cursor.atEnd()) {
            steps.add(reader.step());
        }
        return steps;
    }

    public static String spell(List<Variant> steps) {
        String path = "";
        for (Variant step : steps) {
            path = step.isString() ? toField(path, step.string()) : path + "[" + step.text() + "]";
        }
        return path;
    }

    /// The path of an object's field.
    public static String toField(String objectPath, String name) {
        if (PLAIN_NAME.matcher(name).matches()) {
            return objectPath.isEmpty() ? name : objectPath + "." + name;
        }
        return objectPath + "['" + name.replace("'", "''") + "']";
    }

    private Variant step() {
        if (cursor.skip('[')) {
            Variant found = cursor.isAt('\'') || cursor.isAt('"') ? Variant.of(quoted()) : Variant.of(index());
            if (!cursor.skip(']')) {
                throw invalid();
            }
            return found;
        }
        if (!cursor.skip('.') && !cursor.skip(':') && cursor.index() > 0) {
            throw invalid();
        }
        return Variant.of(cursor.isAt('"') ? quoted() : bare());
    }

    private long index() {
        String digits = bare().strip();
        if (!digits.matches("\\d{1,18}")) {
            throw invalid();
        }
        return Long.parseLong(digits);
    }

    private String bare() {
        String name = cursor.takeWhile(c -> ".:[]".indexOf(c) < 0);
        if (name.isEmpty()) {
            throw invalid();
        }
        return name;
    }

    /// A quote inside is written twice.
    private String quoted() {
        char quote = cursor.next();
        StringBuilder name = new StringBuilder();
        while (!cursor.skip(quote) || cursor.isAt(quote)) {
            if (cursor.atEnd()) {
                throw invalid();
            }
            name.append(cursor.next());
        }
        return name.toString();
    }

    private SqlException invalid() {
        return new SqlException(
                ErrorCode.INVALID_EXTRACTION_PATH,
                "Invalid extraction path '%s': invalid token at position %d."
                        .formatted(JsonReader.excerpt(path), cursor.index()));
    }
}
