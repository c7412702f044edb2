package firn.kernel.emit;

import firn.planner.table.Encoding;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.util.List;

/// Hashes keys for an exchange. The kernel's hash depends on the physical type, so each key is first brought to a form
/// that depends only on its value.
final class Buckets {
    private static final int MODULUS = 2_147_483_647;

    private Buckets() {}

    static Fragment of(Fragment count, List<Fragment> keys) {
        String hashed = String.join(", ", Lists.map(keys, Buckets::canonical));
        return NumberEmitter.bigint(
                "CAST(hash(%s) %% CAST(%s AS UBIGINT) AS BIGINT)".formatted(hashed, count),
                Range.ZERO.union(count.range()),
                keys);
    }

    private static String canonical(Fragment key) {
        if (key.kind().isTimestamp()) {
            return "CAST(%s AS HUGEINT)".formatted(key.as(Encoding.TIMESTAMP_PACKED));
        }
        if (key.kind() != TypeKind.NUMBER) {
            return "CAST(%s AS %s)"
                    .formatted(key, KernelColumn.forAnyValue(key.type()).sqlType());
        }
        if (key.encoding() == Encoding.INT32 || key.encoding() == Encoding.INT64) {
            return "(CAST(%s AS BIGINT) %% %d)".formatted(key, MODULUS);
        }
        String whole = "CAST(CAST(trunc(%s) AS HUGEINT) %% %d AS BIGINT)".formatted(key, MODULUS);
        // The kernel keeps a product of 64-bit decimals to 18 digits, six of which the factor takes.
        int digits = key.scale() <= 12 ? key.scale() + 1 : DataType.MAX_PRECISION;
        return key.scale() == 0
                ? whole
                : "(%1$s + 4099 * CAST(trunc(CAST(%2$s - trunc(%2$s) AS DECIMAL(%3$d, %4$d)) * 1000000) AS BIGINT))"
                        .formatted(whole, key, digits, key.scale());
    }
}
