package firn.services.statement.stage;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.services.reply.Outcome;
import firn.services.statement.Errors;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Lifecycle;
import firn.services.statement.ddl.Lifecycle.Draft;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Option;
import firn.sql.tree.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The properties of a named stage, in CREATE and ALTER.
public record StageDdl(StatementContext context) {
    private static final String UNDROP_DAYS = "STAGE_UNDROP_RETENTION_TIME_IN_DAYS";
    private static final int MAX_UNDROP_DAYS = 90;

    public Outcome create(Statement.CreateStage create) {
        List<String> name = context.fullName(ObjectKind.STAGE, create.name(), "CREATE STAGE");
        var options = new Options(context.planner(), create.options());
        Definition.External external = options.take("URL")
                .map(url -> new ExternalOptions(context, options).take(url.position(), options.text(url), null))
                .orElse(null);
        Definition.Stage definition = withRest(Definition.Stage.DEFAULT.withExternal(external), options);
        var draft = new Draft(ObjectKind.STAGE, name, create.ifExists(), options.comment(), definition)
                .lasting(create.persistence());
        options.refuseRest();
        return context.commit(change -> {
            if (create.ifExists() == Statement.IfExists.ALTER) {
                change.names()
                        .findOwn(ObjectKind.STAGE, name, draft.temporary())
                        .ifPresent(old ->
                                requireSameKind(create.position(), (Definition.Stage) old.definition(), definition));
            }
            return new Lifecycle(context).create(change, draft, (_, _) -> {});
        });
    }

    /// ALTER STAGE SET.
    public CatalogObject set(Position position, CatalogObject stage, List<Option> written) {
        var options = new Options(context.planner(), written);
        CatalogObject changed = options.text("COMMENT")
                .map(stage::withComment)
                .orElse(stage)
                .withDefinition(set(position, (Definition.Stage) stage.definition(), options));
        options.refuseRest();
        return changed;
    }

    private Definition.Stage set(Position position, Definition.Stage stage, Options options) {
        Definition.External old = stage.external();
        if (old == null || ExternalOptions.NAMES.stream().noneMatch(options::has)) {
            return withRest(stage, options);
        }
        Optional<Option> url = options.take("URL");
        return withRest(
                stage.withExternal(new ExternalOptions(context, options)
                        .take(
                                url.map(Option::position).orElse(position),
                                url.map(options::text).orElse(old.url()),
                                old)),
                options);
    }

    public static Definition.Stage unset(Definition.Stage stage, Identifier property) {
        return property.text().equals(UNDROP_DAYS)
                ? stage.withUndropDays(null)
                : StageDefaults.unset(stage, "", property);
    }

    private Definition.Stage withRest(Definition.Stage stage, Options options) {
        options.take("DIRECTORY").ifPresent(directory -> refuseDirectory(directory, options.nested(directory)));
        Definition.Stage changed = StageDefaults.take(context, options, "").apply(stage);
        if (stage.external() != null) {
            return changed;
        }
        options.take("ENCRYPTION").ifPresent(option -> {
            // Either type gets what a stage without one does: the server encrypts every file.
            Options parts = options.nested(option);
            parts.take("TYPE").ifPresent(type -> parts.choice(type, List.of("SNOWFLAKE_SSE", "SNOWFLAKE_FULL")));
            parts.refuseRest();
        });
        ExternalOptions.NAMES.forEach(name -> options.take(name).ifPresent(option -> {
            throw Errors.refused(option.position(), name + " is only for a stage that was created with a URL.");
        }));
        return options.number(UNDROP_DAYS, 0, MAX_UNDROP_DAYS)
                .map(days -> changed.withUndropDays(days.intValue()))
                .orElse(changed);
    }

    private static void refuseDirectory(Option directory, Options options) {
        if (options.flag("ENABLE", false)) {
            throw SqlException.unsupported(directory.position(), "directory tables");
        }
        options.only(Map.of("AUTO_REFRESH", "FALSE", "REFRESH_ON_CREATE", "FALSE"));
        options.refuseRest();
    }

    private static void requireSameKind(Position position, Definition.Stage old, Definition.Stage asked) {
        if (!cloudOf(old.external()).equals(cloudOf(asked.external()))) {
            throw ExternalOptions.cannotMove(position);
        }
    }

    private static String cloudOf(Definition.@Nullable External external) {
        return external == null ? "" : ExternalOptions.url(external).cloud().name();
    }
}
