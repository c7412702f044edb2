package firn.planner.function;

import static firn.planner.function.JavaArguments.longAt;
import static firn.planner.function.JavaArguments.textAt;
import static firn.planner.function.Terms.let;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.text;
import static firn.planner.function.Wholes.minus;
import static firn.planner.function.Wholes.plus;
import static firn.planner.function.Wholes.times;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Primitive;
import firn.sql.SessionParameter;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.TimeZones;
import firn.sql.value.Value;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.function.UnaryOperator;

/// A time zone in a lowering: it relates wall clocks (TIMESTAMP_NTZ) to instants. A wall clock that the zone skips
/// moves forward by the gap, and one that it repeats is the earlier instant.
///
/// @param name text that names the zone
record Zone(Expression name) {
    private static final DataType OFFSET_SECONDS = DataType.number(5, 0);

    private static final JavaFunction OFFSET_AT_INSTANT =
            offsetLookup("offset_at_instant", (rules, second) -> rules.getOffset(Instant.ofEpochSecond(second)));

    private static final JavaFunction OFFSET_AT_WALL_CLOCK = offsetLookup(
            "offset_at_wall_clock",
            (rules, second) -> rules.getOffset(LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC)));

    private interface OffsetLookup {
        ZoneOffset at(ZoneRules rules, long epochSecond);
    }

    static Zone of(Settings settings) {
        return new Zone(text(settings.text(SessionParameter.TIMEZONE)));
    }

    static Expression ownOffsetMinutes(Expression timestamp) {
        return Wholes.of(Primitive.OFFSET_MINUTES, 4, timestamp);
    }

    /// The offset of a TIMESTAMP_TZ, or this zone's at a TIMESTAMP_LTZ.
    Expression offsetMinutes(Expression timestamp) {
        if (timestamp.type().is(TypeKind.TIMESTAMP_TZ)) {
            return ownOffsetMinutes(timestamp);
        }
        return wholeMinutes(offsetSeconds(OFFSET_AT_INSTANT, timestamp));
    }

    /// Offsets from before standard time have seconds, which are dropped.
    private static Expression wholeMinutes(Expression seconds) {
        return Wholes.of(
                Primitive.TRUNCATE, 4, operation(Primitive.DIVIDE, DataType.number(6, 2), seconds, number(60)));
    }

    /// What the clock shows at a date or timestamp: this zone's clock for a TIMESTAMP_LTZ, a TIMESTAMP_TZ's own.
    Expression wallClock(Expression value) {
        DataType type = as(TypeKind.TIMESTAMP_NTZ, value);
        return switch (value.type().kind()) {
            case DATE -> operation(Primitive.MIDNIGHT, type, value);
            case TIMESTAMP_LTZ ->
                isUtc()
                        ? reinterpret(value, type)
                        : let(
                                value,
                                instant -> Durations.add(
                                        reinterpret(instant, type),
                                        offsetSeconds(OFFSET_AT_INSTANT, instant),
                                        Durations.SECOND,
                                        type));
            case TIMESTAMP_TZ ->
                let(
                        value,
                        zoned -> Durations.add(
                                withoutOffset(zoned, type), ownOffsetMinutes(zoned), Durations.MINUTE, type));
            default -> value;
        };
    }

    /// The DATE that the clock shows at a date or timestamp.
    Expression date(Expression value) {
        return value.type().is(TypeKind.DATE) ? value : operation(Primitive.DATE_OF, DataType.DATE, wallClock(value));
    }

    /// The TIME that the clock shows.
    Expression time(Expression value) {
        return value.type().is(TypeKind.TIME)
                ? value
                : operation(Primitive.TIME_OF, as(TypeKind.TIME, value), wallClock(value));
    }

    /// A date or timestamp as a TIMESTAMP_LTZ. A date or wall clock is read in this zone.
    Expression instant(Expression value) {
        DataType type = as(TypeKind.TIMESTAMP_LTZ, value);
        return switch (value.type().kind()) {
            case TIMESTAMP_LTZ -> value;
            case TIMESTAMP_TZ -> withoutOffset(value, type);
            default ->
                isUtc()
                        ? reinterpret(wallClock(value), type)
                        : let(
                                wallClock(value),
                                clock -> Durations.add(
                                        reinterpret(clock, type),
                                        Wholes.negated(offsetSeconds(OFFSET_AT_WALL_CLOCK, clock)),
                                        Durations.SECOND,
                                        type));
        };
    }

    /// A TIMESTAMP_LTZ as a TIMESTAMP_TZ with this zone's offset.
    Expression withOffset(Expression value) {
        return let(
                value,
                instant -> operation(
                        Primitive.FROM_EPOCH,
                        as(TypeKind.TIMESTAMP_TZ, value),
                        Durations.count(instant, 1),
                        isUtc() ? number(0) : offsetMinutes(instant)));
    }

    /// A date or wall clock as a TIMESTAMP_TZ in this zone. Its clock is kept although its offset has no seconds.
    Expression zoned(Expression value) {
        if (isUtc()) {
            return withOffset(instant(value));
        }
        return let(
                instant(value),
                instant -> let(offsetSeconds(OFFSET_AT_INSTANT, instant), offset -> {
                    Expression dropped = Wholes.of(Primitive.REMAINDER, 2, offset, number(60));
                    return operation(
                            Primitive.FROM_EPOCH,
                            as(TypeKind.TIMESTAMP_TZ, value),
                            plus(Durations.count(instant, 1), times(dropped, Durations.SECOND)),
                            wholeMinutes(offset));
                }));
    }

    /// Changes what the clock shows at a timestamp. A TIMESTAMP_TZ keeps its offset.
    Expression changeWallClock(Expression timestamp, UnaryOperator<Expression> change) {
        DataType type = timestamp.type();
        return let(timestamp, value -> {
            Expression changed = let(wallClock(value), change);
            return switch (type.kind()) {
                case TIMESTAMP_LTZ -> instant(changed);
                case TIMESTAMP_TZ -> {
                    Expression offset = ownOffsetMinutes(value);
                    Expression nanos = minus(Durations.count(changed, 1), times(offset, Durations.MINUTE));
                    yield operation(Primitive.FROM_EPOCH, type, nanos, offset);
                }
                default -> changed;
            };
        });
    }

    /// Changes a date, or moves a timestamp to the same time on a changed date.
    Expression changeDate(Expression value, UnaryOperator<Expression> change) {
        return value.type().is(TypeKind.DATE)
                ? let(value, change)
                : changeWallClock(
                        value, clock -> operation(Primitive.ON_DATE, clock.type(), clock, let(date(clock), change)));
    }

    /// A body that takes seconds since 1970 and a zone's name, and gives an offset in seconds.
    private static JavaFunction offsetLookup(String name, OffsetLookup lookup) {
        return new JavaFunction(name, List.of(Carrier.INTEGER, Carrier.TEXT), Carrier.INTEGER, true, arguments -> {
            ZoneRules rules = TimeZones.named(textAt(arguments, 1)).getRules();
            return Value.of(lookup.at(rules, longAt(arguments, 0)).getTotalSeconds());
        });
    }

    private Expression offsetSeconds(JavaFunction lookup, Expression timestamp) {
        return Terms.java(lookup, OFFSET_SECONDS, Durations.count(timestamp, Durations.SECOND), name);
    }

    private boolean isUtc() {
        return name instanceof Literal(DataType _, Value.Text(String zone)) && TimeZones.isUtc(zone);
    }

    private static Expression withoutOffset(Expression zoned, DataType type) {
        long unit = Durations.resolution(type.scale());
        return Durations.sinceEpoch(Durations.count(zoned, unit), unit, type);
    }

    private static Expression reinterpret(Expression timestamp, DataType type) {
        return operation(Primitive.REINTERPRET_TIMESTAMP, type, timestamp);
    }

    private static DataType as(TypeKind kind, Expression value) {
        return DataType.temporal(kind, value.type().scale());
    }
}
