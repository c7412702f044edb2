package firn.services.statement.listing;

import firn.services.reply.ClientType;
import firn.services.statement.Listing;
import firn.services.statement.listing.CatalogReader.Entry;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.util.function.Function;
import java.util.function.Predicate;

/// The runs of columns that several views of INFORMATION_SCHEMA have.
final class ViewColumns {
    private static final int RADIX = 10;

    private ViewColumns() {}

    static <T> Listing<Entry<T>> inSchema(Listing<Entry<T>> start, String prefix) {
        return start.text(prefix + "_CATALOG", entry -> entry.located().databaseName())
                .text(prefix + "_SCHEMA", entry -> entry.located().schemaName());
    }

    static <T> Listing<Entry<T>> named(Listing<Entry<T>> start, String prefix) {
        return inSchema(start, prefix)
                .text(prefix + "_NAME", entry -> entry.located().name());
    }

    static <T> Listing<Entry<T>> owned(String prefix) {
        return named(new Listing<Entry<T>>(), prefix).text(prefix + "_OWNER", Entry::owner);
    }

    static <T> Listing<Entry<T>> dated(Listing<Entry<T>> start) {
        return start.optionalTimestamp("CREATED", Entry::createdAt)
                .optionalTimestamp("LAST_ALTERED", Entry::lastAltered);
    }

    /// The lengths of a text, and then the digits of a number.
    static <T> Listing<T> sized(Listing<T> start, Function<T, DataType> type) {
        return digits(
                start.number(
                                "CHARACTER_MAXIMUM_LENGTH",
                                item -> type.apply(item).is(TypeKind.TEXT)
                                        ? type.apply(item).length()
                                        : null)
                        .number(
                                "CHARACTER_OCTET_LENGTH",
                                item -> type.apply(item).is(TypeKind.TEXT)
                                        ? ClientType.byteLength(type.apply(item))
                                        : null),
                type);
    }

    static <T> Listing<T> digits(Listing<T> start, Function<T, DataType> type) {
        Predicate<T> isNumber = item -> type.apply(item).is(TypeKind.NUMBER);
        return start.number(
                        "NUMERIC_PRECISION",
                        item -> isNumber.test(item) ? type.apply(item).precision() : null)
                .number("NUMERIC_PRECISION_RADIX", item -> isNumber.test(item) ? RADIX : null)
                .number(
                        "NUMERIC_SCALE",
                        item -> isNumber.test(item) ? type.apply(item).scale() : null);
    }
}
