package firn.services.statement.listing;

import firn.catalog.Counters;
import firn.catalog.Definition;
import firn.catalog.LoadReport;
import firn.catalog.Namespace;
import firn.catalog.Snapshot;
import firn.services.statement.Located;
import firn.services.statement.Names;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What the views of INFORMATION_SCHEMA are made from.
record CatalogReader(
        Snapshot snapshot,
        Names names,
        Counters counters,
        Function<Located, List<LoadReport>> recentLoads,
        Function<Located, List<GrantListings.Row>> grants,
        long userId) {
    /// An object, or a part of one, that a view has a row for.
    record Entry<T>(CatalogReader reader, Located located, T part) {
        Optional<Instant> createdAt() {
            return located.isBuiltIn() ? Optional.empty() : Optional.of(located.createdAt());
        }

        Optional<Instant> lastDdl() {
            return reader.snapshot.alteredAt(located.object().id());
        }

        Optional<Instant> lastAltered() {
            return Stream.concat(
                            lastDdl().stream(),
                            reader.snapshot.changedAt(located.object().id()).stream())
                    .max(Comparator.naturalOrder());
        }

        @Nullable
        String owner() {
            return located.isBuiltIn() ? null : located.owner();
        }

        @Nullable
        String comment() {
            return located.object().comment();
        }
    }

    List<Located> schemas(Located database) {
        return names.children(List.of(database), Namespace.SCHEMA);
    }

    List<Located> members(Located database, Namespace namespace) {
        return names.children(schemas(database), namespace);
    }

    /// An entry for each object whose definition is of a kind.
    <T extends Definition> List<Entry<T>> entries(List<Located> objects, Class<T> kind) {
        return parts(
                objects,
                located -> Stream.of(located.object().definition())
                        .filter(kind::isInstance)
                        .map(kind::cast)
                        .toList());
    }

    <T> List<Entry<T>> parts(List<Located> objects, Function<Located, List<T>> parts) {
        return objects.stream()
                .flatMap(located -> parts.apply(located).stream().map(part -> new Entry<>(this, located, part)))
                .toList();
    }
}
