package firn.services.statement;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.OwnWrites;
import firn.catalog.Privilege;
import firn.planner.Metadata;
import firn.planner.load.StagedData;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.planner.table.CatalogView;
import firn.planner.table.Counter;
import firn.planner.table.Custody;
import firn.planner.table.FunctionDefinition;
import firn.planner.table.ObjectName;
import firn.planner.table.Partition;
import firn.planner.table.PastPoint;
import firn.planner.table.RelationDefinition;
import firn.planner.table.SequenceUse;
import firn.planner.table.TableDefinition;
import firn.planner.table.ViewDefinition;
import firn.services.access.Rights;
import firn.services.statement.ddl.SequenceDdl;
import firn.services.statement.listing.BuiltInSchema;
import firn.sql.Lists;
import firn.sql.tree.ObjectKind;
import firn.sql.value.Value;
import firn.warehouse.result.Results;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// Answers the planner from one snapshot and with one set of rights, and remembers what it was asked.
public final class StatementMetadata implements Metadata {
    private final StatementContext context;
    private final OwnWrites ownWrites;
    private final StagedInputs staged;
    private final Map<ObjectName, List<FunctionDefinition>> functions = new HashMap<>();
    private final Map<ObjectName, Optional<RelationDefinition>> relations = new HashMap<>();
    private final Map<Long, List<Partition>> partitions = new HashMap<>();
    private final Map<ObjectName, Optional<Counter>> sequencesByName = new HashMap<>();
    private final Map<SequenceUse, Optional<Counter>> sequencesByUse = new HashMap<>();
    private final Map<Long, Located> found = new HashMap<>();
    private final Map<Long, StatementContext> insides = new HashMap<>();

    StatementMetadata(StatementContext context, OwnWrites ownWrites) {
        this.context = context;
        this.ownWrites = ownWrites;
        this.staged = new StagedInputs(context);
    }

    @Override
    public Optional<RelationDefinition> findRelation(ObjectName name) {
        context.checkCancelled();
        return relations.computeIfAbsent(
                name,
                _ -> context.names()
                        .lookUp(ObjectKind.TABLE, parts(name))
                        .map(located -> relation(name, read(located, Privilege.SELECT))));
    }

    @Override
    public List<Partition> partitions(TableDefinition table) {
        List<Partition> found = partitions(table.id());
        context.reads().addScanned(table.id(), found);
        return found;
    }

    /// The very same list for as long as the table stays as it is.
    public List<Partition> partitions(long tableId) {
        return partitions.computeIfAbsent(
                tableId,
                id -> ownWrites.over(id, context.environment().partitions().partitions(context.snapshot(), id)));
    }

    @Override
    public List<Partition> partitions(TableDefinition table, PastPoint point) {
        context.reads().addPassing();
        // Its past may hold what its provider never shared.
        if (Optional.ofNullable(found.get(table.id())).filter(Located::isShared).isPresent()) {
            throw Past.notAvailable(ObjectKind.TABLE, table.name().name());
        }
        return context.past().partitions(table, point);
    }

    @Override
    public Optional<Counter> findSequence(ObjectName name) {
        return sequencesByName.computeIfAbsent(
                name,
                _ -> context.names()
                        .probe(ObjectKind.SEQUENCE, parts(name))
                        .map(sequence -> SequenceDdl.counter(
                                read(sequence, Privilege.USAGE).object())));
    }

    @Override
    public Optional<Counter> findSequence(SequenceUse use) {
        return sequencesByUse.computeIfAbsent(
                use,
                _ -> Located.find(context.snapshot(), use.sequenceId())
                        .map(Located::object)
                        .filter(sequence -> mayDraw(sequence, use.tableId()))
                        .map(SequenceDdl::counter));
    }

    /// LIKE and CLONE copy a default, even into another account, so having one is no leave to use its sequence.
    private boolean mayDraw(CatalogObject sequence, long tableId) {
        Rights rights = context.names().rights();
        return rights.has(sequence, Privilege.USAGE)
                || context.snapshot()
                        .find(tableId)
                        .map(table -> Rights.ofRole(context.snapshot().grants(), rights.accountId(), table.owner()))
                        .filter(owner -> owner.has(sequence, Privilege.USAGE))
                        .isPresent();
    }

