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
import firn.sql.tree.Relation;
import firn.sql.tree.StageLocation;
import firn.sql.tree.Statement;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/// Builds statements.
record StatementBuilder(TreeBuilder tree) {
    private static final String FILE_SCHEME = "file://";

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

    static int stepsBack(Token position) {
        if (position.getText().length() > "$999999".length()) {
            throw ParseErrors.unexpected(position);
        }
        return Integer.parseInt(position.getText().substring(1));
    }

    private Statement statement(StatementContext statement) {
        Position position = at(statement);
        return switch (statement) {
            case QueryStatementContext select ->
                new Statement.Select(position, tree.queries().query(select.query()));
            case InsertContext insert -> insert(insert);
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
                        options(drop));
            case UndropContext undrop -> new HistoryBuilder(tree).undrop(undrop);
            case DescribeContext describe ->
                new Statement.Describe(
                        position,
                        kind(describe.objectKind()),
                        name(kind(describe.objectKind()), describe.objectName(), describe.signature()),
                        options(describe));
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
            case ShowContext show -> show(show);
            case UseContext use -> use(use);
            case SetParametersContext set -> new Statement.SetParameters(position, options(set));
            case UnsetParametersContext unset ->
                new Statement.UnsetParameters(position, each(unset.identifier(), tree::identifier));
            case BeginContext begin -> new Statement.Begin(position, optional(begin.identifier(), tree::identifier));
            case CommitContext _ -> new Statement.Commit(position);
            case RollbackContext _ -> new Statement.Rollback(position);
            case PutContext put ->
                new Statement.Put(position, localPath(put.localFile()), location(put.location()), options(put));
            case GetContext get ->
                new Statement.Get(position, location(get.location()), localPath(get.localFile()), options(get));
            case ListFilesContext list -> new Statement.ListFiles(position, location(list.location()), options(list));
            case RemoveFilesContext remove ->
                new Statement.RemoveFiles(position, location(remove.location()), options(remove));
            case CopyIntoTableContext copy -> copy(copy);
            case CopyIntoLocationContext copy -> unload(copy);
            default -> throw UnsupportedStatements.refuse(statement);
        };
    }

    static ObjectKind kind(ParserRuleContext words) {
        return ObjectKind.valueOf(upper(words.start) + (words.start.equals(words.stop) ? "" : "_" + upper(words.stop)));
    }

    private List<Option> options(StatementContext statement) {
        return tree.options().options(statement.getRuleContexts(OptionContext.class));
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

    private Statement insert(InsertContext insert) {
        Statement.Insert plain = plainInsert(insert);
        DeletingContext deleting = insert.deleting();
        if (deleting == null) {
            return plain;
        }
        if (!plain.overwrite()) {
            throw ParseErrors.invalid(deleting.DELETING().getSymbol(), "DELETING WHERE needs INSERT OVERWRITE.");
        }
        return new Statement.InsertDeleting(
                at(insert),
                plain,
                optional(deleting.bareTableAlias(), tree::identifier),
                optional(
                        deleting.query(),
                        query -> new Query.Cte(
                                at(query),
                                tree.identifier(deleting.identifier()),
                                List.of(),
                                tree.queries().query(query),
                                false)),
                tree.operators().expression(deleting.expression()));
    }

    private Statement.Insert plainInsert(InsertContext insert) {
        return new Statement.Insert(
                at(insert),
                tree.objectName(insert.objectName()),
                tree.identifiers(insert.identifierList()),
                insert.values() != null
                        ? tree.queries().values(insert.values())
                        : tree.queries().query(insert.query()),
                insert.OVERWRITE() != null);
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

    private Statement show(ShowContext show) {
        if (show.WORD() != null) {
            throw ParseErrors.unsupported(show.WORD().getSymbol(), "SHOW WITH PRIVILEGES");
        }
        return new Statement.Show(
                at(show),
                UserBuilder.showKind(show.showKind()).orElseGet(() -> showKind(show)),
                show.TERSE() != null,
                show.HISTORY() != null,
                optional(show.like, TreeBuilder::string),
                optional(show.showScope(), this::scope),
                optional(show.prefix, TreeBuilder::string),
                show.NUMBER() == null ? null : Literals.whole(show.NUMBER().getSymbol()),
                optional(show.from, TreeBuilder::string));
    }

    /// The grammar lets any word through, since some kinds' names are not keywords.
    private static Statement.ShowKind showKind(ShowContext show) {
        ShowKindContext written = show.showKind();
        String words = UnsupportedStatements.leadingWords(written, written.getChildCount());
        return Arrays.stream(Statement.ShowKind.values())
                .filter(kind -> kind.name().replace('_', ' ').equals(words))
                .findFirst()
                .orElseThrow(() -> UnsupportedStatements.refuseKind(show.start, written, 0));
    }

    private Statement.Scope scope(ShowScopeContext scope) {
        return new Statement.Scope(
                at(scope),
                scope.kind == null ? null : Statement.ScopeKind.valueOf(upper(scope.kind)),
                optional(scope.objectName(), tree::objectName));
    }

    private Statement copy(CopyIntoTableContext copy) {
        Statement.Transformation select = optional(
                copy.query(),
                query -> StageBuilder.transformation(tree.queries().query(query)));
        return new Statement.CopyInto(
                at(copy),
                tree.objectName(copy.objectName()),
                tree.identifiers(copy.identifierList()),
                select == null
                        ? optional(copy.location(), this::location)
                        : select.stage().location(),
                select,
                select == null
                        ? options(copy)
                        : Stream.concat(select.stage().arguments().stream(), options(copy).stream())
                                .toList());
    }

    private Statement unload(CopyIntoLocationContext copy) {
        List<Option> options = new ArrayList<>(options(copy));
        for (TerminalNode word : copy.WORD()) {
            if (!upper(word.getSymbol()).equals("HEADER")) {
                throw ParseErrors.unexpected(word.getSymbol());
            }
            Position position = ParseErrors.position(word.getSymbol());
            options.add(new Option(
                    position, "HEADER", new Option.Constant(position, new Expr.Literal(position, Value.of(true)))));
        }
        Relation source = copy.query() == null
                ? new Relation.Table(at(copy.objectName()), tree.objectName(copy.objectName()))
                : new Relation.Derived(at(copy.query()), tree.queries().query(copy.query()), false);
        return new Statement.CopyIntoLocation(
                at(copy),
                location(copy.location()),
                source,
                optional(copy.expression(), tree.operators()::expression),
                List.copyOf(options));
    }

    private StageLocation location(LocationContext location) {
        if (location.constant() == null) {
            return tree.stageLocation(location.getText(), at(location));
        }
        Expr source = tree.textConstant(location.constant());
        return source instanceof Expr.Literal literal && literal.value() instanceof Value.Text(String text)
                ? tree.stageLocation(text, at(location))
                : new StageLocation.Dynamic(at(location), source);
    }

    private static String localPath(LocalFileContext file) {
        String url = file.string() == null ? file.getText() : TreeBuilder.string(file.string());
        if (!url.regionMatches(true, 0, FILE_SCHEME, 0, FILE_SCHEME.length()) || url.length() == FILE_SCHEME.length()) {
            throw ParseErrors.unexpected(file.start);
        }
        return url.substring(FILE_SCHEME.length());
    }
}
