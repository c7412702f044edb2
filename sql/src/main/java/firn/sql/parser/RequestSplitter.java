package firn.sql.parser;

import firn.sql.grammar.FirnLexer;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/// Finds the semicolons that end statements.
final class RequestSplitter {
    private RequestSplitter() {}

    static List<String> split(String request) {
        var lexer = new KeywordLexer(request);
        Token token = lexer.nextToken();
        if (request.indexOf(';') < 0) {
            return token.getType() == Token.EOF ? List.of() : List.of(request);
        }
        List<String> statements = new ArrayList<>();
        int start = 0;
        while (token.getType() != Token.EOF) {
            if (token.getType() != FirnLexer.SEMICOLON) {
                token = skipStatement(lexer, token);
                String text = lexer.getInputStream().getText(Interval.of(start, token.getStartIndex() - 1));
                // The first statement keeps its margin, so that its positions are those of the request.
                statements.add(start == 0 ? text.stripTrailing() : text.strip());
            }
            start = token.getStopIndex() + 1;
            token = lexer.nextToken();
        }
        return statements;
    }

    static boolean isFinished(String text) {
        var lexer = new KeywordLexer(text);
        int last = FirnLexer.SEMICOLON;
        for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
            last = token.getType();
        }
        return last == FirnLexer.SEMICOLON;
    }

    /// Returns the token that ends the statement. A script's semicolons are its own, so it takes the rest.
    private static Token skipStatement(KeywordLexer lexer, Token first) {
        Token token = lexer.nextToken();
        boolean script =
                first.getType() == FirnLexer.DECLARE || (first.getType() == FirnLexer.BEGIN && !continuesBegin(token));
        while (token.getType() != Token.EOF && (script || token.getType() != FirnLexer.SEMICOLON)) {
            token = lexer.nextToken();
        }
        return token;
    }

    private static boolean continuesBegin(Token token) {
        return switch (token.getType()) {
            case FirnLexer.WORK, FirnLexer.TRANSACTION, FirnLexer.NAME, FirnLexer.SEMICOLON -> true;
            default -> false;
        };
    }
}
