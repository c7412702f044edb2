package firn.planner.function;

import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.greater;
import static firn.planner.function.Terms.less;
import static firn.planner.function.Terms.let;
import static firn.planner.function.Terms.literal;
import static firn.planner.function.Terms.nullOf;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.or;
import static firn.planner.function.Terms.text;

import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Primitive;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.DateTimeFormat;
import firn.sql.value.Value;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/// The kernel's fast paths between text and dates or timestamps, for constant format models of the usual elements.
final class TemporalSpellings {
    private static final int MICROSECOND_SCALE = 6;
    private static final int MAX_MODEL_LENGTH = 100;
    private static final Literal FIRST_DATE =
            literal(new Value.Date(LocalDate.of(1000, 1, 1).toEpochDay()));
    private static final Literal LAST_DATE =
            literal(new Value.Date(LocalDate.of(9999, 12, 31).toEpochDay()));

    /// A field of fixed width, as `strftime` names it.
    ///
    /// @param separator what stands before it in ISO 8601
    private record Field(String directive, String separator, String shape, int width) {}

    private static final List<Field> FIELDS = List.of(
            new Field("%Y", "", "[1-9]\\d{3}", 4),
            new Field("%m", "-", "\\d\\d", 2),
            new Field("%d", "-", "\\d\\d", 2),
            new Field("%H", " ", "(?:[01]\\d|2[0-3])", 2),
            new Field("%M", ":", "[0-5]\\d", 2),
            new Field("%S", ":", "[0-5]\\d", 2));

    private static final List<Field> DATE_FIELDS = FIELDS.subList(0, 3);
    private static final List<Field> TIME_FIELDS = FIELDS.subList(3, 6);

    private TemporalSpellings() {}

    /// The value is a literal, column or variable.
    static Expression print(Expression value, Expression format, Expression inJava, Settings settings) {
        Optional<String> pattern =
                format instanceof Literal(DataType _, Value.Text(String model)) ? strftime(model) : Optional.empty();
        if (value instanceof Literal || pattern.isEmpty()) {
            return inJava;
        }
        Zone zone = Zone.of(settings);
        boolean isDate = value.type().is(TypeKind.DATE);
        Expression shown = isDate
                ? value
                : Durations.truncate(
                        zone.wallClock(value), Durations.resolution(MICROSECOND_SCALE), DataType.TIMESTAMP_NTZ);
        return let(
                shown,
                clock -> choose(
                        let(zone.date(clock), date -> or(less(date, FIRST_DATE), greater(date, LAST_DATE))),
                        inJava,
                        isDate && pattern.get().equals("%Y-%m-%d")
                                ? operation(Primitive.DATE_TO_ISO_TEXT, DataType.TEXT, clock)
                                : operation(Primitive.STRFTIME, DataType.TEXT, clock, text(pattern.get()))));
    }

    /// Reads the texts that have every field at its full width, and gives NULL for the rest.
    ///
    /// @param model empty for AUTO
    static Optional<Expression> read(Expression text, String model, DataType type) {
        if (!type.is(TypeKind.DATE) && !type.is(TypeKind.TIMESTAMP_NTZ)) {
            return Optional.empty();
        }
        if (model.isEmpty()) {
            int digits = Math.min(type.scale(), MICROSECOND_SCALE);
            String time = "(?:[ T]" + isoShape(TIME_FIELDS).strip()
                    + (digits == 0 ? "" : "(?:\\.\\d{1," + digits + "})?") + "Z?)?";
            return Optional.of(fromIso(text, isoShape(DATE_FIELDS) + (type.is(TypeKind.DATE) ? "" : time), text, type));
        }
        return strftime(model).flatMap(pattern -> rearranged(text, pattern, type));
    }

    private static Optional<String> strftime(String model) {
        return model.length() > MAX_MODEL_LENGTH
                ? Optional.empty()
                : DateTimeFormat.of(model).asStrftime();
    }

    private static String isoShape(List<Field> fields) {
        return fields.stream().map(field -> field.separator() + field.shape()).collect(Collectors.joining());
    }

    private static Optional<Expression> rearranged(Expression text, String pattern, DataType type) {
        if (!pattern.matches("%[YmdHMS](?:[-/.: T]?%[YmdHMS])*")) {
            return Optional.empty();
        }
        String shape = pattern.replace(".", "\\.");
        List<Expression> parts = new ArrayList<>();
        for (Field field : FIELDS) {
            int index = pattern.indexOf(field.directive());
            boolean isOfDate = DATE_FIELDS.contains(field);
            if (index != pattern.lastIndexOf(field.directive()) || (isOfDate && index < 0)) {
                return Optional.empty();
            }
            shape = shape.replace(field.directive(), field.shape());
            if (isOfDate || !type.is(TypeKind.DATE)) {
                // Only the year is wider than its directive.
                int start = index + (pattern.indexOf("%Y") < index ? 3 : 1);
                parts.add(text(field.separator()));
                parts.add(index < 0 ? text("00") : Texts.slice(text, number(start), number(field.width())));
            }
        }
        return Optional.of(
                fromIso(text, shape, new Expression.Operation(Primitive.CONCATENATE, parts, DataType.TEXT), type));
    }

    private static Expression fromIso(Expression text, String shape, Expression iso, DataType type) {
        Primitive reader = type.is(TypeKind.DATE) ? Primitive.ISO_TEXT_TO_DATE : Primitive.ISO_TEXT_TO_TIMESTAMP;
        return choose(CastsFromText.matches(text, shape), operation(reader, type, iso), nullOf(type));
    }
}
