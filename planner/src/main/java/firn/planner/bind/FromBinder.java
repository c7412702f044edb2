package firn.planner.bind;

import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Identifier;
import firn.sql.tree.QueryBody;
import firn.sql.tree.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds a FROM clause and its joins.
///
/// @param outer the scope around the SELECT
/// @param selected the select list, whose aliases ON can use
record FromBinder(Environment environment, Scope outer, List<QueryBody.SelectItem> selected) {
    FromBinder(Environment environment, Scope outer) {
        this(environment, outer, List.of());
    }

    BoundRelation bind(List<Relation> items) {
        BoundRelation joined = null;
        for (Relation item : items) {
            joined = bindAfter(joined, item);
        }
        return joined == null ? new BoundRelation(Plan.Values.EMPTY_ROW, List.of()) : joined;
    }

    /// A DML statement's table, beside every row of its FROM or USING.
    BoundRelation pair(BoundRelation table, List<Relation> sources) {
        BoundRelation source = bind(sources);
        requireDistinctNames(table, source, sources.getFirst().position());
        List<Field> fields = new ArrayList<>(table.fields());
        fields.addAll(source.fields());
        return new BoundRelation(
                new Plan.Join(Plan.JoinKind.INNER, table.plan(), source.plan(), List.of(), false), fields);
    }

    /// Joins an item to those before its comma. Where it changes no result, the comma binds as tightly as JOIN, so
    /// that ON can name the earlier items.
    private BoundRelation bindAfter(@Nullable BoundRelation earlier, Relation item) {
        if (earlier == null) {
            return bind(item, List.of());
        }
        if (item instanceof Relation.Join join
                && join.kind() != Relation.JoinKind.RIGHT
                && join.kind() != Relation.JoinKind.FULL
                && join.kind() != Relation.JoinKind.ASOF
                && (join.condition() == null || join.condition() instanceof Relation.On)) {
            return join(bindAfter(earlier, join.left()), join);
        }
        return join(earlier, new Relation.Join(item.position(), Relation.JoinKind.CROSS, item, item, null, null));
    }

    /// @param lateral the fields to the item's left
    private BoundRelation bind(Relation item, List<Field> lateral) {
        return switch (item) {
            case Relation.Table table -> new TableBinder(environment).named(table, outer);
            case Relation.TableFunction function
            when new ExpansionBinder(environment, outer).handles(function.call()) ->
                new ExpansionBinder(environment, outer).bind(function.call(), lateral);
            case Relation.TableFunction function ->
                new TableBinder(environment).function(function.call(), outer.withFields(lateral));
            case Relation.Stage stage -> new StageBinder(environment).relation(stage);
            case Relation.Piped piped -> new InputBinder(environment).piped(piped);
            case Relation.Derived derived ->
                new QueryBinder(environment)
                        .bind(derived.query(), derived.lateral() ? outer.withFields(lateral) : outer);
            case Relation.Aliased aliased -> {
                BoundRelation inner = bind(aliased.relation(), lateral);
                List<Field> visible = new ArrayList<>(QueryBinder.rename(
                        inner.fields().stream()
                                .filter(field -> !field.needsQualifier() && !field.virtual())
                                .toList(),
                        aliased.columns()));
                inner.fields().stream().filter(Field::virtual).forEach(visible::add);
                List<String> alias = List.of(aliased.alias().text());
                yield new BoundRelation(inner.plan(), Lists.map(visible, field -> field.in(alias)));
            }
            case Relation.Sample sample -> new SampleBinder(environment).bind(sample, bind(sample.relation(), lateral));
            case Relation.Pivot pivot ->
                new PivotBinder(environment, outer, pivot, withoutVirtual(bind(pivot.relation(), lateral))).bind();
            case Relation.Unpivot unpivot ->
                new UnpivotBinder(environment).bind(unpivot, withoutVirtual(bind(unpivot.relation(), lateral)));
            case Relation.Join join -> join(bind(join.left(), lateral), join);
        };
    }

    private static BoundRelation withoutVirtual(BoundRelation relation) {
        return new BoundRelation(
                relation.plan(),
                relation.fields().stream().filter(field -> !field.virtual()).toList());
    }

