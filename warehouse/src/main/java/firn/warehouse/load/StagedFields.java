package firn.warehouse.load;

import firn.kernel.emit.KernelColumn;
import firn.kernel.emit.StagedTable;
import firn.planner.function.Terms;
import firn.planner.load.FileColumn;
import firn.planner.load.FileField;
import firn.planner.load.MetadataColumn;
import firn.planner.plan.Expression;
import firn.planner.plan.Primitive;
import firn.planner.table.Encoding;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.type.DataType;
import java.util.BitSet;
import java.util.List;

/// The well-formed records of a piece, in the kernel.
///
/// @param table a column for each of the reading's fields, then the record's ordinal in the piece
/// @param malformed the ordinals of the other records
record StagedFields(StagedTable table, List<Extent> extents, BitSet malformed) {
    static final KernelColumn ORDINAL = new KernelColumn(DataType.number(10, 0), Encoding.INT32);
    static final FileField ROW_NUMBER = new FileField.Virtual(MetadataColumn.FILE_ROW_NUMBER);

    /// Row numbers are staged as if the piece began its first file. This adds the records that came before.
    StagedFields numbered(PieceJob job) {
        int index = Lists.map(job.reading().fields(), FileColumn::field).indexOf(ROW_NUMBER);
        long earlier = index < 0 || extents.isEmpty()
                ? 0
                : job.before(extents.getFirst().file()).records();
        if (earlier == 0) {
            return this;
        }
        Projection rows = new Projection(job.session(), table);
        List<Expression> values = rows.columns();
        Expression number = values.get(index);
        Expression later = Terms.operation(Primitive.ADD, number.type(), number, Terms.number(earlier));
        values.set(
                index,
                Terms.choose(
                        Terms.less(
                                values.getLast(),
                                Terms.number(extents.getFirst().records())),
                        later,
                        number));
        return new StagedFields(rows.replace(values, Settings.DEFAULTS), extents, malformed);
    }
}
