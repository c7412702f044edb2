package firn.planner.rewrite;

import firn.planner.plan.FreshColumns;
import firn.planner.plan.Plan;
import firn.planner.rewrite.PathLayout.Stored;
import firn.planner.table.Partition;
import firn.sql.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Turns a scan into a union of groups of partitions, each of which stores the wanted paths alike.
record ShreddedScan(Plan.Scan scan, List<ShreddedColumn> variants, FreshColumns columns) {
    /// The kernel plans each group apart, so the rarest layouts share the last one.
    private static final int MAX_GROUPS = 32;

    /// Has the scan's columns, and one for each read.
    Plan toPlan() {
        if (variants.stream().allMatch(variant -> variant.reads().isEmpty())) {
            return scan;
        }
        List<Plan> groups = Lists.map(groups(), this::group);
        return groups.size() == 1
                ? groups.getFirst()
                : new Plan.SetOperation(
                        Plan.SetOperator.UNION_ALL, groups, groups.getFirst().output());
    }

    /// The partitions' indexes.
    private List<List<Integer>> groups() {
        List<List<Integer>> likenesses = variants.stream()
                .flatMap(variant ->
                        variant.reads().keySet().stream().map(read -> likenesses(read, variant.stored(read.steps()))))
                .toList();
        Map<List<Integer>, List<Integer>> alike = new LinkedHashMap<>();
        IntStream.range(0, scan.partitions().size())
                .forEach(index -> alike.computeIfAbsent(
                                Lists.map(likenesses, each -> each.get(index)), _ -> new ArrayList<>())
                        .add(index));
        List<List<Integer>> groups = new ArrayList<>(alike.values());
        if (groups.size() > MAX_GROUPS) {
            groups.sort(Comparator.comparingInt(group -> -group.size()));
            while (groups.size() > MAX_GROUPS) {
                groups.get(MAX_GROUPS - 1).addAll(groups.removeLast());
            }
        }
        return groups;
    }

    /// A partition that can be read with any joins the most usual, unless those read their documents.
    private List<Integer> likenesses(PathRead read, List<Stored> stored) {
        List<Optional<Integer>> own = Lists.map(stored, one -> ShredGroup.likeness(read, one));
        int usual = own.stream()
                .flatMap(Optional::stream)
                .filter(likeness -> likeness != 0)
                .collect(Collectors.groupingBy(likeness -> likeness, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(1);
        return Lists.map(own, likeness -> likeness.orElse(usual));
    }

    private Plan group(List<Integer> indexes) {
        ShredGroup group = new ShredGroup(columns);
        List<Plan.Assignment> assignments = Lists.map(scan.output(), Plan.Assignment::keep);
        for (ShreddedColumn variant : variants) {
            variant.reads().forEach((read, column) -> {
                List<Stored> stored = Lists.map(indexes, variant.stored(read.steps())::get);
                assignments.add(new Plan.Assignment(column, group.compute(read, variant.field(), stored)));
            });
        }
        List<Plan.Field> fields = new ArrayList<>(scan.fields());
        fields.addAll(group.fields());
        List<Partition> partitions = Lists.map(indexes, scan.partitions()::get);
        return new Plan.Project(
                new Plan.Scan(scan.tableId(), scan.table(), fields, scan.predicates(), partitions, partitions.size()),
                assignments);
    }
}
