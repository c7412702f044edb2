package firn.warehouse.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import firn.kernel.emit.Range;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.warehouse.Fixtures;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Reading a word at a time gives what the JDK's parsers give.
class SimpleSpellingTest {
    private static final SimpleSpelling DATES = spelling(DataType.DATE);

    @Test
    void everyDateIsRead() {
        Stream<LocalDate> dates = LocalDate.of(100, 1, 1).datesUntil(LocalDate.of(10_000, 1, 1));
        assertThat(dates.filter(date -> !read(DATES, date.toString(), "").equals(OptionalLong.of(date.toEpochDay()))))
                .isEmpty();
    }

    @Test
    void aDateWithAnyByteChangedIsReadOnlyIfItIsStillADate() {
        for (String date : new String[] {"2000-02-29", "1900-02-28", "1999-12-31", "0100-10-01"}) {
            for (int place = 0; place < date.length(); place++) {
                for (char other = 0; other < 256; other++) {
                    String text = date.substring(0, place) + other + date.substring(place + 1);
                    assertThat(read(DATES, text, "1")).as(text).isEqualTo(epochDay(text));
                }
            }
        }
    }

    @Test
    void numbersOfEveryLengthAreReadWhateverFollowsThem() {
        Random random = new Random(1);
        for (int scale = 0; scale < Range.DECIMAL64_DIGITS; scale++) {
            SimpleSpelling numbers = spelling(DataType.number(38, scale));
            for (int whole = 1; whole <= Range.DECIMAL64_DIGITS - scale; whole++) {
                for (int fraction = 0; fraction <= scale; fraction++) {
                    for (String follower : new String[] {"", ",.5", "\n1234567"}) {
                        String text = (random.nextInt(3) == 0 ? "-" : "")
                                + digits(random, whole)
                                + (fraction == 0 ? "" : "." + digits(random, fraction));
                        assertThat(read(numbers, text, follower))
                                .as("%s at scale %d", text, scale)
                                .hasValue(new BigDecimal(text)
                                        .movePointRight(scale)
                                        .longValueExact());
                    }
                }
            }
        }
    }

    private static OptionalLong epochDay(String text) {
        try {
            LocalDate date = LocalDate.parse(text);
            return date.getYear() < 100 ? OptionalLong.empty() : OptionalLong.of(date.toEpochDay());
        } catch (DateTimeParseException e) {
            return OptionalLong.empty();
        }
    }

    private static String digits(Random random, int count) {
        return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(Collectors.joining());
    }

    private static SimpleSpelling spelling(DataType type) {
        return new SimpleSpelling(Fixtures.columns(type).getFirst(), Settings.DEFAULTS);
    }

    private static OptionalLong read(SimpleSpelling spelling, String text, String follower) {
        byte[] bytes = (text + follower).getBytes(ISO_8859_1);
        if (!spelling.matches(bytes, 0, text.length())) {
            return OptionalLong.empty();
        }
        long[] values = {0};
        spelling.parse(bytes, new int[] {0}, new int[] {text.length()}, 1, values);
        return OptionalLong.of(values[0]);
    }
}
