package firn.sql.parser;

import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.grammar.FirnLexer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/// The lexer: it gives keywords their token types and numbers the `?` binds.
final class KeywordLexer extends FirnLexer {
    private static final Map<String, Integer> KEYWORDS = keywords();

    private final List<Integer> bindOffsets = new ArrayList<>();
    private boolean afterConnect;

    KeywordLexer(String text) {
        super(characters(text));
        removeErrorListeners();
    }

    private static CharStream characters(String text) {
        if (text.length() > Limits.MAX_REQUEST_CHARACTERS) {
            throw new SqlException(
                    ErrorCode.SYNTAX_ERROR,
                    "SQL compilation error:\nStatement is too large: the limit is %d characters."
                            .formatted(Limits.MAX_REQUEST_CHARACTERS));
        }
        return CharStreams.fromString(text);
    }

    private static Map<String, Integer> keywords() {
        Map<String, Integer> keywords = new HashMap<>();
        for (int type = 1; type < WORD; type++) {
            keywords.put(VOCABULARY.getSymbolicName(type), type);
        }
        keywords.remove("TIME_UNIT");
        for (String unit : List.of(
                "YEAR",
                "QUARTER",
                "MONTH",
                "WEEK",
                "DAY",
                "HOUR",
                "MINUTE",
                "SECOND",
                "MILLISECOND",
                "MICROSECOND",
                "NANOSECOND")) {
            keywords.put(unit, TIME_UNIT);
            keywords.put(unit + "S", TIME_UNIT);
        }
        return keywords;
    }

    static Set<String> words() {
        return KEYWORDS.keySet();
    }

    @Override
    public Token emit() {
        if (_type == WORD) {
            int type = KEYWORDS.getOrDefault(getText().toUpperCase(Locale.ROOT), WORD);
            afterConnect |= type == CONNECT;
            // PRIOR is an operator only in CONNECT BY, and a common column name elsewhere.
            _type = type == PRIOR && !afterConnect ? WORD : type;
        } else if (_type == QUESTION_MARK) {
            bindOffsets.add(_tokenStartCharIndex);
        }
        return super.emit();
    }

    int bindOrdinal(Token questionMark) {
        return Collections.binarySearch(bindOffsets, questionMark.getStartIndex()) + 1;
    }
}
