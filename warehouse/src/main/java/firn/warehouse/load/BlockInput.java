package firn.warehouse.load;

import firn.storage.BulkInputStream;
import java.io.IOException;

/// A stream that is written for reading many bytes at a time.
abstract class BlockInput extends BulkInputStream {
    /// Reads at least one byte, or returns -1 at the end.
    abstract int readSome(byte[] out, int offset, int length) throws IOException;

    @Override
    public final int read(byte[] out, int offset, int length) throws IOException {
        return length == 0 ? 0 : readSome(out, offset, length);
    }
}
