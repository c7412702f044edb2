package firn.planner.bind;

import firn.planner.Writes;
import firn.planner.dml.RowAction;
import firn.planner.dml.RowChanges;
import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.planner.table.RowIds;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.tree.Modification;
import firn.sql.tree.Modification.Branch;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/// Binds UPDATE, DELETE and MERGE as one query: join, choose each row's branch, keep one change for each of the
/// table's rows, and only then compute and check the new values.
final class ModificationBinder {
    private final Environment environment;
    private final TableDefinition table;
    private final Modification statement;
    private final Plan.Scan target;
    private final List<Field> targetFields;
    private final Expression rowId;
    private final Map<TableColumn, Expression> oldValues = new HashMap<>();

    ModificationBinder(Environment environment, TableDefinition table, Modification statement) {
        this.environment = environment;
        this.table = table;
        this.statement = statement;
        BoundRelation stored = new TableBinder(environment).scan(table);
        Plan.Scan scan = (Plan.Scan) stored.plan();
        List<Plan.Field> fields = new ArrayList<>(scan.fields());
        fields.add(new Plan.Field(RowIds.FIELD_ID, environment.newColumn(RowIds.TYPE), Value.NULL));
        this.target = scan.reading(fields).of(RowIds.assign(scan.partitions()));
        this.rowId = fields.getLast().column().ref();
        List<String> qualifier = statement.alias() == null
                ? List.of(
                        table.name().database(),
                        table.name().schema(),
                        table.name().name())
                : List.of(statement.alias().text());
        this.targetFields = Lists.map(stored.fields(), field -> field.in(qualifier));
        table.columns()
                .forEach(column ->
                        oldValues.put(column, targetFields.get(oldValues.size()).value()));
    }

    RowChanges bind() {
        requireReachableBranches();
        BoundRelation joined = join();
        ExpressionBinder matched = binder(joined.fields());
        ExpressionBinder unmatched = binder(
                joined.fields().subList(targetFields.size(), joined.fields().size()));

        List<Expression.When> choices = new ArrayList<>();
        List<Map<TableColumn, Expression>> written = new ArrayList<>();
        Set<TableColumn> updated = new HashSet<>();
        for (Branch branch : statement.branches()) {
            ExpressionBinder expressions = inserts(branch) ? unmatched : matched;
            Expression side = inserts(branch) ? Terms.isNull(rowId) : Terms.not(Terms.isNull(rowId));
            Expression applies =
                    branch.condition() == null ? side : Terms.and(side, expressions.condition(branch.condition()));
            choices.add(new Expression.When(applies, Terms.number(choices.size())));
            written.add(values(branch, expressions));
            if (branch.action() instanceof Modification.Update) {
                updated.addAll(written.getLast().keySet());
            }
        }
        Plan.Assignment choice = environment.assign(Terms.choose(choices, Terms.nullOf(DataType.NULL), Origin.UNKNOWN));
        Expression chosen = choice.column().ref();
        List<Plan.Assignment> columns = Lists.map(joined.plan().output(), Plan.Assignment::keep);
        columns.add(choice);
        Plan plan = new Plan.Filter(new Plan.Project(joined.plan(), columns), List.of(Terms.not(Terms.isNull(chosen))));
        Expression action = byBranch(chosen, Lists.map(statement.branches(), branch -> code(action(branch))));
        Changes changes = statement.sources().isEmpty()
                ? new Changes(plan, action)
                : new OneChangePerRow(environment, statement, rowId).apply(plan, action);
        return result(changes, chosen, written, updated);
    }

    record Changes(Plan plan, Expression action) {}

    private ExpressionBinder binder(List<Field> fields) {
        return ExpressionBinder.of(environment, Scope.EMPTY.withFields(fields), Clause.DML);
    }

    private void requireReachableBranches() {
        Set<Boolean> exhausted = new HashSet<>();
        for (Branch branch : statement.branches()) {
            if (exhausted.contains(inserts(branch))) {
                throw SqlException.compilation(
                        ErrorCode.UNREACHABLE_MERGE_CASE, branch.position(), "Unreachable merge case.");
            }
            if (branch.condition() == null) {
                exhausted.add(inserts(branch));
            }
        }
    }

    /// The target's fields come first. A source row without a match is kept only if it may be inserted.
    private BoundRelation join() {
        BoundRelation stored = new BoundRelation(target, targetFields);
        BoundRelation all = statement.sources().isEmpty()
                ? stored
                : new FromBinder(environment, Scope.EMPTY).pair(stored, statement.sources());
        List<Expression> conjuncts = statement.condition() == null
                ? List.of()
                : Expressions.conjuncts(binder(all.fields()).condition(statement.condition()));
        Plan plan = statement.branches().stream().anyMatch(ModificationBinder::inserts)
                ? new Plan.Join(Plan.JoinKind.RIGHT, target, ((Plan.Join) all.plan()).right(), conjuncts, false)
                : new Plan.Filter(all.plan(), conjuncts);
        return new BoundRelation(plan, all.fields());
    }

