package firn.kernel.emit;

import static firn.kernel.emit.NumberEmitter.bigint;

import firn.planner.plan.Primitive;
import firn.planner.table.Encoding;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;

/// Spells each primitive in the kernel's SQL.
final class PrimitiveEmitter {
    private static final int EXACT_FLOAT_DIGITS = 15;
    private static final Range TEXT_POSITIONS = Range.of(0, Integer.MAX_VALUE);
    private static final Range UNSIGNED_64 =
            new Range(BigDecimal.ZERO, BigDecimal.TWO.pow(64).subtract(BigDecimal.ONE));

    /// The kernel's random value is a double, so two of them give 32 bits each.
    private static final String RANDOM_BITS =
            "((floor(random() * 4294967296)::BIGINT - 2147483648) * 4294967296 + floor(random() * 4294967296)::BIGINT)";

    private final Context context;
    private final NumberEmitter numbers;
    private final TemporalEmitter temporals;

    PrimitiveEmitter(Context context, NumberEmitter numbers) {
        this.context = context;
        this.numbers = numbers;
        this.temporals = new TemporalEmitter(context, numbers);
    }

    /// A NUMBER may come out with another precision and scale than the type's.
    Fragment emit(Primitive primitive, List<Fragment> operands, DataType type) {
        Fragment first = operands.isEmpty() ? Fragment.literal(Value.NULL, type) : operands.getFirst();
        Fragment last = operands.isEmpty() ? first : operands.getLast();
        Site site = new Site(operands, type);
        return switch (primitive) {
            case AND -> connect("AND", false, operands);
            case OR -> connect("OR", true, operands);
            case NOT -> site.sql("(NOT %s)");
            case IS_NULL -> site.sql("(%s IS NULL)");
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                compare(first, operator(primitive), last);
            case NOT_DISTINCT -> notDistinct(first, last);
            case COALESCE -> coalesce(conform(operands, type));
            case GREATEST -> oneOf("greatest", conform(operands, type));
            case LEAST -> oneOf("least", conform(operands, type));

            case ADD -> site.floatOr("(%s + %s)", () -> numbers.add(first, last, type));
            case SUBTRACT -> site.floatOr("(%s - %s)", () -> numbers.subtract(first, last, type));
            case MULTIPLY -> site.floatOr("(%s * %s)", () -> numbers.multiply(first, last, type));
            case DIVIDE -> type.is(TypeKind.FLOAT) ? divideFloats(first, "/", last) : numbers.divide(first, last, type);
            case DIVIDE_DOWN -> numbers.divideDown(first, last, type);
            case REMAINDER ->
                type.is(TypeKind.FLOAT) ? divideFloats(first, "%", last) : numbers.remainder(first, last, type);
            case RESCALE -> numbers.rescale(first, type);
            case TRY_RESCALE -> numbers.rescale(first, type, true);
            case FLOOR_DIVIDE -> numbers.floorDivide(first, last);
            case FLOOR_MODULO -> numbers.floorModulo(first, last);
            case NEGATE -> site.floatOr("(-%s)", () -> NumberEmitter.negate(first));
            case ABS -> site.floatOr("abs(%s)", () -> NumberEmitter.abs(first));
            case FLOOR -> site.floatOr("floor(%s)", () -> NumberEmitter.toWhole("floor", RoundingMode.FLOOR, first));
            case CEILING -> site.floatOr("ceil(%s)", () -> NumberEmitter.toWhole("ceil", RoundingMode.CEILING, first));
            case TRUNCATE -> site.floatOr("trunc(%s)", () -> NumberEmitter.toWhole("trunc", RoundingMode.DOWN, first));
            case ROUND -> site.sql("round(%s)");
            case NUMBER_TO_FLOAT -> toFloat(first);
            case FLOAT_TO_NUMBER -> site.cast("TRY_CAST(%s AS DECIMAL(38," + type.scale() + "))");
            case SQUARE_ROOT -> site.sql("sqrt(%s)");
            case EXPONENTIAL -> site.sql("exp(%s)");
            case NATURAL_LOGARITHM -> site.sql("ln(%s)");
            case POWER -> site.sql("pow(%s, %s)");
            case CBRT, SIN, COS, TAN, ASIN, ACOS, ATAN, SINH, COSH, TANH, ASINH, ACOSH, ATANH, SHA1, SHA256, BASE64 ->
                site.sql(primitive + "(%s)");
            case ATAN2 -> site.sql("atan2(%s, %s)");
            case BIT_AND -> NumberEmitter.bitwise("(%s & %s)", first, last);
            case BIT_OR -> NumberEmitter.bitwise("(%s | %s)", first, last);
            case BIT_XOR -> NumberEmitter.bitwise("xor(%s, %s)", first, last);

            case CONCATENATE ->
                balanced(
                        operands,
                        (left, right) -> Fragment.of("(" + left + " || " + right + ")", type, List.of(left, right)));
            case LENGTH -> site.position(first.kind() == TypeKind.BINARY ? "octet_length(%s)" : "length(%s)");
            case BYTE_LENGTH -> site.position("strlen(%s)");
            case UPPER -> site.sql("upper(%s)");
            case LOWER -> site.sql("lower(%s)");
            case SUBSTRING -> substring(first, capped(operands.get(1)), capped(last), type);
            case FIND -> site.position("strpos(%s, %s)");
            case STARTS_WITH -> site.sql("starts_with(%s, %s)");
            case ENDS_WITH -> site.sql("ends_with(%s, %s)");
            case REPLACE -> site.sql("replace(%s, %s, %s)");

            case TRIM_START -> site.sql("ltrim(%s, %s)");
            case TRIM_END -> site.sql("rtrim(%s, %s)");
            case LIKE -> site.sql("(%s LIKE %s)");
            case LIKE_ESCAPED -> site.sql("(%s LIKE %s ESCAPE %s)");
            case SPLIT_PART ->
                new Site(List.of(first, operands.get(1), capped(last)), type).sql("split_part(%s, %s, %s)");
            case MATCHES -> site.sql("regexp_full_match(%s, %s)");
            case REGEX_COUNT -> site.position("len(regexp_extract_all(%s, %s))");
            case REGEX_EXTRACT -> regexExtract(first, operands.get(1), operands.get(2), last, type);
            case REGEX_REPLACE -> site.sql("regexp_replace(%s, %s, %s, 'g')");
            case REPEAT -> new Site(List.of(first, capped(last)), type).sql("repeat(%s, %s)");
            case PAD_START, PAD_END ->
                new Site(List.of(first, capped(operands.get(1)), last), type)
                        .sql((primitive == Primitive.PAD_START ? "lpad" : "rpad") + "(%s, %s::INTEGER, %s)");
            case TRANSLATE -> site.sql("translate(%s, %s, %s)");
            case CODE_POINT -> site.position("ascii(%s)::BIGINT");
            case FROM_CODE_POINT -> site.sql("chr(%s::INTEGER)");
            case HEX_TO_BINARY -> site.sql("unhex(%s)");
            case HEX_TO_NUMBER -> site.cast("TRY_CAST('0x' || %s AS UBIGINT)").within(UNSIGNED_64);
            case MD5 -> site.sql("md5(%s)");
            case HEX -> site.sql("hex(%s)");
            case TEXT_TO_UTF8 -> site.sql("encode(%s)");
            case NUMBER_TO_TEXT -> numberToText(first, type);
            case PLAIN_TEXT_TO_NUMBER -> site.cast("%s");
            case DATE_TO_ISO_TEXT -> site.sql("CAST(%s AS VARCHAR)");
            case ISO_TEXT_TO_DATE -> site.sql("TRY_CAST(%s AS DATE)");

            case ISO_TEXT_TO_TIMESTAMP -> TemporalEmitter.fromIsoText(first, type);
            case STRFTIME ->
                new Site(
                                List.of(
                                        first.kind() == TypeKind.DATE ? first : first.as(Encoding.TIMESTAMP_MICROS),
                                        last),
                                type)
                        .sql("strftime(%s, %s)");
            case TO_EPOCH -> temporals.toEpoch(first);
            case EPOCH_UNITS ->
                temporals.epochUnits(first, NumberEmitter.constantValue(last).longValueExact());
            case FROM_EPOCH -> temporals.fromEpoch(operands, type);
            case OFFSET_MINUTES -> temporals.offsetMinutes(first);
            case RELABEL, REINTERPRET_TIMESTAMP -> first.retyped(type);
            case DATE_OF -> temporals.dateOf(first);
            case MIDNIGHT -> TemporalEmitter.midnight(first, type);
            case TIME_OF -> temporals.timeOf(first, type);
            case YEAR -> TemporalEmitter.year("year", first);
            case MONTH -> TemporalEmitter.field("month", first, 1, 12);
            case DAY_OF_MONTH -> TemporalEmitter.field("day", first, 1, 31);
            case DAY_OF_YEAR -> TemporalEmitter.field("dayofyear", first, 1, 366);
            case ISO_DAY_OF_WEEK -> TemporalEmitter.field("isodow", first, 1, 7);
            case ISO_WEEK -> TemporalEmitter.field("week", first, 1, 53);
            case ISO_YEAR -> TemporalEmitter.year("isoyear", first);
            case ADD_MONTHS -> temporals.addMonths(first, last);
            case ADD_DURATION ->
                temporals.addDuration(
                        first,
                        operands.get(1),
                        NumberEmitter.constantValue(last).longValueExact(),
                        type);
            case ON_DATE -> temporals.onDate(first, last, type);

            case FILTER_ITEMS, MAP_ITEMS, FOLD_ITEMS, BIND, ATTEMPT ->
                throw new IllegalArgumentException(primitive + " needs a lambda");
            case RANDOM -> bigint(RANDOM_BITS, Range.INT64, operands).with(Fragment.Effects.VARIES);
            case NEXT_VALUE -> NextValues.call(operands);
            case BUCKET -> Buckets.of(first, operands.subList(1, operands.size()));
            case UUID -> site.sql("CAST(uuid() AS VARCHAR)").with(Fragment.Effects.VARIES);
        };
    }

