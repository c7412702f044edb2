package firn.planner.rewrite;

import firn.planner.function.Coercions;
import firn.planner.function.Terms;
import firn.planner.function.VariantPaths;
import firn.planner.plan.Expression;
import firn.planner.plan.FreshColumns;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.planner.rewrite.PathLayout.Stored;
import firn.planner.table.Shred.Part;
import firn.planner.table.Shred.Role;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import firn.sql.variant.VariantPath;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Computes reads of paths for some partitions together. A part that a partition lacks reads as NULL there, so any
/// partitions can be one group; those that store the paths alike give the plainest expressions.
final class ShredGroup {
    private final FreshColumns columns;
    private final Map<Part, Plan.Field> fields = new LinkedHashMap<>();

    ShredGroup(FreshColumns columns) {
        this.columns = columns;
    }

    /// The parts that the reads so far need.
    List<Plan.Field> fields() {
        return List.copyOf(fields.values());
    }

    /// Equal for partitions that should be read together; empty for one that can be read with any.
    static Optional<Integer> likeness(PathRead read, Stored stored) {
        Optional<Part> best = switch (read.form()) {
            case ITEMS -> stored.items(read.inElements());
            case CONVERTED, UNCONVERTED -> stored.source(read.target());
            case VALUE, PRESENT, NULLS -> Optional.empty();
        };
        if (best.isPresent() || stored.inDocument()) {
            return best.map(Part::fieldId).or(() -> Optional.of(0));
        }
        Role telling = read.form() == PathRead.Form.ITEMS || !stored.onward().isEmpty() ? Role.ODD : Role.VALUES;
        return stored.part(telling).map(part -> -part.fieldId());
    }

    /// Whether UNCONVERTED is NULL in every row.
    static boolean convertsAll(List<Stored> stored, PathTarget target) {
        return stored.stream()
                .noneMatch(one -> one.inDocument()
                        || one.hasUnconverted(Role.VALUES, target)
                        || one.hasUnconverted(Role.ODD, target));
    }

    Expression compute(PathRead read, Plan.Field document, List<Stored> stored) {
        Parts parts = new Parts(read, document, stored);

        boolean inDocument = stored.stream().anyMatch(Stored::inDocument);
        return switch (read.form()) {
            case VALUE -> parts.value();
            case ITEMS -> parts.items();
            case PRESENT -> Terms.not(Terms.and(Lists.map(parts.holders(), Terms::isNull)));
            case CONVERTED -> firstOf(inDocument ? List.of() : parts.converted(), read.resultType());
            case UNCONVERTED -> inDocument ? parts.value() : firstOf(parts.unconverted(), DataType.VARIANT);
            case NULLS -> firstOf(inDocument ? List.of() : parts.of(Role.NULLS), DataType.VARIANT);
        };
    }

    private static Expression firstOf(List<Expression> values, DataType type) {
        List<Expression> alike = Lists.map(values, value -> Coercions.cast(value, type, false, Origin.UNKNOWN));
        return switch (alike.size()) {
            case 0 -> Terms.nullOf(type);
            case 1 -> alike.getFirst();
            default -> new Expression.Operation(Primitive.COALESCE, alike, type);
        };
    }

    /// The group's parts for one path.
    private final class Parts {
        private final PathRead read;
        private final Plan.Field document;
        private final List<Stored> stored;

        Parts(PathRead read, Plan.Field document, List<Stored> stored) {
            this.read = read;
            this.document = document;
            this.stored = stored;
        }

        Expression value() {
            return firstOf(holders(), DataType.VARIANT);
        }

        /// In each row that has the value, one of these has it.
        List<Expression> holders() {
            if (stored.stream().anyMatch(Stored::inDocument)) {
                return List.of(VariantPaths.follow(document.column().ref(), read.steps()));
            }
            List<Expression> holders = of(Role.VALUES);
            holders.addAll(odd(_ -> true));
            holders.addAll(of(Role.NULLS));
            return holders.isEmpty() ? List.of(Terms.nullOf(DataType.VARIANT)) : holders;
        }

        Expression items() {
            List<Variant> steps = read.inElements();
            boolean allStored = stored.stream()
                    .allMatch(one -> one.items(steps).isPresent()
                            || (!one.inDocument() && one.part(Role.ODD).isEmpty()));
            return allStored
                    ? firstOf(columns(stored.stream().flatMap(one -> one.items(steps).stream())), read.resultType())
                    : new VariantPaths.Items(value(), "BOTH", steps).toExpression();
        }

        /// A part that needs no conversion is read as the very type, which leaves a plain column for the kernel.
        List<Expression> converted() {
            DataType type = read.resultType();
            Set<Integer> sources = sourceIds();
            return merge(allParts().filter(part -> sources.contains(part.fieldId()))).stream()
                    .map(part -> part.type().kind() == type.kind()
                                    && part.type().scale() == type.scale()
                                    && type.collation() == null
                            ? new Part(part.role(), part.fieldId(), type)
                            : part)
                    .map(this::column)
                    .toList();
        }

        List<Expression> unconverted() {
            Set<Integer> sources = sourceIds();
            Predicate<Stored> lacksSource = one -> one.source(read.target())
                    .filter(part -> sources.contains(part.fieldId()))
                    .isEmpty();
            Set<Integer> typed = stored.stream()
                    .filter(lacksSource)
                    .flatMap(one -> one.part(Role.VALUES).stream())
                    .map(Part::fieldId)
                    .collect(Collectors.toSet());
            List<Expression> values = columns(allParts().filter(part -> typed.contains(part.fieldId())));
            values.addAll(odd(lacksSource.or(one -> one.hasUnconverted(Role.ODD, read.target()))));
            return values;
        }

        /// A column is converted in all the partitions that have it, so each of them must allow that.
        private Set<Integer> sourceIds() {
            Set<Integer> ids = stored.stream()
                    .flatMap(one -> one.source(read.target()).stream())
                    .map(Part::fieldId)
                    .collect(Collectors.toCollection(HashSet::new));
            allParts().filter(part -> !read.target().takes(part)).forEach(part -> ids.remove(part.fieldId()));
            return ids;
        }

        private Stream<Part> allParts() {
            return stored.stream().flatMap(one -> one.parts().stream());
        }

        private List<Expression> odd(Predicate<Stored> wanted) {
            return stored.stream()
                    .filter(wanted)
                    .flatMap(one ->
                            one.part(Role.ODD).stream().map(part -> VariantPaths.follow(column(part), one.onward())))
                    .distinct()
                    .toList();
        }

        List<Expression> of(Role role) {
            return columns(allParts().filter(part -> part.role() == role));
        }

        private List<Expression> columns(Stream<Part> parts) {
            return Lists.map(merge(parts), this::column);
        }

        /// One part for each id, with the type that holds them all. Parts of one id differ only in digits or length.
        private static List<Part> merge(Stream<Part> parts) {
            Map<Integer, Part> widest = new LinkedHashMap<>();
            parts.forEach(
                    part -> widest.merge(part.fieldId(), part, (one, other) -> size(one) >= size(other) ? one : other));
            return List.copyOf(widest.values());
        }

        private static int size(Part part) {
            return part.type().precision() + part.type().length();
        }

        private Expression column(Part part) {
            var origin = new Plan.Field.Path(document.fieldId(), VariantPath.spell(read.steps()));
            return fields.computeIfAbsent(
                            part, _ -> new Plan.Field(part.fieldId(), columns.next(part.type()), Value.NULL, origin))
                    .column()
                    .ref();
        }
    }
}
