package firn.kernel.emit;

import firn.planner.table.Encoding;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.util.List;

/// Finds one physical type for values that meet: in a comparison, a CASE or a UNION.
final class Unifier {
    private Unifier() {}

    static Range range(List<Fragment> values) {
        return values.stream()
                .filter(value -> !value.isNull())
                .map(Fragment::range)
                .reduce(Range::union)
                .orElse(Range.ZERO);
    }

    /// The column of the given type that holds all the values. NUMBERs must fit 38 digits at the type's scale.
    static KernelColumn column(List<Fragment> values, DataType type) {
        if (type.is(TypeKind.NUMBER)) {
            return new KernelColumn(type, numberEncoding(range(values), type.scale(), values));
        }
        if (type.is(TypeKind.TIMESTAMP_NTZ) || type.is(TypeKind.TIMESTAMP_LTZ)) {
            boolean packed = values.stream().anyMatch(value -> value.encoding() == Encoding.TIMESTAMP_PACKED);
            return new KernelColumn(type, packed ? Encoding.TIMESTAMP_PACKED : Encoding.TIMESTAMP_MICROS);
        }
        return KernelColumn.forAnyValue(type);
    }

    static List<Fragment> unify(List<Fragment> values, DataType type) {
        KernelColumn column = column(values, type);
        return Lists.map(values, value -> value.as(column));
    }

    /// The encoding for a range, but none narrower than an operand already is: narrowing costs more than it saves.
    static Encoding numberEncoding(Range range, int scale, List<Fragment> operands) {
        Encoding encoding = range.encoding(scale);
        for (Fragment operand : operands) {
            if (operand.constant() == null && operand.encoding() == Encoding.DECIMAL128) {
                return Encoding.DECIMAL128;
            }
            if (operand.constant() == null && operand.encoding() == Encoding.INT64 && encoding == Encoding.INT32) {
                encoding = Encoding.INT64;
            }
        }
        return encoding;
    }
}
