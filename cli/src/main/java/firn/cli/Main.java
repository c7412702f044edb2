package firn.cli;

import firn.catalog.UnknownCatalogFormatException;
import firn.cli.client.ClientFailure;
import firn.cli.load.LoadCommand;
import firn.cli.load.LoadRefusal;
import firn.cli.shell.DemoCommand;
import firn.cli.shell.SqlCommand;
import firn.services.StartupException;
import firn.sql.SqlException;
import firn.storage.crypto.RootKeyException;
import java.io.IOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/// The entry point.
@Command(
        name = "firn",
        description = "A data warehouse that speaks Snowflake's protocol and SQL.",
        footer = "%nIn a checkout, ./firn package builds an archive with its own Java runtime.",
        subcommands = {
            ServeCommand.class,
            NodeCommand.class,
            ExecutorCommand.class,
            SqlCommand.class,
            DemoCommand.class,
            LoadCommand.class,
            VerifyCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            RecoverCommand.class,
            RotateRootKeyCommand.class,
            BenchCommand.class,
            RehearseCommand.class
        })
public final class Main {
    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(run(arguments));
    }

    static int run(String... arguments) {
        return new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, _) -> {
                    command.getErr().println("firn: " + explain(failure));
                    return CommandLine.ExitCode.SOFTWARE;
                })
                .execute(arguments);
    }

    /// Rethrows what is a bug.
    private static String explain(Exception failure) throws Exception {
        if (failure instanceof StartupException
                || failure instanceof SqlException
                || failure instanceof ClientFailure
                || failure instanceof LoadRefusal
                || failure instanceof RootKeyException
                || failure instanceof UnknownCatalogFormatException) {
            return String.valueOf(failure.getMessage());
        }
        if (failure instanceof IOException) {
            return failure.toString();
        }
        throw failure;
    }
}
