package firn.services.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.storage.StoreLocation;
import firn.warehouse.api.Launcher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkersTest {
    @Test
    void aSpareThatCannotStartIsNotStartedOverAndOver(@TempDir Path folder) {
        var launches = new AtomicInteger();
        Launcher broken = (_, _) -> {
            launches.incrementAndGet();
            throw new IOException("no such program");
        };
        var config = new ComputeConfig(StoreLocation.Folder.of(folder.resolve("objects")), folder, broken, 1L << 30, 0);
        try (var workers = new Workers(config, null)) {
            for (int tick = 0; tick < 5; tick++) {
                workers.keepSpares(0);
                workers.spareStarted().exceptionally(_ -> null).join();
            }
            assertThat(launches).hasValue(1);

            assertThatThrownBy(workers.take().process()::join).isInstanceOf(CompletionException.class);
            assertThat(launches).as("a statement still gets its try").hasValue(2);
        }
    }
}
