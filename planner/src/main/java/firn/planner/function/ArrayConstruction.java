package firn.planner.function;

import static firn.planner.function.JavaArguments.longAt;
import static firn.planner.function.JavaArguments.textAt;
import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.repeated;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.ARRAY;
import static firn.planner.function.ParameterType.ELEMENT;
import static firn.planner.function.ParameterType.INTEGER;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.text;
import static firn.planner.function.VariantBodies.calling;
import static firn.planner.function.VariantBodies.element;
import static firn.planner.function.VariantBodies.elementsAt;
import static firn.planner.function.VariantBodies.failing;
import static firn.planner.function.VariantBodies.giving;
import static firn.planner.function.VariantBodies.spelling;
import static firn.planner.function.VariantBodies.variantAt;
import static firn.sql.type.DataType.LONGEST_TEXT;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Builds arrays, and changes them by position.
final class ArrayConstruction {
    /// Takes elements joined by commas.
    private static final JavaFunction ENCLOSE =
            giving("array_enclose", arguments -> Variant.checked("[" + textAt(arguments, 0) + "]"), Carrier.TEXT);

    private static final JavaFunction RANGE = failing(
            "array_range",
            arguments -> range(longAt(arguments, 0), longAt(arguments, 1), longAt(arguments, 2)),
            Carrier.INTEGER,
            Carrier.INTEGER,
            Carrier.INTEGER);

    private static final JavaFunction JOIN =
            editing("array_cat", (elements, arguments) -> elements.addAll(elementsAt(arguments, 1)), Carrier.TEXT);

    private static final JavaFunction INSERT = editing(
            "array_insert",
            (elements, arguments) -> insert(elements, positionAt(arguments, 1), variantAt(arguments, 2)),
            Carrier.DECIMAL,
            Carrier.TEXT);

    private static final JavaFunction REMOVE_AT = editing(
            "array_remove_at",
            (elements, arguments) -> {
                long index = fromStart(positionAt(arguments, 1), elements);
                if (index >= 0 && index < elements.size()) {
                    elements.remove((int) index);
                }
            },
            Carrier.DECIMAL);

    private static final JavaFunction SLICE = giving(
            "array_slice",
            arguments -> {
                List<Variant> elements = elementsAt(arguments, 0);
                int from = Math.clamp(fromStart(positionAt(arguments, 1), elements), 0, elements.size());
                int to = Math.clamp(fromStart(positionAt(arguments, 2), elements), from, elements.size());
                return Variant.array(elements.subList(from, to));
            },
            Carrier.TEXT,
            Carrier.DECIMAL,
            Carrier.DECIMAL);

    private static final JavaFunction REVERSE =
            editing("array_reverse", (elements, _) -> Collections.reverse(elements));

    private static final JavaFunction COMPACT = editing(
            "array_compact",
            (elements, _) -> elements.removeIf(item -> !item.isDefined() || item.equals(Variant.NULL)));

    private static final JavaFunction DEFINED =
            editing("array_defined", (elements, _) -> elements.removeIf(item -> !item.isDefined()));
    private static final JavaFunction FLATTEN =
            failing("array_flatten", arguments -> flatten(elementsAt(arguments, 0)), Carrier.TEXT);
    private static final JavaFunction ZIP =
            giving("arrays_zip", arguments -> zip(elementsAt(arguments, 0)), Carrier.TEXT);

    static final SqlFunction ARRAY_CONSTRUCT = array(
                    "ARRAY_CONSTRUCT", "An array of the values. Also written `[a, b]`.")
            .signature(repeated("value", ELEMENT))
            .lowering(call -> of(call.arguments()));

    static final SqlFunction ARRAY_CONSTRUCT_COMPACT = array(
                    "ARRAY_CONSTRUCT_COMPACT", "An array of the values that are not NULL.")
            .signature(repeated("value", ELEMENT))
            .lowering(call -> java(DEFINED, DataType.ARRAY, of(call.arguments())));

    static final SqlFunction ARRAY_GENERATE_RANGE = array(
                    "ARRAY_GENERATE_RANGE", "The whole numbers from a start up to, and without, a stop.")
            .with(SqlFunction.Trait.MULTIPLIES_TEXT)
            .signature(required("start", INTEGER), required("stop", INTEGER), optional("step", INTEGER))
            .lowering(call -> {
                DataType bounded = DataType.number(18, 0);
                return java(
                        RANGE,
                        DataType.ARRAY,
                        call.cast(call.argument(0), bounded),
                        call.cast(call.argument(1), bounded),
                        call.cast(call.argumentOr(2, number(1)), bounded));
            });

    static final SqlFunction ARRAY_APPEND = array("ARRAY_APPEND", "An array with one more element at its end.")
            .signature(required("array", ARRAY), required("value", ELEMENT))
            .lowering(call -> java(JOIN, DataType.ARRAY, call.argument(0), of(List.of(call.argument(1)))));

    static final SqlFunction ARRAY_PREPEND = array("ARRAY_PREPEND", "An array with one more element at its start.")
            .signature(required("array", ARRAY), required("value", ELEMENT))
            .lowering(call -> java(JOIN, DataType.ARRAY, of(List.of(call.argument(1))), call.argument(0)));

    static final SqlFunction ARRAY_CAT = array("ARRAY_CAT", "The elements of one array, then those of another.")
            .signature(required("first", ARRAY), required("second", ARRAY))
            .lowering(calling(JOIN));

    static final SqlFunction ARRAY_INSERT = array(
                    "ARRAY_INSERT", "An array with one more element at a position, from 0 or back from -1.")
            .with(SqlFunction.Trait.MULTIPLIES_TEXT)
            .signature(required("array", ARRAY), required("position", INTEGER), required("value", ELEMENT))
            .lowering(call ->
                    java(INSERT, DataType.ARRAY, call.argument(0), call.argument(1), element(call.argument(2))));

