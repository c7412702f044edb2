package firn.services.statement.account;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.catalog.Snapshot;
import firn.catalog.User;
import firn.services.reply.Outcome;
import firn.services.session.AddressRange;
import firn.services.session.Standing;
import firn.services.statement.Change;
import firn.services.statement.Errors;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Alterations;
import firn.services.statement.ddl.Lifecycle;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Alteration;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Option;
import firn.sql.tree.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// Network policies, and putting them in force. No statement may shut out the session that runs it.
public record NetworkPolicyDdl(StatementContext context) {
    public static final String PARAMETER = "NETWORK_POLICY";
    public static final Listing<Located> SHOW = new Listing<Located>()
            .timestamp("created_on", Located::createdAt)
            .text("name", Located::name)
            .text("comment", Located::comment)
            .number(
                    "entries_in_allowed_ip_list",
                    policy -> Objects.requireNonNullElse(of(policy.object()).allowed(), List.of())
                            .size())
            .number(
                    "entries_in_blocked_ip_list",
                    policy -> of(policy.object()).blocked().size())
            .number("entries_in_allowed_network_rules", _ -> 0)
            .number("entries_in_blocked_network_rules", _ -> 0);

    private static final String ALLOWED = "ALLOWED_IP_LIST";
    private static final String BLOCKED = "BLOCKED_IP_LIST";
    private static final int MAX_ENTRIES = 5_000;

    public Outcome create(Statement.CreateAccessObject create) {
        List<String> name = context.fullName(ObjectKind.NETWORK_POLICY, create.name(), "CREATE NETWORK POLICY");
        var options = new Options(context.planner(), create.options());
        Definition policy = lists(options).apply(new Definition.NetworkPolicy(null, List.of()));
        var draft = new Lifecycle.Draft(ObjectKind.NETWORK_POLICY, name, create.ifExists(), options.comment(), policy);
        options.refuseRest();
        return new Lifecycle(context).create(draft, NetworkPolicyDdl::requireUnattached);
    }

    public Outcome alter(List<String> name, Options options) {
        UnaryOperator<Definition.NetworkPolicy> lists = lists(options);
        Optional<Option> comment = options.take("COMMENT");
        String text = comment.map(options::textOrNull).orElse(null);
        options.refuseRest();
        return context.commit(change -> {
            CatalogObject old = change.names().require(ObjectKind.NETWORK_POLICY, name);
            change.commit()
                    .alter(old.withDefinition(lists.apply(of(old)))
                            .withComment(comment.isPresent() ? text : old.comment()));
            requireStillAdmitted(change);
            return context.executed();
        });
    }

    public static boolean attaches(Alteration alteration) {
        return Alterations.properties(alteration).orElse(List.of()).contains(PARAMETER);
    }

    public Outcome attachToAccount(List<String> name, Options options) {
        Optional<Long> policyId = options.take(PARAMETER)
                .filter(option -> !options.isNull(option))
                .map(option -> idOf(options, option));
        options.refuseRest();
        return context.commit(change -> {
            policyId.ifPresent(id -> {
                requireLive(change, id);
                requireAdmitted(change, id);
            });
            CatalogObject account = change.names().require(ObjectKind.ACCOUNT, name);
            change.commit()
                    .alter(account.withDefinition(
                            ((Definition.Account) account.definition()).withNetworkPolicy(policyId.orElse(null))));
            return context.executed();
        });
    }

    public Outcome describe(Definition.NetworkPolicy policy) {
        Map<String, List<String>> lists = new LinkedHashMap<>();
        Optional.ofNullable(policy.allowed()).ifPresent(allowed -> lists.put(ALLOWED, allowed));
        if (!policy.blocked().isEmpty()) {
            lists.put(BLOCKED, policy.blocked());
        }
        return new Listing<Map.Entry<String, List<String>>>()
                .text("name", Map.Entry::getKey)
                .text("value", list -> String.join(",", list.getValue()))
                .of(context, List.copyOf(lists.entrySet()));
    }

    /// The policy that an option names. A role that manages grants could give itself USAGE, and so needs none.
    long idOf(Options options, Option option) {
        String name = UserEdit.name(options, option).orElseThrow(() -> Options.invalid(option, ""));
        return context.names()
                .asManager()
                .require(ObjectKind.NETWORK_POLICY, List.of(name))
                .id();
    }

    static void requireLive(Change change, long policyId) {
        if (change.commit().snapshot().find(policyId).isEmpty()) {
            throw Errors.cannotPerform();
        }
    }

    public static void requireUnattached(Change change, CatalogObject policy) {
        Snapshot snapshot = change.commit().snapshot();
        var account = (Definition.Account)
                snapshot.find(policy.parentId()).orElseThrow().definition();
        if (Objects.equals(account.networkPolicyId(), policy.id())
                || snapshot.children(policy.parentId(), Namespace.USER).stream()
                        .anyMatch(user -> ((Definition.User) user.definition())
                                .networkPolicyId()
                                .equals(Optional.of(policy.id())))) {
            throw Errors.compilation(
                    ErrorCode.CANNOT_PERFORM_OPERATION,
                    "Network policy '%s' is in force for the account or a user. Unset it there first."
                            .formatted(policy.name()));
        }
    }

    void requireStillAdmitted(Change change) {
        context.catalog()
                .users()
                .find(context.session().user().id())
                .flatMap(User::networkPolicyId)
                .ifPresent(id -> requireAdmitted(change, id));
    }

    private void requireAdmitted(Change change, long policyId) {
        String address = context.session().origin().address();
        if (!Standing.admits(change.commit().snapshot(), policyId, address)) {
            throw Errors.compilation(
                    ErrorCode.CANNOT_PERFORM_OPERATION,
                    "The network policy would block this session's own address, %s.".formatted(address));
        }
    }

    private static UnaryOperator<Definition.NetworkPolicy> lists(Options options) {
        boolean setsAllowed = options.has(ALLOWED);
        List<String> allowed = options.take(ALLOWED)
                .filter(option -> !options.isNull(option))
                .map(option -> ranges(options, option))
                .orElse(null);
        Optional<List<String>> blocked =
                options.take(BLOCKED).map(option -> options.isNull(option) ? List.of() : ranges(options, option));
        return old ->
                new Definition.NetworkPolicy(setsAllowed ? allowed : old.allowed(), blocked.orElse(old.blocked()));
    }

    private static List<String> ranges(Options options, Option option) {
        if (option.value() instanceof Option.Items list && list.items().size() > MAX_ENTRIES) {
            throw SqlException.compilation(
                    ErrorCode.LIMIT_EXCEEDED,
                    option.position(),
                    "%s can have at most %d entries.".formatted(option.name(), MAX_ENTRIES));
        }
        List<String> ranges = Lists.map(options.texts(option), String::strip);
        ranges.stream()
                .filter(range -> AddressRange.parse(range).isEmpty())
                .findFirst()
                .ifPresent(range -> {
                    throw Options.invalid(option, range);
                });
        return ranges;
    }

    private static Definition.NetworkPolicy of(CatalogObject policy) {
        return (Definition.NetworkPolicy) policy.definition();
    }
}
