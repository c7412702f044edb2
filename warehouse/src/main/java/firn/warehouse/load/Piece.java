package firn.warehouse.load;

import java.util.List;

/// Whole records of one or more files, decompressed: about one partition's worth.
final class Piece {
    /// The records of one file. No file has two segments in a piece.
    ///
    /// @param file its index in the task
    /// @param skippedBytes those of the skipped lines, if it starts the file
    record Segment(int file, int start, int end, boolean startsFile, long skippedBytes) {}

    private final byte[] bytes;
    private final List<Segment> segments;

    Piece(byte[] bytes, List<Segment> segments) {
        this.bytes = bytes;
        this.segments = segments;
    }

    byte[] bytes() {
        return bytes;
    }

    /// In order, and none is empty.
    List<Segment> segments() {
        return segments;
    }
}
