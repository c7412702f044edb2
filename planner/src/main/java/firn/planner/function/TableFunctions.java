package firn.planner.function;

import static firn.planner.function.JavaArguments.intAt;
import static firn.planner.function.JavaArguments.textAt;
import static firn.planner.function.JavaArguments.truthAt;
import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.BOOLEAN;
import static firn.planner.function.ParameterType.INTEGER;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.ParameterType.VARIANT;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.nullOf;
import static firn.planner.function.Terms.text;
import static firn.planner.function.VariantBodies.calling;
import static firn.planner.function.VariantBodies.element;
import static firn.planner.function.VariantBodies.giving;
import static firn.planner.function.VariantBodies.spelling;
import static firn.planner.function.VariantBodies.variantAt;
import static firn.sql.type.DataType.LONGEST_TEXT;

import firn.planner.function.Flattening.Part;
import firn.planner.function.JavaFunction.Carrier;
import firn.planner.function.SqlFunction.Trait;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.variant.Variant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/// Functions that make any number of rows of each row before them.
final class TableFunctions {
    /// Takes a value, its path, whether it is outer, whether it is recursive, the mode, and the part to list.
    private static final JavaFunction PARTS = new JavaFunction(
            "flatten_parts",
            List.of(Carrier.TEXT, Carrier.TEXT, Carrier.BOOLEAN, Carrier.BOOLEAN, Carrier.TEXT, Carrier.TEXT),
            Carrier.TEXT,
            false,
            arguments -> new Flattening(truthAt(arguments, 3), textAt(arguments, 4), Part.valueOf(textAt(arguments, 5)))
                    .of(variantAt(arguments, 0), textAt(arguments, 1), truthAt(arguments, 2)));

    private static final JavaFunction VALUES = new JavaFunction(
            "flatten_values",
            List.of(Carrier.TEXT, Carrier.TEXT, Carrier.TEXT),
            Carrier.TEXT,
            false,
            arguments -> Flattening.values(
                    variantAt(arguments, 0),
                    textAt(arguments, 1),
                    variantAt(arguments, 2).elements()));

    private static final JavaFunction VALUE_AT = giving(
            "variant_at",
            arguments -> variantAt(arguments, 0).valueAt(intAt(arguments, 1)),
            Carrier.TEXT,
            Carrier.INTEGER);

    static final SqlFunction FLATTEN_PARTS = function("FLATTEN_PARTS")
            .with(Trait.OPERATOR)
            .signature(
                    required("value", VARIANT),
                    required("path", TEXT),
                    required("outer", BOOLEAN),
                    required("recursive", BOOLEAN),
                    required("mode", TEXT),
                    required("part", TEXT))
            .returns(LONGEST_TEXT)
            .lowering(calling(PARTS));

    static final SqlFunction FLATTEN_VALUES = function("FLATTEN_VALUES")
            .with(Trait.OPERATOR)
            .signature(required("value", VARIANT), required("mode", TEXT), required("steps", VARIANT))
            .returns(LONGEST_TEXT)
            .lowering(calling(VALUES));

    /// Most containers are the flattened value itself, which then does not pass through Java for each row.
    static final SqlFunction FLATTEN_CONTAINER = function("FLATTEN_CONTAINER")
            .with(Trait.OPERATOR)
            .signature(required("value", VARIANT), required("start", INTEGER))
            .lowering(call -> choose(
                    Terms.isZero(call.argument(1)),
                    call.argument(0),
                    choose(
                            Terms.isNull(call.argument(1)),
                            nullOf(DataType.VARIANT),
                            java(VALUE_AT, DataType.VARIANT, call.argument(0), call.argument(1)))));

    static final SqlFunction FLATTEN = function("FLATTEN")
            .describedAs(
                    "A row for each element of an array or field of an object, with the columns SEQ, KEY, PATH, INDEX, VALUE and THIS.")
            .with(Trait.TAKES_NAMED_ARGUMENTS)
            .signature(
                    required("input", VARIANT),
                    optional("path", TEXT).constant(),
                    optional("outer", BOOLEAN).constant(),
                    optional("recursive", BOOLEAN).constant(),
                    optional("mode", TEXT).constant())
            .expanding(TableFunctions::flatten);