    private BoundRelation join(BoundRelation left, Relation.Join join) {
        BoundRelation right = bind(join.right(), left.fields());
        requireDistinctNames(left, right, join.right().position());
        Plan.JoinKind kind = join.kind() == Relation.JoinKind.CROSS
                ? Plan.JoinKind.INNER
                : Plan.JoinKind.valueOf(join.kind().name());
        boolean lateral = !Collections.disjoint(
                Plans.freeColumns(right.plan()), left.plan().output());
        if (lateral && kind.padsLeft()) {
            throw SqlException.unsupported(join.position(), kind + " JOIN LATERAL");
        }
        List<Field> leftFields = Lists.map(left.fields(), field -> kind.padsLeft() ? field.madeNullable() : field);
        List<Field> rightFields = Lists.map(right.fields(), field -> kind.padsRight() ? field.madeNullable() : field);

        List<Field> fields = new ArrayList<>();
        List<Expression> conjuncts = new ArrayList<>();
        for (Identifier column : sharedColumns(join, leftFields, rightFields)) {
            Field leftField = hide(column, leftFields);
            Field rightField = hide(column, rightFields);
            Origin origin = new Origin(column.position());
            conjuncts.add(Terms.compare(Primitive.EQUAL, leftField.value(), rightField.value(), origin));
            Field shared = switch (kind) {
                case INNER, LEFT, ASOF -> leftField;
                case RIGHT -> rightField;
                case FULL ->
                    Field.of(column.text(), Terms.coalesce(List.of(leftField.value(), rightField.value()), origin));
            };
            fields.add(shared.in(List.of()));
        }
        fields.addAll(leftFields);
        fields.addAll(rightFields);
        ExpressionBinder on =
                ExpressionBinder.of(environment, outer.withFields(fields).withAliases(selected), Clause.ON);
        if (join.condition() instanceof Relation.On(var predicate)) {
            conjuncts.addAll(Expressions.conjuncts(on.condition(predicate)));
        }
        if (join.match() != null) {
            var asof = new AsofJoin(environment, left.plan(), right.plan(), join.position());
            return new BoundRelation(asof.plan(conjuncts, on.condition(join.match())), fields);
        }
        Optional<Plan> stacked = lateral
                ? new ExpansionBinder(environment, outer).stack(left.plan(), join, right.plan(), conjuncts)
                : Optional.empty();
        return new BoundRelation(
                stacked.orElseGet(() -> new Plan.Join(kind, left.plan(), right.plan(), conjuncts, lateral)), fields);
    }

    private static void requireDistinctNames(BoundRelation left, BoundRelation right, Position position) {
        Set<List<String>> taken = new HashSet<>(Lists.map(left.fields(), Field::qualifier));
        for (Field field : right.fields()) {
            if (!field.qualifier().isEmpty() && taken.contains(field.qualifier())) {
                throw Scope.duplicateAlias(field.qualifier().getLast(), position);
            }
        }
    }

    private static List<Identifier> sharedColumns(Relation.Join join, List<Field> left, List<Field> right) {
        return switch (join.condition()) {
            case Relation.Using using -> using.columns();
            case Relation.Natural _ ->
                visibleNames(left).stream()
                        .filter(Set.copyOf(visibleNames(right))::contains)
                        .map(name -> new Identifier(join.position(), name, true))
                        .toList();
            case Relation.On _ -> List.of();
            case null -> List.of();
        };
    }

    private static List<String> visibleNames(List<Field> fields) {
        return fields.stream()
                .filter(field -> !field.needsQualifier() && !field.virtual())
                .map(Field::name)
                .distinct()
                .toList();
    }

    /// Finds one side's copy of a shared column, and leaves it reachable only by its qualified name.
    private static Field hide(Identifier column, List<Field> fields) {
        List<String> name = List.of(column.text());
        Field field = Scope.EMPTY
                .withFields(fields)
                .findHere(name, column.position())
                .orElseThrow(() -> Scope.invalidIdentifier(name, column.position()));
        fields.set(fields.indexOf(field), field.hidden());
        return field;
    }
}
