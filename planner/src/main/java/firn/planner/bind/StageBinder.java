package firn.planner.bind;

import firn.planner.load.FileColumn;
import firn.planner.load.FileField;
import firn.planner.load.MetadataColumn;
import firn.planner.load.StagedData;
import firn.planner.plan.Column;
import firn.planner.plan.Plan;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Option;
import firn.sql.tree.Relation;
import firn.sql.tree.StageLocation;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;

/// Binds a stage in FROM, and the table functions that look at staged files or their loads.
record StageBinder(Environment environment) {
    static final int MAX_FIELDS = 4096;

    /// What a record offers.
    record Offer(List<FileColumn> columns, List<Field> fields) {}

    BoundRelation relation(Relation.Stage stage) {
        ObjectName format = null;
        List<Option> options = new ArrayList<>();
        for (Option argument : stage.arguments()) {
            if (argument.name().equals("FILE_FORMAT") && format == null) {
                format = qualified(formatName(argument));
            } else {
                options.add(
                        argument.value() instanceof Option.Constant constant
                                ? literal(argument.name(), constant.value())
                                : argument);
            }
        }
        StageLocation location = stage.location() instanceof StageLocation.Path path && path.name() != null
                ? new StageLocation.Path(path.position(), path.kind(), qualified(path.name()), path.path())
                : stage.location();
        StagedData.Source source = environment.metadata().stagedData().open(location, format, options);
        Offer offer = offer(stage, source.documents());
        if (source.documents()) {
            environment.budget().stagedDocuments.put(offer.columns().getFirst().column(), source.typed());
        }
        List<Plan.Assignment> all = Lists.map(offer.columns(), field -> Plan.Assignment.keep(field.column()));
        return new BoundRelation(new Plan.FileScan(source.input(), offer.columns(), all), offer.fields());
    }

    /// The first is `$1`, if the records are documents.
    Offer offer(Relation.Stage stage, boolean documents) {
        Offer offer = new Offer(new ArrayList<>(), new ArrayList<>());
        if (documents) {
            Column whole = environment.newColumn(DataType.VARIANT);
            offer.columns().add(new FileColumn(new FileField.Positional(0), whole));
            offer.fields().add(Field.of("$1", whole.ref()));
        }
        for (int index = 0; !documents && index < Math.min(stage.width(), MAX_FIELDS); index++) {
            addVirtual(offer, new FileField.Positional(index), DataType.LONGEST_TEXT);
        }
        for (MetadataColumn column : MetadataColumn.values()) {
            addVirtual(offer, new FileField.Virtual(column), column.type());
        }
        return offer;
    }

    BoundRelation function(StagedData.TableFunction function, Expr.Call call) {
        List<Option> arguments = new ArrayList<>();
        List<String> unnamed = new ArrayList<>(function.positional);
        for (Expr.NamedArgument argument : call.namedArguments()) {
            unnamed.remove(argument.name().text());
            arguments.add(argument(argument.name().text(), argument.value()));
        }
        for (Expr argument : call.arguments()) {
            if (unnamed.isEmpty()) {
                throw SqlException.unsupported(argument.position(), function + " arguments without names");
            }
            String name = unnamed.removeFirst();
            arguments.add(
                    argument instanceof Expr.Column table && name.equals("TABLE_NAME")
                            ? new Option(
                                    table.position(), name, new Option.Word(table.position(), qualified(table.name())))
                            : argument(name, argument));
        }
        StagedData.Rows rows = environment.metadata().stagedData().call(function, call.position(), arguments);
        return new InputBinder(environment).input(rows.input(), rows.columns());
    }

    private void addVirtual(Offer offer, FileField field, DataType type) {
        Column column = environment.newColumn(type);
        offer.columns().add(new FileColumn(field, column));
        offer.fields().add(Field.virtual(field.spelling(), column.ref()));
    }

    private Option argument(String name, Expr value) {
        if (name.equals("DATE_RANGE_END") && isDay(environment.evaluate(value, name))) {
            return literal(name, Expr.Call.of(value.position(), "TO_DATE", List.of(value)));
        }
        boolean isTime = name.endsWith("_TIME") || name.contains("TIME_RANGE") || name.startsWith("DATE_RANGE");
        return literal(name, isTime ? Expr.Call.of(value.position(), "TO_TIMESTAMP_LTZ", List.of(value)) : value);
    }

    private static boolean isDay(Value value) {
        return value instanceof Value.Date
                || (value instanceof Value.Text(String text) && text.matches("[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}"));
    }

    private Option literal(String name, Expr value) {
        return new Option(value.position(), name, setting(name, value));
    }

    private Option.Setting setting(String name, Expr value) {
        Position position = value.position();
        return value instanceof Expr.Row row
                ? new Option.Items(position, Lists.map(row.items(), item -> setting(name, item)))
                : new Option.Constant(position, new Expr.Literal(position, environment.evaluate(value, name)));
    }

    private ObjectName formatName(Option argument) {
        return switch (argument.value()) {
            case Option.Word word -> word.name();
            case Option.Constant constant -> new ObjectName.Dynamic(constant.position(), constant.value());
            case Option.Items _, Option.Nested _ -> throw new IllegalArgumentException("A stage's argument is no list");
        };
    }

    /// In a view, a name is completed from the view's schema.
    private ObjectName.Parts qualified(ObjectName name) {
        var full = environment.session().qualify(environment.nameParts(name), "SELECT");
        return new ObjectName.Parts(
                name.position(),
                Lists.map(
                        List.of(full.database(), full.schema(), full.name()),
                        part -> new Identifier(name.position(), part, true)));
    }
}
