package firn.planner;

import firn.planner.bind.Binder;
import firn.planner.dml.RowChanges;
import firn.planner.dml.Spread;
import firn.planner.load.LoadPlan;
import firn.planner.load.LoadRequest;
import firn.planner.plan.ClusteringKey;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.QueryPlan;
import firn.planner.rewrite.Rewrites;
import firn.planner.table.FunctionDefinition;
import firn.planner.table.Partition;
import firn.planner.table.PastPoint;
import firn.planner.table.TableCheck;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.tree.Modification;
import firn.sql.tree.MultiInsert;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Query;
import firn.sql.tree.Relation;
import firn.sql.tree.TimeTravel;
import firn.sql.value.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Plans one statement. It recurses, so it belongs on a `DeepStack` thread.
public final class Planner {
    private final Binder binder;
    private final Metadata metadata;
    private final ConstantEvaluator evaluator;

    public Planner(Metadata metadata, ConstantEvaluator evaluator, SessionContext session, Bindings bindings) {
        this.binder = new Binder(metadata, evaluator, session, bindings);
        this.metadata = metadata;
        this.evaluator = evaluator;
    }

    public QueryPlan planQuery(Query query) {
        return finish(binder.bindQuery(query));
    }

    /// The rows of a COPY INTO a location. With a partition, its text is a first column, by which they are sorted.
    ///
    /// @param jsonTexts whether semi-structured values become their JSON
    public QueryPlan planUnload(Relation source, @Nullable Expr partition, boolean jsonTexts) {
        return finish(binder.bindUnload(source, partition, jsonTexts));
    }

    /// The rows to add: every column of the table in order, converted and checked.
    ///
    /// @param columns those that the source fills; empty for all
    public QueryPlan planInsert(TableDefinition table, List<Identifier> columns, Query source) {
        return finish(binder.bindInsert(table, columns, source));
    }

    /// Checks a CHECK constraint or a clustering key, and gives the column that each reference in it stands for.
    public Map<Position, String> references(Expr formula, List<TableColumn> columns, boolean isCondition) {
        return binder.references(formula, columns, isCondition);
    }

    public RowChanges planModification(TableDefinition table, Modification statement) {
        RowChanges bound = binder.bindModification(table, statement);
        return bound.foundBy(finish(bound.query()));
    }

    /// Plans a multi-table INSERT.
    ///
    /// @param tables resolves the name of a target
    public Spread planSpread(MultiInsert insert, Function<ObjectName, TableDefinition> tables) {
        Spread bound = binder.bindSpread(insert, tables);
        return new Spread(
                finish(bound.source()),
                Lists.map(bound.targets(), target -> new Spread.Target(target.table(), finish(target.rows()))));
    }

    /// Counts the rows that break a constraint, in these partitions of the table.
    public QueryPlan planViolations(TableDefinition table, TableCheck check, List<Partition> partitions) {
        return finish(binder.bindViolations(table, check, partitions));
    }

    public ClusteringKey bindKey(TableDefinition table, List<Expr> key) {
        return binder.bindKey(table, key);
    }

    /// Those of a table's partitions that may have a row that meets the condition.
    public List<Partition> prune(TableDefinition table, Expr condition, List<Partition> partitions) {
        QueryPlan count = binder.bindCount(table, condition, partitions);
        Set<String> kept = new HashSet<>();
        Plans.forEachNode(Rewrites.withPrunedScans(count.root(), evaluator, count.settings()), node -> {
            if (node instanceof Plan.Scan scan) {
                scan.partitions().forEach(partition -> kept.add(partition.location()));
            }
        });
        return partitions.stream()
                .filter(partition -> kept.contains(partition.location()))
                .toList();
    }

    public LoadPlan planLoad(LoadRequest request) {
        return binder.bindLoad(request);
    }

    /// The parts of a name, also of one given through IDENTIFIER().
    public List<String> nameParts(ObjectName name) {
        return binder.nameParts(name);
    }

    /// Throws if the function's body or a default is faulty.
    public void check(FunctionDefinition function, Position position) {
        binder.check(function, position);
    }

    public PastPoint pastPoint(TimeTravel clause) {
        return binder.bindPastPoint(clause);
    }

    /// The value of an expression that reads no column.
    public Value evaluate(Expr expression) {
        return binder.evaluate(expression);
    }

    /// What a column holds when a write leaves it out, converted and checked.
    public Expression bindDefault(TableColumn column) {
        return binder.bindDefault(column);
    }

    private QueryPlan finish(QueryPlan bound) {
        QueryPlan plan = Rewrites.apply(bound, evaluator);
        metadata.planned(plan, binder.uses().report(() -> Rewrites.withoutUnreadColumns(bound.root())));
        return plan;
    }
}
