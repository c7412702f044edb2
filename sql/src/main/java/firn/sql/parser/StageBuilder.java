package firn.sql.parser;

import static firn.sql.parser.TreeBuilder.at;

import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.grammar.FirnParser.ArgumentContext;
import firn.sql.grammar.FirnParser.StageSourceContext;
import firn.sql.tree.Expr;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Option;
import firn.sql.tree.Query;
import firn.sql.tree.QueryBody;
import firn.sql.tree.Relation;
import firn.sql.tree.Statement;

/// Builds a stage in FROM, and the SELECT from one that a COPY can have.
record StageBuilder(TreeBuilder tree) {
    Relation relation(StageSourceContext stage) {
        String text = stage.string() == null ? stage.start.getText() : TreeBuilder.string(stage.string());
        if (!text.startsWith("@")) {
            throw ParseErrors.unexpected(stage.start);
        }
        return new Relation.Stage(
                at(stage),
                tree.stageLocation(text, at(stage)),
                TreeBuilder.each(stage.argument(), this::argument),
                tree.highestColumnPosition(stage));
    }

    static Statement.Transformation transformation(Query query) {
        if (!(query.body() instanceof QueryBody.Select select)) {
            throw refuse(query.position(), "A set operation");
        }
        refuseIf(!query.with().isEmpty(), query, "WITH");
        refuseIf(query.isOrdered(), query, "ORDER BY");
        refuseIf(query.limit() != null || query.offset() != null, query, "LIMIT");
        refuseIf(select.distinct(), query, "DISTINCT");
        refuseIf(select.where() != null, query, "WHERE");
        refuseIf(select.hierarchy() != null, query, "CONNECT BY");
        refuseIf(select.groupBy() != null || select.having() != null, query, "GROUP BY");
        refuseIf(select.qualify() != null || !select.windows().isEmpty(), query, "A window");
        Relation from = select.from().size() == 1 ? select.from().getFirst() : null;
        if (from instanceof Relation.Stage stage) {
            return new Statement.Transformation(select.items(), stage, null);
        }
        if (from instanceof Relation.Aliased aliased
                && aliased.relation() instanceof Relation.Stage stage
                && aliased.columns().isEmpty()) {
            return new Statement.Transformation(select.items(), stage, aliased.alias());
        }
        throw refuse(query.position(), "A FROM that is not one stage");
    }

    private Option argument(ArgumentContext argument) {
        if (argument.anyWord() == null || argument.expression() == null) {
            throw ParseErrors.unexpected(argument.start);
        }
        String name = tree.identifier(argument.anyWord()).text();
        if (!name.equals("FILE_FORMAT") && !name.equals("PATTERN")) {
            throw ParseErrors.unsupported(argument.start, "stage argument " + name);
        }
        Expr value = tree.operators().expression(argument.expression());
        return new Option(
                at(argument),
                name,
                value instanceof Expr.Column(Position position, ObjectName word)
                        ? new Option.Word(position, word)
                        : new Option.Constant(value.position(), value));
    }

    private static void refuseIf(boolean written, Query query, String clause) {
        if (written) {
            throw refuse(query.position(), clause);
        }
    }

    private static SqlException refuse(Position position, String clause) {
        return SqlException.unsupported(position, clause + " in the SELECT of a COPY");
    }
}
