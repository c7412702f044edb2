package firn.planner.function;

import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.ANY;
import static firn.planner.function.ParameterType.ARRAY;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.nullOf;
import static firn.planner.function.Terms.text;
import static firn.planner.function.VariantBodies.elementsAt;
import static firn.sql.type.DataType.LONGEST_TEXT;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.function.SqlFunction.Trait;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import java.util.List;

/// Functions that apply a lambda to the elements of an array.
final class LambdaFunctions {
    private static final JavaFunction ITEMS = new JavaFunction(
            "array_items",
            List.of(Carrier.TEXT),
            Carrier.TEXT,
            false,
            arguments ->
                    Value.of(String.join(Plan.Unnest.SEPARATOR, Lists.map(elementsAt(arguments, 0), Variant::text))));

    static final SqlFunction FILTER = ArrayConstruction.array(
                    "FILTER", "The elements for which `x -> condition` is true.")
            .signature(required("array", ARRAY), required("lambda", ParameterType.PREDICATE))
            .lowering(call -> rebuilt(Primitive.FILTER_ITEMS, call));

    static final SqlFunction TRANSFORM = ArrayConstruction.array(
                    "TRANSFORM", "What `x -> value` gives for each element.")
            .with(Trait.MULTIPLIES_TEXT)
            .signature(required("array", ARRAY), required("lambda", ParameterType.LAMBDA))
            .lowering(call -> rebuilt(Primitive.MAP_ITEMS, call));

    static final SqlFunction REDUCE = function("REDUCE")
            .describedAs("An initial value, after `(so_far, x) -> value` has replaced it for each element in turn.")
            .with(Trait.MULTIPLIES_TEXT)
            .signature(required("array", ARRAY), required("initial", ANY), required("lambda", ParameterType.LAMBDA))
            .returns(call -> call.type(1))
            .lowering(call -> {
                Expression initial = call.cast(call.argument(1), DataType.VARIANT);
                Expression last =
                        Terms.operation(Primitive.FOLD_ITEMS, DataType.VARIANT, items(call), initial, call.argument(2));
                return choose(
                        Terms.or(Terms.isNull(call.argument(0)), Terms.isNull(call.argument(1))),
                        nullOf(call.returnType()),
                        call.cast(last, call.returnType()));
            });

    private LambdaFunctions() {}

    private static Expression items(Invocation call) {
        return java(ITEMS, LONGEST_TEXT, call.argument(0));
    }

    private static Expression rebuilt(Primitive primitive, Invocation call) {
        Expression joined = Terms.operation(primitive, LONGEST_TEXT, items(call), call.argument(1));
        return choose(
                Terms.isNull(call.argument(0)),
                nullOf(DataType.ARRAY),
                ArrayConstruction.enclosed(Terms.coalesce(List.of(joined, text("")), call.origin())));
    }
}
