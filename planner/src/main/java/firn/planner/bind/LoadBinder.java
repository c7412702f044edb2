package firn.planner.bind;

import firn.planner.Bindings;
import firn.planner.function.Terms;
import firn.planner.load.FileColumn;
import firn.planner.load.FileField;
import firn.planner.load.LoadPlan;
import firn.planner.load.LoadRequest;
import firn.planner.load.MetadataColumn;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.tree.QueryBody;
import firn.sql.tree.Statement;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds COPY INTO a table.
record LoadBinder(Environment environment, LoadRequest request) {
    LoadPlan bind() {
        List<TableColumn> columns = InsertBinder.targets(request.table(), request.columns());
        if (request.transformation() != null) {
            return transformed(columns, request.transformation());
        }
        return request.match() == null ? plain(columns) : matched(columns, request.match());
    }

    private LoadPlan plain(List<TableColumn> columns) {
        if (request.documents()
                && (columns.size() != 1 || !columns.getFirst().type().kind().isSemiStructured())) {
            throw SqlException.compilation(
                    ErrorCode.NOT_ONE_VARIANT_COLUMN,
                    request.position(),
                    "This file format can produce one and only one column of type variant, object, or array. Load data into"
                            + " separate columns using the MATCH_BY_COLUMN_NAME copy option or copy with transformation.");
        }
        return fieldEach(columns, (index, _) -> new FileField.Positional(index), true);
    }

    /// A column that a file lacks is NULL. Only one that the statement's list leaves out takes its default.
    private LoadPlan matched(List<TableColumn> columns, FileField.Match match) {
        Map<TableColumn, MetadataColumn> described = new LinkedHashMap<>();
        request.metadata().forEach((name, metadata) -> {
            // An option's name has lost its case.
            String found = new FileField.Named(name.text(), FileField.Match.COLUMN_IN_ANY_CASE, false)
                    .findIn(Lists.map(request.table().columns(), TableColumn::name))
                    .orElse(name.text());
            TableColumn column = InsertBinder.targets(
                            request.table(), List.of(new Identifier(name.position(), found, true)))
                    .getFirst();
            InsertBinder.requireAssignable(metadata.type(), column, name.position());
            described.put(column, metadata);
        });
        return fieldEach(
                Stream.concat(columns.stream(), described.keySet().stream())
                        .distinct()
                        .toList(),
                (_, column) -> described.containsKey(column)
                        ? new FileField.Virtual(described.get(column))
                        : new FileField.Named(column.name(), match, isScalar(column)),
                false);
    }

    private LoadPlan fieldEach(
            List<TableColumn> columns, BiFunction<Integer, TableColumn, FileField> fieldOf, boolean plain) {
        Map<FileField, FileColumn> fields = new LinkedHashMap<>();
        List<LoadPlan.Target> targets = new ArrayList<>();
        for (TableColumn column : columns) {
            FileColumn read = fields.computeIfAbsent(
                    fieldOf.apply(targets.size(), column),
                    field -> new FileColumn(field, environment.newColumn(typeOf(field))));
            targets.add(new LoadPlan.Target(column, read.column().ref()));
        }
        return complete(List.copyOf(fields.values()), targets, plain);
    }

    private DataType typeOf(FileField field) {
        if (field instanceof FileField.Virtual(MetadataColumn column)) {
            return column.type();
        }
        return request.documents() ? DataType.VARIANT : DataType.LONGEST_TEXT;
    }

    private LoadPlan transformed(List<TableColumn> columns, Statement.Transformation select) {
        StageBinder.Offer offer = new StageBinder(environment).offer(select.stage(), request.documents());
        List<String> alias =
                select.alias() == null ? List.of() : List.of(select.alias().text());
        ExpressionBinder expressions = ExpressionBinder.of(
                environment, Scope.EMPTY.withFields(Lists.map(offer.fields(), field -> field.in(alias))), Clause.COPY);
        List<Expression> values = new ArrayList<>();
        for (QueryBody.SelectItem item : select.items()) {
            if (item.value() instanceof Expr.Star star) {
                Stars.expand(star, expressions).forEach(field -> values.add(field.value()));
            } else {
                values.add(expressions.bind(item.value()));
            }
            if (Expressions.hasSubquery(values.getLast())) {
                throw SqlException.unsupported(item.position(), "A subquery in the SELECT of a COPY");
            }
        }
        InsertBinder.requireWidth(columns, values.size(), request.position());

        KeyReads keys = new KeyReads(environment, offer.columns().getFirst().column());
        List<LoadPlan.Target> targets = new ArrayList<>();
        Set<Column> read = new HashSet<>();
        for (TableColumn column : columns) {
            Expression value = values.get(targets.size());
            // A text for a semi-structured column is read as JSON, as in a plain COPY.
            if (isScalar(column) || !value.type().is(TypeKind.TEXT)) {
                InsertBinder.requireAssignable(value.type(), column, request.position());
            }
            targets.add(
                    new LoadPlan.Target(column, request.documents() ? keys.rewrite(value, isScalar(column)) : value));
            read.addAll(Expressions.freeColumns(targets.getLast().value()));
        }
        return complete(
                Stream.concat(offer.columns().stream(), keys.fields().stream())
                        .filter(field -> read.contains(field.column()))
                        .toList(),
                targets,
                false);
    }

    private static boolean isScalar(TableColumn column) {
        return !column.type().kind().isSemiStructured();
    }

    /// Gives the other columns their defaults.
    private LoadPlan complete(List<FileColumn> fields, List<LoadPlan.Target> given, boolean plain) {
        TableDefinition table = request.table();
        var defaults =
                new InsertBinder(environment.with(environment.session().inSchemaOf(table.name()), Bindings.NONE));
        Set<TableColumn> filled = Set.copyOf(Lists.map(given, LoadPlan.Target::column));
        List<LoadPlan.Target> targets = new ArrayList<>(given);
        table.columns().stream()
                .filter(column -> !filled.contains(column))
                .forEach(column -> targets.add(new LoadPlan.Target(column, defaults.checkedDefault(column))));
        return new LoadPlan(
                table.name().name(),
                fields,
                targets,
                check(Lists.map(targets, LoadPlan.Target::column)),
                plain,
                request.truncates(),
                environment.settings(),
                request.fileSettings());
    }

    private LoadPlan.@Nullable Check check(List<TableColumn> columns) {
        Plan row = new Plan.Values(Lists.map(columns, column -> environment.newColumn(column.type())), List.of());
        return Checks.over(environment, request.table(), columns, row).enforce(row, Terms.FALSE)
                        instanceof Plan.Filter filter
                ? new LoadPlan.Check(row.output(), Terms.and(filter.conjuncts()))
                : null;
    }
}
