package firn.services.statement.ddl;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.planner.function.Functions;
import firn.planner.table.Custody;
import firn.services.reply.Outcome;
import firn.services.statement.Change;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.PlannerForms;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Lifecycle.Draft;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Statement;
import firn.sql.tree.TypeName;
import firn.sql.tree.WrittenExpr;
import java.util.List;

/// CREATE FUNCTION. The body is bound now to check it, and again at every call.
public record FunctionDdl(StatementContext context) {
    public Outcome create(Statement.CreateFunction create) {
        List<String> name = context.fullName(ObjectKind.FUNCTION, create.name(), "CREATE FUNCTION");
        TypeName returnType = create.returnType();
        var function = new Definition.Function(
                Lists.map(create.parameters(), this::parameter),
                returnType == null ? null : returnType.resolve(context.settings()),
                Lists.map(create.columns(), this::parameter),
                create.body(),
                create.traits().stream().sorted().toList());
        context.plannerInside(name)
                .check(
                        PlannerForms.function(PlannerForms.objectName(name), function, Custody.DRAFT),
                        create.bodyPosition());
        var draft =
                new Draft(ObjectKind.FUNCTION, signed(name, function), create.ifExists(), create.comment(), function);
        return new Lifecycle(context)
                .create(
                        draft.lasting(create.persistence()).copyingGrants(create.copiesGrants(), null),
                        (change, made) -> requireCallable(change, name, made));
    }

    /// The full name that a function is stored under.
    static List<String> signed(List<String> name, Definition.Function function) {
        return List.of(name.get(0), name.get(1), signed(name.getLast(), function.parameters()));
    }

    /// Throws if a call could mean a built-in function, or another overload with the same required arguments.
    static void requireCallable(Change change, List<String> name, CatalogObject function) {
        if (Functions.find(name.getLast()).isPresent()) {
            throw Errors.compilation(
                    ErrorCode.OBJECT_EXISTS,
                    "Object '%s' already exists as a built-in function.".formatted(name.getLast()));
        }
        for (CatalogObject other : Lists.map(change.names().overloads(name), Located::object)) {
            if (!other.name().equals(function.name()) && requiredTypes(other).equals(requiredTypes(function))) {
                throw Errors.compilation(
                        ErrorCode.AMBIGUOUS_OVERLOAD,
                        "Cannot overload FUNCTION '%s' as it would cause ambiguous FUNCTION overloading."
                                .formatted(name.getLast()));
            }
        }
    }

    private static String requiredTypes(CatalogObject function) {
        return signed("", ((Definition.Function) function.definition()).required());
    }

    private static String signed(String name, List<Definition.Parameter> parameters) {
        return ObjectName.signed(name, Lists.map(parameters, Definition.Parameter::type));
    }

    private Definition.Parameter parameter(Statement.Parameter written) {
        WrittenExpr value = written.defaultValue();
        return new Definition.Parameter(
                written.name().text(), written.type().resolve(context.settings()), value == null ? null : value.text());
    }
}
