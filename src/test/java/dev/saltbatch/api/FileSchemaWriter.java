package dev.saltbatch.api;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.LabelMatcher;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.batch.spec.WindowSize;
import dev.saltbatch.calendar.CalendarDefinition;
import dev.saltbatch.pool.PoolRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Field;
import dev.saltbatch.request.Param;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.Restricts;
import dev.saltbatch.request.Value;
import dev.saltbatch.salt.format.Shape;
import dev.saltbatch.schedule.Schedule;
import dev.saltbatch.template.Template;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.NotNull;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;

/**
 * Makes the JSON Schemas of files from the records that they are read into. They take the forms that people type, such as
 * {@code 30m}, where {@link BodySchemas} gives programs one form to send. Draft 7 is the one that all editors know.
 */
final class FileSchemaWriter {
    private static final Map<String, Class<?>> KINDS = new TreeMap<>(Map.of(
            "calendar",
            CalendarDefinition.Body.class,
            "template",
            Template.Body.class,
            "schedule",
            Schedule.Body.class,
            "pool",
            PoolRequest.class));

    /** Their values go to Salt, or are compared with what comes from it. */
    private static final Set<String> SALTS = Set.of("arg", "kwarg", "ret_kwargs", "executor_opts", "expect");

    private static final Map<Class<?>, Map<String, Object>> BY_TYPE = Map.ofEntries(
            Map.entry(Object.class, Map.of()),
            Map.entry(String.class, type("string")),
            Map.entry(Value.class, type("string")),
            Map.entry(LabelMatcher.class, type("string", "object")),
            Map.entry(boolean.class, type("boolean")),
            Map.entry(Boolean.class, type("boolean")),
            Map.entry(Integer.class, type("integer")),
            Map.entry(Double.class, type("number")),
            Map.entry(Map.class, type("object")),
            Map.entry(Instant.class, text("^\\d{4}-\\d\\d-\\d\\d[Tt ].*([Zz]|[+-][\\d:]+)$", "string")),
            Map.entry(
                    Duration.class,
                    text(
                            "^ *([\\d.]+|([\\d.]+ *[A-Za-z]+ *)+|\\d+:\\d\\d:\\d\\d|[Pp][\\dA-Za-z.]+) *$",
                            "number",
                            "string")),
            Map.entry(Share.class, text("^[\\d.% ]+$", "integer", "string")),
            Map.entry(WindowSize.class, text("^[\\d.% ]+$", "integer", "string")));

    private final Map<String, Object> definitions = new TreeMap<>();

    private FileSchemaWriter() {}

    static Map<String, Object> schema(String name) {
        var writer = new FileSchemaWriter();
        Map<String, Object> schema =
                map("$schema", "http://json-schema.org/draft-07/schema#", "title", "Saltbatch " + name);
        schema.putAll(
                switch (name) {
                    case "request" -> writer.request(false);
                    case "apply" -> writer.anyKind();
                    default -> writer.definition(name);
                });
        if (!writer.definitions.isEmpty()) {
            schema.put("definitions", writer.definitions);
        }
        return schema;
    }

    /** The top level and each phase may have any of a batch's fields. With phases, the top level needs none. */
    private Map<String, Object> request(boolean inTemplate) {
        Map<String, Object> request = object(BatchRequest.class, inTemplate);
        var fields = new LinkedHashMap<Object, Object>((Map<?, ?>) request.get("properties"));
        var own = new LinkedHashMap<>(fields);
        own.remove("dry_run");
        own.put("name", map("description", "It differs from each other phase's.", "type", "string"));
        definitions.put(
                "Phase",
                map("type", "object", "properties", own, "additionalProperties", false, "required", List.of("name")));
        fields.putAll((Map<?, ?>) object(PhasedRequest.Own.class, inTemplate).get("properties"));
        fields.put(
                "phases",
                map(
                        "description",
                        ((Map<?, ?>) fields.get("phases")).get("description"),
                        "type",
                        "array",
                        "items",
                        map("$ref", "#/definitions/Phase")));
        request.put("properties", fields);
        request.put("if", map("required", List.of("phases")));
        request.put("else", map("required", request.remove("required")));
        return request;
    }

    private Map<String, Object> anyKind() {
        var byKind = new ArrayList<Object>();
        KINDS.keySet()
                .forEach(kind -> byKind.add(map(
                        "if",
                        map("properties", map("kind", map("const", kind)), "required", List.of("kind")),
                        "then",
                        definition(kind))));
        Map<String, Object> kind = map("kind", map("enum", KINDS.keySet()));
        return map("type", "object", "properties", kind, "required", List.of("kind", "name"), "allOf", byKind);
    }

    private Map<String, Object> definition(String kind) {
        Map<String, Object> schema = object(KINDS.get(kind), false);
        Map<String, Object> fields = map("kind", map("const", kind));
        fields.put("name", text("^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$", "string"));
        fields.put(
                "version", map("type", "integer", "description", "Store it only if this is still the stored version."));
        ((Map<?, ?>) schema.get("properties")).forEach((name, field) -> fields.put((String) name, field));
        if (kind.equals("template")) {
            fields.put("request", request(true));
            fields.put("parameters", map("type", List.of("object", "null"), "additionalProperties", parameter()));
        }
        schema.put("properties", fields);
        return schema;
    }

