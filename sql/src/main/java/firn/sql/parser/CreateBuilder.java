package firn.sql.parser;

import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.optional;

import firn.sql.Position;
import firn.sql.grammar.FirnLexer;
import firn.sql.grammar.FirnParser.*;
import firn.sql.grammar.FirnParser.ClauseContext;
import firn.sql.grammar.FirnParser.ColumnCommentContext;
import firn.sql.grammar.FirnParser.ColumnDefinitionContext;
import firn.sql.grammar.FirnParser.ColumnGovernanceContext;
import firn.sql.grammar.FirnParser.ColumnOptionContext;
import firn.sql.grammar.FirnParser.CreateContext;
import firn.sql.grammar.FirnParser.FunctionDefinitionContext;
import firn.sql.grammar.FirnParser.PropertyContext;
import firn.sql.grammar.FirnParser.TableElementContext;
import firn.sql.tree.ColumnDefinition;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Option;
import firn.sql.tree.Query;
import firn.sql.tree.Statement;
import firn.sql.tree.Statement.IfExists;
import firn.sql.tree.Statement.Persistence;
import firn.sql.tree.WrittenExpr;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/// Builds one CREATE statement.
record CreateBuilder(TreeBuilder tree, CreateContext create) {
    Statement build() {
        Statement statement = definition();
        boolean canAlter = switch (statement) {
            case Statement.CreateTable table -> table.query() == null;
            case Statement.CreateTableLike _, Statement.Clone _, Statement.ImportShare _ -> false;
            case Statement.CreateAccessObject object -> object.kind() != ObjectKind.ACCOUNT;
            default -> true;
        };
        if (create.ALTER() != null && !canAlter) {
            throw ParseErrors.unsupported(create.start, "CREATE OR ALTER of an account or a copy");
        }
        return statement;
    }

    private Statement definition() {
        return switch (create.definition()) {
            case PlainDefinitionContext plain -> plain(plain);
            case AccessDefinitionContext access -> access(access);
            case TableDefinitionContext table -> table(table);
            case ViewDefinitionContext view -> view(view);
            case SequenceDefinitionContext sequence -> sequence(sequence);
            case FileFormatDefinitionContext format -> fileFormat(format);
            case FunctionDefinitionContext function ->
                new FunctionBuilder(tree, function)
                        .build(
                                at(create),
                                ifExists(function.ifNotExists()),
                                persistence(function.start),
                                has(FirnLexer.SECURE));
            default -> throw UnsupportedStatements.refuseKind(create.start, create.definition(), 0);
        };
    }

    private Statement access(AccessDefinitionContext access) {
        ObjectKind kind = StatementBuilder.kind(access.accessKind());
        if (!create.createModifier().isEmpty()) {
            throw ParseErrors.unsupported(
                    create.createModifier(0).start,
                    TreeBuilder.upper(create.createModifier(0).start) + " " + kind.words());
        }
        return new Statement.CreateAccessObject(
                at(create),
                kind,
                tree.objectName(access.objectName()),
                ifExists(access.ifNotExists()),
                tree.options().properties(access.property()));
    }

    private Statement plain(PlainDefinitionContext plain) {
        if (plain.OF() != null) {
            AlterBuilder.requireWords(List.of(plain.WORD()), List.of("REPLICA"));
            throw ParseErrors.unsupported(plain.AS().getSymbol(), "AS REPLICA OF");
        }
        Position position = at(create);
        ObjectName name = tree.objectName(plain.objectName());
        IfExists ifExists = ifExists(plain.ifNotExists());
        Persistence persistence = persistence(plain.kind);
        if (plain.property().stream().anyMatch(HistoryBuilder::isClone)) {
            return new HistoryBuilder(tree)
                    .cloneOf(create, plain.objectName(), ifExists, persistence, plain.property());
        }
        ClauseContext first =
                plain.property().isEmpty() ? null : plain.property(0).clause();
        if (first != null
                && first.SHARE() != null
                && plain.kind.getType() == FirnLexer.DATABASE
                && persistence == Persistence.PERMANENT) {
            return new Statement.ImportShare(
                    position,
                    name,
                    ifExists,
                    tree.objectName(first.objectName()),
                    tree.options()
                            .properties(
                                    plain.property().subList(1, plain.property().size())));
        }
        List<Option> options = tree.options().properties(plain.property());
        return switch (plain.kind.getType()) {
            case FirnLexer.DATABASE -> new Statement.CreateDatabase(position, name, ifExists, persistence, options);
            case FirnLexer.SCHEMA -> new Statement.CreateSchema(position, name, ifExists, persistence, options);
            case FirnLexer.STAGE -> new Statement.CreateStage(position, name, ifExists, persistence, options);
            default -> new Statement.CreateWarehouse(position, name, ifExists, options);
        };
    }

