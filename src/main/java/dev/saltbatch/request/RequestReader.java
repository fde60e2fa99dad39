package dev.saltbatch.request;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a JSON object into a record, and checks the record's constraints. Jackson is given each field as a {@link Value}, so
 * that an error can name and show what was sent, and nothing of the user's own arguments is converted on the way. A component
 * {@code Fields sent} gets the whole object.
 */
public final class RequestReader {
    private static final Map<Class<?>, Map<String, RecordComponent>> FIELDS = new ConcurrentHashMap<>();

    private static final JsonMapper JACKSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .annotationIntrospector(new JacksonAnnotationIntrospector() {
                @Override
                public @Nullable Object findDeserializer(MapperConfig<?> config, Annotated member) {
                    return member instanceof AnnotatedParameter && !member.hasAnnotation(JsonUnwrapped.class)
                            ? new FieldReader(new BeanProperty.Bogus())
                            : null;
                }
            })
            .build();

    private static final Validator VALIDATOR = Validation.byDefaultProvider()
            .configure()
            .messageInterpolator(new ParameterMessageInterpolator())
            .buildValidatorFactory()
            .getValidator();

    private RequestReader() {}

    /** What a caller has sent. Throws {@link BadRequest}. */
    public static <T> T read(Map<?, ?> json, Class<T> type) {
        var sent = new Fields(json);
        NewFields.check(sent, type);
        return read(sent, type);
    }

    /** A part of that, or what has been stored. An empty key counts as absent here. */
    public static <T> T read(Fields sent, Class<T> type) {
        List<String> names = List.copyOf(fieldsOf(type).keySet());
        ObjectNode values = JACKSON.createObjectNode().putPOJO("sent", sent.only(names));
        names.forEach(name -> values.putPOJO(name, sent.get(name)));
        T record = JACKSON.readerFor(type)
                .without(DeserializationFeature.WRAP_EXCEPTIONS)
                .readValue(values);
        VALIDATOR.validate(record).stream()
                .min(Comparator.comparingInt(broken -> names.indexOf(nameOf(broken))))
                .ifPresent(broken -> {
                    Value value = sent.get(nameOf(broken));
                    throw broken.getInvalidValue() instanceof Duration
                            ? value.unfit(broken.getMessage())
                            : value.bad(broken.getMessage());
                });
        return record;
    }

    private static String nameOf(ConstraintViolation<?> broken) {
        return snakeCase(StringUtils.unqualify(broken.getPropertyPath().toString()));
    }

    private static String snakeCase(String name) {
        return PropertyNamingStrategies.SNAKE_CASE.nameForField(null, null, name);
    }

    /** A record's fields by their names in JSON and in their order, with those of its unwrapped parts. */
    public static Map<String, RecordComponent> fieldsOf(Class<?> type) {
        return FIELDS.computeIfAbsent(type, RequestReader::findFields);
    }

    private static Map<String, RecordComponent> findFields(Class<?> type) {
        var fields = new LinkedHashMap<String, RecordComponent>();
        for (RecordComponent part : type.getRecordComponents()) {
            if (part.getAccessor().isAnnotationPresent(JsonUnwrapped.class)) {
                fields.putAll(findFields(part.getType()));
            } else if (part.getType() != Fields.class) {
                fields.put(snakeCase(part.getName()), part);
            }
        }
        return Collections.unmodifiableMap(fields);
    }
}
