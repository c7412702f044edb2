package firn.warehouse.spread;

import firn.planner.distribute.Prices;

/// For tests. With `-Dfirn.distribution=forced`, even a few rows become several partitions and go through the nodes.
public final class Drill {
    public static final boolean IS_ON = "forced".equals(System.getProperty("firn.distribution"));

    private Drill() {}

    public static Prices prices(int cores) {
        return IS_ON ? Prices.FORCED : Prices.measured(cores);
    }
}
