package firn.warehouse;

import firn.planner.table.CounterSource;
import firn.sql.DeepStack;
import firn.warehouse.api.Line;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import firn.warehouse.api.Wire;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;

/// Takes tasks and cancels on the loopback interface, from whoever knows the secret. Each line has its own thread.
final class TaskServer implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(TaskServer.class.getName());

    private final Warehouse warehouse;
    private final String secret;
    private final Runnable whenBroken;
    private final RunningTasks tasks = new RunningTasks();
    private final ThreadFactory threads = DeepStack.threads("task");
    private final Map<Socket, Thread> lines = new ConcurrentHashMap<>();
    private final Thread caller = Thread.ofPlatform().name("calls").daemon().unstarted(this::takeCalls);
    private final ServerSocket server;

    /// @param whenBroken is run once a task that broke the kernel has been answered, or if no call can be taken
    TaskServer(Warehouse warehouse, String secret, Runnable whenBroken) throws IOException {
        this.warehouse = warehouse;
        this.secret = secret;
        this.whenBroken = whenBroken;
        server = Line.listen();
        caller.start();
    }

    int port() {
        return server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    /// Once it is closed, does what the end of a process would: hangs up, stops every task and frees the warehouse.
    void dismantle() throws IOException, InterruptedException {
        caller.join();
        Map<Socket, Thread> open = Map.copyOf(lines);
        for (Socket socket : open.keySet()) {
            socket.close();
        }
        tasks.cancelAll();
        for (Thread thread : open.values()) {
            thread.join();
        }
        warehouse.close();
    }

    private void takeCalls() {
        try {
            while (true) {
                Socket socket = server.accept();
                Thread thread = threads.newThread(() -> serve(socket));
                lines.put(socket, thread);
                thread.start();
            }
        } catch (IOException | OutOfMemoryError failure) {
            if (!server.isClosed()) {
                LOG.log(Level.ERROR, "No more tasks can be taken", failure);
                whenBroken.run();
            }
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            Line line = Line.answer(socket, secret);
            while (!warehouse.isBroken()) {
                line.send(
                        switch (Wire.decode(line.receive(), Line.Opening.class)) {
                            case Line.Runs(String taskId) ->
                                Wire.encode(run(taskId, line.receive(), new Conversation(line)), Reply.class);
                            case Line.Cancels(String taskId) -> {
                                tasks.cancel(taskId);
                                yield new byte[0];
                            }
                            case Line.Resizes(int nodes) -> {
                                warehouse.resize(nodes);
                                yield new byte[0];
                            }
                        });
                line.flush();
            }
        } catch (IOException _) {
            // The caller has hung up, or is a stranger.
        } finally {
            lines.remove(socket);
            if (warehouse.isBroken()) {
                whenBroken.run();
            }
        }
    }

    private Reply run(String taskId, byte[] request, CounterSource counters) {
        return Failures.asReply(
                taskId,
                () -> tasks.run(
                        taskId,
                        cancellation -> warehouse.run(Wire.decode(request, Task.class), cancellation, counters)));
    }
}