    private Map<TableColumn, Expression> values(Branch branch, ExpressionBinder expressions) {
        InsertBinder writes = new InsertBinder(environment);
        return switch (branch.action()) {
            case Modification.Delete _ -> Map.of();
            case Modification.Insert insert when insert.values().isEmpty() -> allByName(expressions, branch.position());
            case Modification.Update update
            when update.assignments().isEmpty() -> allByName(expressions, branch.position());
            case Modification.Insert insert ->
                writes.row(table, insert.columns(), insert.values(), expressions, branch.position());
            case Modification.Update update -> {
                List<Identifier> names = Lists.map(update.assignments(), this::assignedColumn);
                List<TableColumn> columns = InsertBinder.targets(table, names);
                Map<TableColumn, Expression> values = new HashMap<>();
                for (Modification.Assignment assignment : update.assignments()) {
                    TableColumn column = columns.get(values.size());
                    Expr value = assignment.value();
                    values.put(
                            column,
                            Writes.convert(
                                    writes.cell(value, column, expressions), column, new Origin(value.position())));
                }
                yield values;
            }
        };
    }

    private Map<TableColumn, Expression> allByName(ExpressionBinder expressions, Position position) {
        List<Field> source = expressions.scope().fields(List.of()).stream()
                .filter(field -> !targetFields.contains(field))
                .toList();
        Map<String, Expression> byName = new HashMap<>();
        source.forEach(field -> byName.put(field.name(), field.value()));
        Map<TableColumn, Expression> values = new HashMap<>();
        for (TableColumn column : table.columns()) {
            Expression value = byName.get(column.name());
            if (value == null || source.size() != table.columns().size()) {
                throw SqlException.compilation(
                        ErrorCode.INSERT_COLUMN_COUNT,
                        position,
                        "ALL BY NAME needs a source with exactly the columns of the target.");
            }
            values.put(column, Writes.convert(value, column, new Origin(position)));
        }
        return values;
    }

    private Identifier assignedColumn(Modification.Assignment assignment) {
        List<String> name = Lists.map(assignment.column(), Identifier::text);
        if (!targetFields.getFirst().isReachedBy(name.subList(0, name.size() - 1))) {
            throw Scope.invalidIdentifier(name, assignment.column().getFirst().position());
        }
        return assignment.column().getLast();
    }

    private RowChanges result(
            Changes changes, Expression chosen, List<Map<TableColumn, Expression>> written, Set<TableColumn> updated) {
        List<Plan.Assignment> computed =
                new ArrayList<>(List.of(environment.assign(rowId), environment.assign(changes.action())));
        List<Plan.Assignment> outputs = Lists.map(computed, assignment -> Plan.Assignment.keep(assignment.column()));
        List<Integer> valueFields = new ArrayList<>();
        Map<TableColumn, Expression> newRow = new HashMap<>();
        for (TableColumn column : table.columns()) {
            // An update carries a column's old value only if another branch sets it, or a constraint may read it.
            boolean carriesOld = updated.contains(column) || !table.checks().isEmpty();
            Expression unset = carriesOld ? oldValue(column) : Terms.nullOf(column.type());
            computed.add(environment.assign(
                    byBranch(chosen, Lists.map(written, values -> values.getOrDefault(column, unset)))));
            newRow.put(column, computed.getLast().column().ref());
            if (written.stream().anyMatch(values -> values.containsKey(column))) {
                outputs.add(Plan.Assignment.keep(computed.getLast().column()));
                valueFields.add(column.fieldId());
            }
        }
        Expression deletes = Terms.equal(computed.get(1).column().ref(), code(RowAction.DELETE));
        Plan checked = new Checks(
                        environment, table, column -> newRow.getOrDefault(column, Terms.nullOf(column.type())))
                .enforce(new Plan.Project(changes.plan(), computed), deletes);
        List<ResultColumn> columns =
                Lists.map(outputs, output -> ResultColumn.of("", output.column().type()));
        return new RowChanges(
                new QueryPlan(new Plan.Project(checked, outputs), columns, environment.settings()),
                valueFields,
                updated.stream().map(TableColumn::fieldId).collect(Collectors.toSet()),
                target);
    }

    private Expression oldValue(TableColumn column) {
        return Objects.requireNonNull(oldValues.get(column));
    }

    /// The value that goes with the chosen branch.
    private static Expression byBranch(Expression chosen, List<Expression> values) {
        List<Expression.When> branches = new ArrayList<>();
        values.subList(0, values.size() - 1)
                .forEach(value ->
                        branches.add(new Expression.When(Terms.equal(chosen, Terms.number(branches.size())), value)));
        return branches.isEmpty() ? values.getLast() : Terms.choose(branches, values.getLast(), Origin.UNKNOWN);
    }

    private static boolean inserts(Branch branch) {
        return branch.action() instanceof Modification.Insert;
    }

    private static RowAction action(Branch branch) {
        return switch (branch.action()) {
            case Modification.Delete _ -> RowAction.DELETE;
            case Modification.Update _ -> RowAction.UPDATE;
            case Modification.Insert _ -> RowAction.INSERT;
        };
    }

    static Expression code(RowAction action) {
        return Terms.number(action.code());
    }
}
