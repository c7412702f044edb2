package firn.sql.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// Matches one text against a format model.
final class DateTimeReader {
    private final TextCursor text;
    private final int centuryStart;
    private final DateTimeFields fields = new DateTimeFields();
    private boolean twelveHours;
    private @Nullable Boolean afternoon;
    private boolean negativeOffset;

    private DateTimeReader(String text, int centuryStart) {
        this.text = new TextCursor(text);
        this.centuryStart = centuryStart;
    }

    static @Nullable DateTimeFields read(String text, DateTimeFormat format, int centuryStart) {
        var reader = new DateTimeReader(text, centuryStart);
        return reader.matches(format) && reader.applyMeridiem() && reader.fields.isValid() ? reader.fields : null;
    }

    private boolean matches(DateTimeFormat format) {
        List<DateTimeFormat.Step> steps = format.steps();
        for (int index = 0; index < steps.size(); index++) {
            DateTimeFormat.Step step = steps.get(index);
            DateTimeElement element = step.element();
            if (element == null) {
                if (!text.skipLiteral(step.literal())) {
                    return false;
                }
                continue;
            }
            text.skipSpaces();
            if (element == DateTimeElement.TZH && text.skip("Z")) {
                fields.offsetMinutes = 0;
                index = format.endOfOffset(index);
            } else if (!read(element, step.digits())) {
                return false;
            }
        }
        return text.atEnd();
    }

    private boolean read(DateTimeElement element, int digits) {
        int start = text.index();
        switch (element) {
            case YYYY -> fields.year = text.number(4);
            case UUUU -> {
                int sign = text.skip('-') ? -1 : 1;
                int year = text.number(4);
                fields.year = sign * year;
                return year != TextCursor.NO_NUMBER;
            }
            case YY, Y -> fields.year = centuryStart + Math.floorMod(text.number(2) - centuryStart, 100);
            case MMMM, MON -> {
                int month = oneOf(DateTimeElement.MONTHS);
                fields.month = 1 + (month >= 0 ? month : oneOf(DateTimeElement.SHORT_MONTHS));
            }
            case MM, MO -> fields.month = text.number(2);
            case DD, D -> fields.day = text.number(2);
            case DY -> oneOf(DateTimeElement.WEEKDAYS);
            case HH24, HH, H24, H -> fields.hour = text.number(2);
            case HH12, H12 -> {
                fields.hour = text.number(2);
                twelveHours = true;
            }
            case AM, PM -> afternoon = !text.skip("AM") && text.skip("PM");
            case P -> afternoon = !text.skip("A") && text.skip("P");
            case MI, ME -> fields.minute = text.number(2);
            case SS, S -> fields.second = text.number(2);
            case FF -> {
                return fields.readFraction(text, digits) || digits == 0;
            }
            case TZH -> {
                return readOffsetHours();
            }
            case TZM -> {
                return readOffsetMinutes();
            }
        }
        return text.index() > start;
    }

    private int oneOf(List<String> words) {
        for (int index = 0; index < words.size(); index++) {
            if (text.skip(words.get(index))) {
                return index;
            }
        }
        return -1;
    }

    private boolean readOffsetHours() {
        negativeOffset = !text.skip('+') && text.skip('-');
        int hours = text.number(2);
        fields.offsetMinutes = (negativeOffset ? -60 : 60) * hours;
        return hours != TextCursor.NO_NUMBER;
    }

    private boolean readOffsetMinutes() {
        int minutes = text.number(2);
        int hoursPart = fields.offsetMinutes == DateTimeFields.NO_OFFSET ? 0 : fields.offsetMinutes;
        fields.offsetMinutes = hoursPart + (negativeOffset ? -minutes : minutes);
        return minutes != TextCursor.NO_NUMBER && minutes < 60;
    }

    private boolean applyMeridiem() {
        if (afternoon == null) {
            return !twelveHours || fields.hour <= 12;
        }
        if (fields.hour < 1 || fields.hour > 12) {
            return false;
        }
        fields.hour = fields.hour % 12 + (afternoon ? 12 : 0);
        return true;
    }
}
