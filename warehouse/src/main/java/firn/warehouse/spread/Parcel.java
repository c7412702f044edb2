package firn.warehouse.spread;

import java.io.Serializable;

/// A part of a blob, as a shuffle carries it.
///
/// @param blob describes it, with the name of its file on the node that made it
@SuppressWarnings("ArrayRecordComponent")
public record Parcel(int bucket, byte[] blob, long offset, byte[] bytes, int checksum) implements Serializable {}