    private Statement fileFormat(FileFormatDefinitionContext format) {
        IfExists ifExists = ifExists(format.ifNotExists());
        Persistence persistence = persistence(format.start);
        return format.property().stream().anyMatch(HistoryBuilder::isClone)
                ? new HistoryBuilder(tree)
                        .cloneOf(create, format.objectName(), ifExists, persistence, format.property())
                : new Statement.CreateFileFormat(
                        at(create),
                        tree.objectName(format.objectName()),
                        ifExists,
                        persistence,
                        tree.options().properties(format.property()));
    }

    private Statement table(TableDefinitionContext table) {
        if (table.tableElements() == null
                && table.query() == null
                && table.property().stream().anyMatch(HistoryBuilder::isClone)) {
            return new HistoryBuilder(tree)
                    .cloneOf(
                            create,
                            table.objectName(),
                            ifExists(table.ifNotExists()),
                            persistence(table.start),
                            table.property());
        }
        List<PropertyContext> properties = new ArrayList<>();
        List<WrittenExpr> clusterBy = List.of();
        ClauseContext like = null;
        Query template = null;
        for (PropertyContext property : table.property()) {
            ClauseContext clause = property.clause();
            if (clause != null && clause.clusterBy() != null && clusterBy.isEmpty()) {
                clusterBy = TableElements.clusteringKey(tree, clause.clusterBy());
            } else if (clause != null && clause.LIKE() != null) {
                if (like != null || template != null || table.tableElements() != null || table.query() != null) {
                    throw ParseErrors.unexpected(clause.start);
                }
                like = clause;
            } else if (clause != null && clause.TEMPLATE() != null) {
                if (template != null || like != null || table.tableElements() != null || table.query() != null) {
                    throw ParseErrors.unexpected(clause.start);
                }
                template = tree.queries().query(clause.query());
            } else {
                properties.add(property);
            }
        }
        List<Option> options = tree.options().properties(properties);
        if (like != null) {
            return new Statement.CreateTableLike(
                    at(create),
                    tree.objectName(table.objectName()),
                    ifExists(table.ifNotExists()),
                    persistence(table.start),
                    tree.objectName(like.objectName()),
                    clusterBy,
                    options);
        }
        if (table.tableElements() == null && table.query() == null && template == null) {
            throw ParseErrors.invalid(table.stop, "A table needs a list of columns, or AS and a query.");
        }
        var elements = new TableElements(tree, table.tableElements(), table.query() == null);
        return new Statement.CreateTable(
                at(create),
                tree.objectName(table.objectName()),
                ifExists(table.ifNotExists()),
                persistence(table.start),
                elements.columns(),
                elements.constraints(),
                clusterBy,
                options,
                optional(table.query(), tree.queries()::query),
                template);
    }

