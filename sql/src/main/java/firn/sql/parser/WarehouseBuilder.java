package firn.sql.parser;

import static firn.sql.parser.AlterBuilder.requireWords;
import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.upper;

import firn.sql.grammar.FirnParser.OperateWarehouseContext;
import firn.sql.grammar.FirnParser.WarehouseActionContext;
import firn.sql.tree.Alteration;
import firn.sql.tree.Alteration.Operation;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import java.util.List;

/// Builds ALTER WAREHOUSE with SUSPEND, RESUME or ABORT ALL QUERIES.
record WarehouseBuilder(TreeBuilder tree) {
    Statement operate(OperateWarehouseContext alter) {
        var action = new Alteration.Operate(operation(alter.warehouseAction()));
        return alter.objectName() == null
                ? new Statement.AlterOwn(at(alter), ObjectKind.WAREHOUSE, action)
                : new Statement.Alter(
                        at(alter),
                        ObjectKind.WAREHOUSE,
                        tree.objectName(alter.objectName()),
                        alter.ifExists() != null,
                        action);
    }

    private static Operation operation(WarehouseActionContext action) {
        if (action.IF() != null) {
            requireWords(action.WORD(), List.of("RESUME", "SUSPENDED"));
            return Operation.RESUME_IF_SUSPENDED;
        }
        if (action.ALL() != null) {
            requireWords(action.WORD(), List.of("ABORT", "QUERIES"));
            return Operation.ABORT_ALL_QUERIES;
        }
        return switch (upper(action.start)) {
            case "SUSPEND" -> Operation.SUSPEND;
            case "RESUME" -> Operation.RESUME;
            case "ENABLE", "DISABLE" ->
                throw ParseErrors.unsupported(action.start, "ALTER WAREHOUSE " + upper(action.start));
            default -> throw ParseErrors.unexpected(action.start);
        };
    }
}
