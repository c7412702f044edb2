package firn.services.statement.account;

import firn.planner.plan.ResultColumn;
import firn.services.reply.Outcome;
import firn.services.reply.StatementType;
import firn.services.statement.Change;
import firn.services.statement.Clearances;
import firn.services.statement.StatementContext;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.warehouse.result.Results;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/// A reply of one row of texts with secrets among them. Its client gets them once, and what is stored has NULL in their
/// place.
///
/// @param names of the columns
record Disclosure(StatementContext context, List<String> names, Set<String> secretNames) {
    /// Commits work with such a reply.
    ///
    /// @param work gives the row, or nothing if it had nothing to do
    Outcome commit(Function<Change, Optional<List<String>>> work) {
        return context.commit(change -> work.apply(change).map(this::disclose).orElseGet(context::executed));
    }

    private Outcome disclose(List<String> row) {
        context.others().discloseOnce(context.queryId(), reply(Lists.<String, Value>map(row, Value::of)));
        return reply(IntStream.range(0, row.size())
                .<Value>mapToObj(
                        index -> secretNames.contains(names.get(index)) ? Value.NULL : Value.of(row.get(index)))
                .toList());
    }

    private Outcome reply(List<Value> row) {
        // Drivers hand over no rows for DDL.
        return new Outcome.Rows(
                StatementType.SHOW,
                Results.of(Lists.map(names, name -> ResultColumn.of(name, DataType.TEXT)), List.of(row)),
                context.invocation().parsed().bindCount(),
                false,
                List.of(),
                Clearances.of(context));
    }
}
