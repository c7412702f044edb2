package firn.sql.parser;

import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.each;
import static firn.sql.parser.TreeBuilder.optional;
import static firn.sql.parser.TreeBuilder.upper;

import firn.sql.Position;
import firn.sql.grammar.FirnParser.*;
import firn.sql.grammar.FirnParser.CopyIntoLocationContext;
import firn.sql.grammar.FirnParser.CreateContext;
import firn.sql.grammar.FirnParser.DeleteContext;
import firn.sql.grammar.FirnParser.IdentifierContext;
import firn.sql.grammar.FirnParser.IdentifierListContext;
import firn.sql.grammar.FirnParser.MergeContext;
import firn.sql.grammar.FirnParser.MultiTableInsertContext;
import firn.sql.grammar.FirnParser.ObjectNameContext;
import firn.sql.grammar.FirnParser.OperateWarehouseContext;
import firn.sql.grammar.FirnParser.TruncateContext;
import firn.sql.grammar.FirnParser.UndropContext;
import firn.sql.grammar.FirnParser.UpdateContext;
import firn.sql.tree.Alteration;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Option;
import firn.sql.tree.Query;
import firn.sql.tree.Statement;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/// Hands each statement to the builder of its family, and builds those that have none.
record StatementBuilder(TreeBuilder tree) {

    Statement step(StepContext step) {
        Statement statement = statement(step.statement());
        if (step.EXPLAIN() == null) {
            return statement;
        }
        String format = step.WORD() == null ? "TABULAR" : upper(step.WORD().getSymbol());
        if (!List.of("TABULAR", "TEXT", "JSON").contains(format)) {
            throw ParseErrors.unexpected(step.WORD().getSymbol());
        }
        return new Statement.Explain(at(step), Statement.ExplainFormat.valueOf(format), statement);
    }

    private Statement statement(StatementContext statement) {
        Position position = at(statement);
        return switch (statement) {
            case QueryStatementContext select ->
                new Statement.Select(position, tree.queries().query(select.query()));
            case InsertContext insert -> new DmlBuilder(tree).insert(insert);
            case MultiTableInsertContext insert -> new DmlBuilder(tree).multiInsert(insert);
            case UpdateContext update -> new DmlBuilder(tree).update(update);
            case DeleteContext delete -> new DmlBuilder(tree).delete(delete);
            case MergeContext merge -> new DmlBuilder(tree).merge(merge);
            case TruncateContext truncate -> new DmlBuilder(tree).truncate(truncate);
            case CreateContext create -> new CreateBuilder(tree, create).build();
            case AlterContext alter ->
                new AlterBuilder(tree, position, ObjectKind.valueOf(upper(alter.kind)), alter.alteration())
                        .build(tree.objectName(alter.objectName()), alter.ifExists() != null);
            case AlterFileFormatContext alter ->
                new AlterBuilder(tree, position, ObjectKind.FILE_FORMAT, alter.alteration())
                        .build(tree.objectName(alter.objectName()), alter.ifExists() != null);
            case AlterAccessContext alter ->
                new AlterBuilder(tree, position, kind(alter.accessKind()), alter.alteration())
                        .build(tree.objectName(alter.objectName()), alter.ifExists() != null);
            case OperateWarehouseContext alter -> new WarehouseBuilder(tree).operate(alter);
            case AlterOwnContext alter -> new UserBuilder(tree).alter(alter);
            case AlterUserContext alter -> new UserBuilder(tree).alter(alter);
            case AlterSequenceContext alter -> SequenceBuilder.alter(tree, alter);
            case DropContext drop ->
                new Statement.Drop(
                        position,
                        kind(drop.objectKind()),
                        name(kind(drop.objectKind()), drop.objectName(), drop.signature()),
                        drop.ifExists() != null,
                        drop.RESTRICT() != null,
                        tree.options().of(drop));
            case UndropContext undrop -> new HistoryBuilder(tree).undrop(undrop);
            case DescribeContext describe ->
                new Statement.Describe(
                        position,
                        kind(describe.objectKind()),
                        name(kind(describe.objectKind()), describe.objectName(), describe.signature()),
                        tree.options().of(describe));
            case DescribeResultContext describe ->
                new Statement.DescribeResult(position, tree.operators().expression(describe.expression()));
            case AlterFunctionContext alter ->
                new AlterBuilder(tree, position, ObjectKind.FUNCTION, alter.alteration())
                        .build(
                                name(ObjectKind.FUNCTION, alter.objectName(), alter.signature()),
                                alter.ifExists() != null);
            case CommentContext comment -> comment(comment);
            case SetVariablesContext set -> setVariables(set);
            case UnsetVariablesContext unset ->
                new Statement.UnsetVariables(position, names(unset.identifier(), unset.identifierList()));
            case CallProcedureContext call -> call(call);
            case ShowGrantsContext show -> new GrantBuilder(tree).show(show);
            case MembershipContext membership -> new GrantBuilder(tree).membership(membership);
            case GrantContext grant -> new GrantBuilder(tree).grant(grant);
            case RevokeContext revoke -> new GrantBuilder(tree).revoke(revoke);
            case UseSecondaryRolesContext use -> new GrantBuilder(tree).useSecondaryRoles(use);
            case ShowContext show -> new ShowBuilder(tree).show(show);
            case UseContext use -> use(use);
            case SetParametersContext set ->
                new Statement.SetParameters(position, tree.options().of(set));
            case UnsetParametersContext unset ->
                new Statement.UnsetParameters(position, each(unset.identifier(), tree::identifier));
            case BeginContext begin -> new Statement.Begin(position, optional(begin.identifier(), tree::identifier));
            case CommitContext _ -> new Statement.Commit(position);
            case RollbackContext _ -> new Statement.Rollback(position);
            case PutContext put -> new TransferBuilder(tree).put(put);
            case GetContext get -> new TransferBuilder(tree).get(get);
            case ListFilesContext list -> new TransferBuilder(tree).list(list);
            case RemoveFilesContext remove -> new TransferBuilder(tree).remove(remove);
            case CopyIntoTableContext copy -> new TransferBuilder(tree).copy(copy);
            case CopyIntoLocationContext copy -> new TransferBuilder(tree).unload(copy);
            default -> throw UnsupportedStatements.refuse(statement);
        };
    }

