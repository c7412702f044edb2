package firn.warehouse.api;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.module.SimpleModule;
import firn.planner.plan.Expression;
import firn.planner.table.Partition;
import firn.sql.type.DataType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Records as JSON, between two processes of one release. It names Java classes, so it is never stored.
public final class Wire {
    private static final ObjectMapper MAPPER = JsonMapper.builder(unlimitedJson())
            .annotationIntrospector(new SealedTypes())
            .addModule(new SimpleModule()
                    .addSerializer(DataType.class, new PackedTypes.Writer())
                    .addDeserializer(DataType.class, new PackedTypes.Reader())
                    .addSerializer(Partition.class, new PackedPartitions.Writer())
                    .addDeserializer(Partition.class, new PackedPartitions.Reader()))
            .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .build();

    private Wire() {}

    /// The one line that a new process reads from its standard input.
    ///
    /// @param folder its own in the cache folder, out of reach of a predecessor that is still ending
    public record Startup(WarehouseConfig config, String folder, String secret) {
        public static final String FOLDER_PREFIX = "process-";
    }

    public static <T> byte[] encode(T value, Class<T> type) {
        try {
            return MAPPER.writerFor(type).writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T decode(byte[] json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// The parser has already limited a statement's size and depth.
    public static JsonFactory unlimitedJson() {
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(Integer.MAX_VALUE)
                        .maxStringLength(Integer.MAX_VALUE)
                        .build())
                .streamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(Integer.MAX_VALUE)
                        .build())
                .build();
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_ARRAY)
    private interface Tagged {}

    /// Writes a value of any sealed interface as if that were [Tagged]: `["SimpleName", {…}]`.
    private static final class SealedTypes extends JacksonAnnotationIntrospector {
        private static final long serialVersionUID = 1;
        private static final Set<Class<?>> MADE_BY_LOWERING =
                Set.of(Expression.Let.class, Expression.Variable.class, Expression.JavaCall.class);

        @Override
        public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
            return isSealed(annotated) ? JsonTypeInfo.Value.from(Tagged.class.getAnnotation(JsonTypeInfo.class)) : null;
        }

        @Override
        public @Nullable List<NamedType> findSubtypes(Annotated annotated) {
            if (!isSealed(annotated)) {
                return null;
            }
            return Arrays.stream(annotated.getRawType().getPermittedSubclasses())
                    .filter(type -> !MADE_BY_LOWERING.contains(type))
                    .map(type -> new NamedType(type, type.getSimpleName()))
                    .toList();
        }

        private static boolean isSealed(Annotated annotated) {
            return annotated instanceof AnnotatedClass
                    && annotated.getRawType().isInterface()
                    && annotated.getRawType().isSealed();
        }
    }
}
