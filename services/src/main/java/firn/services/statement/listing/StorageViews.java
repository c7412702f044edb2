package firn.services.statement.listing;

import firn.catalog.Dropped;
import firn.catalog.StorageUse;
import firn.catalog.Timeline;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.Retained;
import firn.services.statement.StatementContext;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/// ACCOUNT_USAGE's views of storage. Firn has no fail-safe period.
final class StorageViews {
    private record Table(StorageUse.Table bytes, Located located, Function<Located, Optional<Instant>> droppedAt) {
        Located schema() {
            return Objects.requireNonNull(located.parent());
        }

        /// By itself, or with its schema or database.
        Optional<Instant> goneAt() {
            return droppedAt
                    .apply(located)
                    .or(() -> droppedAt.apply(schema()))
                    .or(() -> droppedAt.apply(located.database()));
        }
    }

    private StorageViews() {}

    static List<AccountUsage.View<?>> all() {
        return List.of(
                new AccountUsage.View<>(
                        "STORAGE_USAGE",
                        "The bytes of all tables and stages, by day",
                        context -> context
                                .catalog()
                                .storageUse()
                                .days(
                                        AccountUsage.accountId(context),
                                        LocalDate.ofInstant(context.now(), ZoneOffset.UTC))
                                .stream(),
                        new Listing<StorageUse.Day>()
                                .with(
                                        "USAGE_DATE",
                                        DataType.DATE,
                                        day -> new Value.Date(day.date().toEpochDay()))
                                .number("STORAGE_BYTES", StorageUse.Day::tableBytes)
                                .number("STAGE_BYTES", StorageUse.Day::stageBytes)
                                .number("FAILSAFE_BYTES", _ -> 0)),
                new AccountUsage.View<>(
                        "TABLE_STORAGE_METRICS",
                        "The bytes of each table, with those that were dropped and are still kept",
                        StorageViews::tables,
                        new Listing<Table>()
                                .number("ID", table -> table.bytes().id())
                                .text("TABLE_NAME", table -> table.located().name())
                                .number(
                                        "TABLE_SCHEMA_ID",
                                        table -> table.schema().object().id())
                                .text("TABLE_SCHEMA", table -> table.schema().name())
                                .number(
                                        "TABLE_CATALOG_ID",
                                        table -> table.located()
                                                .database()
                                                .object()
                                                .id())
                                .text("TABLE_CATALOG", table -> table.located().databaseName())
                                .absent(DataType.INTEGER, "CLONE_GROUP_ID")
                                .yesOrNo(
                                        "IS_TRANSIENT", table -> table.located().isTransient())
                                .number("ACTIVE_BYTES", table -> table.bytes().activeBytes())
                                .number(
                                        "TIME_TRAVEL_BYTES",
                                        table -> table.bytes().timeTravelBytes())
                                .number("FAILSAFE_BYTES", _ -> 0)
                                .number("RETAINED_FOR_CLONE_BYTES", _ -> 0)
                                .truth("DELETED", table -> table.goneAt().isPresent())
                                .timestamp(
                                        "TABLE_CREATED",
                                        table -> table.located().createdAt())
                                .optionalTimestamp("TABLE_DROPPED", Table::goneAt)
                                .unknownTimestamp("TABLE_ENTERED_FAILSAFE")
                                .timestamp(
                                        "SCHEMA_CREATED",
                                        table -> table.schema().createdAt())
                                .optionalTimestamp(
                                        "SCHEMA_DROPPED",
                                        table -> table.droppedAt().apply(table.schema()))
                                .timestamp(
                                        "CATALOG_CREATED",
                                        table -> table.located().database().createdAt())
                                .optionalTimestamp(
                                        "CATALOG_DROPPED",
                                        table -> table.droppedAt()
                                                .apply(table.located().database()))
                                .text(
                                        "COMMENT",
                                        table -> table.located().object().comment())));
    }

    private static Stream<Table> tables(StatementContext context) {
        Timeline timeline = context.catalog().timeline();
        var retained = new Retained(timeline, context.snapshot(), context.now());
        Function<Located, Optional<Instant>> droppedAt =
                located -> Optional.of(located.object().id())
                        .filter(id -> context.snapshot().find(id).isEmpty())
                        .flatMap(timeline::findDropped)
                        .map(Dropped::droppedAt);
        return context.catalog().storageUse().tables(AccountUsage.accountId(context)).stream()
                .flatMap(bytes ->
                        retained.locate(bytes.id()).map(located -> new Table(bytes, located, droppedAt)).stream());
    }
}