    private Statement view(ViewDefinitionContext view) {
        if (view.tableElements() != null) {
            view.tableElements().tableElement().forEach(CreateBuilder::checkViewColumn);
        }
        ObjectName name = tree.objectName(view.objectName());
        Query query = tree.queries().query(view.query());
        String queryText = tree.text(view.query());
        List<ColumnDefinition> columns = new TableElements(tree, view.tableElements(), false).columns();
        if (has(FirnLexer.RECURSIVE)) {
            if (columns.isEmpty()) {
                throw ParseErrors.invalid(view.start, "A recursive view needs a list of columns.");
            }
            String own = Spelling.name(tree.resolved(name).last().text());
            queryText = "WITH RECURSIVE %s (%s) AS (%s) SELECT * FROM %s"
                    .formatted(
                            own,
                            Spelling.list(TreeBuilder.each(
                                    columns, column -> column.name().text())),
                            queryText,
                            own);
            query = tree.parser().query(queryText);
        }
        return new Statement.CreateView(
                at(create),
                name,
                ifExists(view.ifNotExists()),
                persistence(view.start),
                has(FirnLexer.SECURE),
                columns,
                tree.options().properties(view.property()),
                query,
                queryText,
                tree.text(create));
    }

    private boolean has(int modifier) {
        return create.createModifier().stream().anyMatch(written -> written.start.getType() == modifier);
    }

    private Statement sequence(SequenceDefinitionContext sequence) {
        if (sequence.clause() != null) {
            throw ParseErrors.unsupported(sequence.clause().start, OptionBuilder.feature(sequence.clause()));
        }
        if (!create.createModifier().isEmpty()) {
            throw ParseErrors.unsupported(
                    create.createModifier(0).start, TreeBuilder.upper(create.createModifier(0).start) + " SEQUENCE");
        }
        return new Statement.CreateSequence(
                at(create),
                tree.objectName(sequence.objectName()),
                ifExists(sequence.ifNotExists()),
                SequenceBuilder.numbering(List.of(), sequence.sequenceOption()),
                tree.options().options(sequence.option()));
    }

    private static void checkViewColumn(TableElementContext element) {
        ColumnDefinitionContext column = element.columnDefinition();
        if (column == null) {
            throw ParseErrors.unexpected(element.start);
        }
        if (column.dataType() != null) {
            throw ParseErrors.unexpected(column.dataType().start);
        }
        for (ColumnOptionContext option : column.columnOption()) {
            if (!(option instanceof ColumnCommentContext || option instanceof ColumnGovernanceContext)) {
                throw ParseErrors.unexpected(option.start);
            }
        }
    }

    private IfExists ifExists(@Nullable IfNotExistsContext ifNotExists) {
        if (ifNotExists == null) {
            return create.OR() == null ? IfExists.FAIL : create.REPLACE() == null ? IfExists.ALTER : IfExists.REPLACE;
        }
        if (create.OR() != null) {
            throw ParseErrors.invalid(
                    ifNotExists.start,
                    "options IF NOT EXISTS and OR %s are incompatible."
                            .formatted(create.REPLACE() == null ? "ALTER" : "REPLACE"));
        }
        return IfExists.SKIP;
    }

    /// Also checks that each modifier suits the kind of object.
    private Persistence persistence(Token kind) {
        int type = kind.getType();
        boolean relation = type == FirnLexer.TABLE || type == FirnLexer.VIEW;
        Persistence persistence = Persistence.PERMANENT;
        for (CreateModifierContext modifier : create.createModifier()) {
            boolean undecided = persistence == Persistence.PERMANENT;
            boolean suits = switch (modifier.start.getType()) {
                case FirnLexer.SECURE -> type == FirnLexer.VIEW || type == FirnLexer.FUNCTION;
                case FirnLexer.LOCAL, FirnLexer.GLOBAL -> relation;
                case FirnLexer.RECURSIVE, FirnLexer.FORCE -> type == FirnLexer.VIEW;
                case FirnLexer.TRANSIENT -> {
                    persistence = Persistence.TRANSIENT;
                    yield undecided
                            && (type == FirnLexer.TABLE || type == FirnLexer.SCHEMA || type == FirnLexer.DATABASE);
                }
                default -> {
                    persistence = Persistence.TEMPORARY;
                    yield undecided
                            && (relation
                                    || type == FirnLexer.STAGE
                                    || type == FirnLexer.FILE
                                    || type == FirnLexer.FUNCTION);
                }
            };
            if (!suits) {
                throw ParseErrors.unexpected(modifier.start);
            }
        }
        return persistence;
    }
}