    static ObjectKind kind(ParserRuleContext words) {
        return ObjectKind.valueOf(upper(words.start) + (words.start.equals(words.stop) ? "" : "_" + upper(words.stop)));
    }

    /// A function's name has a signature, and no other's does.
    ObjectName name(ObjectKind kind, ObjectNameContext name, @Nullable SignatureContext signature) {
        if (signature == null) {
            if (kind == ObjectKind.FUNCTION) {
                throw ParseErrors.invalid(
                        name.start,
                        "Argument types of function '%s' must be specified."
                                .formatted(ParseErrors.abbreviate(name.getText())));
            }
            return tree.objectName(name);
        }
        if (kind != ObjectKind.FUNCTION) {
            throw ParseErrors.unexpected(signature.start);
        }
        return new ObjectName.Overload(at(name), tree.objectName(name), each(signature.dataType(), TypeNames::of));
    }

    /// COMMENT is another spelling of ALTER.
    private Statement comment(CommentContext comment) {
        if (comment.otherKind() != null) {
            throw UnsupportedStatements.refuseKind(comment.start, comment.otherKind(), 0);
        }
        boolean ifExists = comment.ifExists() != null;
        Expr text = tree.textConstant(comment.constant());
        ObjectKind kind = comment.COLUMN() == null ? kind(comment.objectKind()) : ObjectKind.TABLE;
        ObjectName name = name(kind, comment.objectName(), comment.signature());
        if (comment.COLUMN() == null) {
            var option = new Option(text.position(), "COMMENT", new Option.Constant(text.position(), text));
            return new Statement.Alter(
                    at(comment), kind, name, ifExists, new Alteration.SetProperties(List.of(option)));
        }
        List<Identifier> parts = tree.resolved(name).parts();
        if (parts.size() < 2) {
            throw ParseErrors.invalid(comment.objectName().start, "The column's name must start with its table's.");
        }
        var change = new Alteration.ChangeComment(parts.getLast(), tree.textOf(text));
        return new Statement.Alter(
                at(comment),
                kind,
                new ObjectName.Parts(name.position(), parts.subList(0, parts.size() - 1)),
                ifExists,
                new Alteration.AlterColumns(List.of(change)));
    }

    private Statement setVariables(SetVariablesContext set) {
        List<Identifier> names = names(set.identifier(), set.identifierList());
        Expr value = tree.operators().expression(set.expression());
        Query values = value instanceof Expr.Subquery subquery
                ? subquery.query()
                : Selects.of(at(set), "", value instanceof Expr.Row row ? row.items() : List.of(value), List.of());
        return new Statement.SetVariables(at(set), names, values);
    }

    private List<Identifier> names(@Nullable IdentifierContext one, @Nullable IdentifierListContext several) {
        return one == null ? tree.identifiers(several) : List.of(tree.identifier(one));
    }

    /// A system function can be called as a procedure is.
    private Statement call(CallProcedureContext call) {
        String name = upper(call.call().start);
        if (!name.startsWith("SYSTEM$")) {
            throw ParseErrors.unsupported(call.start, "CALL of a procedure");
        }
        return new Statement.Select(
                at(call), Selects.of(at(call), name, List.of(tree.calls().call(call.call())), List.of()));
    }

    private Statement use(UseContext use) {
        ObjectName name = tree.objectName(use.objectName());
        if (use.kind != null) {
            return new Statement.Use(at(use), ObjectKind.valueOf(upper(use.kind)), name);
        }
        boolean qualified =
                name instanceof ObjectName.Parts parts && parts.parts().size() > 1;
        return new Statement.Use(at(use), qualified ? ObjectKind.SCHEMA : ObjectKind.DATABASE, name);
    }
}
