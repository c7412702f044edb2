package firn.planner.function;

import static firn.planner.function.JavaArguments.bytesAt;
import static firn.planner.function.JavaArguments.textAt;
import static firn.planner.function.JavaArguments.truthAt;
import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.BINARY;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.coalesce;
import static firn.planner.function.Terms.integer;
import static firn.planner.function.Terms.isNull;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.literal;
import static firn.planner.function.Terms.text;
import static firn.sql.type.DataType.LONGEST_BINARY;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Primitive;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/// Encrypts single values with AES. No error shows a value, passphrase or key.
final class EncryptionFunctions {
    private static final Literal NO_BYTES = literal(new Value.Binary(""));

    /// Users store what is encrypted under these, so they must never change.
    private static final String KEY_SALT = "Firn ENCRYPT 1";
    private static final int KEY_ITERATIONS = 10_000;
    private static final int KEY_BITS = 256;

    /// Deriving a key is slow on purpose, and a statement uses one for every row.
    private static final LoadingCache<String, byte[]> KEYS = Caffeine.newBuilder()
            .maximumWeight(1 << 20)
            .weigher((String passphrase, byte[] key) -> passphrase.length() + key.length)
            .expireAfterAccess(Duration.ofMinutes(1))
            .build(EncryptionFunctions::deriveKey);

    /// Each body takes a value, a passphrase or key, authenticated data and a method. This one then takes a random
    /// number, which it ignores but which keeps two calls from being merged.
    private static final JavaFunction JAVA_ENCRYPT = new JavaFunction(
            "encrypt",
            List.of(Carrier.BINARY, Carrier.TEXT, Carrier.BINARY, Carrier.TEXT, Carrier.INTEGER),
            Carrier.BINARY,
            true,
            arguments -> {
                Aes aes = Aes.named(textAt(arguments, 3));
                byte[] iv = aes.randomIv();
                byte[] sealed =
                        aes.encrypt(bytesAt(arguments, 0), KEYS.get(textAt(arguments, 1)), iv, bytesAt(arguments, 2));
                if (iv.length + sealed.length > DataType.MAX_BINARY_LENGTH) {
                    throw Texts.tooLong(DataType.MAX_BINARY_LENGTH);
                }
                return Value.Binary.of(joined(iv, sealed));
            });

    private static final JavaFunction JAVA_DECRYPT = decrypter(
            "decrypt",
            List.of(Carrier.BINARY, Carrier.TEXT, Carrier.BINARY, Carrier.TEXT, Carrier.BOOLEAN),
            (aes, arguments) -> {
                byte[] whole = bytesAt(arguments, 0);
                if (whole.length < aes.ivBytes() + aes.tagBytes()) {
                    throw Aes.decryptionFailed();
                }
                return aes.decrypt(
                        Arrays.copyOfRange(whole, aes.ivBytes(), whole.length),
                        KEYS.get(textAt(arguments, 1)),
                        Arrays.copyOf(whole, aes.ivBytes()),
                        bytesAt(arguments, 2));
            });

    /// Then an IV, whether to draw one instead, and a number that is ignored as above.
    private static final JavaFunction JAVA_ENCRYPT_RAW = VariantBodies.failing(
            "encrypt_raw",
            EncryptionFunctions::encryptRaw,
            Carrier.BINARY,
            Carrier.BINARY,
            Carrier.BINARY,
            Carrier.TEXT,
            Carrier.BINARY,
            Carrier.BOOLEAN,
            Carrier.INTEGER);

    /// Then an IV and a tag.
    private static final JavaFunction JAVA_DECRYPT_RAW = decrypter(
            "decrypt_raw",
            List.of(
                    Carrier.BINARY,
                    Carrier.BINARY,
                    Carrier.BINARY,
                    Carrier.TEXT,
                    Carrier.BINARY,
                    Carrier.BINARY,
                    Carrier.BOOLEAN),
            (aes, arguments) -> {
                byte[] tag = bytesAt(arguments, 5);
                if (tag.length != aes.tagBytes()) {
                    throw Aes.decryptionFailed();
                }
                return aes.decrypt(
                        joined(bytesAt(arguments, 0), tag),
                        bytesAt(arguments, 1),
                        bytesAt(arguments, 4),
                        bytesAt(arguments, 2));
            });

    static final SqlFunction ENCRYPT = withPassphrase(
                    "ENCRYPT",
                    "Encrypts a text or binary under a passphrase, by default with AES-GCM.",
                    ParameterType.TEXT,
                    ParameterType.BINARY)
            .lowering(call -> apply(JAVA_ENCRYPT, call, 2, nonce()));

    static final SqlFunction DECRYPT = withPassphrase(
                    "DECRYPT", "Undoes ENCRYPT, giving a binary.", ParameterType.BINARY)
            .lowering(call -> apply(JAVA_DECRYPT, call, 2, Terms.FALSE));

    static final SqlFunction TRY_DECRYPT = withPassphrase(
                    "TRY_DECRYPT", "As DECRYPT, but NULL where that would fail.", ParameterType.BINARY)
            .with(SqlFunction.Trait.TAKES_ANY_SUBJECT)
            .lowering(call -> apply(JAVA_DECRYPT, call, 2, Terms.TRUE));

