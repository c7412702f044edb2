package firn.planner.rewrite;

import firn.planner.function.Coercions;
import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.function.VariantPaths;
import firn.planner.function.VariantPaths.Path;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.FreshColumns;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.planner.rewrite.PathLayout.Stored;
import firn.planner.rewrite.PathRead.Form;
import firn.planner.rewrite.PathTracer.Meanings;
import firn.planner.table.Shred;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// Reads constant paths from the columns into which partitions have shredded them.
///
/// A cast of a path is split in two. The scan converts the values that its statistics show to convert, and the cast of
/// the others stays where it was written, behind its guards. If there are no others, a plain column is all that is
/// left.
final class ReadShreds implements PathTracer.Rule {
    private static final Set<Primitive> COMPARISONS = EnumSet.range(Primitive.EQUAL, Primitive.GREATER_OR_EQUAL);
    private static final int INT64_DIGITS = 19;

    /// An expression that is `usual` wherever all of `unusual` are NULL, and otherwise `general`.
    private record Split(Expression usual, List<Expression> unusual, Expression general) {
        Expression whole() {
            return unusual.isEmpty()
                    ? usual
                    : new Expression.Case(
                            List.of(new Expression.When(Terms.and(Lists.map(unusual, Terms::isNull)), usual)),
                            general,
                            usual.type());
        }
    }

    private final FreshColumns columns;
    private final Settings settings;
    private final Map<Column, ShreddedColumn> variants = new HashMap<>();

    private ReadShreds(FreshColumns columns, Settings settings) {
        this.columns = columns;
        this.settings = settings;
    }

    static Plan apply(Plan plan, Settings settings) {
        return PathTracer.apply(plan, columns -> new ReadShreds(columns, settings));
    }

    static List<Column> variantsOf(Plan node) {
        return node instanceof Plan.Scan scan && !scan.partitions().isEmpty()
                ? scan.output().stream()
                        .filter(column -> column.type().kind().isSemiStructured())
                        .toList()
                : List.of();
    }

    @Override
    public List<Column> roots(Plan node) {
        List<Column> roots = variantsOf(node);
        if (node instanceof Plan.Scan scan) {
            scan.fields().stream()
                    .filter(field -> roots.contains(field.column()))
                    .forEach(field ->
                            variants.putIfAbsent(field.column(), new ShreddedColumn(field, scan.partitions())));
        }
        return roots;
    }

    @Override
    public Plan widen(Plan node) {
        return node instanceof Plan.Scan scan
                ? new ShreddedScan(scan, Lists.map(variantsOf(scan), this::variant), columns).toPlan()
                : node;
    }

    @Override
    public Optional<Expression> replace(Expression expression, Meanings meanings) {
        if (expression instanceof Expression.Operation test && test.primitive() == Primitive.IS_NULL) {
            return shredded(test.arguments().getFirst(), meanings)
                    .map(path -> read(path, Form.PRESENT, PathTarget.exactly(DataType.BOOLEAN)))
                    .map(present -> Terms.or(Terms.isNull(present), Terms.not(present)));
        }
        return split(expression, meanings)
                .map(Split::whole)
                .or(() -> items(expression, meanings))
                .or(() -> shredded(expression, meanings)
                        .filter(path -> expression instanceof Expression.Call
                                && !path.steps().isEmpty())
                        .map(path -> read(path, Form.VALUE, PathTarget.exactly(DataType.VARIANT))));
    }

    /// What the conjunct says of the usual values. Unlike the conjunct itself, that can reach the scan and prune.
    @Override
    public Optional<Expression> implied(Expression conjunct, Meanings meanings) {
        if (Expressions.hasSubquery(conjunct)) {
            return Optional.empty();
        }
        Set<Expression> unusual = new LinkedHashSet<>();
        List<Expression> ways = new ArrayList<>(List.of(usual(conjunct, meanings, unusual)));
        if (unusual.isEmpty() || Effects.canFail(ways.getFirst()) || Effects.varies(ways.getFirst())) {
            return Optional.empty();
        }
        unusual.forEach(value -> ways.add(Terms.not(Terms.isNull(value))));
        return Optional.of(Terms.or(ways));
    }

    private Expression usual(Expression expression, Meanings meanings, Set<Expression> unusual) {
        Optional<Split> split = split(meanings.resolve(expression), meanings);
        split.ifPresent(found -> unusual.addAll(found.unusual()));
        return split.map(Split::usual)
                .or(() -> replace(expression, meanings))
                .orElseGet(() -> Expressions.mapOperands(expression, operand -> usual(operand, meanings, unusual)));
    }

