package firn.cli;

import firn.catalog.Catalog;
import firn.catalog.User;
import firn.services.Installation;
import firn.services.StartupException;
import firn.services.session.Recovery;
import firn.services.session.Sessions;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `firn recover`: lets a user log in again, whether or not the server is running.
@Command(
        name = "recover",
        description = "Give a user that cannot log in a new password (FIRN_ADMIN_PASSWORD, or a generated one).",
        sortOptions = false)
final class RecoverCommand implements Callable<Integer> {
    @Mixin
    private DataOption data = new DataOption();

    @Option(
            names = "--account",
            paramLabel = "NAME",
            defaultValue = "${env:FIRN_ACCOUNT:-" + Installation.ACCOUNT + "}",
            description = "The user's account (FIRN_ACCOUNT; default: FIRN).")
    private String account = "";

    @Option(
            names = "--user",
            paramLabel = "NAME",
            defaultValue = "${env:FIRN_USER:-" + Installation.ADMIN + "}",
            description = "The user's name, as in SQL (FIRN_USER; default: ADMIN).")
    private String name = "";

    @Option(
            names = "--lift-network-policy",
            defaultValue = "${env:FIRN_LIFT_NETWORK_POLICY:-false}",
            description = "Also unset the account's network policy, for all of its users (FIRN_LIFT_NETWORK_POLICY).")
    private boolean liftsPolicy;

    @Override
    public Integer call() {
        try (Catalog catalog = data.joinCatalog()) {
            User found = catalog.users()
                    .find(account.toUpperCase(Locale.ROOT), Sessions.name(name).orElse(""))
                    .orElseThrow(() -> new StartupException("Account %s has no user %s.".formatted(account, name)));
            User user = Recovery.reset(
                    catalog,
                    found,
                    AdminPassword.choose(System.out, "The new password of " + found.name()),
                    liftsPolicy);
            System.out.printf(
                    "Log in to account %s as %s, with the new password.%n", user.accountName(), user.loginName());
            if (user.networkPolicyId().isPresent()) {
                System.out.println("The account's network policy still applies. --lift-network-policy unsets it.");
            }
            return CommandLine.ExitCode.OK;
        }
    }
}