    /** The keywords of JSON Schema that a template's parameter may have. */
    private Map<String, Object> parameter() {
        Map<String, Object> self = map("$ref", "#/definitions/Parameter");
        Map<String, Object> typeName =
                map("enum", List.of("string", "integer", "number", "boolean", "array", "object", "null"));
        var keywords = new LinkedHashMap<String, Object>();
        for (String keyword : Template.keywords()) {
            keywords.put(
                    keyword,
                    switch (keyword) {
                        case "type" -> anyOf(typeName, listOf(typeName));
                        case "pattern", "title", "description" -> type("string");
                        case "default", "const" -> Map.of();
                        case "enum", "examples" -> type("array");
                        case "required" -> listOf(type("string"));
                        case "uniqueItems", "secret" -> type("boolean");
                        case "items", "not", "additionalProperties" -> anyOf(self, type("boolean"));
                        case "anyOf", "oneOf", "allOf" -> listOf(self);
                        case "properties" -> map("type", "object", "additionalProperties", self);
                        default -> type("number");
                    });
        }
        definitions.put(
                "Parameter",
                map("type", "object", "properties", keywords, "additionalProperties", false, Shape.READ_AS, "schema"));
        return self;
    }

    private Map<String, Object> object(Class<?> record, boolean inTemplate) {
        Schema said = record.getAnnotation(Schema.class);
        var properties = new LinkedHashMap<String, Object>();
        var required = new ArrayList<String>(said == null ? List.of() : List.of(said.requiredProperties()));
        RequestReader.fieldsOf(record).forEach((name, component) -> {
            if (component.getAccessor().isAnnotationPresent(NotNull.class)) {
                required.add(name);
            }
            properties.put(name, field(name, component, required.contains(name), inTemplate));
        });
        Map<String, Object> schema = map("type", "object", "properties", properties, "additionalProperties", false);
        if (!required.isEmpty()) {
            schema.put("required", required);
        }
        return schema;
    }

    private Map<String, Object> field(String name, RecordComponent component, boolean required, boolean inTemplate) {
        Schema said = component.getAccessor().getAnnotation(Schema.class);
        Field field = component.getAnnotation(Field.class);
        Param param = field == null ? Param.FIXED : field.param();
        var forms = new ArrayList<Map<String, Object>>();
        for (Class<?> form : formsOf(component, said)) {
            if (param == Param.CONDITION && form == Map.class) {
                forms.add(
                        of(RequestReader.fieldsOf(BatchRequest.class).get("fun").getDeclaringRecord(), inTemplate));
            } else if (form.isArray()) {
                Map<String, Object> item = of(form.getComponentType(), inTemplate);
                boolean nested = item.containsKey("$ref");
                forms.add(listOf(inTemplate && param != Param.FIXED && !nested ? anyOf(item, placeholder()) : item));
                if (!nested && !name.equals("launcher_roles")) { // one value counts as a list of one
                    forms.add(item);
                }
            } else {
                forms.add(of(form, inTemplate));
            }
        }
        if (inTemplate && !Set.of(Param.FIXED, Param.NESTED, Param.KEYWORD).contains(param)) {
            forms.add(placeholder());
        }
        if (!required && !component.isAnnotationPresent(Restricts.class)) {
            forms.add(type("null"));
        }
        List<Map<String, Object>> distinct = forms.stream().distinct().toList();
        var schema = new LinkedHashMap<String, Object>();
        schema.put("description", field != null ? field.doc() : said != null ? said.description() : "");
        schema.remove("description", "");
        if (!distinct.contains(Map.of())) {
            schema.putAll(distinct.size() == 1 ? distinct.get(0) : map("anyOf", distinct));
        }
        if (SALTS.contains(name)) {
            schema.put(Shape.READ_AS, "salt");
        }
        return schema;
    }

    private static List<Class<?>> formsOf(RecordComponent component, Schema said) {
        List<Class<?>> named = said == null
                ? List.of()
                : Stream.of(said.oneOf(), said.anyOf(), new Class<?>[] {said.implementation()})
                        .flatMap(Stream::of)
                        .filter(form -> form != Void.class)
                        .toList();
        if (!named.isEmpty()) {
            return named;
        }
        ResolvableType type = ResolvableType.forType(component.getGenericType());
        return List.of(
                component.getType() == List.class ? type.getGeneric().toClass().arrayType() : component.getType());
    }

    private Map<String, Object> of(Class<?> type, boolean inTemplate) {
        if (BY_TYPE.containsKey(type)) {
            return BY_TYPE.get(type);
        }
        if (type.isEnum()) {
            var words = Stream.of(type.getEnumConstants()).map(one -> Text.word((Enum<?>) one));
            return map("type", "string", "enum", words.toList());
        }
        String name = type.getSimpleName().replaceFirst("Request$", "");
        definitions.put(name, object(type, inTemplate));
        return map("$ref", "#/definitions/" + name);
    }

    private Map<String, Object> placeholder() {
        definitions.put("Placeholder", text("\\$\\{params\\.", "string"));
        return map("$ref", "#/definitions/Placeholder");
    }

    private static Map<String, Object> type(String... names) {
        return map("type", names.length == 1 ? names[0] : List.of(names));
    }

    private static Map<String, Object> text(String pattern, String... types) {
        Map<String, Object> schema = type(types);
        schema.put("pattern", pattern);
        return schema;
    }

    private static Map<String, Object> listOf(Object item) {
        return map("type", "array", "items", item);
    }

    private static Map<String, Object> anyOf(Object one, Object other) {
        return map("anyOf", List.of(one, other));
    }

    /** Keeps the order. */
    private static Map<String, Object> map(Object... keysAndValues) {
        var map = new LinkedHashMap<String, Object>();
        for (int at = 0; at < keysAndValues.length; at += 2) {
            map.put((String) keysAndValues[at], keysAndValues[at + 1]);
        }
        return map;
    }
}
