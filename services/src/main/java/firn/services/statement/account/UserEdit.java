package firn.services.statement.account;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.UserProperty;
import firn.catalog.Users;
import firn.services.session.Passwords;
import firn.services.session.PublicKeys;
import firn.services.session.Sessions;
import firn.services.session.Totp;
import firn.services.statement.Change;
import firn.services.statement.Errors;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SessionParameter;
import firn.sql.SqlException;
import firn.sql.parser.Spelling;
import firn.sql.parser.SqlParser;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Option;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// The changes that a statement's options ask of a user. They are read, and the password hashed, ahead of the commit.
public final class UserEdit {
    private static final int MAX_TEXT_LENGTH = 255;
    private static final long MAX_COUNT = 999_999;
    private static final Set<String> ONLY_FOR_PEOPLE =
            Set.of("FIRST_NAME", "MIDDLE_NAME", "LAST_NAME", "MINS_TO_BYPASS_MFA", "DISABLE_MFA");
    private static final Set<String> ONLY_WITH_PASSWORDS = Set.of("PASSWORD", "MUST_CHANGE_PASSWORD");

    private final StatementContext context;
    private final Options options;
    private final boolean isNew;
    private final Instant now;
    private final Map<UserProperty, @Nullable Object> values = new EnumMap<>(UserProperty.class);
    private final Map<String, @Nullable String> parameters = new HashMap<>();

    /// The options that give something a value, rather than clear it.
    private final List<Option> given = new ArrayList<>();

    /// What is kept outside the user's definition.
    private final List<LongConsumer> effects = new ArrayList<>();

    /// Takes all that is left of the options.
    UserEdit(StatementContext context, Options options, boolean isNew) {
        this.context = context;
        this.options = options;
        this.isNew = isNew;
        this.now = context.environment().clock().instant();
        List<Option> all = options.takeRest();
        for (Option option : all) {
            read(option, options.isNull(option) ? Optional.empty() : Optional.of(option));
        }
        all.stream()
                .filter(option -> option.name().matches("RSA_PUBLIC_KEY(_2)?_FP"))
                .forEach(this::checkFingerprint);
    }

    Definition.User applyTo(Definition.User old, String name) {
        Definition.User user = old;
        for (Map.Entry<UserProperty, @Nullable Object> entry : values.entrySet()) {
            user = user.with(entry.getKey(), entry.getValue());
        }
        for (Map.Entry<String, @Nullable String> entry : parameters.entrySet()) {
            user = user.withParameter(entry.getKey(), entry.getValue());
        }
        for (Option option : given) {
            if (!suits(user, option.name())) {
                throw Errors.refused(
                        option.position(),
                        "Cannot set %s on a user with TYPE = %s.".formatted(option.name(), user.type()));
            }
        }
        if (user.text(UserProperty.LOGIN_NAME) == null) {
            user = user.with(UserProperty.LOGIN_NAME, name.toUpperCase(Locale.ROOT));
        }
        return user.text(UserProperty.DISPLAY_NAME) == null ? user.with(UserProperty.DISPLAY_NAME, name) : user;
    }

    /// Does the rest, in the commit that has stored the user's new definition.
    void finish(Change change, CatalogObject user) {
        var definition = (Definition.User) user.definition();
        Users users = context.catalog().users();
        String loginName = Objects.requireNonNull(definition.text(UserProperty.LOGIN_NAME));
        if (users.findByLogin(user.parentId(), loginName)
                .filter(holder -> holder.id() != user.id())
                .isPresent()) {
            throw Errors.compilation(
                    ErrorCode.OBJECT_EXISTS, "Login name '%s' is already in use.".formatted(loginName));
        }
        users.register(user);
        effects.forEach(effect -> effect.accept(user.id()));
        if (definition.flag(UserProperty.DISABLED)) {
            context.catalog().accessTokens().disableAll(user.id());
        }
        definition.networkPolicyId().ifPresent(id -> NetworkPolicyDdl.requireLive(change, id));
        new NetworkPolicyDdl(context).requireStillAdmitted(change);
    }

    /// Whether a user of this type has the property.
    public static boolean suits(Definition.User user, String property) {
        return (user.takesSecondFactor() || !ONLY_FOR_PEOPLE.contains(property))
                && (user.takesPassword() || !ONLY_WITH_PASSWORDS.contains(property));
    }

