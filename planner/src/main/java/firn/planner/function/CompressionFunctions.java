package firn.planner.function;

import static firn.planner.function.JavaArguments.bytesAt;
import static firn.planner.function.JavaArguments.textAt;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.BINARY;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.SqlFunction.Trait.MULTIPLIES_TEXT;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.java;
import static firn.sql.type.DataType.LONGEST_BINARY;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStream;
import firn.planner.function.JavaFunction.Carrier;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.value.BinaryFormat;
import firn.sql.value.Value;
import firn.sql.value.ValueErrors;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorOutputStream;

/// Compresses single values.
final class CompressionFunctions {
    private static final Pattern METHOD = Pattern.compile("(?i)(SNAPPY|ZLIB|ZSTD|BZ2)(?:\\((\\d{1,9})\\))?");
    private static final int SNAPPY_WINDOW_BYTES = 1 << 16;

    /// Higher levels take minutes, and most of a gigabyte, for a long value.
    private static final int MAX_ZSTD_LEVEL = 19;

    private static final JavaFunction JAVA_COMPRESS =
            body("compress", Carrier.BINARY, (method, bytes) -> Value.Binary.of(method.compress(bytes)));
    private static final JavaFunction JAVA_DECOMPRESS =
            body("decompress", Carrier.BINARY, (method, bytes) -> Value.Binary.of(method.decompress(bytes)));
    private static final JavaFunction JAVA_DECOMPRESS_TEXT = body(
            "decompress_text",
            Carrier.TEXT,
            (method, bytes) -> Value.of(BinaryFormat.UTF8.format(method.decompress(bytes))));

    static final SqlFunction COMPRESS = function("COMPRESS")
            .describedAs(
                    "Compresses a text or binary with SNAPPY, ZLIB, ZSTD or BZ2, and a level in brackets after it.")
            .signature(required("text", TEXT), required("method", TEXT))
            .signature(required("binary", BINARY), required("method", TEXT))
            .returns(LONGEST_BINARY)
            .lowering(call ->
                    java(JAVA_COMPRESS, LONGEST_BINARY, EncodingFunctions.bytesOf(call.argument(0)), call.argument(1)));

    static final SqlFunction DECOMPRESS_BINARY =
            decompressor("DECOMPRESS_BINARY", "binary", JAVA_DECOMPRESS, LONGEST_BINARY);
    static final SqlFunction DECOMPRESS_STRING =
            decompressor("DECOMPRESS_STRING", "text", JAVA_DECOMPRESS_TEXT, DataType.LONGEST_TEXT);

    /// @param level 0 for the method's default
    private record Method(String name, int level) {
        static Method named(String spelling) {
            Matcher method = METHOD.matcher(spelling.strip());
            if (!method.matches()) {
                throw ValueErrors.of(ErrorCode.INVALID_ARGUMENT_VALUE, "Unknown compression method '%s'", spelling);
            }
            return new Method(
                    method.group(1).toUpperCase(Locale.ROOT),
                    method.group(2) == null ? 0 : Integer.parseInt(method.group(2)));
        }

        byte[] compress(byte[] bytes) {
            if (name.equals("ZSTD")) {
                return withinLimit(Zstd.compress(bytes, Math.min(level, MAX_ZSTD_LEVEL)));
            }
            var compressed = new ByteArrayOutputStream();
            int effort = Math.min(level, Deflater.BEST_COMPRESSION);
            try (var deflater = new Deflater(effort == 0 ? Deflater.DEFAULT_COMPRESSION : effort);
                    OutputStream stream = switch (name) {
                        case "SNAPPY" -> new SnappyCompressorOutputStream(compressed, bytes.length);
                        case "ZLIB" -> new DeflaterOutputStream(compressed, deflater);
                        default ->
                            new BZip2CompressorOutputStream(
                                    compressed, effort == 0 ? BZip2CompressorOutputStream.MAX_BLOCKSIZE : effort);
                    }) {
                stream.write(bytes);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return withinLimit(compressed.toByteArray());
        }

        byte[] decompress(byte[] bytes) {
            var compressed = new ByteArrayInputStream(bytes);
            byte[] plain;
            try (InputStream stream = switch (name) {
                case "SNAPPY" -> new SnappyCompressorInputStream(compressed, SNAPPY_WINDOW_BYTES);
                case "ZLIB" -> new InflaterInputStream(compressed);
                case "ZSTD" -> new ZstdInputStream(compressed);
                default -> new BZip2CompressorInputStream(compressed);
            }) {
                plain = stream.readNBytes(DataType.MAX_BINARY_LENGTH + 1);
            } catch (IOException | RuntimeException e) {
                throw new SqlException(
                        ErrorCode.COMPRESSION_ERROR, "The value is not valid %s data".formatted(name), null, e);
            }
            return withinLimit(plain);
        }
    }

    private CompressionFunctions() {}

    private static byte[] withinLimit(byte[] bytes) {
        if (bytes.length > DataType.MAX_BINARY_LENGTH) {
            throw Texts.tooLong(DataType.MAX_BINARY_LENGTH);
        }
        return bytes;
    }

    private static JavaFunction body(String name, Carrier result, BiFunction<Method, byte[], Value> work) {
        return new JavaFunction(
                name,
                List.of(Carrier.BINARY, Carrier.TEXT),
                result,
                true,
                arguments -> work.apply(Method.named(textAt(arguments, 1)), bytesAt(arguments, 0)));
    }

    private static SqlFunction decompressor(String name, String result, JavaFunction body, DataType type) {
        return function(name)
                .describedAs("Undoes COMPRESS, giving a %s.".formatted(result))
                .signature(required("compressed", BINARY), required("method", TEXT))
                .with(MULTIPLIES_TEXT)
                .returns(type)
                .lowering(call -> java(body, type, call.argument(0), call.argument(1)));
    }
}
