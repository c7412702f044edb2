package firn.services.statement.ddl;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.planner.table.Counter;
import firn.services.reply.Outcome;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Lifecycle.Draft;
import firn.sql.tree.Alteration;
import firn.sql.tree.Numbering;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// What is particular to sequences in CREATE, ALTER, SHOW and DESCRIBE.
public record SequenceDdl(StatementContext context) {
    private static final Definition.Sequence DEFAULT = new Definition.Sequence(1, 1, false);

    static Definition.Sequence definition(Numbering written) {
        return changed(DEFAULT, written);
    }

    public static Counter counter(CatalogObject sequence) {
        return definition(sequence).counter(sequence.id(), 0);
    }

    public Outcome create(Statement.CreateSequence create) {
        var options = new Options(context.planner(), create.options());
        var draft = new Draft(
                ObjectKind.SEQUENCE,
                context.fullName(ObjectKind.SEQUENCE, create.name(), "CREATE SEQUENCE"),
                create.ifExists(),
                options.comment(),
                definition(create.numbering()));
        options.refuseRest();
        return new Lifecycle(context).create(draft, (_, _) -> {});
    }

    UnaryOperator<CatalogObject> renumbering(Alteration.Renumber renumber) {
        var options = new Options(context.planner(), renumber.options());
        Optional<String> comment = options.text("COMMENT");
        options.refuseRest();
        return sequence -> comment.map(sequence::withComment)
                .orElse(sequence)
                .withDefinition(changed(definition(sequence), renumber.numbering()));
    }

    public Listing<Located> listing() {
        return new Listing<Located>()
                .text("name", Located::name)
                .text("database_name", Located::databaseName)
                .text("schema_name", Located::schemaName)
                .number("next_value", sequence -> context.catalog().counters().next(counter(sequence.object())))
                .number("interval", sequence -> definition(sequence.object()).increment())
                .timestamp("created_on", Located::createdAt)
                .text("owner", Located::owner)
                .text("comment", Located::comment)
                .constant("owner_role_type", "ROLE")
                .flag("ordered", sequence -> definition(sequence.object()).ordered());
    }

    private static Definition.Sequence definition(CatalogObject sequence) {
        return (Definition.Sequence) sequence.definition();
    }

    private static Definition.Sequence changed(Definition.Sequence before, Numbering written) {
        return new Definition.Sequence(
                Objects.requireNonNullElse(written.start(), before.start()),
                Objects.requireNonNullElse(written.increment(), before.increment()),
                Objects.requireNonNullElse(written.ordered(), before.ordered()));
    }
}
