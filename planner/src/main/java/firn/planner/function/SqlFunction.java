package firn.planner.function;

import firn.planner.SessionContext;
import firn.planner.plan.Expression;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.planner.plan.SortKey;
import firn.planner.plan.WindowSpec;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/// The declaration of a function.
///
/// @param names the first is the one that plans use
/// @param signatures tried in order
public record SqlFunction(
        List<String> names,
        String description,
        List<List<Parameter>> signatures,
        Function<Invocation, DataType> resultType,
        Set<Trait> traits,
        Body body) {

    public enum Trait {
        /// Part of the syntax, and not callable by name.
        OPERATOR,
        /// Takes the row's number in its query, from 0, as a hidden first argument.
        ROW_SEQUENCE,
        /// As ROW_SEQUENCE, but only in a call that has arguments.
        SEEDED,
        /// Takes a lone `*` for a value that is never NULL.
        COUNTS_ROWS,
        /// An aggregate that does not work over a window.
        GROUPS_ONLY,
        /// Reads what only the session may, so a default that another role wrote must not store it.
        READS_PRIVATELY,
        /// Never falls as its one DATE or TIMESTAMP_NTZ argument rises, and is NULL only where that is.
        MONOTONIC,
        /// Can make a text far longer than its arguments.
        MULTIPLIES_TEXT,
        /// Only the arguments after its first, such as a format or a pattern, can make it fail.
        TAKES_ANY_SUBJECT,
        /// Takes the parameters of its first signature by name too. A constant one that is skipped is NULL.
        TAKES_NAMED_ARGUMENTS,
        /// Takes `*` for each column's name and then its value.
        NAMES_STAR,
        /// Takes a list or `*` as its first argument, and holds if it does for any text or variant there.
        SEARCHES_LIST,
        /// The lowering gets its arguments with their collations. Any other gets plain text.
        SEES_COLLATION,
        /// As SEES_COLLATION, for a function that looks for one text in another.
        SEARCHES_COLLATED,
        /// The result has the arguments' prevailing collation.
        KEEPS_COLLATION,
        REFUSES_COLLATION,
        TAKES_DISTINCT,
        TAKES_WITHIN_GROUP,
        /// Takes IGNORE NULLS and RESPECT NULLS.
        TAKES_NULL_TREATMENT,
        /// Takes FROM FIRST and FROM LAST.
        TAKES_EDGE,
        /// Its arguments may hold window functions.
        TAKES_WINDOWS,
        /// Needs OVER.
        WINDOW_ONLY,
        /// Needs OVER with an ORDER BY.
        ORDERED_WINDOW,
        /// Ignores the window's frame.
        FRAMELESS,
        /// Sees the whole partition unless a frame is written.
        WHOLE_PARTITION
    }

    public sealed interface Body {}

    /// Lowered when the plan is emitted. The lowering may use an argument any number of times: it is computed once.
    public record Scalar(Function<Invocation, Expression> lowering) implements Body {}

    /// Known when the statement is bound.
    public record FromSession(BiFunction<Invocation, SessionContext, Expression> value) implements Body {}

    /// An aggregate or window function, lowered when the statement is bound.
    public record OverRows(BiFunction<Invocation, Rows, Expression> lowering) implements Body {}

    /// A table function, lowered when the statement is bound.
    public record Expanding(Function<Invocation, Expansion> lowering) implements Body {}

    /// The group or window that a call reduces, with the call's DISTINCT, WITHIN GROUP and null treatment.
    public interface Rows {
        Expression reduce(Reducer reducer, DataType type, Expression... arguments);

        /// Reduces the same rows, but leaves the call's DISTINCT, WITHIN GROUP and null treatment out.
        Expression reduce(Reduction reduction, DataType type);

        boolean isDistinct();

        /// The values that WITHIN GROUP orders by, rather than their comparison keys.
        List<SortKey> withinGroup();

        /// Empty for a group.
        Optional<WindowSpec> window();

        /// The same call over another window, whose keys and arguments may read the results of earlier ones.
        Rows over(WindowSpec window);
    }

    public String name() {
        return names.getFirst();
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /// The signatures as a user writes them, without the row's number.
    public List<List<Parameter>> writtenSignatures() {
        return signatures.stream()
                .map(signature -> signature.stream().skip(hiddenArguments()).toList())
                .toList();
    }

    int hiddenArguments() {
        return has(Trait.ROW_SEQUENCE) || has(Trait.SEEDED) ? 1 : 0;
    }

    static Builder function(String... names) {
        return new Builder(List.of(names));
    }

    static final class Builder {
        private final List<String> names;
        private final List<List<Parameter>> signatures = new ArrayList<>();
        private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
        private String description = "";
        private Function<Invocation, DataType> resultType = call -> call.type(0);

        private Builder(List<String> names) {
            this.names = names;
        }

        Builder describedAs(String text) {
            description = text;
            return this;
        }

        Builder signature(Parameter... parameters) {
            signatures.add(List.of(parameters));
            return this;
        }

        /// Without this, the result has the first argument's type. The rule may also reject the call.
        Builder returns(Function<Invocation, DataType> rule) {
            resultType = rule;
            return this;
        }

        Builder returns(DataType type) {
            return returns(_ -> type);
        }

        Builder with(Trait... more) {
            traits.addAll(List.of(more));
            return this;
        }

        /// The lowering must give the result's kind; a NUMBER is then rescaled to the result's type.
        SqlFunction lowering(Function<Invocation, Expression> lowering) {
            return build(new Scalar(lowering));
        }

        SqlFunction fromSession(BiFunction<Invocation, SessionContext, Expression> value) {
            return build(new FromSession(value));
        }

        SqlFunction overRows(BiFunction<Invocation, Rows, Expression> lowering) {
            return build(new OverRows(lowering));
        }

        SqlFunction expanding(Function<Invocation, Expansion> lowering) {
            return build(new Expanding(lowering));
        }

        private SqlFunction build(Body body) {
            return new SqlFunction(names, description, List.copyOf(signatures), resultType, Set.copyOf(traits), body);
        }
    }
}
