package firn.planner.plan;

/// The scalar operations that the kernel has. Functions are lowered to these. Each gives NULL for a NULL operand
/// unless noted, and operands have one kind unless noted; NUMBERs may differ in precision and scale.

public enum Primitive {
    /// Three-valued, with any number of operands. One that can fail is guarded by those before it.
    AND,
    OR,
    NOT,
    IS_NULL,
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    /// Equality under which NULL equals NULL.
    NOT_DISTINCT,
    /// The first operand that is not NULL. One that can fail is guarded by those before it.
    COALESCE,
    /// These two skip NULL operands.
    GREATEST,
    LEAST,

    /// On NUMBERs, these are exact, round half away from zero to the result's scale, and fail if it overflows.
    ADD,
    SUBTRACT,
    MULTIPLY,
    /// NULL for a zero divisor.
    DIVIDE,
    /// As DIVIDE, but only for NUMBERs, and it rounds toward zero.
    DIVIDE_DOWN,
    /// Has the dividend's sign. NULL for a zero divisor.
    REMAINDER,
    /// Converts a NUMBER to the result's precision and scale.
    RESCALE,
    /// As RESCALE, but NULL on overflow.
    TRY_RESCALE,
    /// These two take a whole NUMBER and a positive constant, and round the quotient down.
    FLOOR_DIVIDE,
    FLOOR_MODULO,
    NEGATE,
    ABS,
    /// These three give a whole number, of the operand's kind.
    FLOOR,
    CEILING,
    TRUNCATE,
    /// Rounds a FLOAT to a whole one, half away from zero.
    ROUND,
    NUMBER_TO_FLOAT,
    /// Takes a finite FLOAT that fits the result.
    FLOAT_TO_NUMBER,

    /// These take and give FLOAT, and give NaN outside their domain.
    SQUARE_ROOT,
    EXPONENTIAL,
    NATURAL_LOGARITHM,
    POWER,
    CBRT,
    SIN,
    COS,
    TAN,
    ASIN,
    ACOS,
    ATAN,
    ATAN2,
    SINH,
    COSH,
    TANH,
    ASINH,
    ACOSH,
    ATANH,
    /// These three take whole NUMBERs in two's complement, and fail if the result passes 38 digits.
    BIT_AND,
    BIT_OR,
    BIT_XOR,

    /// Any number of texts, or of binaries.
    CONCATENATE,
    /// Characters of a text, or bytes of a binary.
    LENGTH,
    /// Bytes of a text.
    BYTE_LENGTH,
    UPPER,
    LOWER,
    /// A text or binary, a start from 1 up, and a length from 0 up.
    SUBSTRING,
    /// Where the second text first occurs in the first, from 1; 0 if nowhere.
    FIND,
    STARTS_WITH,
    ENDS_WITH,
    REPLACE,
    /// A text, and the characters to remove.
    TRIM_START,
    TRIM_END,
    /// A text and a pattern, with no escape character.
    LIKE,
    /// A text, a pattern and an escape character.
    LIKE_ESCAPED,
    /// A text, a separator that is not empty, and a part that counts from 1, or back from -1. Empty if there is none.
    SPLIT_PART,
    /// Whether a whole text matches a constant RE2 pattern.
    MATCHES,
    /// These three search a text for a constant RE2 pattern that cannot match an empty text.
    REGEX_COUNT,
    /// Also takes a constant occurrence from 1 and a constant group up to 9. NULL if there is no such occurrence.
    REGEX_EXTRACT,
    /// Also takes a constant replacement, for every occurrence.
    REGEX_REPLACE,
    /// A text and a count from 0 up.
    REPEAT,
    /// These two take a text, a length from 0 up, and a padding that is not empty. A longer text loses its end.
    PAD_START,
    PAD_END,
    /// A text, the characters to replace, and their replacements.
    TRANSLATE,
    /// Of a text's first character; 0 for an empty text.
    CODE_POINT,
    /// Takes a valid code point.
    FROM_CODE_POINT,
    /// These three give lower-case hexadecimal, of a text or binary.
    MD5,
    SHA1,
    SHA256,
    /// Upper-case hexadecimal, of a binary.
    HEX,
    /// Takes valid hexadecimal.
    HEX_TO_BINARY,
    /// Takes up to 16 hexadecimal digits.
    HEX_TO_NUMBER,
    /// Of a binary.
    BASE64,
    TEXT_TO_UTF8,
    /// The same characters as another type: a text, or the canonical text of a variant.
    RELABEL,
    /// Plain digits, with exactly the operand's scale.
    NUMBER_TO_TEXT,
    /// Takes plain digits with an optional minus and point, that fit the result without rounding. A FLOAT may have an
    /// exponent.
    PLAIN_TEXT_TO_NUMBER,
    /// As YYYY-MM-DD, for years 1 to 9999.
    DATE_TO_ISO_TEXT,
    /// NULL unless the text is a date; takes only text of the shape YYYY-MM-DD.
    ISO_TEXT_TO_DATE,
    /// Likewise a TIMESTAMP_NTZ, from such a text that may go on with a valid time to the microsecond.
    ISO_TEXT_TO_TIMESTAMP,
    /// A DATE, or a TIMESTAMP_NTZ of whole microseconds, and a constant `DateTimeFormat.asStrftime` pattern.
    STRFTIME,

