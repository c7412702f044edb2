package firn.services.statement.ddl;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Definition.KeyKind;
import firn.catalog.Privilege;
import firn.services.statement.Change;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Constraint;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectKind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/// Adds constraints to a table's definition. As in Snowflake, checks are enforced and keys are only recorded.
public record Constraints(StatementContext context, List<Constraint> written) {
    public static final String GENERATED_PREFIX = "SYS_CONSTRAINT_";

    /// Adds all but the foreign keys, which need the tables that they refer to.
    Definition.Table addOwn(Definition.Table table) {
        Definition.Table result = table;
        for (Constraint constraint : written) {
            Constraint.Check check = constraint.check();
            if (check != null) {
                result = withCheck(result, constraint, check);
            } else if (constraint.references() == null) {
                result = withKey(result, constraint);
            } else {
                Columns.named(table.columns(), constraint.columns());
            }
        }
        return result;
    }

    /// Those of the checks that [#addOwn] has added which the existing rows must pass too.
    List<Definition.Check> checksToValidate(Definition.Table before, Definition.Table after) {
        Iterator<Definition.Check> added =
                after.checks().listIterator(before.checks().size());
        List<Definition.Check> validated = new ArrayList<>();
        for (Constraint constraint : written) {
            Constraint.Check check = constraint.check();
            if (check != null) {
                Definition.Check made = added.next();
                if (!check.sparesExistingRows()) {
                    validated.add(made);
                }
            }
        }
        return validated;
    }

    /// Comes after the table is stored with its own keys, since a foreign key may refer to one of them.
    void addForeign(Change change, CatalogObject table) {
        var result = (Definition.Table) table.definition();
        for (Constraint constraint : written) {
            Constraint.References target = constraint.references();
            if (target != null) {
                var key = new Definition.Key(
                        name(result, constraint),
                        KeyKind.FOREIGN,
                        fieldIds(result.columns(), constraint.columns()),
                        reference(change, constraint, target));
                result = result.withKeys(Lists.plus(result.keys(), key));
            }
        }
        if (!result.equals(table.definition())) {
            change.commit().alter(table.withDefinition(result));
        }
    }

    static void requireFree(Definition.Table table, Identifier name) {
        if (names(table).anyMatch(name.text()::equals)) {
            throw SqlException.compilation(
                    ErrorCode.OBJECT_EXISTS, name.position(), "Object '%s' already exists.".formatted(name.text()));
        }
    }

    static Stream<String> names(Definition.Table table) {
        return Stream.concat(
                table.keys().stream().map(Definition.Key::name),
                table.checks().stream().map(Definition.Check::name));
    }

    static List<Integer> fieldIds(List<Definition.Column> columns, List<Identifier> names) {
        return Columns.named(columns, names).stream()
                .map(Definition.Column::fieldId)
                .toList();
    }

    private Definition.Table withCheck(Definition.Table table, Constraint constraint, Constraint.Check check) {
        List<Definition.Column> visible =
                constraint.columns().isEmpty() ? table.columns() : Columns.named(table.columns(), constraint.columns());
        Definition.Formula condition = new Formulas(context, visible).of(check.condition(), true);
        return table.withChecks(Lists.plus(table.checks(), new Definition.Check(name(table, constraint), condition)));
    }

    private static Definition.Table withKey(Definition.Table table, Constraint constraint) {
        boolean primary = constraint.kind() == Constraint.Kind.PRIMARY_KEY;
        if (primary && !primaryKey(table).isEmpty()) {
            throw SqlException.compilation(
                    ErrorCode.OBJECT_EXISTS, constraint.position(), "The table already has a primary key.");
        }
        List<Integer> fieldIds = fieldIds(table.columns(), constraint.columns());
        var key =
                new Definition.Key(name(table, constraint), primary ? KeyKind.PRIMARY : KeyKind.UNIQUE, fieldIds, null);
        return table.withKeys(Lists.plus(table.keys(), key))
                .withColumns(Lists.map(
                        table.columns(),
                        column ->
                                primary && fieldIds.contains(column.fieldId()) ? column.withNullable(false) : column));
    }

    /// A copy of a table has its foreign keys, and those that refer to a table that was copied too go to that copy.
    ///
    /// @param copyOf gives the id of a table's copy, or else its own
    static Definition.Table retargeted(Definition.Table table, LongUnaryOperator copyOf) {
        return table.withKeys(Lists.map(table.keys(), key -> {
            Definition.Reference target = key.references();
            return target == null
                    ? key
                    : new Definition.Key(
                            key.name(),
                            key.kind(),
                            key.fieldIds(),
                            new Definition.Reference(copyOf.applyAsLong(target.tableId()), target.fieldIds()));
        }));
    }

    private static String name(Definition.Table table, Constraint constraint) {
        Optional<Identifier> name = Optional.ofNullable(constraint.name());
        name.ifPresent(given -> requireFree(table, given));
        return name.map(Identifier::text).orElseGet(() -> GENERATED_PREFIX + UUID.randomUUID());
    }

    private Definition.Reference reference(Change change, Constraint constraint, Constraint.References target) {
        Located located = change.names()
                .locateExactly(ObjectKind.TABLE, context.fullName(ObjectKind.TABLE, target.table(), "CREATE TABLE"));
        change.names().access().require(located, Privilege.REFERENCES);
        CatalogObject parent = located.object();
        var definition = (Definition.Table) parent.definition();
        List<Integer> fieldIds =
                target.columns().isEmpty() ? primaryKey(definition) : fieldIds(definition.columns(), target.columns());
        if (fieldIds.size() != constraint.columns().size()) {
            throw mismatch(constraint.position(), parent);
        }
        return new Definition.Reference(parent.id(), fieldIds);
    }

    private static SqlException mismatch(Position position, CatalogObject parent) {
        return SqlException.compilation(
                ErrorCode.INVALID_COLUMN_LIST,
                position,
                "The foreign key does not match a key of table '%s'.".formatted(parent.name()));
    }

    private static List<Integer> primaryKey(Definition.Table table) {
        return table.keys().stream()
                .filter(key -> key.kind() == KeyKind.PRIMARY)
                .flatMap(key -> key.fieldIds().stream())
                .toList();
    }
}