    static final SqlFunction ENCRYPT_RAW = function("ENCRYPT_RAW")
            .describedAs(
                    "Encrypts a binary under a key, giving an object of `ciphertext`, `iv` and `tag`. A NULL IV is random.")
            .signature(
                    required("value", BINARY),
                    required("key", BINARY),
                    required("iv", BINARY),
                    optional("authenticated_data", BINARY),
                    optional("method", TEXT))
            .returns(DataType.VARIANT)
            .lowering(
                    call -> apply(JAVA_ENCRYPT_RAW, call, 3, bytesOrNone(call, 2), isNull(call.argument(2)), nonce()));

    static final SqlFunction DECRYPT_RAW = rawDecryption(function("DECRYPT_RAW"), "Undoes ENCRYPT_RAW.", Terms.FALSE);
    static final SqlFunction TRY_DECRYPT_RAW = rawDecryption(
            function("TRY_DECRYPT_RAW").with(SqlFunction.Trait.TAKES_ANY_SUBJECT),
            "As DECRYPT_RAW, but NULL where that would fail.",
            Terms.TRUE);

    private EncryptionFunctions() {}

    private static SqlFunction.Builder withPassphrase(String name, String description, ParameterType... values) {
        SqlFunction.Builder builder = function(name).describedAs(description).returns(LONGEST_BINARY);
        for (ParameterType value : values) {
            for (ParameterType data : List.of(TEXT, BINARY)) {
                builder.signature(
                        required("value", value),
                        required("passphrase", TEXT),
                        optional("authenticated_data", data),
                        optional("method", TEXT));
            }
        }
        return builder;
    }

    private static SqlFunction rawDecryption(SqlFunction.Builder function, String description, Expression lenient) {
        return function.describedAs(description)
                .signature(
                        required("value", BINARY),
                        required("key", BINARY),
                        required("iv", BINARY),
                        optional("authenticated_data", BINARY),
                        optional("method", TEXT),
                        optional("tag", BINARY))
                .returns(LONGEST_BINARY)
                .lowering(
                        call -> apply(JAVA_DECRYPT_RAW, call, 3, bytesOrNone(call, 2), bytesOrNone(call, 5), lenient));
    }

    /// @param data the index of the authenticated data, which the method follows
    private static Expression apply(JavaFunction body, Invocation call, int data, Expression... rest) {
        Stream<Expression> common = Stream.of(
                EncodingFunctions.bytesOf(call.argument(0)),
                call.argument(1),
                bytesOrNone(call, data),
                call.argumentOr(data + 1, text("AES")));
        return java(
                body, call.returnType(), Stream.concat(common, Stream.of(rest)).toArray(Expression[]::new));
    }

    private static Expression bytesOrNone(Invocation call, int index) {
        return call.has(index)
                ? coalesce(List.of(EncodingFunctions.bytesOf(call.argument(index)), NO_BYTES), call.origin())
                : NO_BYTES;
    }

    private static Expression nonce() {
        return integer(Primitive.RANDOM);
    }

    /// A body whose last argument says whether it is lenient. Leniency excuses no unknown method.
    private static JavaFunction decrypter(
            String name, List<Carrier> parameters, BiFunction<Aes, List<Value>, byte[]> decrypt) {
        return new JavaFunction(name, parameters, Carrier.BINARY, true, arguments -> {
            Aes aes = Aes.named(textAt(arguments, 3));
            try {
                return Value.Binary.of(decrypt.apply(aes, arguments));
            } catch (SqlException e) {
                if (truthAt(arguments, arguments.size() - 1)) {
                    return Value.NULL;
                }
                throw e;
            }
        });
    }

    private static Variant encryptRaw(List<Value> arguments) {
        Aes aes = Aes.named(textAt(arguments, 3));
        byte[] iv = truthAt(arguments, 5) ? aes.randomIv() : bytesAt(arguments, 4);
        byte[] sealed = aes.encrypt(bytesAt(arguments, 0), bytesAt(arguments, 1), iv, bytesAt(arguments, 2));
        int tagStart = sealed.length - aes.tagBytes();
        return Variant.object(Map.of(
                "ciphertext", variantOf(Arrays.copyOf(sealed, tagStart)),
                "iv", aes.ivBytes() == 0 ? Variant.UNDEFINED : variantOf(iv),
                "tag",
                        aes.tagBytes() == 0
                                ? Variant.UNDEFINED
                                : variantOf(Arrays.copyOfRange(sealed, tagStart, sealed.length))));
    }

    private static Variant variantOf(byte[] bytes) {
        return Variant.of(Value.Binary.of(bytes), TypeKind.BINARY);
    }

    private static byte[] joined(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }

    private static byte[] deriveKey(String passphrase) throws GeneralSecurityException {
        var specification = new PBEKeySpec(
                passphrase.toCharArray(), KEY_SALT.getBytes(StandardCharsets.UTF_8), KEY_ITERATIONS, KEY_BITS);
        return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                .generateSecret(specification)
                .getEncoded();
    }
}
