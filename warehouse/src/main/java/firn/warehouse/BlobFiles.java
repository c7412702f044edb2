package firn.warehouse;

import firn.kernel.ExchangeFile;
import firn.kernel.KernelSession;
import firn.kernel.emit.EmittedQuery;
import firn.kernel.emit.StagedTable;
import firn.sql.Lists;
import firn.storage.Leftovers;
import firn.warehouse.api.Blob;
import firn.warehouse.api.Blobs;
import firn.warehouse.api.Task;
import firn.warehouse.write.NewObjects;
import firn.warehouse.write.Workshop;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// The local files of one task's blobs, which go when this is closed.
final class BlobFiles implements AutoCloseable {
    /// Of one task's kept blobs, so many bytes travel in its reply.
    private static final long INLINE_BYTES = 1 << 20;

    private final Workshop workshop;
    private final List<Path> made = new ArrayList<>();

    BlobFiles(Workshop workshop) {
        this.workshop = workshop;
    }

    Path newFile() {
        made.add(workshop.newScratchFile());
        return made.getLast();
    }

    StagedTable read(Blobs input) {
        return ExchangeFile.read(
                input.types(),
                Lists.map(
                        input.blobs(),
                        blob -> new ExchangeFile(
                                localize(blob), blob.bucket(), blob.rowCount(), blob.encodings(), blob.ranges())));
    }

    /// @param roomBytes for those that stay on this node's disk; the others go to the object store
    List<Blob> write(Task.Export task, KernelSession session, EmittedQuery query, NewObjects objects, long roomBytes) {
        try {
            long room = task.isKept() ? INLINE_BYTES : roomBytes;
            List<Blob> blobs = new ArrayList<>();
            for (ExchangeFile file :
                    ExchangeFile.write(session, query, task.buckets() > 1, Files.createDirectory(newFile()))) {
                long size = Files.size(file.path());
                room -= size;
                Blob.Content content = room < 0
                        ? new Blob.Stored(objects.putBlob(file.path()))
                        : task.isKept()
                                ? new Blob.Inline(Files.readAllBytes(file.path()))
                                : new Blob.Local(file.path().toString());
                blobs.add(new Blob(file.bucket(), file.rowCount(), size, file.encodings(), file.ranges(), content));
            }
            return blobs;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path localize(Blob blob) {
        try {
            return switch (blob.content()) {
                case Blob.Local local -> Path.of(local.path());
                case Blob.Inline inline -> Files.write(newFile(), inline.bytes());
                case Blob.Stored stored -> {
                    Path file = newFile();
                    try (InputStream content = stored.object().open(workshop.store())) {
                        Files.copy(content, file);
                    }
                    yield file;
                }
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        made.forEach(Leftovers::delete);
    }
}
