package firn.warehouse.load;

import firn.kernel.KernelSession;
import firn.kernel.emit.StagedTable;
import firn.planner.Writes;
import firn.planner.function.Calls;
import firn.planner.function.Coercions;
import firn.planner.function.Functions;
import firn.planner.function.Terms;
import firn.planner.load.FileColumn;
import firn.planner.load.LoadPlan;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.planner.table.TableColumn;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/// Turns staged fields into the table's columns, with the very casts and checks that INSERT uses.
final class Conversion {
    private final LoadPlan plan;
    private final KernelSession session;
    private final List<Column> fields;

    Conversion(LoadPlan plan, KernelSession session) {
        this.plan = plan;
        this.session = session;
        this.fields = Lists.map(plan.fields(), FileColumn::column);
    }

    /// The rows of a plain COPY; empty if one is bad. Drops the fields' table, unless it is the answer.
    ///
    /// @param finished the fields that are already valid values of their columns
    Optional<StagedTable> ofPlain(StagedTable staged, BitSet finished) {
        StagedTable rows = staged;
        try {
            if (finished.cardinality() < plan.targets().size()) {
                Projection input = new Projection(session, staged);
                List<Expression> values = input.columns();
                plan.targets().stream().skip(fields.size()).forEach(target -> values.add(target.value()));
                if (needsOwnStep()) {
                    rows = input.replace(values, plan.settings());
                    input = new Projection(session, rows);
                    Collections.copy(values, input.columns());
                }
                for (int target = finished.nextClearBit(0);
                        target < values.size();
                        target = finished.nextClearBit(target + 1)) {
                    values.set(target, convert(values.get(target), target));
                }
                rows = input.replace(values, plan.fileSettings());
            }
            LoadPlan.Check check = plan.check();
            if (check != null) {
                Projection input = new Projection(session, rows);
                session.drop(
                        input.stage(List.of(input.rebind(check.passes(), check.row())), List.of(), plan.settings()));
            }
            return Optional.of(rows);
        } catch (SqlException e) {
            if (!isRowFault(e)) {
                throw e;
            }
            session.drop(rows);
            return Optional.empty();
        }
    }

    /// The rows of the records that convert; `bad` hears of the others. Drops the fields' table.
    StagedTable of(StagedTable staged, BadRows bad) {
        Projection input = new Projection(session, staged);
        List<Expression> values = Lists.map(plan.targets(), target -> input.rebind(target.value(), fields));
        Projection given = input;
        if (needsOwnStep()) {
            given = new Projection(session, replace(input, values, plan.settings(), bad));
            values = given.columns();
        }
        List<Expression> converted = new ArrayList<>();
        for (int target = 0; target < plan.targets().size(); target++) {
            converted.add(convert(values.get(target), target));
        }
        StagedTable rows = replace(given, converted, plan.fileSettings(), bad);
        LoadPlan.Check check = plan.check();
        if (check != null) {
            Projection unchecked = new Projection(session, rows);
            BitSet earlier = bad.unconverted();
            List<Expression> passes = List.of(unchecked.rebind(check.passes(), check.row()));
            session.drop(new Attempt(unchecked, passes, bad.wholeRow(), plan.settings(), bad).run());
            rows = withoutNew(rows, bad, earlier);
        }
        return new StagedTable(rows.name(), rows.columns().subList(0, converted.size()), rows.rowCount());
    }

    /// The file format's spellings apply to the conversion alone, not to the casts in a SELECT or a default.
    private boolean needsOwnStep() {
        return !plan.fileSettings().equals(plan.settings())
                && !plan.targets().stream().map(LoadPlan.Target::value).allMatch(Terms::isAtom);
    }

    /// A text for a semi-structured column holds JSON.
    private Expression convert(Expression value, int target) {
        TableColumn column = plan.targets().get(target).column();
        DataType type = column.type();
        Expression given = value;
        if (type.kind().isSemiStructured() && value.type().is(TypeKind.TEXT)) {
            given = call("PARSE_JSON", value);
        } else if (type.is(TypeKind.TEXT) && plan.truncates()) {
            given = call(
                    "LEFT",
                    Coercions.cast(value, DataType.LONGEST_TEXT, false, Origin.UNKNOWN),
                    Terms.number(type.length()));
        }
        return Writes.convert(given, column);
    }

    private Expression call(String function, Expression... arguments) {
        return Calls.scalar(Functions.get(function), List.of(arguments), plan.settings(), Origin.UNKNOWN);
    }

    /// The values and the ordinals of the rows in which none fails.
    private StagedTable replace(Projection input, List<Expression> values, Settings settings, BadRows bad) {
        BitSet earlier = bad.unconverted();
        StagedTable rows = new Attempt(input, values, 0, settings, bad).run();
        session.drop(input.table());
        return withoutNew(rows, bad, earlier);
    }

    private StagedTable withoutNew(StagedTable rows, BadRows bad, BitSet earlier) {
        BitSet failed = bad.unconverted();
        failed.andNot(earlier);
        return failed.isEmpty() ? rows : session.without(rows, rows.columns().size() - 1, failed);
    }

    static boolean isRowFault(SqlException failure) {
        return Reading.blamesData(failure) || failure.errorCode() == ErrorCode.CHECK_VIOLATED;
    }
}
