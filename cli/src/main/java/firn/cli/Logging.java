package firn.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.filter.ThresholdFilter;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.Layout;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.util.FileSize;
import firn.sql.Traces;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.LoggerFactory;

/// Sends warnings to standard error in every process, until a server turns them to its log file.
public final class Logging extends ContextAwareBase implements Configurator {
    private static final String LINE = "%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level [%thread] %logger{0}: %msg%n";
    private static final String MAX_FILE_SIZE = "20MB";
    private static final int OLD_FILES = 4;

    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        var console = new ConsoleAppender<ILoggingEvent>();
        console.setTarget("System.err");
        use(loggers, start(loggers, console, asText(new PatternLayout())));
        // They warn of what Firn does on purpose.
        List.of("org.apache.spark.scheduler.FairSchedulableBuilder", "org.apache.hadoop.util.NativeCodeLoader")
                .forEach(name -> loggers.getLogger(name).setLevel(Level.ERROR));
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /// @param log gets no failure's message that could quote a user's value
    /// @param incidents gets everything
    static void toFiles(Path log, Path incidents) {
        toFiles(log, incidents, false);
    }

    /// @param isJson for the log, which then goes to standard output too
    static void toFiles(Path log, Path incidents, boolean isJson) {
        var loggers = (LoggerContext) LoggerFactory.getILoggerFactory();
        use(loggers, start(loggers, rolling(loggers, log), isJson ? new JsonLines() : asText(new WithoutValues())));
        if (isJson) {
            loggers.getLogger(org.slf4j.Logger.ROOT_LOGGER_NAME)
                    .addAppender(start(loggers, new ConsoleAppender<>(), new JsonLines()));
        }
        var inFull = start(loggers, rolling(loggers, incidents), asText(new PatternLayout()));
        var onlyWarnings = new ThresholdFilter();
        onlyWarnings.setLevel(Level.WARN.toString());
        onlyWarnings.start();
        inFull.addFilter(onlyWarnings);
        loggers.getLogger(org.slf4j.Logger.ROOT_LOGGER_NAME).addAppender(inFull);
        loggers.getLogger("firn").setLevel(Level.INFO);
        Thread.setDefaultUncaughtExceptionHandler(
                (_, failure) -> loggers.getLogger("firn").error("A thread ended", failure));
    }

    private static final class WithoutValues extends PatternLayout {
        @Override
        public void setPattern(String pattern) {
            super.setPattern(pattern + "%nopex");
        }

        @Override
        public String doLayout(ILoggingEvent event) {
            return super.doLayout(event)
                    + (event.getThrowableProxy() instanceof ThrowableProxy proxy
                            ? Traces.withoutValues(proxy.getThrowable())
                            : "");
        }
    }

    private static RollingFileAppender<ILoggingEvent> rolling(LoggerContext loggers, Path file) {
        var appender = new RollingFileAppender<ILoggingEvent>();
        appender.setContext(loggers);
        appender.setFile(file.toString());

        var rolling = new FixedWindowRollingPolicy();
        rolling.setContext(loggers);
        rolling.setParent(appender);
        rolling.setFileNamePattern(file.toString().replaceAll("[%()]", "\\\\$0") + ".%i");
        rolling.setMaxIndex(OLD_FILES);
        rolling.start();
        appender.setRollingPolicy(rolling);

        var trigger = new SizeBasedTriggeringPolicy<ILoggingEvent>();
        trigger.setContext(loggers);
        trigger.setMaxFileSize(FileSize.valueOf(MAX_FILE_SIZE));
        trigger.start();
        appender.setTriggeringPolicy(trigger);
        return appender;
    }

    private static PatternLayout asText(PatternLayout layout) {
        layout.setPattern(LINE);
        return layout;
    }

    private static Appender<ILoggingEvent> start(
            LoggerContext loggers, OutputStreamAppender<ILoggingEvent> appender, Layout<ILoggingEvent> layout) {
        layout.setContext(loggers);
        layout.start();
        var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
        encoder.setContext(loggers);
        encoder.setLayout(layout);
        encoder.setCharset(StandardCharsets.UTF_8);
        encoder.start();
        appender.setContext(loggers);
        appender.setEncoder(encoder);
        appender.start();
        return appender;
    }

    private static void use(LoggerContext loggers, Appender<ILoggingEvent> appender) {
        Logger root = loggers.getLogger(org.slf4j.Logger.ROOT_LOGGER_NAME);
        root.detachAndStopAllAppenders();
        root.addAppender(appender);
        root.setLevel(Level.WARN);
        // The clouds' libraries may quote a request, credentials and all. A statement reports their failures.
        loggers.getLogger("com.azure").setLevel(Level.OFF);
        loggers.getLogger("reactor").setLevel(Level.OFF);
        loggers.getLogger("software.amazon").setLevel(Level.OFF);
    }
}
