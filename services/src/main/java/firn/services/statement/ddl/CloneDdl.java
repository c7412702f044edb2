package firn.services.statement.ddl;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Snapshot;
import firn.services.reply.Outcome;
import firn.services.statement.Change;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.Options;
import firn.services.statement.Past;
import firn.services.statement.Retained;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Lifecycle.Draft;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import firn.sql.tree.TimeTravel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// CREATE … CLONE. The source is read and copied within one commit, so no clean-up or DDL comes between.
public final class CloneDdl {
    private final StatementContext context;

    public CloneDdl(StatementContext context) {
        this.context = context;
    }

    public Outcome create(Statement.Clone clone) {
        ObjectKind kind = clone.kind();
        List<String> name = context.fullName(kind, clone.name(), "CREATE " + kind);
        List<String> sourceName = context.fullName(kind, clone.source(), "CLONE");
        if (kind == ObjectKind.SCHEMA) {
            ContainerDdl.refuseReserved(clone.name(), name);
        }
        var options = new Options(context.planner(), clone.options());
        Definition.Retention asked = Lifecycle.retention(clone.persistence(), options);
        String comment = options.comment();
        boolean copiesGrants = options.copiesGrants();
        options.refuseRest();
        TimeTravel clause = clone.point();
        Snapshot past = clause == null
                ? null
                : context.past().snapshot(context.planner().pastPoint(clause), kind, sourceName.getLast());
        return context.commit(change -> {
            Snapshot latest = change.commit().snapshot();
            CatalogObject source = change.names().require(kind, sourceName);
            Retained retained = context.past().retained(latest);
            if (past != null && !retained.reaches(source.id(), past)) {
                throw Past.notAvailable(kind, source.name());
            }
            refusePermanentCopyOfTransient(change, source, name, asked);
            var copier = new Copier(change, context.catalog(), retained, past, clone);
            Located located = change.names().locate(kind, sourceName);
            Copier.Original original = copier.read(located);
            var draft = new Draft(
                    kind,
                    name,
                    clone.ifExists(),
                    comment == null ? source.comment() : comment,
                    original.object()
                            .definition()
                            .withRetention(merged(asked, source.definition().retention())));
            return new Lifecycle(context)
                    .create(
                            change,
                            draft.lasting(clone.persistence()).copyingGrants(copiesGrants, source.id()),
                            (_, made) -> {
                                copier.fill(made, original);
                                noteRead(original, located.parent());
                                makeCurrent(kind, name, original);
                            });
        });
    }

    /// A clone takes all rows, so the history counts it as a read of each table.
    private void noteRead(Copier.Original original, @Nullable Located parent) {
        var located = new Located(original.object(), parent);
        if (located.kind() == ObjectKind.TABLE) {
            context.reads().footprint().read(located, true, Lists.map(located.columns(), Definition.Column::name));
        }
        original.children().forEach(child -> noteRead(child, located));
    }

    private static void refusePermanentCopyOfTransient(
            Change change, CatalogObject source, List<String> name, Definition.Retention asked) {
        Snapshot latest = change.commit().snapshot();
        if (asked.failSafe()
                && Located.isTransient(latest, source.id())
                && !Located.isTransient(latest, change.names().parentId(source.kind(), name))) {
            throw Errors.compilation(
                    ErrorCode.TRANSIENT_CLONED_TO_PERMANENT,
                    "Transient object cannot be cloned to a permanent object.");
        }
    }

    /// A retention that the source sets for itself today carries over, unless the statement sets another.
    private static Definition.Retention merged(Definition.Retention asked, Definition.Retention source) {
        return new Definition.Retention(asked.failSafe(), asked.days() == null ? source.days() : asked.days());
    }

    private void makeCurrent(ObjectKind kind, List<String> name, Copier.Original original) {
        if (kind == ObjectKind.SCHEMA) {
            context.changeSession(state -> state.withSchema(name.getFirst(), name.getLast()));
        } else if (kind == ObjectKind.DATABASE) {
            boolean hasPublic = original.children().stream()
                    .anyMatch(schema -> schema.object().name().equals(ContainerDdl.PUBLIC));
            context.changeSession(state -> state.withSchema(name.getFirst(), hasPublic ? ContainerDdl.PUBLIC : null));
        }
    }
}
