package firn.services.statement.ddl;

import firn.catalog.Definition;
import firn.catalog.Definition.Formula;
import firn.planner.table.TableColumn;
import firn.services.statement.PlannerForms;
import firn.services.statement.StatementContext;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.parser.Respelling;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Expr;
import firn.sql.tree.WrittenExpr;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Makes and maintains the expressions that a table keeps over its own columns.
public record Formulas(StatementContext context, List<Definition.Column> columns) {
    Formula of(WrittenExpr written, boolean isCondition) {
        // Errors are placed in the statement, and the references in the text.
        context.planner().references(written.value(), planned(), isCondition);
        Map<Position, String> references = references(SqlParser.of(context.settings()), written.text());
        List<Integer> fieldIds = columns.stream()
                .filter(column -> references.containsValue(column.name()))
                .map(Definition.Column::fieldId)
                .toList();
        return new Formula(Respelling.of(written.text(), references), fieldIds);
    }

    public List<Formula> clusteringKey(List<WrittenExpr> written) {
        return written.stream().map(key -> of(key, false)).toList();
    }

    public static List<Expr> parsed(List<Formula> formulas) {
        return Lists.map(formulas, formula -> SqlParser.DEFAULT.expression(formula.text()));
    }

    Formula renaming(Formula formula, Definition.Column column, String newName) {
        if (!formula.fieldIds().contains(column.fieldId())) {
            return formula;
        }
        Map<Position, String> references = new HashMap<>(references(SqlParser.DEFAULT, formula.text()));
        references.replaceAll((_, name) -> name.equals(column.name()) ? newName : name);
        return new Formula(Respelling.of(formula.text(), references), formula.fieldIds());
    }

    private Map<Position, String> references(SqlParser parser, String text) {
        return context.planner().references(parser.expression(text), planned(), false);
    }

    private List<TableColumn> planned() {
        return columns.stream()
                .map(column -> PlannerForms.column(TableDdl.NO_ID, column))
                .toList();
    }
}
