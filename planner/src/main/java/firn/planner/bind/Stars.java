package firn.planner.bind;

import firn.planner.function.Functions;
import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Expands `*`.
final class Stars {
    private Stars() {}

    static List<Field> expand(Expr.Star star, ExpressionBinder expressions) {

        List<String> qualifier = Lists.map(star.qualifier(), Identifier::text);
        List<Field> fields = new ArrayList<>(expressions.scope().fields(qualifier));
        if (fields.isEmpty() && !qualifier.isEmpty() && !expressions.scope().hasVirtual(qualifier, _ -> true)) {
            throw SqlException.compilation(
                    ErrorCode.OBJECT_NOT_FOUND,
                    star.position(),
                    "Object '%s' does not exist or not authorized.".formatted(String.join(".", qualifier)));
        }
        if (star.ilike() != null) {
            keepMatching(fields, star.ilike(), star.position(), expressions);
        }
        star.exclude().forEach(column -> fields.remove(indexOf(column, fields)));
        requireOnce(Lists.map(star.replace(), Expr.Replacement::column));
        requireOnce(Lists.map(star.rename(), Expr.Renaming::column));
        for (Expr.Replacement replacement : star.replace()) {
            int index = indexOf(replacement.column(), fields);
            fields.set(index, Field.of(fields.get(index).name(), expressions.bind(replacement.value())));
        }
        List<Field> renamed = new ArrayList<>(fields);
        for (Expr.Renaming renaming : star.rename()) {
            int index = indexOf(renaming.column(), fields);
            renamed.set(index, fields.get(index).named(renaming.newName().text()));
        }
        if (renamed.isEmpty()) {
            throw SqlException.compilation(ErrorCode.NO_COLUMNS, star.position(), "SELECT with no columns");
        }
        return renamed;
    }

    private static void keepMatching(List<Field> fields, String pattern, Position position, ExpressionBinder binder) {
        List<Expression> tests = Lists.map(
                fields,
                field -> binder.call(
                        Functions.get("ILIKE"), List.of(Terms.text(field.name()), Terms.text(pattern)), position));
        Environment environment = binder.environment();
        var matches =
                environment.evaluator().evaluate(tests, environment.settings()).iterator();
        List<Field> all = List.copyOf(fields);
        fields.clear();
        for (Field field : all) {
            if (matches.next().equals(Value.of(true))) {
                fields.add(field);
            }
        }
    }

    private static void requireOnce(List<Identifier> columns) {
        Set<String> seen = new HashSet<>();
        for (Identifier column : columns) {
            if (!seen.add(column.text())) {
                throw Scope.duplicateColumn(column.text(), column.position());
            }
        }
    }

    private static int indexOf(Identifier column, List<Field> fields) {
        List<String> names = Lists.map(fields, Field::name);
        int index = names.indexOf(column.text());
        if (index < 0) {
            throw Scope.invalidIdentifier(List.of(column.text()), column.position());
        }
        if (index != names.lastIndexOf(column.text())) {
            throw Scope.ambiguous(column.text(), column.position());
        }
        return index;
    }
}
