package firn.sql.parser;

import firn.sql.SqlException;
import firn.sql.grammar.FirnLexer;
import firn.sql.grammar.FirnParser.*;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;

/// Names the statements that Snowflake has and Firn does not.
final class UnsupportedStatements {
    /// The last words of the names of Snowflake's kinds of object, and of what else SHOW lists.
    private static final List<String> NOUNS = Stream.of("""
            ACCOUNT AGENT ALERT APPLICATION BACKUP BUDGET CHANNEL CLASS COLUMN CONNECTION CONTACT CONTAINER DATABASE
            DATASET ENDPOINT FORMAT FUNCTION GRANT GROUP INDEX INSTANCE INTEGRATION KEY LISTING LOCK MODEL MONITOR
            NOTEBOOK OBJECT OPTIMIZATION ORGANIZATION PACKAGE PARAMETER PIPE POLICY POOL PRIVILEGE PROCEDURE PROFILE
            PROJECT REFERENCE REGION REPOSITORY RESULT ROLE RULE SCHEMA SECRET SEQUENCE SERVICE SET SHARE SNAPSHOT
            STAGE STREAM STREAMLIT TABLE TAG TASK TOKEN TRANSACTION TYPE USER VARIABLE VERSION VIEW VOLUME WAREHOUSE WORKSPACE
            """.strip().split("\\s+"))
            .flatMap(noun -> Stream.of(noun, noun + "S", noun + "ES", noun.replaceFirst("Y$", "IES")))
            .toList();

    /// Kinds whose first word is a kind too.
    private static final List<String> QUALIFYING_NOUNS = List.of(
            "APPLICATION ROLE",
            "APPLICATION ROLES",
            "DATABASE ROLE",
            "DATABASE ROLES",
            "USER FUNCTIONS",
            "USER PROCEDURES");

    private static final int MAX_KIND_WORDS = 4;

    private UnsupportedStatements() {}

    static SqlException refuse(StatementContext statement) {
        return switch (statement) {
            case OtherObjectContext _ -> refuseKind(statement.start, statement, 1);

            case ScriptContext _ -> ParseErrors.unsupported(statement.start, "Snowflake Scripting");
            case AnonymousProcedureContext _ -> ParseErrors.unsupported(statement.start, "anonymous procedure");
            case OtherMembershipContext _ -> ParseErrors.unsupported(statement.start, leadingWords(statement, 3));
            case CopyFilesContext _, ExecuteContext _ ->
                ParseErrors.unsupported(statement.start, leadingWords(statement, 2));
            default -> ParseErrors.unsupported(statement.start, leadingWords(statement, 1));
        };
    }

    /// Refuses a verb and the kind of object after it. Words that name no kind are a syntax error.
    ///
    /// @param skipped how many tokens of `node` come before the kind
    static SqlException refuseKind(Token verb, ParserRuleContext node, int skipped) {
        List<Token> tokens = leadingTokens(node, skipped + MAX_KIND_WORDS);
        tokens = tokens.subList(skipped, tokens.size());
        for (int index = 0; index < tokens.size() && tokens.get(index).getType() <= FirnLexer.WORD; index++) {
            boolean qualifies = index + 1 < tokens.size()
                    && QUALIFYING_NOUNS.contains(
                            TreeBuilder.upper(tokens.get(index)) + " " + TreeBuilder.upper(tokens.get(index + 1)));
            if (!qualifies && NOUNS.contains(TreeBuilder.upper(tokens.get(index)))) {
                return ParseErrors.unsupported(
                        verb, TreeBuilder.upper(verb) + " " + words(tokens.subList(0, index + 1)));
            }
        }
        return ParseErrors.unexpected(tokens.getFirst());
    }

    static String leadingWords(ParserRuleContext node, int count) {
        return words(leadingTokens(node, count));
    }

    private static String words(List<Token> tokens) {
        return ParseErrors.abbreviate(tokens.stream()
                .map(token -> token.getType() > FirnLexer.WORD && Secrets.mayBeOne(token)
                        ? Secrets.HIDDEN
                        : TreeBuilder.upper(token))
                .collect(Collectors.joining(" ")));
    }

    private static List<Token> leadingTokens(ParseTree node, int count) {
        if (node instanceof TerminalNode terminal) {
            return List.of(terminal.getSymbol());
        }
        List<Token> tokens = new ArrayList<>();
        for (int index = 0; index < node.getChildCount() && tokens.size() < count; index++) {
            tokens.addAll(leadingTokens(node.getChild(index), count - tokens.size()));
        }
        return tokens;
    }
}
