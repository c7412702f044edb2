package firn.services.statement.stage;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.services.reply.Outcome;
import firn.services.statement.Errors;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Lifecycle;
import firn.services.statement.ddl.Lifecycle.Draft;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Option;
import firn.sql.tree.Statement;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.FormatOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// What is particular to named file formats in CREATE and ALTER.
public record FileFormatDdl(StatementContext context) {
    public Outcome create(Statement.CreateFileFormat create) {
        List<String> name = context.fullName(ObjectKind.FILE_FORMAT, create.name(), "CREATE FILE FORMAT");
        Options options = FormatReader.options(context.planner(), create.options());
        String comment = options.comment();
        FileFormat format = new FormatReader(options).read();
        Draft draft = new Draft(ObjectKind.FILE_FORMAT, name, create.ifExists(), comment, definition(format))
                .lasting(create.persistence());
        return context.commit(change -> {
            Optional<CatalogObject> old = change.names().find(ObjectKind.FILE_FORMAT, name);
            if (create.ifExists() == Statement.IfExists.ALTER
                    && old.isPresent()
                    && (FileFormats.of(old.get()).type() != format.type()
                            || old.get().isTemporary() != draft.temporary())) {
                throw Errors.refused(
                        create.position(),
                        "CREATE OR ALTER cannot change a file format's TYPE, or whether it is temporary.");
            }
            return new Lifecycle(context).create(change, draft, (_, _) -> {});
        });
    }

    /// ALTER … SET, whose options may also stand in `FILE_FORMAT = (…)`.
    public CatalogObject set(CatalogObject object, List<Option> written) {
        Options options = FormatReader.options(
                context.planner(),
                written.stream()
                        .flatMap(option -> option.name().equals(FileFormats.OPTION)
                                        && option.value() instanceof Option.Nested nested
                                ? nested.options().stream()
                                : Stream.of(option))
                        .toList());
        CatalogObject commented =
                options.text("COMMENT").map(object::withComment).orElse(object);
        FileFormat old = FileFormats.of(object);
        Map<FormatOption, List<String>> values = new HashMap<>(old.written());
        values.putAll(new FormatReader(options).changesTo(old));
        return commented.withDefinition(definition(FileFormat.of(old.type(), values)));
    }

    private static Definition definition(FileFormat format) {
        return new Definition.FileFormat(FileFormats.store(format));
    }
}
