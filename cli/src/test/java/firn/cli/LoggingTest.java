package firn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

class LoggingTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailuresMessagesStayOutOfTheLogUnlessTheySpeakOfTheMachine(boolean isJson, @TempDir Path folder)
            throws IOException {
        Path log = folder.resolve("server.log");
        Path incidents = folder.resolve("incidents.log");
        var failure = new SqlException(ErrorCode.INTERNAL_ERROR, "value-1", null, new NumberFormatException("value-2"));
        failure.addSuppressed(
                new IllegalStateException("value-3", new SqlException(ErrorCode.STORAGE_FAILURE, "disk full")));
        Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
        try {
            Logging.toFiles(log, incidents, isJson);
            LoggerFactory.getLogger(LoggingTest.class).error("Incident 7", failure);
        } finally {
            new Logging().configure((LoggerContext) LoggerFactory.getILoggerFactory());
            Thread.setDefaultUncaughtExceptionHandler(handler);
        }

        assertThat(Files.readString(log))
                .contains("Incident 7", "INTERNAL_ERROR", "NumberFormatException", "LoggingTest.java", "disk full")
                .doesNotContain("value-");
        assertThat(Files.readString(incidents)).contains("Incident 7", "value-1", "value-2", "value-3");
    }
}
