package firn.warehouse.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import firn.kernel.Cancellation;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.storage.StorageErrors;
import firn.warehouse.api.FileEncoding;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.FileFormat.Compression;
import firn.warehouse.api.Task;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The content of one file, decompressed. A text is in UTF-8, and without its byte-order mark and skipped lines.
/// Every failure is a `SqlException` that names the file.
public final class StagedInput extends BlockInput {
    private static final int BUFFER_BYTES = 64 << 10;
    /// Bounds the native buffer that the JDK keeps for each reading thread, and the time between checks for a
    /// cancel.
    private static final int MAX_READ_BYTES = 1 << 20;

    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final Pattern XML_DECLARATION =
            Pattern.compile("<\\?xml\\s[^>]*?encoding\\s*=\\s*[\"']([A-Za-z][\\w.-]*)[\"']");

    private final String name;
    private final Cancellation cancellation;
    private InputStream content;
    private Compression compression = Compression.NONE;
    /// Tells a failure of the store from one of the decompressor above it.
    private boolean storeFailed;

    private long skippedBytes;

    private StagedInput(InputStream stored, String name, Cancellation cancellation) {
        this.name = name;
        this.cancellation = cancellation;
        this.content = buffered(new BlockInput() {
            @Override
            int readSome(byte[] out, int offset, int length) throws IOException {
                storeFailed = true;
                int count = stored.read(out, offset, length);
                storeFailed = false;
                return count;
            }

            @Override
            public void close() throws IOException {
                stored.close();
            }
        });
    }

    /// A file's bytes with only their compression undone.
    public static StagedInput decompressed(InputStream stored, String name) {
        return open(stored, name, FileFormat.Avro.DEFAULTS);
    }

    /// At the file's first record.
    public static StagedInput open(InputStream stored, String name, FileFormat format) {
        return open(stored, name, format, new Cancellation());
    }

    static StagedInput open(Task.StagedFile file, Reading reading) {
        return open(
                file.content().open(reading.workshop().store()), file.name(), reading.format(), reading.cancellation());
    }

    private static StagedInput open(InputStream stored, String name, FileFormat format, Cancellation cancellation) {
        StagedInput input = new StagedInput(stored, name, cancellation);
        try {
            input.begin(format);
            return input;
        } catch (SqlException e) {
            input.close();
            throw e;
        }
    }

    /// The encoding that a file's byte-order mark names.
    public static Optional<FileEncoding> markedEncoding(byte[] head) {
        return Stream.of(
                        FileEncoding.UTF8,
                        FileEncoding.UTF32LE,
                        FileEncoding.UTF32BE,
                        FileEncoding.UTF16LE,
                        FileEncoding.UTF16BE)
                .filter(encoding -> {
                    byte[] mark = BYTE_ORDER_MARK.getBytes(encoding.charset());
                    return Arrays.equals(head, 0, Math.min(mark.length, head.length), mark, 0, mark.length);
                })
                .findFirst();
    }

    private void begin(FileFormat format) {
        try {
            byte[] head = peek();
            compression = format.compression() == Compression.AUTO ? Decompression.detect(head) : format.compression();
            if (compression != Compression.NONE) {
                if (head.length == 0) {
                    throw new IOException("it is empty");
                }
                content = buffered(Decompression.open(content, compression));
            }
            if (format.type() != FileFormat.Type.AVRO) {
                decode(format);
            }
            if (format instanceof FileFormat.Csv csv && csv.skipHeader() > 0) {
                skipLines(csv);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    int readSome(byte[] out, int offset, int length) {
        cancellation.check();
        try {
            return content.read(out, offset, Math.min(length, MAX_READ_BYTES));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        try {
            content.close();
        } catch (IOException e) {
            throw StorageErrors.failure("read", name, e);
        }
    }

    /// Those of the lines that SKIP_HEADER has passed.
    long skippedBytes() {
        return skippedBytes;
    }

    /// A byte-order mark outranks ENCODING.
    private void decode(FileFormat format) throws IOException {
        byte[] head = peek();
        Optional<Charset> marked = markedEncoding(head).map(FileEncoding::charset);
        Charset charset = marked.orElseGet(() -> declared(format, head));
        if (marked.isPresent() && format.skipByteOrderMark()) {
            content.skipNBytes(BYTE_ORDER_MARK.getBytes(charset).length);
        }
        if (!charset.equals(UTF_8) || format.replaceInvalidCharacters()) {
            content = buffered(new Transcoder(content, charset, format.replaceInvalidCharacters()));
        }
    }

    private static Charset declared(FileFormat format, byte[] head) {
        Matcher declaration = XML_DECLARATION.matcher(new String(head, ISO_8859_1));
        // A declaration that could be read a byte at a time is wrong if it says UTF-16.
        return format instanceof FileFormat.Xml
                        && declaration.lookingAt()
                        && !declaration.group(1).matches("(?i)utf.*")
                ? Charset.forName(declaration.group(1), UTF_8)
                : format.encoding().charset();
    }

    /// A skipped line ends in a line feed whatever the delimiters are, unless records end in a carriage return.
    private void skipLines(FileFormat.Csv csv) throws IOException {
        int lineEnd = csv.recordDelimiter().equals("\r") ? '\r' : '\n';
        String otherEnd =
                csv.recordDelimiter().isEmpty() || csv.recordDelimiter().endsWith("\n")
                        ? "\r"
                        : new String(csv.recordDelimiter().getBytes(UTF_8), ISO_8859_1);
        StringBuilder recent = new StringBuilder();
        boolean hidesRecords = false;
        int next = 0;
        for (long left = csv.skipHeader(); left > 0 && (next = content.read()) >= 0; ) {
            cancellation.check();
            hidesRecords |= next != '\n' && next != '\r' && otherEnd.contentEquals(recent);
            hidesRecords |= lineEnd == '\r' && next != '\r' && "\n".contentEquals(recent);
            recent.append((char) next).delete(0, Math.max(0, recent.length() - otherEnd.length()));
            left -= next == lineEnd ? 1 : 0;
            skippedBytes++;
        }
        if (hidesRecords && peek().length == 0) {
            String advice;
            if (lineEnd == '\r') {
                advice = "Its lines seem to end in '\\n': leave RECORD_DELIMITER out.";
            } else if (otherEnd.equals("\r")) {
                advice = "Its lines seem to end in '\\r': set RECORD_DELIMITER = '\\r'.";
            } else {
                advice = "It counts lines and not records: leave it out.";
            }
            throw new SqlException(
                    ErrorCode.END_OF_RECORD,
                    "SKIP_HEADER would skip the whole file\n  File '%s', line 1\n  %s".formatted(name, advice));
        }
    }

    private byte[] peek() throws IOException {
        content.mark(Decompression.HEAD_BYTES);
        byte[] head = content.readNBytes(Decompression.HEAD_BYTES);
        content.reset();
        return head;
    }

    private static InputStream buffered(InputStream input) {
        return new BufferedInputStream(input, BUFFER_BYTES);
    }

    private SqlException failure(IOException cause) {
        if (storeFailed || compression == Compression.NONE) {
            return StorageErrors.failure("read", name, cause);
        }
        String message =
                "Invalid data encountered during decompression for file: '%s', compression type used: '%s', cause: '%s'"
                        .formatted(
                                name, compression, Objects.requireNonNullElse(cause.getMessage(), "it ends too early"));
        return new SqlException(ErrorCode.COMPRESSION_ERROR, message, null, cause);
    }
}
