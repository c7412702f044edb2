package firn.planner.function;

import static firn.planner.function.JavaArguments.textAt;
import static firn.planner.function.JavaArguments.truthAt;
import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.ARRAY;
import static firn.planner.function.ParameterType.BOOLEAN;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.ParameterType.VARIANT;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.nullOf;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.text;
import static firn.planner.function.VariantBodies.calling;
import static firn.planner.function.VariantBodies.element;
import static firn.planner.function.VariantBodies.elementsAt;
import static firn.planner.function.VariantBodies.formats;
import static firn.planner.function.VariantBodies.giving;
import static firn.planner.function.VariantBodies.printerAt;
import static firn.planner.function.VariantBodies.spelling;
import static firn.planner.function.VariantBodies.variantAt;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;

/// Searches, sorts and compares the elements of arrays. Equal numbers match whatever their types, and NULL matches
/// NULL.
final class ArrayComparison {
    private static final DataType POSITION = DataType.number(9, 0);
    private static final Comparator<Variant> ORDER = Comparator.comparing(Variant::key, Variant.TEXT_ORDER);

    private static final JavaFunction SIZE = new JavaFunction(
            "array_size",
            List.of(Carrier.TEXT),
            Carrier.INTEGER,
            false,
            arguments -> variantAt(arguments, 0).isArray()
                    ? Value.of(elementsAt(arguments, 0).size())
                    : Value.NULL);

    /// Gives -1 if there is no such element.
    private static final JavaFunction FIND = new JavaFunction(
            "array_find",
            List.of(Carrier.TEXT, Carrier.TEXT),
            Carrier.INTEGER,
            false,
            arguments -> Value.of(Lists.map(elementsAt(arguments, 1), Variant::key)
                    .indexOf(variantAt(arguments, 0).key())));

    private static final JavaFunction REMOVE = ArrayConstruction.editing(
            "array_remove",
            (elements, arguments) -> {
                String unwanted = variantAt(arguments, 1).key();
                elements.removeIf(item -> item.key().equals(unwanted));
            },
            Carrier.TEXT);

    private static final JavaFunction DISTINCT = ArrayConstruction.editing("array_distinct", (elements, _) -> {
        Set<String> seen = new HashSet<>();
        elements.removeIf(item -> !seen.add(item.key()));
    });

    private static final JavaFunction EXCEPT = ArrayConstruction.editing(
            "array_except",
            (elements, arguments) -> elements.removeIf(matcher(elementsAt(arguments, 1))),
            Carrier.TEXT);

    private static final JavaFunction INTERSECTION = ArrayConstruction.editing(
            "array_intersection",
            (elements, arguments) ->
                    elements.removeIf(matcher(elementsAt(arguments, 1)).negate()),
            Carrier.TEXT);

    /// Takes an array, whether to ascend, and whether NULLs come first.
    private static final JavaFunction SORT = ArrayConstruction.editing(
            "array_sort",
            (elements, arguments) -> sort(elements, truthAt(arguments, 1), truthAt(arguments, 2)),
            Carrier.BOOLEAN,
            Carrier.BOOLEAN);

    private static final JavaFunction LOWEST = extreme("array_min", ORDER);
    private static final JavaFunction HIGHEST = extreme("array_max", ORDER.reversed());

    private static final JavaFunction JOIN_TEXTS = new JavaFunction(
            "array_to_string", List.of(Carrier.TEXT, Carrier.TEXT, Carrier.TEXT), Carrier.TEXT, false, arguments -> {
                StringJoiner joined = new StringJoiner(textAt(arguments, 1));
                for (Variant item : elementsAt(arguments, 0)) {
                    Variant.requireLength(
                            joined.add(printerAt(arguments, 2).text(item).orElse(""))
                                    .length());
                }
                return Value.of(joined.toString());
            });

    static final SqlFunction ARRAY_SIZE = function("ARRAY_SIZE")
            .describedAs("How many elements an array has; NULL for any other variant.")
            .signature(required("array", VARIANT))
            .returns(POSITION)
            .lowering(calling(SIZE));

    static final SqlFunction ARRAY_POSITION = function("ARRAY_POSITION")
            .describedAs("Where a value first is in an array, from 0; NULL if nowhere.")
            .signature(required("value", VARIANT), required("array", ARRAY))
            .returns(POSITION)
            .lowering(call -> call.invoke("NULLIF", find(call), number(-1)));

