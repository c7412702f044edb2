package firn.cli.shell;

import firn.sql.parser.SqlParser;
import java.util.List;
import java.util.regex.Pattern;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/// Tells the line editor whether Enter ends the input, and which name the cursor is in.
final class SqlLineParser implements Parser {
    static final Pattern COMMAND = Pattern.compile("(?i)\\s*!?(exit|quit|help)\\s*;?\\s*");

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE && !COMMAND.matcher(line).matches() && !SqlParser.isFinished(line)) {
            throw new EOFError(-1, -1, "The statement has no semicolon yet");
        }
        int start = cursor;
        while (start > 0
                && (Character.isLetterOrDigit(line.charAt(start - 1))
                        || "_$.\"".indexOf(line.charAt(start - 1)) >= 0)) {
            start--;
        }
        return new Name(line, cursor, line.substring(start, cursor));
    }

    /// A backslash means nothing to the editor.
    @Override
    public boolean isEscapeChar(char character) {
        return false;
    }

    private record Name(String line, int cursor, String word) implements CompletingParsedLine {
        @Override
        public int wordCursor() {
            return word.length();
        }

        @Override
        public int wordIndex() {
            return 0;
        }

        @Override
        public List<String> words() {
            return List.of(word);
        }

        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            return candidate;
        }

        @Override
        public int rawWordCursor() {
            return word.length();
        }

        @Override
        public int rawWordLength() {
            return word.length();
        }
    }
}
