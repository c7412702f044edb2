package firn.sql.parser;

import firn.sql.ErrorCode;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectName;
import firn.sql.tree.StageLocation;
import firn.sql.value.TextCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Reads names out of plain text, where there are no keywords and no comments.
final class NameReader {
    static final String DEFAULT_SCHEMA = "PUBLIC";
    private static final int MAX_PARTS = 4;

    private final String text;
    private final TextCursor cursor;
    private final Position position;
    private final boolean foldQuoted;

    private boolean ofTable;

    /// @param position where the text stands in its statement
    NameReader(String text, Position position, boolean foldQuoted) {
        this.text = text;
        this.cursor = new TextCursor(text);
        this.position = position;
        this.foldQuoted = foldQuoted;
    }

    /// The identifier that a well-formed word or quoted name spells.
    static Identifier identifier(String spelling, Position position, boolean foldQuoted) {
        boolean quoted = spelling.charAt(0) == '"';
        String name = quoted ? spelling.substring(1, spelling.length() - 1).replace("\"\"", "\"") : spelling;
        if (name.codePointCount(0, name.length()) > Limits.MAX_IDENTIFIER_LENGTH) {
            throw SqlException.compilation(
                    ErrorCode.SYNTAX_ERROR,
                    position,
                    "Object name '%s' exceeds maximum length limit of %d characters."
                            .formatted(ParseErrors.abbreviate(name), Limits.MAX_IDENTIFIER_LENGTH));
        }
        return new Identifier(position, quoted && !foldQuoted ? name : name.toUpperCase(Locale.ROOT), quoted);
    }

    ObjectName.Parts objectName() {
        ObjectName.Parts name = parts(false);
        if (!cursor.atEnd()) {
            throw malformed();
        }
        return name;
    }

    StageLocation stageLocation() {
        if (!cursor.skip('@')) {
            if (!text.contains("://")) {
                throw ParseErrors.unexpected(position, text);
            }
            return new StageLocation.Url(position, text);
        }
        if (cursor.skip('~')) {
            return new StageLocation.Path(position, StageLocation.Kind.USER, null, path());
        }
        ObjectName.Parts name = parts(true);
        return new StageLocation.Path(
                position, ofTable ? StageLocation.Kind.TABLE : StageLocation.Kind.NAMED, name, path());
    }

    private ObjectName.Parts parts(boolean inStage) {
        List<Identifier> parts = new ArrayList<>();
        do {
            if (parts.size() == MAX_PARTS) {
                throw malformed();
            }
            if (parts.size() == 1 && cursor.skip('.')) {
                parts.add(new Identifier(position, DEFAULT_SCHEMA, false));
            }
            ofTable = inStage && cursor.skip('%');
            parts.add(part());
        } while (!ofTable && cursor.skip('.'));
        return new ObjectName.Parts(position, List.copyOf(parts));
    }

    private Identifier part() {
        int start = cursor.index();
        if (cursor.isAt('"')) {
            while (cursor.skip('"')) {
                cursor.takeWhile(c -> c != '"');
                if (!cursor.skip('"')) {
                    throw malformed();
                }
            }
        } else if (cursor.takeWhile(NameReader::startsWord).isEmpty()) {
            throw malformed();
        } else {
            cursor.takeWhile(c -> startsWord(c) || (c >= '0' && c <= '9') || c == '$');
        }
        return identifier(text.substring(start, cursor.index()), position, foldQuoted);
    }

    private static boolean startsWord(int c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    }

    private String path() {
        if (!cursor.atEnd() && cursor.takeWhile(c -> c == '/').isEmpty()) {
            throw malformed();
        }
        return text.substring(cursor.index());
    }

    private SqlException malformed() {
        return SqlException.compilation(
                ErrorCode.INVALID_IDENTIFIER,
                position,
                "invalid identifier '%s'".formatted(ParseErrors.abbreviate(text)));
    }
}