    @Override
    public List<ResultColumn> resultColumns(String queryId) {
        return context.inputs().result(queryId, context::earlierResult).columns();
    }

    @Override
    public StagedData stagedData() {
        return staged;
    }

    @Override
    public Inside inside(Custody custody) {
        Located definition = Objects.requireNonNull(found.get(custody.objectId()));
        if (definition.kind() == ObjectKind.FUNCTION) {
            readerOf(custody.objectId()).accept(List.of());
        }
        if (custody.concealed()) {
            context.reads().addConcealed(definition);
        }
        StatementContext inside = insides.computeIfAbsent(custody.objectId(), _ -> context.inside(definition));
        return new Inside(inside.metadata(), inside.sessionContext());
    }

    @Override
    public Consumer<List<String>> readerOf(long objectId) {
        return columns -> Optional.ofNullable(found.get(objectId))
                .or(() -> Located.find(context.snapshot(), objectId))
                .ifPresent(object -> noteRead(object, columns));
    }

    @Override
    public void planned(QueryPlan plan, long partitionsTotal) {
        context.reads().footprint().scan(plan, partitionsTotal);
    }

    private void noteRead(Located object, List<String> columns) {
        if (!context.names().access().isForeign()) {
            context.reads().footprint().read(object, !context.sessionContext().inDefinition(), columns);
        }
    }

    @Override
    public List<List<Value>> rows(QueryPlan query) {
        context.reads().addPassing();
        return Results.rows(
                context.tasks().query(query, context.inputs().all()),
                context.environment().store());
    }

    @Override
    public List<FunctionDefinition> findFunctions(ObjectName name) {
        context.checkCancelled();
        return functions.computeIfAbsent(
                name,
                _ -> context.names().hasSchema(List.of(name.database(), name.schema()))
                        ? Lists.map(
                                context.names().overloads(parts(name)),
                                overload -> PlannerForms.function(
                                        name,
                                        (Definition.Function) whole(read(overload, Privilege.USAGE)),
                                        custody(overload)))
                        : List.of());
    }

    public boolean wasRead(ObjectName name) {
        return relations.containsKey(name)
                || insides.values().stream()
                        .anyMatch(inside -> inside.metadata().wasRead(name));
    }

    /// The tables that were looked up.
    List<TableDefinition> tables() {
        return Stream.concat(
                        relations.values().stream()
                                .flatMap(Optional::stream)
                                .filter(TableDefinition.class::isInstance)
                                .map(TableDefinition.class::cast),
                        insides.values().stream().flatMap(inside -> inside.metadata().tables().stream()))
                .toList();
    }

    private Located read(Located object, Privilege privilege) {
        context.names().access().require(object, privilege);
        found.put(object.object().id(), object);
        if (!context.sessionContext().inDefinition()) {
            context.reads().addDirect(object);
        }
        return object;
    }

    /// What is secure is concealed from the session, even where a view's owner could see into it.
    private Custody custody(Located located) {
        CatalogObject object = located.object();
        boolean secure = object.definition().secure();
        return new Custody(
                object.id(), secure, secure && !context.sessionRights().owns(object));
    }

    /// With its SQL, which [Names] withholds.
    private Definition whole(Located located) {
        CatalogObject object = located.object();
        return (object.definition().secure()
                        ? context.snapshot().find(object.id()).orElseThrow()
                        : object)
                .definition();
    }

    private static List<String> parts(ObjectName name) {
        return List.of(name.database(), name.schema(), name.name());
    }

    private RelationDefinition relation(ObjectName name, Located located) {
        CatalogObject object = located.object();
        if (whole(located) instanceof Definition.View view) {
            if (located.isBuiltIn()) {
                noteRead(located, List.of());
                return new CatalogView(
                        name,
                        context.inputs()
                                .supply(() -> BuiltInSchema.named(name.schema()).rows(context, located)),
                        Lists.map(view.columns(), column -> ResultColumn.of(column.name(), column.type())));
            }
            return new ViewDefinition(
                    name, view.queryText(), Lists.map(view.columns(), Definition.Column::name), custody(located));
        }
        return PlannerForms.table(object.id(), name, (Definition.Table) object.definition());
    }
}
