package firn.services.statement;

import firn.planner.load.StagedData;
import firn.sql.ErrorCode;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Expr;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Option;
import firn.sql.value.Value;
import java.time.Instant;
import java.util.List;

/// The named arguments of a table function that the services answer.
public record TableArguments(
        StatementContext context, StagedData.TableFunction function, Position position, Options options) {
    public Option required(String name) {
        return options.take(name)
                .orElseThrow(() -> SqlException.compilation(
                        ErrorCode.TOO_FEW_ARGUMENTS,
                        position,
                        "missing required argument [%s] for function [%s]".formatted(name, function)));
    }

    public Located table() {
        Option table = required("TABLE_NAME");
        var name = table.value() instanceof Option.Word word
                ? word.name()
                : SqlParser.of(context.settings()).objectName(options.text(table));
        List<String> fullName = context.fullName(ObjectKind.TABLE, name, function.name());
        return context.names().locateExactly(ObjectKind.TABLE, fullName);
    }

    public Instant time(Option option) {
        if (option.value() instanceof Option.Constant(var _, Expr.Literal(var _, Value.Timestamp time))) {
            return time.instant();
        }
        throw Options.invalid(option, "NULL");
    }

    public SqlException invalid(String detail) {
        return new SqlException(
                ErrorCode.INVALID_TABLE_FUNCTION_ARGUMENT,
                "SQL compilation error:\nInvalid argument [%s] for table function. Table function argument is required to be a constant."
                        .formatted(detail),
                position,
                null);
    }
}
