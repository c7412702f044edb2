package firn.services.statement.account;

import firn.catalog.AccessToken;
import firn.catalog.AccessTokens;
import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.services.access.RoleTree;
import firn.services.reply.Outcome;
import firn.services.session.Tokens;
import firn.services.statement.Change;
import firn.services.statement.Errors;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Assignments;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.Alteration;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Option;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/// ADD, ROTATE, MODIFY and REMOVE of a user's programmatic access tokens.
record TokenDdl(StatementContext context, List<String> userName) {
    private static final int MAX_TOKENS = 15;
    private static final long DEFAULT_DAYS = 15;
    private static final long MAX_DAYS = 365;
    private static final long DEFAULT_OVERLAP_HOURS = 24;
    private static final long MAX_BYPASS_MINUTES = 1440;
    private static final String SECRET = "token_secret";

    Outcome run(Alteration.OfToken action) {
        return switch (action) {
            case Alteration.AddToken add -> add(add);
            case Alteration.RotateToken rotate -> rotate(rotate);
            case Alteration.ModifyToken modify -> modify(modify);
            case Alteration.RemoveToken(Identifier name, boolean ifExists) ->
                context.commit(change -> {
                    Optional<AccessToken> token = require(change, name, ifExists);
                    token.ifPresent(tokens()::remove);
                    return context.status(
                            token.isEmpty()
                                    ? StatementContext.EXECUTED
                                    : "Programmatic access token %s successfully removed.".formatted(name.text()));
                });
        };
    }

    private Outcome add(Alteration.AddToken add) {
        var options = new Options(context.planner(), add.options());
        Optional<String> role = options.take("ROLE_RESTRICTION")
                .map(option -> UserEdit.name(options, option).orElseThrow(() -> Options.invalid(option, "")));
        int days = options.number("DAYS_TO_EXPIRY", 1, MAX_DAYS)
                .orElse(DEFAULT_DAYS)
                .intValue();
        String comment = options.comment();
        takeBypass(options);
        options.refuseRest();
        String secret = Tokens.newAccessToken();
        return new Disclosure(context, List.of("token_name", SECRET), Set.of(SECRET)).commit(change -> {
            CatalogObject user = user(change);
            if (add.ifNotExists() && find(change, add.name().text()).isPresent()) {
                return Optional.empty();
            }
            if (role.isEmpty() && !((Definition.User) user.definition()).takesSecondFactor()) {
                throw Errors.refused(add.name().position(), "A service user's token needs a ROLE_RESTRICTION.");
            }
            Long roleId = role.map(name -> new RoleTree(context.catalog().grants(), user.parentId(), user.id())
                            .find(name)
                            .orElseThrow(() -> Errors.refused(
                                    add.name().position(), "Role '%s' is not granted to the user.".formatted(name)))
                            .id())
                    .orElse(null);
            requireFree(change, add.name().text());
            Instant now = now();
            tokens().put(new AccessToken(
                    Tokens.hash(secret),
                    user.id(),
                    add.name().text(),
                    roleId,
                    days,
                    now,
                    context.session().user().name(),
                    now.plus(Duration.ofDays(days)),
                    false,
                    comment,
                    null));
            requireFewEnough(user.id());
            return Optional.of(List.of(add.name().text(), secret));
        });
    }

    private Outcome rotate(Alteration.RotateToken rotate) {
        var options = new Options(context.planner(), rotate.options());
        long hours = options.number(
                        "EXPIRE_ROTATED_TOKEN_AFTER_HOURS",
                        0,
                        Duration.ofDays(MAX_DAYS).toHours())
                .orElse(DEFAULT_OVERLAP_HOURS);
        options.refuseRest();
        String secret = Tokens.newAccessToken();
        return new Disclosure(context, List.of("token_name", SECRET, "rotated_token_name"), Set.of(SECRET))
                .commit(change -> require(change, rotate.name(), rotate.ifExists())
                        .map(old -> {
                            requireNotRotated(old, rotate.name());
                            Instant now = now();
                            Instant end = Collections.min(List.of(old.expiresAt(), now.plus(Duration.ofHours(hours))));
                            String oldName = old.name() + "_ROTATED_"
                                    + change.commit().snapshot().time().toEpochMilli();
                            requireFree(change, oldName);
                            tokens().put(old.retired(oldName, end));
                            tokens().put(old.successor(
                                    Tokens.hash(secret),
                                    now,
                                    context.session().user().name()));
                            requireFewEnough(old.userId());
                            return List.of(old.name(), secret, oldName);
                        }));
    }

