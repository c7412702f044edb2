package firn.planner.bind;

import firn.planner.function.Lowering;
import firn.planner.function.Terms;
import firn.planner.load.FileColumn;
import firn.planner.load.FileField;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Turns each `$1:key` of staged documents into a field of its own, so that a columnar file is read only for those.
final class KeyReads {
    private final Environment environment;
    private final Column document;
    private final Map<FileField, Column> fields = new LinkedHashMap<>();

    /// What a scan computes beyond its fields.
    private final Map<Expression, Column> computed = new LinkedHashMap<>();

    KeyReads(Environment environment, Column document) {
        this.environment = environment;
        this.document = document;
    }

    /// For a SELECT, whose FROM may have stages.
    static BoundRelation narrow(Environment environment, BoundRelation select) {
        Plan plan = select.plan();
        Map<Column, Boolean> documents = environment.budget().stagedDocuments;
        for (Column document : List.copyOf(documents.keySet())) {
            if (Plans.anyNode(
                    plan, node -> node instanceof Plan.FileScan && node.output().contains(document))) {
                plan = new KeyReads(environment, document)
                        .narrow(plan, Boolean.TRUE.equals(documents.remove(document)));
            }
        }
        return new BoundRelation(plan, select.fields());
    }

    /// Those that [#rewrite] has made.
    List<FileColumn> fields() {
        return fields.entrySet().stream()
                .map(entry -> new FileColumn(entry.getKey(), entry.getValue()))
                .toList();
    }

    /// @param scalar whether the value is going to be cast to a type that is not semi-structured
    Expression rewrite(Expression value, boolean scalar) {
        return key(value)
                .<Expression>map(key -> field(key, scalar).ref())
                .orElseGet(() -> Expressions.mapOperands(value, operand -> rewrite(operand, isScalarCast(value))));
    }

    private Plan narrow(Plan plan, boolean typed) {
        // A column that is grouped under its own id would hide the new ones from what is above.
        if (Plans.anyNode(
                plan, node -> node instanceof Plan.Aggregate && node.output().contains(document))) {
            return plan;
        }
        Plan reading = Plans.transform(plan, node -> Plans.mapExpressions(node, value -> rewriteInQuery(value, typed)));
        List<Plan.Assignment> added = new ArrayList<>();
        fields.values().forEach(column -> added.add(Plan.Assignment.keep(column)));
        computed.forEach((value, column) -> added.add(new Plan.Assignment(column, value)));
        return Plans.transform(reading, node -> switch (node) {
            case Plan.FileScan scan
            when scan.output().contains(document) ->
                new Plan.FileScan(
                        scan.input(), Lists.both(scan.fields(), fields()), Lists.both(scan.assignments(), added));
            case Plan.Project project
            when project.output().contains(document) ->
                new Plan.Project(
                        project.input(),
                        Lists.both(
                                project.assignments(),
                                Lists.map(added, column -> Plan.Assignment.keep(column.column()))));
            default -> node;
        });
    }

    /// A cast may be behind a guard, so the scan only tries it, and keeps the variants for which it would fail.
    private Expression rewriteInQuery(Expression value, boolean typed) {
        if (typed
                && value instanceof Expression.Cast cast
                && isScalarCast(cast)
                && key(cast.operand()).isPresent()) {
            Expression variant = rewrite(cast.operand(), true);
            Expression tried = new Expression.Cast(variant, cast.type(), true, Origin.UNKNOWN);
            Expression converted =
                    computed.computeIfAbsent(tried, this::newColumn).ref();
            if (cast.lenient()) {
                return converted;
            }
            Expression rest = Terms.choose(Terms.isNull(tried), variant, Terms.nullOf(DataType.VARIANT));
            Expression failure = new Expression.Cast(
                    computed.computeIfAbsent(rest, this::newColumn).ref(), cast.type(), false, cast.origin());
            return new Expression.Operation(Primitive.COALESCE, List.of(converted, failure), cast.type());
        }
        return key(value).isPresent()
                ? rewrite(value, false)
                : Expressions.mapOperands(value, operand -> rewriteInQuery(operand, typed));
    }

    private Column newColumn(Expression value) {
        return environment.newColumn(value.type());
    }

    private Column field(String key, boolean scalar) {
        return fields.computeIfAbsent(
                new FileField.Named(key, FileField.Match.KEY, scalar), _ -> environment.newColumn(DataType.VARIANT));
    }

    private Optional<String> key(Expression value) {
        if (!(value instanceof Expression.Call call
                && call.function().equals("GET")
                && call.arguments().getFirst().equals(document.ref()))) {
            return Optional.empty();
        }
        return Lowering.foldInJava(call.arguments().getLast(), environment.settings())
                .flatMap(key -> key.value() instanceof Value.Text(String text)
                        ? Optional.of(new Variant(text))
                        : Optional.empty())
                .filter(Variant::isString)
                .map(Variant::string);
    }

    private static boolean isScalarCast(Expression value) {
        return value instanceof Expression.Cast && !value.type().kind().isSemiStructured();
    }
}
