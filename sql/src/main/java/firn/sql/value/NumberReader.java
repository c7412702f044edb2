package firn.sql.value;

import firn.sql.value.NumberModel.Kind;
import firn.sql.value.NumberModel.Notation;
import firn.sql.value.NumberModel.Part;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Matches one text against a number model.
final class NumberReader {
    private final NumberModel model;
    private final TextCursor text;

    /// The number without its sign and separators.
    private final StringBuilder plain = new StringBuilder();

    private boolean negative;

    private NumberReader(String text, NumberModel model) {
        this.model = model;
        this.text = new TextCursor(text);
    }

    static @Nullable BigDecimal read(String text, NumberModel model) {
        BigDecimal number = new NumberReader(text.trim(), model).read();
        if (number == null || !isExact(model.parts)) {
            return number;
        }
        // An exact model takes only what it prints.
        var printer = new NumberPrinter(model);
        return model.notation != Notation.FIXED || printer.print(number).equalsIgnoreCase(text) ? number : null;
    }

    private static boolean isExact(List<Part> parts) {
        return parts.stream().anyMatch(part -> part.kind() == Kind.NUMBER && part.exact());
    }

    private @Nullable BigDecimal read() {
        boolean signed = model.hasSign();
        for (Part part : model.parts) {
            if (!signed && (part.kind() == Kind.DOLLAR || part.kind() == Kind.NUMBER)) {
                text.skipSpaces();
                readSign();
                signed = true;
            }
            if (!matches(part)) {
                return null;
            }
        }
        if (!text.atEnd() || plain.isEmpty()) {
            return null;
        }
        BigDecimal number = model.hexadecimal
                ? new BigDecimal(new BigInteger(plain.toString(), 16))
                : Numbers.scan(plain.toString());
        if (number == null) {
            return null;
        }
        number = model.has(Kind.PERCENT) ? number.scaleByPowerOfTen(-2) : number;
        return negative ? number.negate() : number;
    }

    private boolean matches(Part part) {
        if (part.kind() != Kind.LITERAL) {
            text.skipSpaces();
        }
        return switch (part.kind()) {
            case NUMBER -> model.notation == Notation.FIXED ? readFixed() : readMinimal();
            case SIGN -> readSign();
            case MINUS -> {
                readSign();
                yield true;
            }
            case OPTIONAL_SPACE -> true;
            case DOLLAR, PERCENT, LITERAL -> text.skipLiteral(part.text());
        };
    }

    private boolean readSign() {
        negative = text.skip('-');
        return negative || text.skip('+');
    }

    private boolean readFixed() {
        var whole = new StringBuilder();
        while (isDigit(text.peek()) || (text.peek() == ',' && !whole.isEmpty() && model.whole.contains(","))) {
            whole.append(text.next());
        }
        String digits = whole.toString().replace(",", "");
        int required = Math.max(model.requiredWholeDigits(), model.blankZero || model.whole.isEmpty() ? 0 : 1);
        if (digits.length() < required || digits.length() > model.wholeDigits() || !groupsMatch(whole)) {
            return false;
        }
        plain.append(digits);
        int decimals = 0;
        if (model.hasPoint && text.skip('.')) {
            plain.append('.');
            decimals = copyDigits();
            for (int blanks = model.fraction.length() - decimals; blanks > 0; blanks--) {
                text.skip(' ');
            }
        }
        return decimals >= model.requiredFractionDigits()
                && decimals <= model.fraction.length()
                && (model.exponentWidth == 0 || readExponent());
    }

    /// Separators may be left out, but those present must stand where the model has them.
    private boolean groupsMatch(CharSequence whole) {
        int position = model.whole.length() - 1;
        for (int index = whole.length() - 1; index >= 0; index--, position--) {
            boolean separator = whole.charAt(index) == ',';
            while (!separator && position >= 0 && model.whole.charAt(position) == ',') {
                position--;
            }
            if (position < 0 || separator != (model.whole.charAt(position) == ',')) {
                return false;
            }
        }
        return true;
    }

    private boolean readMinimal() {
        copyDigits();
        while (model.groupSize > 0 && text.skip(',')) {
            if (copyDigits() != model.groupSize) {
                return false;
            }
        }
        if (text.skip('.')) {
            plain.append('.');
            copyDigits();
        }
        boolean exponent = text.peek() == 'e' || text.peek() == 'E';
        return exponent
                ? model.notation != Notation.POSITIONAL && readExponent()
                : model.notation != Notation.SCIENTIFIC;
    }

    private boolean readExponent() {
        if (!text.skip("E")) {
            return false;
        }
        plain.append(!text.skip('+') && text.skip('-') ? "e-" : "e");
        int exponent = text.number(5);
        plain.append(exponent);
        return exponent != TextCursor.NO_NUMBER;
    }

    private int copyDigits() {
        int start = text.index();
        while (Numbers.isDigit(text.peek())) {
            plain.append(text.next());
        }
        return text.index() - start;
    }

    private boolean isDigit(char c) {
        return Numbers.isDigit(c) || (model.hexadecimal && c < 'g' && Character.digit(c, 16) >= 0);
    }
}
