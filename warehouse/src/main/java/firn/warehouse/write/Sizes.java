package firn.warehouse.write;

import firn.warehouse.api.WarehouseConfig;
import firn.warehouse.spread.Drill;

/// How a warehouse divides its writing and loading, so that it stays within its memory.
///
/// @param slots how many pieces are worked on at once, over all tasks
/// @param partitionBytes the size that a partition's file should have
/// @param pieceBytes the uncompressed size of a piece
/// @param maxRecordBytes the longest record of a staged file
/// @param minPartitions into which rows are cut, however few they are
public record Sizes(int slots, long partitionBytes, int pieceBytes, int maxRecordBytes, int minPartitions) {
    private static final long MEGABYTE = 1 << 20;
    private static final long PARTITION_BYTES = 16 * MEGABYTE;

    /// Typical rows compress to about a third.
    private static final long PIECE_BYTES = 56 * MEGABYTE;

    private static final long KERNEL_BYTES_PER_SLOT = 384 * MEGABYTE;
    private static final long MAX_RECORD_BYTES = 256 * MEGABYTE;

    public static Sizes of(WarehouseConfig config) {
        // One more than the cores, since a piece also waits for the disk.
        int slots = Math.clamp(
                config.kernelBytes() / KERNEL_BYTES_PER_SLOT,
                1,
                Runtime.getRuntime().availableProcessors() + 1);
        long heapShare = config.heapBytes() / (3L * slots);
        long pieceBytes = Math.min(PIECE_BYTES, Math.min(heapShare, config.kernelBytes() / (8L * slots)));
        return new Sizes(
                slots,
                PARTITION_BYTES,
                (int) pieceBytes,
                (int) Math.min(MAX_RECORD_BYTES, heapShare),
                Drill.IS_ON ? 3 : 1);
    }
}
