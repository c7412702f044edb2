package firn.services.statement.ddl;

import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.tree.Alteration;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.tree.Option;
import firn.sql.value.Value;

/// The properties of a SET or an UNSET, for the kinds of object on which unsetting one is setting it to NULL.
public final class Assignments {
    private Assignments() {}

    public static Options of(StatementContext context, Alteration change) {
        return new Options(
                context.planner(),
                switch (change) {
                    case Alteration.SetProperties set -> set.options();
                    case Alteration.UnsetProperties unset -> Lists.map(unset.names(), Assignments::toNull);
                    default -> throw new IllegalArgumentException("Neither SET nor UNSET");
                });
    }

    private static Option toNull(Identifier name) {
        Position position = name.position();
        return new Option(position, name.text(), new Option.Constant(position, new Expr.Literal(position, Value.NULL)));
    }
}