    /// One use of a primitive whose SQL is a template over its operands.
    private record Site(List<Fragment> operands, DataType type) {
        Fragment sql(String template) {
            return Fragment.of(template.formatted(operands.toArray()), type, operands);
        }

        Fragment floatOr(String template, Supplier<Fragment> exact) {
            return type.is(TypeKind.FLOAT) ? sql(template) : exact.get();
        }

        Fragment position(String template) {
            return bigint(template.formatted(operands.toArray()), TEXT_POSITIONS, operands);
        }

        /// The caller has checked the value, so the form that cannot fail will do.
        Fragment cast(String template) {
            return sql("TRY_CAST(" + template + " AS "
                    + KernelColumn.forAnyValue(type).sqlType() + ")");
        }
    }

    static String operator(Primitive comparison) {
        return switch (comparison) {
            case EQUAL -> "=";
            case NOT_EQUAL -> "<>";
            case LESS -> "<";
            case LESS_OR_EQUAL -> "<=";
            case GREATER -> ">";
            case GREATER_OR_EQUAL -> ">=";
            default -> throw new IllegalArgumentException(comparison + " is not a comparison");
        };
    }

    /// Gives a value the type that its place calls for, which has the same kind.
    Fragment conform(Fragment value, DataType type) {
        if (value.isNull() || value.kind() == TypeKind.NULL) {
            return Fragment.literal(Value.NULL, type);
        }
        if (value.kind() != type.kind()) {
            throw new IllegalStateException("a " + value.type() + " stands where a " + type + " belongs");
        }
        return type.is(TypeKind.NUMBER) ? numbers.rescale(value, type) : value.retyped(type);
    }

