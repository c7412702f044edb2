package firn.warehouse.spread;

import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Gives each partition the slot of the node that caches it. A node that is added takes an equal share from each of
/// the others, and no other partition moves.
public final class Placement {
    /// Its multiples cover the unit interval most evenly.
    private static final double GOLDEN_FRACTION = (Math.sqrt(5) - 1) / 2;

    private static final Pattern NUMBERED = Pattern.compile("(.*)-(\\d{1,9})\\.parquet");

    private Placement() {}

    /// Each slot owns an equal length of the unit interval, and cuts its end off for each later one.
    public static int slot(String location, int nodes) {
        int slot = 0;
        double offset = point(location);
        for (int count = 1; count < nodes; count++) {
            double kept = 1.0 / (count + 1);
            if (offset >= kept) {
                offset += slot * kept / count - kept;
                slot = count;
            }
        }
        return slot;
    }

    /// The files of one write are numbered, which spreads them better than chance would.
    private static double point(String location) {
        Matcher name = NUMBERED.matcher(location);
        boolean isNumbered = name.matches();
        double start = new SplittableRandom((isNumbered ? name.group(1) : location).hashCode()).nextDouble();
        return (start + (isNumbered ? Integer.parseInt(name.group(2)) * GOLDEN_FRACTION : 0)) % 1;
    }
}
