package firn.planner.function;

import static firn.planner.function.JavaArguments.bytesAt;
import static firn.planner.function.JavaArguments.intAt;
import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.BINARY;
import static firn.planner.function.ParameterType.INTEGER;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Wholes.clampedToInt;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Primitive;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/// Checksums and cryptographic digests of a binary, or of a text's UTF-8.
final class DigestFunctions {
    private static final DataType UNSIGNED_64 = DataType.number(20, 0);
    private static final DataType MD5_TEXT = DataType.text(32);
    private static final int DEFAULT_SHA2_BITS = 256;
    private static final Set<Integer> SHA2_BITS = Set.of(224, 256, 384, 512);

    private static final JavaFunction JAVA_SHA2 =
            new JavaFunction("sha2", List.of(Carrier.BINARY, Carrier.INTEGER), Carrier.TEXT, true, arguments -> {
                if (!SHA2_BITS.contains(intAt(arguments, 1))) {
                    throw new SqlException(
                            ErrorCode.INVALID_ARGUMENT_VALUE,
                            "SHA2 has digests of 224, 256, 384 or 512 bits, not " + intAt(arguments, 1));
                }
                return Value.of(HexFormat.of()
                        .formatHex(algorithm("SHA-" + intAt(arguments, 1)).digest(bytesAt(arguments, 0))));
            });

    static final SqlFunction MD5 =
            inHex(32, call -> md5(call.argument(0)), digest("The MD5 digest in hexadecimal.", "MD5", "MD5_HEX"));
    static final SqlFunction MD5_BINARY = inBytes(MD5, digest("The MD5 digest.", "MD5_BINARY"), 16);
    static final SqlFunction MD5_NUMBER_UPPER64 = md5Half("UPPER", 1);
    static final SqlFunction MD5_NUMBER_LOWER64 = md5Half("LOWER", 17);

    static final SqlFunction SHA1 = inHex(
            40,
            call -> operation(Primitive.SHA1, call.returnType(), call.argument(0)),
            digest("The SHA-1 digest in hexadecimal.", "SHA1", "SHA1_HEX"));
    static final SqlFunction SHA1_BINARY = inBytes(SHA1, digest("The SHA-1 digest.", "SHA1_BINARY"), 20);

    static final SqlFunction SHA2 = inHex(
            128,
            DigestFunctions::sha2,
            sizedDigest("A SHA-2 digest in hexadecimal, by default of 256 bits.", "SHA2", "SHA2_HEX"));
    static final SqlFunction SHA2_BINARY =
            inBytes(SHA2, sizedDigest("A SHA-2 digest, by default of 256 bits.", "SHA2_BINARY"), 64);

    private DigestFunctions() {}

    static MessageDigest algorithm(String name) {
        try {
            return MessageDigest.getInstance(name);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("the JDK has " + name, e);
        }
    }

    static Expression md5(Expression message) {
        return operation(Primitive.MD5, MD5_TEXT, message);
    }

    /// 64 bits of an MD5 digest without a sign, from a hexadecimal digit on.
    static Expression md5Number(Expression message, int firstDigit) {
        return operation(
                Primitive.HEX_TO_NUMBER, UNSIGNED_64, Texts.slice(md5(message), number(firstDigit), number(16)));
    }

    private static SqlFunction.Builder digest(String description, String... names) {
        return function(names)
                .describedAs(description)
                .signature(required("text", TEXT))
                .signature(required("binary", BINARY));
    }

    private static SqlFunction.Builder sizedDigest(String description, String... names) {
        return function(names)
                .describedAs(description)
                .signature(required("text", TEXT), optional("bits", INTEGER))
                .signature(required("binary", BINARY), optional("bits", INTEGER));
    }

    private static SqlFunction inHex(
            int digits, Function<Invocation, Expression> lowering, SqlFunction.Builder declared) {
        return declared.returns(DataType.text(digits)).lowering(lowering);
    }

    private static SqlFunction inBytes(SqlFunction inHex, SqlFunction.Builder declared, int bytes) {
        return declared.returns(DataType.binary(bytes))
                .lowering(call -> operation(
                        Primitive.HEX_TO_BINARY,
                        call.returnType(),
                        call.invoke(inHex.name(), call.arguments().toArray(Expression[]::new))));
    }

    private static SqlFunction md5Half(String half, int firstDigit) {
        return digest(
                        "The %s 64 bits of the MD5 digest, without a sign.".formatted(half.toLowerCase(Locale.ROOT)),
                        "MD5_NUMBER_" + half + "64")
                .returns(UNSIGNED_64)
                .lowering(call -> md5Number(call.argument(0), firstDigit));
    }

    private static Expression sha2(Invocation call) {
        return !call.has(1) || call.constantInteger(1).equals(Optional.of(DEFAULT_SHA2_BITS))
                ? operation(Primitive.SHA256, call.returnType(), call.argument(0))
                : java(
                        JAVA_SHA2,
                        call.returnType(),
                        EncodingFunctions.bytesOf(call.argument(0)),
                        clampedToInt(call.argument(1)));
    }
}