    private Optional<Split> split(Expression expression, Meanings meanings) {
        if (expression instanceof Expression.Cast cast && !cast.type().kind().isSemiStructured()) {
            return shredded(cast.operand(), meanings).map(path -> cast(cast, path));
        }
        boolean compares = expression instanceof Expression.InList
                || (expression instanceof Expression.Operation operation
                        && COMPARISONS.contains(operation.primitive()));
        return compares ? comparison(expression, meanings) : Optional.empty();
    }

    private Split cast(Expression.Cast cast, Path path) {
        PathTarget target = PathTarget.ofCast(cast.type(), settings);
        Expression converted = read(path, Form.CONVERTED, target);
        if (ShredGroup.convertsAll(stored(path), target)) {
            return new Split(converted, List.of(), converted);
        }
        Expression rest = read(path, Form.UNCONVERTED, target);
        return new Split(
                converted, List.of(rest), new Expression.Cast(rest, cast.type(), cast.lenient(), cast.origin()));
    }

    /// A path compared, without a cast, with constant numbers. Its exact numbers need no comparison key.
    private Optional<Split> comparison(Expression comparison, Meanings meanings) {
        List<Expression> others = Expressions.operands(comparison);
        others.removeIf(key -> constantNumber(key).isPresent());
        Optional<Path> found = others.size() == 1
                ? VariantPaths.keyed(others.getFirst()).flatMap(value -> shredded(value, meanings))
                : Optional.empty();
        if (found.isEmpty()) {
            return Optional.empty();
        }
        Path path = found.get();
        int scale = IntStream.concat(
                        stored(path).stream()
                                .flatMap(one -> one.part(Shred.Role.VALUES).stream())
                                .mapToInt(part -> part.type().scale()),
                        Expressions.operands(comparison).stream()
                                .flatMap(key -> constantNumber(key).stream())
                                .mapToInt(number -> number.type().scale()))
                .max()
                .orElse(0);
        DataType type = DataType.number(INT64_DIGITS + scale, scale);
        PathTarget target = PathTarget.exactly(type);
        Expression number = read(path, Form.CONVERTED, target);
        List<Expression> unusual = new ArrayList<>();
        if (!ShredGroup.convertsAll(stored(path), target)) {
            unusual.add(read(path, Form.UNCONVERTED, target));
        }
        if (stored(path).stream().anyMatch(one -> one.part(Shred.Role.NULLS).isPresent())) {
            unusual.add(read(path, Form.NULLS, PathTarget.exactly(DataType.VARIANT)));
        }
        Expression usual = Expressions.mapOperands(
                comparison,
                key -> constantNumber(key)
                        .map(constant -> Coercions.cast(constant, type, false, Origin.UNKNOWN))
                        .orElse(number));
        Expression general = Expressions.mapOperands(
                comparison,
                key -> unusual.isEmpty() || constantNumber(key).isPresent()
                        ? key
                        : Terms.comparisonKey(Terms.coalesce(unusual, Origin.UNKNOWN)));
        return Optional.of(new Split(usual, unusual, general));
    }

    /// The number of whose variant this is the key, if it is constant and one type can hold it and any shred's.
    private static Optional<Expression> constantNumber(Expression key) {
        return VariantPaths.keyed(key)
                .filter(Expression.Cast.class::isInstance)
                .map(cast -> ((Expression.Cast) cast).operand())
                .filter(number -> number.type().is(TypeKind.NUMBER)
                        && number.type().leadingDigits() <= INT64_DIGITS
                        && number.type().scale() <= INT64_DIGITS
                        && Effects.isConstant(number));
    }

    private Optional<Expression> items(Expression list, Meanings meanings) {
        return VariantPaths.items(list)
                .filter(items -> items.mode().equals("BOTH"))
                .flatMap(items -> meanings.path(items.subject())
                        .filter(path -> stored(path).stream()
                                .anyMatch(one -> one.items(items.steps()).isPresent()))
                        .map(path -> variant(path)
                                .read(
                                        new PathRead(
                                                path.steps(),
                                                Form.ITEMS,
                                                PathTarget.exactly(list.type()),
                                                items.steps()),
                                        columns)));
    }

    /// A path for which some partition can do without its documents.
    private Optional<Path> shredded(Expression value, Meanings meanings) {
        return meanings.path(value).filter(path -> !stored(path).stream().allMatch(Stored::inDocument));
    }

    private List<Stored> stored(Path path) {
        return variant(path).stored(path.steps());
    }

    private Expression read(Path path, Form form, PathTarget target) {
        return variant(path).read(new PathRead(path.steps(), form, target, List.of()), columns);
    }

    private ShreddedColumn variant(Path path) {
        return variant(((Expression.ColumnRef) path.base()).column());
    }

    private ShreddedColumn variant(Column root) {
        return Objects.requireNonNull(variants.get(root));
    }
}
