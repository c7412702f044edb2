package firn.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import firn.warehouse.api.Launcher;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Optional;
import java.util.concurrent.ExecutionException;

/// Runs a warehouse on threads of this process, which isolates nothing. It lets one rehearsal record the code of the
/// services and of warehouses together, and spares tests a process.
public final class SameJvm extends Process {
    private final Pipe orders = Pipe.open();
    private final Pipe answers = Pipe.open();
    private final OutputStream input = Channels.newOutputStream(orders.sink());
    private final Thread thread = Thread.ofPlatform().daemon().unstarted(this::serve);

    private SameJvm() throws IOException {}

    public static Launcher launcher() {
        return (_, _) -> {
            var warehouse = new SameJvm();
            warehouse.thread.start();
            return warehouse;
        };
    }

    private void serve() {
        try (var parent = new PrintStream(Channels.newOutputStream(answers.sink()), false, UTF_8);
                InputStream received = Channels.newInputStream(orders.source())) {
            Optional<TaskServer> server = WarehouseMain.serve(received, parent, this::destroy);
            if (server.isPresent()) {
                server.get().dismantle();
            }
        } catch (IOException | InterruptedException | ExecutionException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public OutputStream getOutputStream() {
        return input;
    }

    @Override
    public InputStream getInputStream() {
        return Channels.newInputStream(answers.source());
    }

    @Override
    public InputStream getErrorStream() {
        return InputStream.nullInputStream();
    }

    @Override
    public int waitFor() throws InterruptedException {
        thread.join();
        return 0;
    }

    @Override
    public int exitValue() {
        if (thread.isAlive()) {
            throw new IllegalThreadStateException("The warehouse is running");
        }
        return 0;
    }

    @Override
    public boolean isAlive() {
        return thread.isAlive();
    }

    @Override
    public void destroy() {
        try {
            input.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
