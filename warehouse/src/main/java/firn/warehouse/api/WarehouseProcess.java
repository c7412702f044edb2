package firn.warehouse.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import firn.planner.table.CounterSource;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;

/// A warehouse's operating-system process, as the services see it. Safe for many threads.
public final class WarehouseProcess extends TaskRunner implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration ORDER_TIMEOUT = Duration.ofSeconds(30);
    private static final int SECRET_BYTES = 32;
    private static final int MAX_IDLE_LINES = 32;
    private static final CounterSource.Block NO_VALUES = new CounterSource.Block(0, 0);

    private final Process process;
    private final int port;
    private final String secret;
    private final CounterSource counters;
    private final BlockingDeque<Line> idle = new LinkedBlockingDeque<>(MAX_IDLE_LINES);

    private WarehouseProcess(Process process, int port, String secret, CounterSource counters) {
        this.counters = counters;
        this.process = process;
        this.port = port;
        this.secret = secret;
    }

    /// Starts a process, and waits until it takes tasks. It ends when this process does.
    public static WarehouseProcess start(WarehouseConfig config, Launcher launcher, CounterSource counters) {
        byte[] random = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(random);
        String secret = HexFormat.of().formatHex(random);
        try {
            Path cache = Files.createDirectories(Path.of(config.cacheFolder()).toAbsolutePath());
            // On a POSIX file system, only its owner may enter a temporary directory.
            Path folder = Files.createTempDirectory(cache.toRealPath(), Wire.Startup.FOLDER_PREFIX);
            Process process = launcher.launch(config, folder);
            return new WarehouseProcess(
                    process, handshake(process, new Wire.Startup(config, folder.toString(), secret)), secret, counters);
        } catch (IOException e) {
            throw new WarehouseDiedException("The warehouse process did not start; its log may have the cause", e);
        }
    }

    @Override
    public void cancel(String taskId) {
        order(new Line.Cancels(taskId));
    }

    /// Does not wait for the nodes, and never throws. Without a cluster it changes nothing.
    public void resize(int nodes) {
        order(new Line.Resizes(nodes));
    }

    private void order(Line.Opening order) {
        try (Line line = call()) {
            line.limitWaiting(ORDER_TIMEOUT);
            line.send(Wire.encode(order, Line.Opening.class));
            line.receive();
        } catch (IOException _) {
            // A process that cannot be told to stop a task must not go on running it.
            process.destroyForcibly();
        }
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public long pid() {
        return process.pid();
    }

    /// Stops the process and waits for it. Running tasks throw [WarehouseDiedException].
    @Override
    public void close() {
        try {
            process.getOutputStream().close();
            for (Line line = idle.poll(); line != null; line = idle.poll()) {
                line.close();
            }
            if (!process.waitFor(STOP_TIMEOUT)) {
                process.destroyForcibly().waitFor(STOP_TIMEOUT);
            }
        } catch (IOException _) {
            process.destroyForcibly();
        } catch (InterruptedException _) {
            process.destroyForcibly();
            Thread.currentThread().interrupt();
        }
    }

    /// The secret goes over standard input, where other users cannot see it. The process answers with its port.
    private static int handshake(Process process, Wire.Startup startup) throws IOException {
        CompletableFuture<Void> started = new CompletableFuture<>();
        var _ = started.orTimeout(START_TIMEOUT.toSeconds(), TimeUnit.SECONDS).whenComplete((_, failure) -> {
            if (failure != null) {
                process.destroyForcibly();
            }
        });
        try {
            OutputStream input = process.getOutputStream();
            input.write(Wire.encode(startup, Wire.Startup.class));
            input.write('\n');
            input.flush();
            int port = Integer.parseInt(process.inputReader(UTF_8).readLine());
            started.complete(null);
            return port;
        } catch (IOException | NumberFormatException e) {
            started.completeExceptionally(e);
            throw new IOException("The process named no port", e);
        }
    }

    @Override
    public Reply exchange(String taskId, byte[] request) {
        List<RuntimeException> refusals = new ArrayList<>();
        Reply reply;
        try {
            reply = converse(taskId, request, refusals);
        } catch (IOException e) {
            process.destroyForcibly();
            close();
            throw new WarehouseDiedException("The warehouse process ended while it ran a statement", e);
        }
        if (reply instanceof Reply.Failed && !refusals.isEmpty()) {
            throw refusals.getFirst();
        }
        return reply;
    }

    /// @param refusals gains the reasons for which the task was given no sequence values
    private Reply converse(String taskId, byte[] request, List<RuntimeException> refusals) throws IOException {
        Line kept = idle.pollFirst();
        Line line = kept == null ? call() : kept;
        boolean isReusable = false;
        try {
            line.send(Wire.encode(new Line.Runs(taskId), Line.Opening.class));
            line.send(request);
            Reply reply = Wire.decode(line.receive(), Reply.class);
            while (reply instanceof Reply.Question question) {
                line.send(Wire.encode(answer(question, refusals), CounterSource.Block.class));
                reply = Wire.decode(line.receive(), Reply.class);
            }
            isReusable = true;
            return reply;
        } finally {
            if (!isReusable || !idle.offerFirst(line)) {
                line.close();
            }
        }
    }

    private CounterSource.Block answer(Reply.Question question, List<RuntimeException> refusals) {
        try {
            return switch (question) {
                case Reply.Takes takes -> counters.take(takes.counter(), takes.count());
                case Reply.GivesBack back -> {
                    counters.giveBack(back.counter(), back.unused());
                    yield NO_VALUES;
                }
            };
        } catch (RuntimeException e) {
            // The task is still waiting, and must end before its failure is reported.
            if (question instanceof Reply.Takes) {
                refusals.add(e);
            }
            return NO_VALUES;
        }
    }

    private Line call() throws IOException {
        if (!process.isAlive()) {
            // Its port may be someone else's by now.
            throw new IOException("The process has ended with status " + process.exitValue());
        }
        return Line.call(port, secret);
    }
}