    /// Days since 1970 of a DATE, nanoseconds since midnight of a TIME, or nanoseconds since 1970 of a timestamp.
    TO_EPOCH,
    /// The whole units from 1970 to a timestamp, rounded down. The second operand is the constant nanoseconds in one.
    EPOCH_UNITS,
    /// The inverse of TO_EPOCH for the result's kind; a TIMESTAMP_TZ takes its offset in minutes as second operand.
    /// Fails for a date or timestamp beyond about 270,000 years from 1970.
    FROM_EPOCH,
    /// A TIMESTAMP_TZ's offset in minutes.
    OFFSET_MINUTES,
    /// A TIMESTAMP_NTZ read as UTC, as a TIMESTAMP_LTZ, or the reverse; or either with more fraction digits.
    REINTERPRET_TIMESTAMP,
    /// The DATE of a TIMESTAMP_NTZ.
    DATE_OF,
    /// The TIMESTAMP_NTZ at which a DATE begins.
    MIDNIGHT,
    /// The TIME of a TIMESTAMP_NTZ.
    TIME_OF,
    /// Fields of a DATE.
    YEAR,
    MONTH,
    DAY_OF_MONTH,
    DAY_OF_YEAR,
    /// From Monday, 1, to Sunday, 7.
    ISO_DAY_OF_WEEK,
    ISO_WEEK,
    ISO_YEAR,
    /// A DATE and a whole number; the day is clamped to the month's end. Fails as FROM_EPOCH does.
    ADD_MONTHS,
    /// A timestamp of any kind, a whole number of units, and the constant nanoseconds in a unit. Fails likewise.
    ADD_DURATION,
    /// A TIMESTAMP_NTZ moved to the same time on another DATE.
    ON_DATE,

    /// These two take variants, joined as `Plan.Unnest` has them, and a lambda. They give those that it passes, or what
    /// it makes of each, joined by commas; NULL for none. To the lambda `undefined` is NULL.
    FILTER_ITEMS,
    MAP_ITEMS,
    /// Takes such variants, an initial one, and a lambda of the value so far and the next.
    FOLD_ITEMS,
    /// Takes a value, which is computed once, and a lambda of it.
    BIND,
    /// The third operand, where a failure is reported to a listener and gives NULL. The first is a constant that names
    /// the listener, and the second the row's number.
    ATTEMPT,

    /// A random 64-bit integer, new for each row.
    RANDOM,
    /// A number below a constant, from some keys. Equal keys give the same on any node, however they are held.
    BUCKET,
    /// A random UUID as text, new for each row.
    UUID,
    /// A counter's next value, new for each row. The constant operands are the four parts of a `Counter`, and a number
    /// that keeps two draws from being equal expressions.
    NEXT_VALUE;

    /// The comparison that is true where this one is false.
    public Primitive opposite() {
        return switch (this) {
            case EQUAL -> NOT_EQUAL;
            case NOT_EQUAL -> EQUAL;
            case LESS -> GREATER_OR_EQUAL;
            case LESS_OR_EQUAL -> GREATER;
            case GREATER -> LESS_OR_EQUAL;
            case GREATER_OR_EQUAL -> LESS;
            default -> throw new IllegalStateException(this + " has no opposite");
        };
    }

    /// The comparison that says the same with its operands swapped.
    public Primitive mirrored() {
        return switch (this) {
            case LESS -> GREATER;
            case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
            case GREATER -> LESS;
            case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
            default -> this;
        };
    }
}
