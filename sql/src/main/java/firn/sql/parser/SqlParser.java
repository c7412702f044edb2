package firn.sql.parser;

import firn.sql.Position;
import firn.sql.SessionParameter;
import firn.sql.Settings;
import firn.sql.SqlException;
import firn.sql.grammar.FirnParser;
import firn.sql.tree.Expr;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Query;
import firn.sql.tree.StageLocation;
import firn.sql.tree.Statement;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/// The parser. Every method throws `SqlException` for bad text. Those that parse statements, queries and expressions
/// recurse, and belong on a `DeepStack` thread.
///
/// @param foldQuoted whether quoted names are folded to upper case too
/// @param values gives that of a bind or session variable, where IDENTIFIER(…) stands for a column's name or an alias
public record SqlParser(boolean foldQuoted, Function<Expr, Value> values) {
    public static final SqlParser DEFAULT = new SqlParser(false);
    public static final String NEXT_VALUE = "NEXTVAL";
    private static final Position START = new Position(1, 0);

    public SqlParser(boolean foldQuoted) {
        this(foldQuoted, variable -> {
            throw SqlException.unsupported(variable.position(), "a variable as such a name in a stored definition");
        });
    }

    public SqlParser reading(Function<Expr, Value> variables) {
        return new SqlParser(foldQuoted, variables);
    }

    public static SqlParser of(Settings settings) {
        return new SqlParser(settings.flag(SessionParameter.QUOTED_IDENTIFIERS_IGNORE_CASE));
    }

    /// Cuts a request at its semicolons, dropping pieces that hold only comments. Each piece is parsed when its turn
    /// comes, since an earlier statement may change how names fold.
    public static List<String> split(String request) {
        return RequestSplitter.split(request);
    }

    /// Whether no statement, string or comment is left open at the end of the text.
    public static boolean isFinished(String text) {
        return RequestSplitter.isFinished(text);
    }

    public static Set<String> keywords() {
        return Set.copyOf(KeywordLexer.words());
    }

    /// Cuts a statement at its `->>` operators, once the whole of it is known to be well formed.
    public static List<String> steps(String text) {
        if (!text.contains("->>")) {
            return List.of(text);
        }
        var lexer = new KeywordLexer(text);
        var steps = BoundedParser.parse(lexer, FirnParser::standaloneStatement).step();
        return steps.size() == 1 ? List.of(text) : TreeBuilder.each(steps, new TreeBuilder(lexer, DEFAULT)::text);
    }

    /// One statement, with or without a closing semicolon.
    public ParsedStatement statement(String text) {
        var lexer = new KeywordLexer(text);
        var whole = BoundedParser.parse(lexer, FirnParser::standaloneStatement);
        var tree = new TreeBuilder(lexer, this);
        if (whole.PIPE_ARROW(0) != null) {
            throw ParseErrors.unexpected(whole.PIPE_ARROW(0).getSymbol());
        }
        Statement statement = new StatementBuilder(tree).step(whole.step(0));
        return new ParsedStatement(statement, Secrets.hide(text), tree.bindCount());
    }

    /// A view's stored query.
    public Query query(String text) {
        var lexer = new KeywordLexer(text);
        var whole = BoundedParser.parse(lexer, FirnParser::standaloneQuery);
        return new TreeBuilder(lexer, this).queries().query(whole.query());
    }

    /// A stored expression, such as a column's default.
    public Expr expression(String text) {
        var lexer = new KeywordLexer(text);
        var whole = BoundedParser.parse(lexer, FirnParser::standaloneExpression);
        return new TreeBuilder(lexer, this).operators().expression(whole.expression());
    }

    /// A function's name with its argument types, such as `s.area(FLOAT, INT)`.
    public ObjectName overload(String text) {
        return ((Statement.Describe) statement("DESC FUNCTION " + text).statement()).name();
    }

    /// The sequences whose NEXTVAL an expression reads, given that it reads no column.
    public List<ObjectName.Parts> sequenceNames(String expression) {
        var lexer = new KeywordLexer(expression);
        var whole = BoundedParser.parse(lexer, FirnParser::standaloneExpression);
        var tree = new TreeBuilder(lexer, this);
        List<ObjectName.Parts> names = new ArrayList<>();
        for (FirnParser.ColumnContext column : Respelling.references(whole)) {
            if (tree.leadingName(column) instanceof ObjectName.Parts name && isNextValue(name.texts())) {
                names.add(new ObjectName.Parts(
                        name.position(), name.parts().subList(0, name.parts().size() - 1)));
            }
        }
        return names;
    }

    /// Whether a name has the shape of `sequence.NEXTVAL`.
    public static boolean isNextValue(List<String> name) {
        return name.size() > 1 && name.getLast().equals(NEXT_VALUE);
    }

    /// A name given as text, such as `db."My schema".t`.
    public ObjectName.Parts objectName(String text) {
        return new NameReader(text.strip(), START, foldQuoted).objectName();
    }

    /// A location given as text, such as `@db.s.stage/folder/`.
    public StageLocation stageLocation(String text) {
        return new NameReader(text, START, foldQuoted).stageLocation();
    }
}
