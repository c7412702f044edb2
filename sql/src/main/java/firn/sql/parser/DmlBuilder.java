package firn.sql.parser;

import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.each;
import static firn.sql.parser.TreeBuilder.optional;

import firn.sql.grammar.FirnParser.AssignmentsContext;
import firn.sql.grammar.FirnParser.DeleteContext;
import firn.sql.grammar.FirnParser.DeletingContext;
import firn.sql.grammar.FirnParser.ExpressionContext;
import firn.sql.grammar.FirnParser.InsertContext;
import firn.sql.grammar.FirnParser.InsertTargetContext;
import firn.sql.grammar.FirnParser.MergeActionContext;
import firn.sql.grammar.FirnParser.MergeBranchContext;
import firn.sql.grammar.FirnParser.MergeContext;
import firn.sql.grammar.FirnParser.MultiTableInsertContext;
import firn.sql.grammar.FirnParser.RelationsContext;
import firn.sql.grammar.FirnParser.TargetContext;
import firn.sql.grammar.FirnParser.TruncateContext;
import firn.sql.grammar.FirnParser.UpdateContext;
import firn.sql.tree.Expr;
import firn.sql.tree.Modification;
import firn.sql.tree.MultiInsert;
import firn.sql.tree.Query;
import firn.sql.tree.Relation;
import firn.sql.tree.Statement;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/// Builds INSERT, UPDATE, DELETE, MERGE and TRUNCATE.
record DmlBuilder(TreeBuilder tree) {
    Statement insert(InsertContext insert) {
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

    Statement update(UpdateContext update) {
        // Built in the order written, since that numbers the bind variables.
        var branch = new Modification.Branch(at(update), null, assignments(update.assignments()));
        return modify(
                update,
                Modification.Kind.UPDATE,
                update.target(),
                sources(update.relations()),
                expression(update.expression()),
                List.of(branch));
    }

    Statement delete(DeleteContext delete) {
        var branch = new Modification.Branch(at(delete), null, new Modification.Delete());
        return modify(
                delete,
                Modification.Kind.DELETE,
                delete.target(),
                sources(delete.relations()),
                expression(delete.expression()),
                List.of(branch));
    }

    Statement merge(MergeContext merge) {
        return modify(
                merge,
                Modification.Kind.MERGE,
                merge.target(),
                List.of(tree.relations().aliased(merge.aliasedSource())),
                expression(merge.expression()),
                each(merge.mergeBranch(), this::branch));
    }

    Statement truncate(TruncateContext truncate) {
        if (truncate.VIEW() != null || truncate.WORD() != null) {
            throw ParseErrors.unsupported(truncate.start, "TRUNCATE of anything but a table");
        }
        return new Statement.Truncate(
                at(truncate), tree.objectName(truncate.objectName()), truncate.ifExists() != null);
    }

    Statement multiInsert(MultiTableInsertContext insert) {
        if (insert.FIRST() != null && insert.insertBranch().isEmpty()) {
            throw ParseErrors.unexpected(insert.insertTarget(0).start);
        }
        return new Statement.InsertMany(
                at(insert),
                new MultiInsert(
                        insert.OVERWRITE() != null,
                        insert.FIRST() != null,
                        each(
                                insert.insertBranch(),
                                branch -> new MultiInsert.Branch(
                                        tree.operators().expression(branch.expression()),
                                        each(branch.insertTarget(), this::into))),
                        each(insert.insertTarget(), this::into),
                        tree.queries().query(insert.query())));
    }

    private MultiInsert.Target into(InsertTargetContext target) {
        return new MultiInsert.Target(
                at(target),
                tree.objectName(target.objectName()),
                tree.identifiers(target.identifierList()),
                optional(target.row(), tree.queries()::row));
    }

    private Statement modify(
            ParserRuleContext statement,
            Modification.Kind kind,
            TargetContext target,
            List<Relation> sources,
            @Nullable Expr condition,
            List<Modification.Branch> branches) {
        return new Statement.Modify(
                at(statement),
                new Modification(
                        kind,
                        tree.objectName(target.objectName()),
                        optional(target.bareTableAlias(), tree::identifier),
                        sources,
                        condition,
                        branches));
    }

    private List<Relation> sources(@Nullable RelationsContext relations) {
        return relations == null ? List.of() : tree.relations().relations(relations);
    }

    private @Nullable Expr expression(@Nullable ExpressionContext expression) {
        return optional(expression, tree.operators()::expression);
    }

    private Modification.Branch branch(MergeBranchContext branch) {
        MergeActionContext action = branch.mergeAction();
        if ((branch.NOT() != null) != (action.INSERT() != null)) {
            throw ParseErrors.unexpected(action.start);
        }
        return new Modification.Branch(at(branch), expression(branch.expression()), action(action));
    }

    private Modification.Action action(MergeActionContext action) {
        if (action.ALL() != null) {
            return action.INSERT() != null
                    ? new Modification.Insert(List.of(), List.of())
                    : new Modification.Update(List.of());
        }
        if (action.INSERT() != null) {
            return new Modification.Insert(
                    tree.identifiers(action.identifierList()), tree.queries().row(action.row()));
        }
        return action.DELETE() != null ? new Modification.Delete() : assignments(action.assignments());
    }

    private Modification.Update assignments(AssignmentsContext assignments) {
        return new Modification.Update(each(
                assignments.assignment(),
                assignment -> new Modification.Assignment(
                        each(assignment.identifier(), tree::identifier),
                        QueryBuilder.isDefault(assignment.expression())
                                ? new Expr.Default(at(assignment.expression()))
                                : tree.operators().expression(assignment.expression()))));
    }
}
