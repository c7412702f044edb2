package firn.warehouse.load;

import firn.sql.value.Value;
import firn.sql.variant.Variant;
import java.util.List;

/// Takes the records of a piece, in order. For each file, a reader calls [#beginFile], then gives each record's
/// fields or document and accepts or rejects it, and then calls [#endFile].
interface RecordSink {
    /// The record that a reader has just read. It is asked only about records with a fault, during the call that
    /// passes it, so it can work out its answers then.
    interface Source {
        Spot start();

        /// Where a field begins, or the nearest that the format can tell.
        default Spot field(int index) {
            return start();
        }

        /// How many fields a CSV record has, those that are NULL too.
        default int fieldCount() {
            return 0;
        }

        /// As the file spells it.
        String text();
    }

    /// Starts what the piece has of a file.
    ///
    /// @param file its index in the task
    /// @param header the names of a CSV file's fields; empty if it has none
    void beginFile(int file, List<String> header);

    /// A field that is not NULL, in valid UTF-8. The whole of a document, as canonical text, is field 0.
    void field(int index, byte[] utf8, int offset, int length);

    void document(Variant value);

    /// In place of a document, from a format that picks out the wanted fields itself: a value for each of the
    /// reading's. Only a sink that stages them needs them.
    default void cells(Value[] values) {}

    void accept(Source source);

    /// Drops any fields that were given. The reader then goes on with the next record that it can find.
    void reject(Source source, BadRecord fault);

    /// Ends what the piece has of a file.
    ///
    /// @param end what the next piece's spots in this file are counted from
    void endFile(Spot end);
}
