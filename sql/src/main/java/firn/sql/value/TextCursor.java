package firn.sql.value;

import java.util.function.IntPredicate;
/// A place in a text that is being parsed. A method that fails leaves the place as it was.

public final class TextCursor {
    static final int NO_NUMBER = -1;

    private final String text;
    private int index;

    public TextCursor(String text) {
        this.text = text;
    }

    public int index() {
        return index;
    }

    public boolean atEnd() {
        return index == text.length();
    }

    /// The next character, or NUL at the end.
    char peek() {
        return atEnd() ? '\0' : text.charAt(index);
    }

    public char next() {
        return text.charAt(index++);
    }

    public boolean isAt(char c) {
        return !atEnd() && text.charAt(index) == c;
    }

    /// Reads characters for as long as they pass a test.
    public String takeWhile(IntPredicate test) {
        int start = index;
        while (!atEnd() && test.test(text.charAt(index))) {
            index++;
        }
        return text.substring(start, index);
    }

    public boolean skip(char c) {
        boolean present = isAt(c);
        index += present ? 1 : 0;
        return present;
    }

    /// Skips a word in any letter case.
    boolean skip(String word) {
        boolean present = text.regionMatches(true, index, word, 0, word.length());
        index += present ? word.length() : 0;
        return present;
    }

    /// Returns whether there were any.
    boolean skipSpaces() {
        int start = index;
        while (peek() == ' ') {
            index++;
        }
        return index > start;
    }

    /// Skips literal text of a format model. A run of spaces matches any other.
    boolean skipLiteral(String literal) {
        if (literal.indexOf(' ') < 0) {
            return skip(literal);
        }
        int start = index;
        for (int at = 0; at < literal.length(); at++) {
            boolean matches = literal.charAt(at) == ' '
                    ? skipSpaces() || index == 0 || atEnd() || text.charAt(index - 1) == ' '
                    : text.regionMatches(true, index++, literal, at, 1);
            if (!matches) {
                index = start;
                return false;
            }
        }
        return true;
    }

    /// Reads from one to `maxDigits` digits, or returns [#NO_NUMBER].
    int number(int maxDigits) {
        int start = index;
        int value = 0;
        while (index - start < maxDigits && Numbers.isDigit(peek())) {
            value = value * 10 + (next() - '0');
        }
        return index == start ? NO_NUMBER : value;
    }

    /// Reads the text of a model that stands in double quotes, from after the opening one. Two quotes stand for one.
    String quoted() {
        var literal = new StringBuilder();
        while (!atEnd()) {
            char c = next();
            if (c == '"' && !skip('"')) {
                break;
            }
            literal.append(c);
        }
        return literal.toString();
    }
}