    static final SqlFunction ARRAY_REMOVE_AT = array(
                    "ARRAY_REMOVE_AT", "An array without the element at a position, from 0 or back from -1.")
            .signature(required("array", ARRAY), required("position", INTEGER))
            .lowering(calling(REMOVE_AT));

    static final SqlFunction ARRAY_SLICE = array(
                    "ARRAY_SLICE", "The elements from one position up to, and without, another.")
            .signature(required("array", ARRAY), required("from", INTEGER), required("to", INTEGER))
            .lowering(calling(SLICE));

    static final SqlFunction ARRAY_REVERSE = ofArray(REVERSE, "The elements in reverse order.");
    static final SqlFunction ARRAY_COMPACT = ofArray(COMPACT, "The elements that are neither NULL nor JSON's null.");
    static final SqlFunction ARRAY_FLATTEN =
            ofArray(FLATTEN, "The elements of an array's arrays; NULL if one of those is.");

    static final SqlFunction ARRAYS_ZIP = array(
                    "ARRAYS_ZIP", "An object for each position, with the arrays' elements under `$1`, `$2` and so on.")
            .signature(required("array", ARRAY), repeated("more", ARRAY))
            .lowering(call -> java(ZIP, DataType.ARRAY, of(call.arguments())));

    private ArrayConstruction() {}

    /// An array of values of any types.
    static Expression of(List<Expression> values) {
        List<Expression> parts = new ArrayList<>(List.of(text("")));
        for (Expression value : values) {
            if (parts.size() > 1) {
                parts.add(text(","));
            }
            parts.add(spelling(element(Coercions.cast(value, DataType.VARIANT, false, Origin.UNKNOWN))));
        }
        return enclosed(Terms.concatenate(LONGEST_TEXT, parts.toArray(Expression[]::new)));
    }

    /// An array of the canonical texts that commas join in a text.
    static Expression enclosed(Expression joined) {
        return java(ENCLOSE, DataType.ARRAY, joined);
    }

    static SqlFunction.Builder array(String name, String description) {
        return function(name).describedAs(description).returns(DataType.ARRAY);
    }

    /// The function of one array that has its body's name.
    static SqlFunction ofArray(JavaFunction body, String description) {
        return array(body.name().toUpperCase(Locale.ROOT), description)
                .signature(required("array", ARRAY))
                .lowering(calling(body));
    }

    /// A body that changes the elements of its first argument.
    static JavaFunction editing(String name, BiConsumer<List<Variant>, List<Value>> edit, Carrier... rest) {
        return giving(
                name,
                arguments -> {
                    List<Variant> elements = elementsAt(arguments, 0);
                    edit.accept(elements, arguments);
                    return Variant.array(elements);
                },
                Stream.concat(Stream.of(Carrier.TEXT), Stream.of(rest)).toArray(Carrier[]::new));
    }

    /// Cut off at the limits of an int, which no array reaches.
    private static int positionAt(List<Value> arguments, int index) {
        return (int) JavaArguments.decimalAt(arguments, index).doubleValue();
    }

    private static long fromStart(long position, List<Variant> elements) {
        return position < 0 ? position + elements.size() : position;
    }

    /// A position beyond either end leaves a gap of NULLs.
    private static void insert(List<Variant> elements, int position, Variant value) {
        long index = fromStart(position, elements);
        long gap = Math.max(-index, Math.max(0, index - elements.size()));
        Variant.requireLength(gap * (Variant.UNDEFINED.text().length() + 1));
        elements.addAll(index < 0 ? 0 : elements.size(), Collections.nCopies((int) gap, Variant.UNDEFINED));
        elements.add((int) Math.max(0, index), value);
    }

    private static Variant range(long start, long stop, long step) {
        if (step == 0) {
            throw new SqlException(ErrorCode.INVALID_ARGUMENT_VALUE, "The step of ARRAY_GENERATE_RANGE must not be 0");
        }
        long count = Math.max(0, Math.ceilDiv(stop - start, step));
        Variant.requireLength(count * 2);
        return Variant.array(LongStream.range(0, count).mapToObj(index -> Variant.of(start + index * step)));
    }

    private static Variant flatten(List<Variant> arrays) {
        List<Variant> elements = new ArrayList<>();
        for (Variant array : arrays) {
            if (!array.isDefined()) {
                return array;
            }
            if (!array.isArray()) {
                throw new SqlException(
                        ErrorCode.NOT_AN_ARRAY,
                        "Not an array: 'Input argument to ARRAY_FLATTEN is not an array of arrays'");
            }
            elements.addAll(array.elements());
        }
        return Variant.array(elements);
    }

    /// Arrays that are all empty give one empty object.
    private static Variant zip(List<Variant> arrays) {
        if (arrays.contains(Variant.UNDEFINED)) {
            return Variant.UNDEFINED;
        }
        List<List<Variant>> columns = Lists.map(arrays, Variant::elements);
        int length = columns.stream().mapToInt(List::size).max().orElse(0);
        return Variant.array(IntStream.range(0, Math.max(1, length)).mapToObj(index -> {
            Map<String, Variant> fields = new HashMap<>();
            for (List<Variant> column : length == 0 ? List.<List<Variant>>of() : columns) {
                fields.put(
                        "$" + (fields.size() + 1),
                        index < column.size() ? ObjectFunctions.orNull(column.get(index)) : Variant.NULL);
            }
            return Variant.object(fields);
        }));
    }
}
