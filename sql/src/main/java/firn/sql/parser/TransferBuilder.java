package firn.sql.parser;

import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.optional;
import static firn.sql.parser.TreeBuilder.upper;

import firn.sql.Position;
import firn.sql.grammar.FirnParser.CopyIntoLocationContext;
import firn.sql.grammar.FirnParser.CopyIntoTableContext;
import firn.sql.grammar.FirnParser.GetContext;
import firn.sql.grammar.FirnParser.ListFilesContext;
import firn.sql.grammar.FirnParser.LocalFileContext;
import firn.sql.grammar.FirnParser.LocationContext;
import firn.sql.grammar.FirnParser.PutContext;
import firn.sql.grammar.FirnParser.RemoveFilesContext;
import firn.sql.tree.Expr;
import firn.sql.tree.Option;
import firn.sql.tree.Relation;
import firn.sql.tree.StageLocation;
import firn.sql.tree.Statement;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.tree.TerminalNode;

/// Builds the statements that move or list staged files: PUT, GET, LIST, REMOVE and COPY.
record TransferBuilder(TreeBuilder tree) {
    private static final String FILE_SCHEME = "file://";

    Statement put(PutContext put) {
        return new Statement.Put(
                at(put),
                localPath(put.localFile()),
                location(put.location()),
                tree.options().of(put));
    }

    Statement get(GetContext get) {
        return new Statement.Get(
                at(get),
                location(get.location()),
                localPath(get.localFile()),
                tree.options().of(get));
    }

    Statement list(ListFilesContext list) {
        return new Statement.ListFiles(
                at(list), location(list.location()), tree.options().of(list));
    }

    Statement remove(RemoveFilesContext remove) {
        return new Statement.RemoveFiles(
                at(remove), location(remove.location()), tree.options().of(remove));
    }

    Statement copy(CopyIntoTableContext copy) {
        Statement.Transformation select = optional(
                copy.query(),
                query -> StageBuilder.transformation(tree.queries().query(query)));
        return new Statement.CopyInto(
                at(copy),
                tree.objectName(copy.objectName()),
                tree.identifiers(copy.identifierList()),
                select == null
                        ? optional(copy.location(), this::location)
                        : select.stage().location(),
                select,
                select == null
                        ? tree.options().of(copy)
                        : Stream.concat(select.stage().arguments().stream(), tree.options().of(copy).stream())
                                .toList());
    }

    Statement unload(CopyIntoLocationContext copy) {
        List<Option> options = new ArrayList<>(tree.options().of(copy));
        for (TerminalNode word : copy.WORD()) {
            if (!upper(word.getSymbol()).equals("HEADER")) {
                throw ParseErrors.unexpected(word.getSymbol());
            }
            Position position = ParseErrors.position(word.getSymbol());
            options.add(new Option(
                    position, "HEADER", new Option.Constant(position, new Expr.Literal(position, Value.of(true)))));
        }
        Relation source = copy.query() == null
                ? new Relation.Table(at(copy.objectName()), tree.objectName(copy.objectName()))
                : new Relation.Derived(at(copy.query()), tree.queries().query(copy.query()), false);
        return new Statement.CopyIntoLocation(
                at(copy),
                location(copy.location()),
                source,
                optional(copy.expression(), tree.operators()::expression),
                List.copyOf(options));
    }

    private StageLocation location(LocationContext location) {
        if (location.constant() == null) {
            return tree.stageLocation(location.getText(), at(location));
        }
        Expr source = tree.textConstant(location.constant());
        return source instanceof Expr.Literal literal && literal.value() instanceof Value.Text(String text)
                ? tree.stageLocation(text, at(location))
                : new StageLocation.Dynamic(at(location), source);
    }

    private static String localPath(LocalFileContext file) {
        String url = file.string() == null ? file.getText() : TreeBuilder.string(file.string());
        if (!url.regionMatches(true, 0, FILE_SCHEME, 0, FILE_SCHEME.length()) || url.length() == FILE_SCHEME.length()) {
            throw ParseErrors.unexpected(file.start);
        }
        return url.substring(FILE_SCHEME.length());
    }
}
