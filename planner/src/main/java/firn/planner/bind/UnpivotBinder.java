package firn.planner.bind;

import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.QueryBody;
import firn.sql.tree.Relation;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Binds UNPIVOT, by pairing each row with the numbers of the listed columns.
record UnpivotBinder(Environment environment) {
    BoundRelation bind(Relation.Unpivot unpivot, BoundRelation source) {
        Scope scope = Scope.EMPTY.withFields(source.fields());
        ExpressionBinder expressions = ExpressionBinder.of(environment, scope, Clause.PIVOT);
        List<Field> kept = new ArrayList<>(scope.fields(List.of()));
        Column index = environment.newColumn(DataType.INTEGER);
        List<Expression.When> names = new ArrayList<>();
        List<Expression.When> values = new ArrayList<>();
        Set<String> labels = new HashSet<>();
        for (QueryBody.SelectItem item : unpivot.columns()) {
            if (!(item.value() instanceof Expr.Column)) {
                throw SqlException.compilation(
                        ErrorCode.SYNTAX_ERROR, item.position(), "UNPIVOT takes a list of columns.");
            }
            Field field = expressions.field(item.value(), "");
            String label = item.alias() == null ? field.name() : item.alias().text();
            if (!kept.remove(field) || !labels.add(label)) {
                throw Scope.duplicateColumn(label, item.position());
            }
            if (!values.isEmpty()
                    && field.value().type().kind()
                            != values.getFirst().result().type().kind()) {
                throw SqlException.compilation(
                        ErrorCode.INCOMPATIBLE_TYPES,
                        item.position(),
                        "The type of column '%s' conflicts with the type of other columns in the UNPIVOT list."
                                .formatted(field.name()));
            }
            Expression isThis = Terms.equal(index.ref(), Terms.number(values.size()));
            names.add(new Expression.When(isThis, Terms.text(label)));
            values.add(new Expression.When(isThis, field.value()));
        }
        Origin origin = new Origin(unpivot.position());
        Expression none = Terms.nullOf(DataType.NULL);
        kept.add(Field.of(unpivot.nameColumn().text(), Terms.choose(names, none, origin)));
        kept.add(Field.of(unpivot.valueColumn().text(), Terms.choose(values, none, origin)));
        Plan pairs = new Plan.Join(
                Plan.JoinKind.INNER, source.plan(), new Plan.Generate(index, values.size()), List.of(), false);
        BoundRelation all = QueryBinder.project(environment, pairs, kept);
        Expression known = Terms.not(Terms.isNull(all.fields().getLast().value()));
        return unpivot.keepsNulls()
                ? all
                : new BoundRelation(new Plan.Filter(all.plan(), List.of(known)), all.fields());
    }
}
