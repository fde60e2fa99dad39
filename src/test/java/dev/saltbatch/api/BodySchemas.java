package dev.saltbatch.api;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.LabelMatcher;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.spec.WindowSize;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Field;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Value;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.NotNull;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import tools.jackson.databind.json.JsonMapper;

/** Describes the records that requests are read into. Swagger cannot: it knows neither {@link Field} nor how a {@link Value} is read. */
final class BodySchemas {
    private static final Map<String, Object> SHARE = Map.of("type", List.of("integer", "string"));

    private static final Map<Class<?>, Map<String, Object>> BY_TYPE = Map.ofEntries(
            Map.entry(Object.class, Map.of()),
            Map.entry(String.class, type("string")),
            Map.entry(Value.class, type("string")),
            Map.entry(LabelMatcher.class, type("string")),
            Map.entry(boolean.class, type("boolean")),
            Map.entry(Boolean.class, type("boolean")),
            Map.entry(Integer.class, type("integer")),
            Map.entry(Double.class, type("number")),
            Map.entry(Duration.class, type("number")),
            Map.entry(Map.class, type("object")),
            Map.entry(Instant.class, Map.of("type", "string", "format", "date-time")),
            Map.entry(Share.class, SHARE),
            Map.entry(WindowSize.class, SHARE));

    /** The schemas that have a name, as far as they have been met. */
    final Map<String, Object> named = new TreeMap<>();

    /** A definition may be sent back as it was read, so it takes further fields. */
    Map<String, Object> body(Class<?> record, boolean isDefinition) {
        Map<String, Object> fields = object(record, !isDefinition, true);
        if (isDefinition) {
            var properties = new TreeMap<Object, Object>((Map<?, ?>) fields.get("properties"));
            properties.put(
                    "version",
                    Map.of("type", "integer", "description", "Store it only if this is still the stored version."));
            fields.put("properties", properties);
        }
        Schema said = record.getAnnotation(Schema.class);
        var json = new TreeMap<String, Object>(Map.of("schema", nameOf(record).isEmpty() ? fields : of(record)));
        if (said != null && !said.example().isEmpty()) {
            json.put("example", JsonMapper.shared().readValue(said.example(), Map.class));
        }
        Map<String, Object> content = Map.of("application/json", json);
        boolean required = fields.containsKey("required") || (said != null && said.minProperties() > 0);
        return required ? Map.of("required", true, "content", content) : Map.of("content", content);
    }

    static String nameOf(Class<?> record) {
        return record.isAnnotationPresent(Schema.class)
                ? record.getAnnotation(Schema.class).name()
                : "";
    }

    private Map<String, Object> of(Class<?> type) {
        if (BY_TYPE.containsKey(type)) {
            return BY_TYPE.get(type);
        }
        if (type.isArray()) {
            return Map.of("type", "array", "items", of(type.getComponentType()));
        }
        if (type.isEnum()) {
            return Map.of(
                    "type",
                    "string",
                    "enum",
                    Stream.of(type.getEnumConstants())
                            .map(one -> Text.word((Enum<?>) one))
                            .toList());
        }
        if (nameOf(type).isEmpty()) { // clients of 0.2 put a gate's fields into an open object
            return object(type, false, false);
        }
        named.put(nameOf(type), object(type, true, true));
        return Map.of("$ref", "#/components/schemas/" + nameOf(type));
    }

    private Map<String, Object> object(Class<?> record, boolean closed, boolean saysWhatIsRequired) {
        Schema said = record.getAnnotation(Schema.class);
        var properties = new TreeMap<String, Object>();
        var required = new TreeSet<String>(said == null ? List.of() : List.of(said.requiredProperties()));
        RequestReader.fieldsOf(record).forEach((name, component) -> {
            properties.put(name, field(component));
            if (component.getAccessor().isAnnotationPresent(NotNull.class)) {
                required.add(name);
            }
        });
        var schema = new TreeMap<String, Object>(Map.of("type", "object", "properties", properties));
        if (closed) {
            schema.put("additionalProperties", false);
        }
        if (saysWhatIsRequired && !required.isEmpty()) {
            schema.put("required", required);
        }
        if (record == PhasedRequest.Own.class) {
            addPhases(properties);
        }
        if (said != null && !said.description().isEmpty()) {
            schema.put("description", said.description());
        }
        return schema;
    }

    /** The top level and each phase may have any of a batch's fields, and need none by themselves. */
    private void addPhases(Map<String, Object> top) {
        var own = new TreeMap<String, Object>();
        RequestReader.fieldsOf(BatchRequest.class).forEach((name, component) -> own.put(name, field(component)));
        top.putAll(own);
        own.remove("dry_run");
        own.put("name", Map.of("type", "string", "description", "It differs from each other phase's."));
        named.put(
                "PhaseRequest",
                Map.of(
                        "type",
                        "object",
                        "properties",
                        own,
                        "required",
                        List.of("name"),
                        "additionalProperties",
                        false));
        top.put(
                "phases",
                Map.of(
                        "type",
                        "array",
                        "items",
                        Map.of("$ref", "#/components/schemas/PhaseRequest"),
                        "description",
                        ((Map<?, ?>) top.get("phases")).get("description")));
    }

    private Map<String, Object> field(RecordComponent component) {
        Schema said = component.getAccessor().getAnnotation(Schema.class);
        Field field = component.getAnnotation(Field.class);
        var schema = new TreeMap<>(shape(component, said));
        schema.put("description", field != null ? field.doc() : said != null ? said.description() : "");
        if (said != null && !said.format().isEmpty()) {
            schema.put("format", said.format());
        }
        schema.remove("description", "");
        return schema;
    }

    private Map<String, Object> shape(RecordComponent component, @Nullable Schema said) {
        if (said != null && said.oneOf().length > 0) {
            return Map.of("oneOf", Stream.of(said.oneOf()).map(this::of).toList());
        }
        if (said != null && said.anyOf().length > 0) {
            return Map.of(
                    "type",
                    Stream.of(said.anyOf()).map(one -> of(one).get("type")).toList());
        }
        if (said != null && said.implementation() != Void.class) {
            return of(said.implementation());
        }
        if (component.getType() != List.class) {
            return of(component.getType());
        }
        Class<?> item =
                ResolvableType.forType(component.getGenericType()).getGeneric().toClass();
        return item == WindowSize.class
                ? Map.of("oneOf", List.of(type("integer"), type("string"), of(item.arrayType())))
                : of(item.arrayType());
    }

    private static Map<String, Object> type(String name) {
        return Map.of("type", name);
    }
}