    /// @param value empty for NULL
    private void read(Option option, Optional<Option> value) {
        switch (option.name()) {
            case "LOGIN_NAME" -> put(option, text(value).map(text -> text.toUpperCase(Locale.ROOT)));
            case "DISPLAY_NAME", "FIRST_NAME", "MIDDLE_NAME", "LAST_NAME", "EMAIL" -> put(option, text(value));
            case "DISABLED", "MUST_CHANGE_PASSWORD" ->
                put(option, value.map(options::flag).filter(set -> set));
            case "TYPE" -> put(option, value.map(this::type).filter(type -> !type.equals("PERSON")));
            case "DEFAULT_ROLE", "DEFAULT_WAREHOUSE" -> put(option, value.flatMap(set -> name(options, set)));
            case "DEFAULT_NAMESPACE" ->
                put(option, value.filter(set -> !options.text(set).isEmpty()).map(this::namespace));
            case "DEFAULT_SECONDARY_ROLES" ->
                put(
                        option,
                        value.filter(set -> options.choices(set, List.of("ALL")).isEmpty())
                                .map(_ -> Definition.User.NO_ROLES));
            case "RSA_PUBLIC_KEY", "RSA_PUBLIC_KEY_2" -> {
                put(option, value.map(this::publicKey).map(PublicKeys::text));
                value.ifPresent(_ -> values.put(UserProperty.valueOf(option.name() + "_LAST_SET_TIME"), now));
            }
            case "RSA_PUBLIC_KEY_FP", "RSA_PUBLIC_KEY_2_FP" -> {
                // Checked against the key, once that has been read.
            }
            case "NETWORK_POLICY" ->
                values.put(
                        UserProperty.NETWORK_POLICY_ID,
                        value.map(set -> new NetworkPolicyDdl(context).idOf(options, set))
                                .orElse(null));
            case "DAYS_TO_EXPIRY" -> values.put(UserProperty.EXPIRES_AT, after(value, ChronoUnit.DAYS));
            case "MINS_TO_BYPASS_MFA" -> {
                values.put(UserProperty.BYPASS_MFA_UNTIL, after(value, ChronoUnit.MINUTES));
                value.ifPresent(given::add);
            }
            case "MINS_TO_UNLOCK" -> {
                Instant until = after(value, ChronoUnit.MINUTES);
                effects.add(id -> context.catalog().users().lockUntil(id, until));
            }
            case "PASSWORD" -> {
                Optional<String> hash = value.map(this::password)
                        .filter(text -> !text.isEmpty())
                        .map(text -> Passwords.hashAcceptable(text, isNew));
                hash.ifPresent(_ -> given.add(option));
                effects.add(id -> context.catalog().users().setPasswordHash(id, hash.orElse(null), now));
            }
            case "DISABLE_MFA" ->
                value.filter(options::flag).ifPresent(_ -> {
                    given.add(option);
                    effects.add(context.catalog().secondFactors()::remove);
                });
            case "DEFAULT_MFA_METHOD" -> requireOnly(value, Totp.NAME);
            case "ALLOWED_INTERFACES" -> requireOnly(value, "ALL");
            default -> {
                SessionParameter parameter = SessionParameter.named(option.name())
                        .orElseThrow(() -> SqlException.unsupported(option.position(), option.name()));
                parameters.put(
                        parameter.name(),
                        value.map(options::text).map(parameter::validate).orElse(null));
            }
        }
    }

    /// The name of an object of the account. A string is read as SQL would read it.
    static Optional<String> name(Options options, Option option) {
        String text = options.text(option);
        return option.value() instanceof Option.Word ? Optional.of(text) : Sessions.name(text);
    }

    private void put(Option option, Optional<?> value) {
        values.put(UserProperty.valueOf(option.name()), value.orElse(null));
        value.ifPresent(_ -> given.add(option));
    }

    private Optional<String> text(Optional<Option> value) {
        return value.map(option -> {
                    String text = options.text(option);
                    if (text.length() > MAX_TEXT_LENGTH) {
                        throw invalid(option, "it has more than %d characters".formatted(MAX_TEXT_LENGTH));
                    }
                    return text;
                })
                .filter(text -> !text.isEmpty());
    }

    private String type(Option option) {
        String type = options.choice(option, List.of("PERSON", "SERVICE", "LEGACY_SERVICE", "SERVICE_AGENT"));
        if (type.equals("SERVICE_AGENT")) {
            throw options.unsupportedValue(option);
        }
        return type;
    }

    private String namespace(Option option) {
        List<String> parts = option.value() instanceof Option.Word word
                ? context.planner().nameParts(word.name())
                : SqlParser.DEFAULT.objectName(options.text(option)).texts();
        if (parts.size() > 2) {
            throw Options.invalid(option, options.text(option));
        }
        return Spelling.qualified(parts);
    }

    /// A bare word would lose its case.
    private String password(Option option) {
        if (option.value() instanceof Option.Constant) {
            return options.text(option);
        }
        if (option.value() instanceof Option.Word(var _, ObjectName.Parts name)
                && name.parts().size() == 1
                && name.parts().getFirst().quoted()
                && !context.settings().flag(SessionParameter.QUOTED_IDENTIFIERS_IGNORE_CASE)) {
            return name.parts().getFirst().text();
        }
        throw invalid(option, "it must be in single quotes");
    }

    /// What was given is not quoted, since it may be the private key.
    private RSAPublicKey publicKey(Option option) {
        return PublicKeys.parse(options.text(option))
                .orElseThrow(() -> invalid(
                        option, "it is not an RSA public key of at least %d bits".formatted(PublicKeys.MIN_BITS)));
    }

    private void checkFingerprint(Option option) {
        Object key = values.get(UserProperty.valueOf(option.name().replace("_FP", "")));
        String actual = key == null
                ? null
                : PublicKeys.fingerprint(PublicKeys.parse(key.toString()).orElseThrow());
        if (!Objects.equals(actual, options.textOrNull(option))) {
            throw invalid(option, "it is not the fingerprint of a key that the statement sets");
        }
    }

    /// Null for a count of 0.
    private @Nullable Instant after(Optional<Option> count, ChronoUnit unit) {
        return count.map(option -> options.number(option, 0, MAX_COUNT))
                .filter(number -> number > 0)
                .map(number -> now.plus(number, unit))
                .orElse(null);
    }

    private void requireOnly(Optional<Option> value, String honoured) {
        value.filter(option -> !Lists.map(options.texts(option), text -> text.toUpperCase(Locale.ROOT))
                        .equals(List.of(honoured)))
                .ifPresent(option -> {
                    throw SqlException.unsupported(option.position(), option.name() + " other than " + honoured);
                });
    }

    private static SqlException invalid(Option option, String why) {
        return SqlException.compilation(
                ErrorCode.INVALID_PARAMETER_VALUE,
                option.value().position(),
                "invalid value for parameter '%s': %s".formatted(option.name(), why));
    }
}