    private Outcome modify(Alteration.ModifyToken modify) {
        BiFunction<Change, AccessToken, AccessToken> edit = modify.change() instanceof Alteration.Rename rename
                ? renaming(rename)
                : setting(Assignments.of(context, modify.change()));
        return context.commit(change -> {
            require(change, modify.name(), modify.ifExists()).ifPresent(token -> {
                requireNotRotated(token, modify.name());
                tokens().put(edit.apply(change, token));
            });
            return context.executed();
        });
    }

    private BiFunction<Change, AccessToken, AccessToken> renaming(Alteration.Rename rename) {
        String name =
                context.fullName(ObjectKind.USER, rename.newName(), "RENAME").getFirst();
        return (change, token) -> {
            requireFree(change, name);
            return token.renamed(name);
        };
    }

    private static BiFunction<Change, AccessToken, AccessToken> setting(Options options) {
        Optional<Boolean> disabled =
                options.take("DISABLED").map(option -> !options.isNull(option) && options.flag(option));
        Optional<Option> comment = options.take("COMMENT");
        String text = comment.map(options::textOrNull).orElse(null);
        takeBypass(options);
        options.refuseRest();
        return (_, token) ->
                token.with(disabled.orElse(token.disabled()), comment.isPresent() ? text : token.comment());
    }

    /// Firn does not require a network policy for tokens, so there is nothing to bypass.
    private static void takeBypass(Options options) {
        options.take("MINS_TO_BYPASS_NETWORK_POLICY_REQUIREMENT")
                .filter(option -> !options.isNull(option))
                .ifPresent(option -> options.number(option, 0, MAX_BYPASS_MINUTES));
    }

    /// Empty only with IF EXISTS.
    private Optional<AccessToken> require(Change change, Identifier name, boolean ifExists) {
        Optional<AccessToken> token = find(change, name.text());
        if (token.isEmpty() && !ifExists) {
            throw SqlException.compilation(
                    ErrorCode.CONTAINER_NOT_FOUND,
                    name.position(),
                    "Programmatic access token '%s' does not exist.".formatted(name.text()));
        }
        return token;
    }

    private void requireFree(Change change, String name) {
        if (find(change, name).isPresent()) {
            throw Errors.compilation(
                    ErrorCode.OBJECT_EXISTS, "Programmatic access token '%s' already exists.".formatted(name));
        }
    }

    private static void requireNotRotated(AccessToken token, Identifier name) {
        if (token.rotatedTo() != null) {
            throw Errors.refused(name.position(), "A token that has been rotated can only be removed.");
        }
    }

    private void requireFewEnough(long userId) {
        if (tokens().of(userId).stream()
                        .filter(token -> !token.hasExpired(now()))
                        .count()
                > MAX_TOKENS) {
            throw Errors.compilation(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A user can have at most %d programmatic access tokens.".formatted(MAX_TOKENS));
        }
    }

    private Optional<AccessToken> find(Change change, String name) {
        return tokens().of(user(change).id()).stream()
                .filter(token -> token.name().equals(name))
                .findFirst();
    }

    private CatalogObject user(Change change) {
        return change.names().require(ObjectKind.USER, userName);
    }

    private AccessTokens tokens() {
        return context.catalog().accessTokens();
    }

    private Instant now() {
        return context.environment().clock().instant();
    }
}