    static final SqlFunction ARRAY_CONTAINS = function("ARRAY_CONTAINS")
            .describedAs("Whether an array holds a value; NULL for a NULL that it does not hold.")
            .signature(required("value", VARIANT), required("array", ARRAY))
            .returns(DataType.BOOLEAN)
            .lowering(call -> Terms.or(
                    Terms.greater(find(call), number(-1)),
                    Terms.and(Terms.isNull(call.argument(0)), nullOf(DataType.BOOLEAN))));

    static final SqlFunction ARRAY_REMOVE = ArrayConstruction.array(
                    "ARRAY_REMOVE", "An array without the elements that equal a value.")
            .signature(required("array", ARRAY), required("value", VARIANT))
            .lowering(calling(REMOVE));

    static final SqlFunction ARRAY_DISTINCT =
            ArrayConstruction.ofArray(DISTINCT, "An array without its repeated elements.");
    static final SqlFunction ARRAY_EXCEPT =
            ofTwo(EXCEPT, "The elements of one array that are left when each of another's has removed one.");
    static final SqlFunction ARRAY_INTERSECTION =
            ofTwo(INTERSECTION, "The elements that two arrays share, as often as both have them.");

    static final SqlFunction ARRAYS_OVERLAP = function("ARRAYS_OVERLAP")
            .describedAs("Whether two arrays share an element.")
            .signature(required("first", ARRAY), required("second", ARRAY))
            .returns(DataType.BOOLEAN)
            .lowering(call -> Terms.not(Terms.equal(
                    spelling(java(INTERSECTION, DataType.ARRAY, call.argument(0), call.argument(1))), text("[]"))));

    static final SqlFunction ARRAY_SORT = ArrayConstruction.array(
                    "ARRAY_SORT", "The elements in order. By default NULLs sort highest.")
            .signature(required("array", ARRAY), optional("ascending", BOOLEAN), optional("nulls_first", BOOLEAN))
            .lowering(call -> {
                Expression ascending = call.argumentOr(1, Terms.TRUE);
                return java(
                        SORT, DataType.ARRAY, call.argument(0), ascending, call.argumentOr(2, Terms.not(ascending)));
            });

    static final SqlFunction ARRAY_MIN = pick(LOWEST, "lowest");
    static final SqlFunction ARRAY_MAX = pick(HIGHEST, "highest");

    static final SqlFunction ARRAY_TO_STRING = function("ARRAY_TO_STRING")
            .describedAs("The elements as text, joined by a separator. A NULL counts as empty.")
            .with(SqlFunction.Trait.MULTIPLIES_TEXT)
            .signature(required("array", ARRAY), required("separator", TEXT))
            .returns(DataType.LONGEST_TEXT)
            .lowering(call ->
                    java(JOIN_TEXTS, call.returnType(), call.argument(0), call.argument(1), formats(call.settings())));

    private ArrayComparison() {}

    private static Expression find(Invocation call) {
        return java(FIND, POSITION, element(call.argument(0)), call.argument(1));
    }

    /// Passes a value once for each of the given ones that equals it.
    private static Predicate<Variant> matcher(List<Variant> values) {
        Map<String, Integer> left = new HashMap<>();
        values.forEach(value -> left.merge(value.key(), 1, Integer::sum));
        return value -> left.merge(value.key(), -1, Integer::sum) >= 0;
    }

    private static void sort(List<Variant> elements, boolean ascending, boolean nullsFirst) {
        record Keyed(String key, Variant value) {}
        List<Keyed> keyed = Lists.map(elements, value -> new Keyed(value.key(), value));
        keyed.sort(Comparator.<Keyed, Boolean>comparing(item -> item.value().isDefined() == nullsFirst)
                .thenComparing(Keyed::key, ascending ? Variant.TEXT_ORDER : Variant.TEXT_ORDER.reversed()));
        elements.clear();
        keyed.forEach(item -> elements.add(item.value()));
    }

    private static JavaFunction extreme(String name, Comparator<Variant> order) {
        return giving(
                name,
                arguments -> elementsAt(arguments, 0).stream()
                        .filter(Variant::isDefined)
                        .min(order)
                        .orElse(Variant.UNDEFINED),
                Carrier.TEXT);
    }

    private static SqlFunction pick(JavaFunction body, String which) {
        return function(body.name().toUpperCase(Locale.ROOT))
                .describedAs("The " + which + " element that is not NULL.")
                .signature(required("array", ARRAY))
                .returns(DataType.VARIANT)
                .lowering(calling(body));
    }

    private static SqlFunction ofTwo(JavaFunction body, String description) {
        return ArrayConstruction.array(body.name().toUpperCase(Locale.ROOT), description)
                .signature(required("first", ARRAY), required("second", ARRAY))
                .lowering(calling(body));
    }
}
