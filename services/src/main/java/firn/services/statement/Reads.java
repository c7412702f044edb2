package firn.services.statement;

import firn.catalog.Definition;
import firn.planner.table.Partition;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// What one statement has read, through all of its views and under all of its locks.
public final class Reads {
    private final Set<Located> direct = new LinkedHashSet<>();
    private final Map<Long, List<Partition>> scanned = new HashMap<>();
    private final Footprint footprint = new Footprint();
    private boolean hasPassing;
    private boolean hasConcealed;
    private boolean hasConcealedFormula;

    /// Notes a table, view, function, sequence or stage that was read with the session's own rights.
    public void addDirect(Located object) {
        direct.add(object);
    }

    void addConcealed(Located definition) {
        hasConcealed = true;
        hasConcealedFormula |= definition.object().definition() instanceof Definition.Function function
                && function.returnType() != null;
    }

    void addScanned(long tableId, List<Partition> partitions) {
        scanned.put(tableId, partitions);
    }

    /// Notes that something was read besides definitions, grants, the session's state and tables as they are now.
    void addPassing() {
        hasPassing = true;
    }

    /// Takes over what another statement read for a plan that this one uses.
    void addAll(Reads other) {
        direct.addAll(other.direct);
        scanned.putAll(other.scanned);
        footprint.addAll(other.footprint);
        hasPassing |= other.hasPassing;
        hasConcealed |= other.hasConcealed;
        hasConcealedFormula |= other.hasConcealedFormula;
    }

    /// Each table's partitions, by its id.
    Map<Long, List<Partition>> scanned() {
        return scanned;
    }

    public Footprint footprint() {
        return footprint;
    }

    boolean hasPassing() {
        return hasPassing;
    }

    Set<Located> direct() {
        return direct;
    }

    /// Whether it went into a secure view or function of another role's.
    boolean hasConcealed() {
        return hasConcealed;
    }

    /// Whether one of those was a scalar function, whose body becomes part of the statement's own expressions.
    boolean hasConcealedFormula() {
        return hasConcealedFormula;
    }
}