    static final SqlFunction SPLIT_TO_TABLE = function("SPLIT_TO_TABLE")
            .describedAs("A row for each part that SPLIT gives, with the columns SEQ, INDEX and VALUE.")
            .signature(required("text", TEXT), required("separator", TEXT))
            .expanding(call -> parts("SPLIT", call));

    static final SqlFunction STRTOK_SPLIT_TO_TABLE = function("STRTOK_SPLIT_TO_TABLE")
            .describedAs("A row for each token that STRTOK_TO_ARRAY gives, with the columns SEQ, INDEX and VALUE.")
            .signature(required("text", TEXT), optional("delimiters", TEXT))
            .expanding(call -> parts("STRTOK_TO_ARRAY", call));

    private TableFunctions() {}

    private static Expansion flatten(Invocation call) {
        String path = call.constantText(1).orElse("");
        String mode = call.constantText(4).orElse("BOTH").toUpperCase(Locale.ROOT);
        if (!List.of("OBJECT", "ARRAY", "BOTH").contains(mode)) {
            throw call.invalid("the mode must be OBJECT, ARRAY or BOTH");
        }
        Expression outer = flag(call, 2);
        Expression recursive = flag(call, 3);
        return new Expansion(
                path.isEmpty() ? call.argument(0) : call.invoke("GET_PATH", call.argument(0), text(path)),
                subject -> Lists.map(
                        List.of(Part.values()),
                        part -> part == Part.VALUE && recursive.equals(Terms.FALSE)
                                ? values(subject, mode, List.of())
                                : call.invoke(
                                        FLATTEN_PARTS.name(),
                                        element(subject),
                                        text(path),
                                        outer,
                                        recursive,
                                        text(mode),
                                        text(part.name()))),
                outer.equals(Terms.TRUE),
                (subject, items) -> List.of(
                        Map.entry("KEY", call.cast(item(items, Part.KEY), LONGEST_TEXT)),
                        Map.entry("PATH", call.cast(item(items, Part.PATH), LONGEST_TEXT)),
                        Map.entry("INDEX", call.cast(count(item(items, Part.INDEX)), DataType.INTEGER)),
                        Map.entry("VALUE", item(items, Part.VALUE)),
                        Map.entry(
                                "THIS",
                                call.invoke(FLATTEN_CONTAINER.name(), subject, count(item(items, Part.CONTAINER))))));
    }

    private static Expansion parts(String splitter, Invocation call) {
        return new Expansion(
                call.invoke(splitter, call.arguments().toArray(Expression[]::new)),
                subject -> List.of(
                        values(subject, "ARRAY", List.of()),
                        call.invoke(
                                FLATTEN_PARTS.name(),
                                subject,
                                text(""),
                                Terms.FALSE,
                                Terms.FALSE,
                                text("ARRAY"),
                                text(Part.INDEX.name()))),
                false,
                (_, items) -> List.of(
                        Map.entry("INDEX", call.cast(Wholes.plus(count(items.getLast()), 1), DataType.INTEGER)),
                        Map.entry("VALUE", call.cast(items.getFirst(), LONGEST_TEXT))));
    }

    /// The list of a value's elements or fields, each followed along the steps.
    static Expression values(Expression subject, String mode, List<Variant> steps) {
        List<Expression> arguments = List.of(subject, text(mode), VariantBodies.constant(Variant.array(steps)));
        return new Expression.Call(FLATTEN_VALUES.name(), arguments, LONGEST_TEXT, Origin.UNKNOWN);
    }

    private static Expression flag(Invocation call, int index) {
        return call.constant(index).equals(Optional.of(Terms.TRUE.value())) ? Terms.TRUE : Terms.FALSE;
    }

    private static Expression item(List<Expression> items, Part part) {
        return items.get(List.of(Part.values()).indexOf(part));
    }

    private static Expression count(Expression item) {
        return Wholes.of(Primitive.PLAIN_TEXT_TO_NUMBER, 9, spelling(item));
    }
}
