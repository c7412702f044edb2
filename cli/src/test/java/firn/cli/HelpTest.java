package firn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

class HelpTest {
    @Test
    void everyCommandExplainsItselfAndAllThatItTakes() {
        List<CommandLine> commands =
                withSubcommands(new CommandLine(Main.class)).toList();
        assertThat(commands).extracting(CommandLine::getCommandName).contains("firn", "sql", "demo", "tpch");
        SoftAssertions.assertSoftly(softly -> {
            for (CommandLine command : commands) {
                String name = command.getCommandSpec().qualifiedName();
                softly.assertThat(String.join(
                                "", command.getCommandSpec().usageMessage().description()))
                        .as(name)
                        .isNotBlank();
                var help = new StringWriter();
                String[] arguments =
                        (name + " --help").substring("firn ".length()).split(" ", -1);
                softly.assertThat(new CommandLine(Main.class)
                                .setOut(new PrintWriter(help))
                                .execute(arguments))
                        .as(name)
                        .isZero();
                softly.assertThat(help.toString()).as(name).contains(name);
                for (ArgSpec argument : command.getCommandSpec().args()) {
                    if (!argument.hidden()) {
                        String label =
                                argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel();
                        softly.assertThat(String.join("", argument.description()))
                                .as(name + " " + label)
                                .isNotBlank();
                    }
                }
            }
        });
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(HelpTest::withSubcommands));
    }
}
