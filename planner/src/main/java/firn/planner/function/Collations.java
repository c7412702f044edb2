package firn.planner.function;

import static firn.planner.function.JavaArguments.textAt;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.nullOf;
import static firn.planner.function.Terms.text;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.sql.ErrorCode;
import firn.sql.Settings;
import firn.sql.type.Collation;
import firn.sql.type.CollationRules;
import firn.sql.type.CollationRules.Specifier;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Gives texts their collations, and decides which one prevails where texts meet. The kernel knows of none: it compares
/// keys.
public final class Collations {
    private static final DataType SORT_KEY = DataType.LONGEST_BINARY;

    private static final JavaFunction JAVA_KEY = new JavaFunction(
            "collation_key",
            List.of(Carrier.TEXT, Carrier.TEXT),
            Carrier.BINARY,
            false,
            arguments -> Value.Binary.of(TextComparer.of(textAt(arguments, 1)).sortKey(textAt(arguments, 0))));

    static final SqlFunction COLLATE = function("COLLATE")
            .describedAs("The same text under a collation, or under none for an empty specification.")
            .signature(required("text", TEXT), required("specification", TEXT).constant())
            .returns(call -> {
                String specification = call.constantText(1).orElseThrow(call::wrongTypes);
                try {
                    return call.type(0).collated(Collation.named(specification, true));
                } catch (IllegalArgumentException e) {
                    throw call.origin().error(ErrorCode.INVALID_PARAMETER_VALUE, String.valueOf(e.getMessage()));
                }
            })
            .lowering(call -> call.argument(0));

    static final SqlFunction COLLATION = function("COLLATION")
            .describedAs("The specification of a text's collation; NULL if it has none.")
            .with(SqlFunction.Trait.SEES_COLLATION)
            .signature(required("text", TEXT))
            .returns(DataType.TEXT)
            .lowering(call -> call.type(0).collation() == null ? nullOf(DataType.TEXT) : specification(call));

    /// A call and not a bare body, since plans hold it.
    static final SqlFunction COMPARISON_KEY = function("COLLATION_KEY")
            .with(SqlFunction.Trait.OPERATOR, SqlFunction.Trait.SEES_COLLATION)
            .signature(required("text", TEXT))
            .returns(call -> rules(call.type(0)).isLinguistic() ? SORT_KEY : DataType.LONGEST_TEXT)
            .lowering(Collations::lowerKey);

    private Collations() {}

    static CollationRules rules(DataType type) {
        return CollationRules.of(Objects.toString(type.collation(), ""));
    }

    /// Whether texts of the type compare otherwise than by their bytes.
    public static boolean matters(DataType type) {
        return type.collation() != null && !rules(type).isPlain();
    }

    /// Whether the collation that prevails among a call's arguments does.
    static boolean matters(Invocation call) {
        return matters(prevailingType(call));
    }

    static Expression key(Expression text) {
        return Calls.scalar(COMPARISON_KEY, List.of(text), Settings.DEFAULTS, Origin.UNKNOWN);
    }

    static Expression removed(Expression value) {
        return value.type().collation() == null || value instanceof Expression.Lambda
                ? value
                : VariantBodies.relabel(value, value.type().collated(null));
    }

    /// The argument for [TextComparer#of].
    static Expression specification(Invocation call) {
        return text(Objects.toString(prevailingType(call).collation(), ""));
    }

    /// COLLATE in an expression outranks a column's collation, which outranks none. Those of the top rank must agree.
    static @Nullable Collation prevailing(List<? extends Expression> values, Origin origin) {
        Collation best = null;
        Collation rival = null;
        for (Expression value : values) {
            Collation next = value.type().collation();
            if (next != null && (best == null || (next.explicit() && !best.explicit()))) {
                best = next;
                rival = null;
            } else if (next != null
                    && best != null
                    && next.explicit() == best.explicit()
                    && !next.equals(best)
                    && !next.rules().equals(best.rules())) {
                rival = next;
            }
        }
        if (rival != null) {
            throw origin.error(
                    ErrorCode.INCOMPATIBLE_COLLATIONS, "Incompatible collations: '%s' and '%s'".formatted(rival, best));
        }
        return best;
    }

    /// The function's result type, as its traits treat the arguments' collations.
    static DataType resultType(SqlFunction function, Invocation call) {
        DataType type = function.resultType().apply(call);

        if (function.has(SqlFunction.Trait.SEARCHES_COLLATED)) {
            CollationRules rules = rules(prevailingType(call));
            if (rules.has(Specifier.PI) || (rules.has(Specifier.AI) && !rules.has(Specifier.CI))) {
                refuse(call, function.name());
            }
        }
        return function.has(SqlFunction.Trait.KEEPS_COLLATION)
                ? type.collated(prevailingType(call).collation())
                : type;
    }

    /// Refuses a call whose answer its collation could change.
    static void refuse(Invocation call, String feature) {
        if (matters(call)) {
            throw call.unsupported("%s under the collation %s"
                    .formatted(feature, prevailingType(call).collation()));
        }
    }

    private static DataType prevailingType(Invocation call) {
        return DataType.TEXT.collated(prevailing(call.arguments(), call.origin()));
    }

    private static Expression lowerKey(Invocation call) {
        CollationRules rules = rules(call.type(0));
        Expression key = removed(call.argument(0));
        key = rules.trimsStart() ? call.invoke("LTRIM", key) : key;
        key = rules.trimsEnd() ? call.invoke("RTRIM", key) : key;
        key = rules.has(Specifier.UPPER) ? call.invoke("UPPER", key) : key;
        key = rules.has(Specifier.LOWER) ? call.invoke("LOWER", key) : key;
        return rules.isLinguistic() ? java(JAVA_KEY, SORT_KEY, key, specification(call)) : key;
    }
}
