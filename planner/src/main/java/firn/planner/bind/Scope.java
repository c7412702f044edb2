package firn.planner.bind;

import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.QueryBody;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// The names that a part of a query can use: its own, then those of the queries around it.
final class Scope {
    static final Scope EMPTY = new Scope(List.of(), Map.of(), null);

    /// A CTE. Within its own query it has no definition, and only the recursive part of that can see its fields.
    ///
    /// @param levels how deeply its query nests
    record Cte(
            int id,
            @Nullable List<Field> fields,
            int levels,
            @Nullable Plan definition) {}

    private final List<Field> fields;
    private final Map<String, List<Field>> byName = new HashMap<>();
    private final Map<String, Cte> ctes;
    private final @Nullable Scope outer;
    private List<QueryBody.SelectItem> laterItems = List.of();
    private BiConsumer<Position, Field> watcher = (_, _) -> {};

    private Scope(List<Field> fields, Map<String, Cte> ctes, @Nullable Scope outer) {
        this.fields = fields;
        this.ctes = ctes;
        this.outer = outer;
        fields.forEach(field ->
                byName.computeIfAbsent(field.name(), _ -> new ArrayList<>()).add(field));
    }

    /// A scope that reports each reference to one of its fields.
    static Scope watched(List<Field> fields, BiConsumer<Position, Field> watcher) {
        Scope scope = EMPTY.withFields(fields);
        scope.watcher = watcher;
        return scope;
    }

    Scope withFields(List<Field> inner) {
        return new Scope(inner, Map.of(), this);
    }

    /// Whether this level or one around it has a column.
    boolean hasAnyField() {
        return !fields.isEmpty() || (outer != null && outer.hasAnyField());
    }

    /// This level with more fields, which hide those of the same name from all but a qualified one.
    Scope shadowedBy(List<Field> nearer) {
        List<String> names = Lists.map(nearer, Field::name);
        List<Field> all = Lists.map(fields, field -> names.contains(field.name()) ? field.hidden() : field);
        all.addAll(nearer);
        Scope scope = new Scope(all, ctes, outer);
        scope.watcher = (position, field) -> {
            if (!nearer.contains(field)) {
                watcher.accept(position, field);
            }
        };
        return scope;
    }

    /// These fields again, beside the aliases of a select list that is not bound yet.
    Scope withAliases(List<QueryBody.SelectItem> items) {
        Scope scope = new Scope(fields, ctes, outer);
        scope.laterItems = items;
        return scope;
    }

    List<QueryBody.SelectItem> laterItems() {
        return laterItems;
    }

    /// The plan under the definitions of all CTEs in sight, so that it can run alone. Empty if it cannot, because it
    /// reads an enclosing query's row or a recursion's round.
    Optional<Plan> standalone(Plan plan) {
        Plan whole = plan;
        for (Scope scope = this; scope != null; scope = scope.outer) {
            for (Cte cte : scope.ctes.values()) {
                if (Plans.readsCte(whole, cte.id())) {
                    if (cte.definition() == null) {
                        return Optional.empty();
                    }
                    whole = new Plan.With(cte.id(), cte.definition(), whole);
                }
            }
        }
        return Plans.freeColumns(whole).isEmpty() ? Optional.of(whole) : Optional.empty();
    }

    Scope withCte(String name, Cte cte) {
        return new Scope(List.of(), Map.of(name, cte), this);
    }

    /// This level's fields that a qualifier reaches, or that `*` stands for if it is empty.
    List<Field> fields(List<String> qualifier) {
        return fields.stream()
                .filter(field -> !field.virtual() && field.isReachedBy(qualifier))
                .toList();
    }

    /// Whether a name reaches a virtual field of this level.
    boolean hasVirtual(List<String> qualifier, Predicate<String> name) {
        return fields.stream()
                .anyMatch(field -> field.virtual() && name.test(field.name()) && field.isReachedBy(qualifier));
    }

    Optional<Field> findHere(List<String> name, Position position) {
        List<String> qualifier = name.subList(0, name.size() - 1);
        List<Field> matches = byName.getOrDefault(name.getLast(), List.of()).stream()
                .filter(field -> field.isReachedBy(qualifier))
                .toList();
        if (matches.size() > 1) {
            throw ambiguous(name.getLast(), position);
        }
        matches.forEach(field -> watcher.accept(position, field));
        return matches.stream().findFirst();
    }

    Optional<Field> findOutside(List<String> name, Position position) {
        for (Scope scope = outer; scope != null; scope = scope.outer) {
            Optional<Field> found = scope.findHere(name, position);
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    Optional<Cte> findCte(String name) {
        for (Scope scope = this; scope != null; scope = scope.outer) {
            Cte cte = scope.ctes.get(name);
            if (cte != null) {
                return Optional.of(cte);
            }
        }
        return Optional.empty();
    }

    static SqlException ambiguous(String name, Position position) {
        return SqlException.compilation(
                ErrorCode.AMBIGUOUS_COLUMN, position, "ambiguous column name '%s'".formatted(name));
    }

    static SqlException duplicateColumn(String name, Position position) {
        return SqlException.compilation(
                ErrorCode.DUPLICATE_COLUMN, position, "duplicate column name '%s'".formatted(name));
    }

    static SqlException duplicateAlias(String name, Position position) {
        return SqlException.compilation(ErrorCode.DUPLICATE_ALIAS, position, "duplicate alias '%s'".formatted(name));
    }

    static SqlException invalidIdentifier(List<String> name, Position position) {
        List<String> parts = name.stream()
                .map(part -> part.matches("[A-Z_$][A-Z0-9_$]*") ? part : '"' + part + '"')
                .toList();
        return SqlException.compilation(
                ErrorCode.INVALID_IDENTIFIER, position, "invalid identifier '%s'".formatted(String.join(".", parts)));
    }
}