    /// Gives values one logical and one physical type.
    List<Fragment> conform(List<Fragment> values, DataType type) {
        return Unifier.unify(Lists.map(values, value -> conform(value, type)), type);
    }

    private Fragment compare(Fragment left, String operator, Fragment right) {
        if (left.kind() == TypeKind.NUMBER) {
            return numbers.compare(left, operator, right);
        }
        if (left.codes() != null
                && right.constant() instanceof Value.Text
                && (operator.equals("=") || operator.equals("<>"))) {
            return Fragment.truth("(" + left.codes() + " " + operator + " " + right + ")", left, right);
        }
        List<Fragment> sides = Unifier.unify(List.of(left, right), left.type());
        return Fragment.truth("(" + sides.getFirst() + " " + operator + " " + sides.getLast() + ")", left, right);
    }

    private Fragment notDistinct(Fragment left, Fragment right) {
        int scale = Math.max(left.scale(), right.scale());
        if (left.kind() != TypeKind.NUMBER
                || Unifier.range(List.of(left, right)).digits(scale) <= DataType.MAX_PRECISION) {
            return compare(left, "IS NOT DISTINCT FROM", right);
        }
        return context.reuse(
                left,
                a -> context.reuse(
                        right,
                        b -> Fragment.truth(
                                "coalesce(" + compare(a, "=", b) + ", " + a + " IS NULL AND " + b + " IS NULL)",
                                a,
                                b)));
    }

    /// The kernel reorders AND and OR, so an operand that can fail goes behind a CASE.
    ///
    /// @param decisive the value of one operand that settles the whole
    Fragment connect(String operator, boolean decisive, List<Fragment> operands) {
        if (operands.stream().skip(1).noneMatch(operand -> operand.effects().canFail())) {
            return Fragment.of("(" + join(" " + operator + " ", operands) + ")", DataType.BOOLEAN, operands);
        }
        int middle = operands.size() / 2;
        Fragment rest = connect(operator, decisive, operands.subList(middle, operands.size()));
        return context.reuse(
                connect(operator, decisive, operands.subList(0, middle)),
                head -> Fragment.truth(
                        "CASE WHEN %s = %s THEN %s ELSE %s %s %s END"
                                .formatted(head, decisive, decisive, head, operator, rest),
                        head,
                        rest));
    }

