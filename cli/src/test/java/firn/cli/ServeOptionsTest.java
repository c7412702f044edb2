package firn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.services.StartupException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/// Nothing here listens: the data folder is a file, at which a server that passed the checks would stop.
class ServeOptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --host=0.0.0.0                                      | or else --allow-unencrypted
            --trusted-proxies=10.0.0.0/8,balancer               | balancer is neither an address nor a range
            --drain-timeout=-1                                  | must be from 0
            --log-format=xml                                    | must be text or json
            --peer-host=0.0.0.0                                 | not an address that other servers can call
            --peer-port=65536                                   | must be from 0 to 65535
            --tls-cert=FILE                                     | need each other
            --tls-cert=FILE --tls-key=FILE                      | has no certificate in PEM
            --tls-cert=FILE.missing --tls-key=FILE              | is missing or cannot be read
            --oidc-issuer=http://127.0.0.1                      | need each other
            --oidc-issuer=http://issuer.invalid --oidc-audience=a | neither an https URL nor on loopback
            """)
    void whatIsUnsafeOrIncompleteIsRefused(String flags, String message, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "text");
        var command = CommandLine.populateCommand(
                new ServeCommand(),
                (flags + " --data=FILE").replace("FILE", file.toString()).split(" ", -1));
        assertThatThrownBy(command::call).isInstanceOf(StartupException.class).hasMessageContaining(message);
    }

    @Test
    void onlyTheFlagAllowsPlainHttpBeyondLoopback() {
        InetAddress beyond = InetAddress.ofLiteral("192.0.2.1");
        assertThat(new TlsOptions().context(InetAddress.ofLiteral("::1"))).isNull();
        assertThatThrownBy(() -> new TlsOptions().context(beyond)).isInstanceOf(StartupException.class);
        assertThat(CommandLine.populateCommand(new TlsOptions(), "--allow-unencrypted")
                        .context(beyond))
                .isNull();
    }
}