    /// The kernel hoists expressions out of COALESCE, so an operand that can fail goes behind a CASE.
    private Fragment coalesce(List<Fragment> operands) {
        if (operands.stream().skip(1).noneMatch(operand -> operand.effects().canFail())) {
            return operands.size() == 1 ? operands.getFirst() : oneOf("coalesce", operands);
        }
        int middle = operands.size() / 2;
        Fragment rest = coalesce(operands.subList(middle, operands.size()));
        return context.reuse(
                coalesce(operands.subList(0, middle)),
                head -> Fragment.of(
                        "CASE WHEN " + head + " IS NOT NULL THEN " + head + " ELSE " + rest + " END",
                        rest.column(),
                        head.range().union(rest.range()),
                        List.of(head, rest)));
    }

    private static Fragment oneOf(String function, List<Fragment> operands) {
        return Fragment.of(
                function + "(" + join(", ", operands) + ")",
                operands.getFirst().column(),
                Unifier.range(operands),
                operands);
    }

    private Fragment divideFloats(Fragment dividend, String operator, Fragment divisor) {
        return context.reuse(
                divisor,
                value -> Fragment.of(
                        "CASE WHEN " + value + " <> 0 THEN " + dividend + " " + operator + " " + value + " END",
                        DataType.FLOAT,
                        List.of(dividend, value)));
    }

    /// Beyond 15 digits the kernel's own cast rounds twice, so that its result would depend on the physical type.
    private Fragment toFloat(Fragment number) {
        int wholeDigits = EXACT_FLOAT_DIGITS - number.scale();
        if (number.range().digits(number.scale()) <= EXACT_FLOAT_DIGITS
                || (number.scale() == 0 && number.encoding() != Encoding.DECIMAL128)) {
            return new Site(List.of(number), DataType.FLOAT).sql("CAST(%s AS DOUBLE)");
        }
        if (wholeDigits <= 0) {
            return new Site(List.of(number), DataType.FLOAT).sql("%s::VARCHAR::DOUBLE");
        }
        Fragment limit = NumberEmitter.constant(BigDecimal.TEN.pow(wholeDigits));
        return context.reuse(
                number,
                value -> new Site(List.of(numbers.compare(NumberEmitter.abs(value), "<", limit), value), DataType.FLOAT)
                        .sql("CASE WHEN %1$s THEN %2$s::DOUBLE ELSE %2$s::VARCHAR::DOUBLE END"));
    }

    /// The kernel leaves out the zero before the point when a decimal's width equals its scale.
    private static Fragment numberToText(Fragment number, DataType type) {
        Fragment wide = number.scale() == Range.DECIMAL64_DIGITS ? number.as(Encoding.DECIMAL128) : number;
        return Fragment.of("CAST(" + wide + " AS VARCHAR)", type, List.of(number));
    }

    private Fragment substring(Fragment value, Fragment start, Fragment length, DataType type) {
        if (type.is(TypeKind.TEXT)) {
            return new Site(List.of(value, start, length), type).sql("substring(%s, %s, %s)");
        }
        return context.reuse(
                start,
                from -> new Site(List.of(value, from, from, length), type).sql("array_slice(%s, %s, %s - 1 + %s)"));
    }

    /// The first occurrence needs no list of them all.
    private Fragment regexExtract(Fragment text, Fragment pattern, Fragment occurrence, Fragment group, DataType type) {
        if (NumberEmitter.constantValue(occurrence).intValue() > 1) {
            return new Site(List.of(text, pattern, group, occurrence), type).sql("regexp_extract_all(%s, %s, %s)[%s]");
        }
        return context.reuse(
                text,
                value -> new Site(List.of(value, pattern, value, pattern, group), type)
                        .sql("CASE WHEN regexp_matches(%s, %s) THEN regexp_extract(%s, %s, %s) END"));
    }

    /// A position or length as BIGINT. No text is long enough to tell a huge one from a merely large one.
    private Fragment capped(Fragment number) {
        Range limits = Range.of(-Integer.MAX_VALUE, Integer.MAX_VALUE);
        if (limits.contains(number.range())) {
            return number.as(Encoding.INT64);
        }
        return context.reuse(
                number,
                value -> bigint(
                        "CASE WHEN %s > %s THEN %s WHEN %s < %s THEN %s ELSE CAST(%s AS BIGINT) END"
                                .formatted(value, limits.max(), limits.max(), value, limits.min(), limits.min(), value),
                        limits,
                        List.of(value)));
    }

    /// Joins many operands as a tree, whose depth grows slowly.
    private static Fragment balanced(List<Fragment> operands, BinaryOperator<Fragment> join) {
        int middle = operands.size() / 2;
        return middle == 0
                ? operands.getFirst()
                : join.apply(
                        balanced(operands.subList(0, middle), join),
                        balanced(operands.subList(middle, operands.size()), join));
    }

    static String join(String separator, List<Fragment> fragments) {
        return String.join(separator, Lists.map(fragments, Fragment::text));
    }
}
