package dev.saltbatch.template;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.EmptyKeys;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.UserPattern;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One parameter of a template, with its JSON Schema. */
final class Parameter {
    /** No keyword here refers to another document. */
    private static final List<String> KEYWORDS = List.of(
            "type",
            "enum",
            "const",
            "pattern",
            "minLength",
            "maxLength",
            "minimum",
            "maximum",
            "exclusiveMinimum",
            "exclusiveMaximum",
            "multipleOf",
            "items",
            "minItems",
            "maxItems",
            "uniqueItems",
            "properties",
            "required",
            "additionalProperties",
            "anyOf",
            "oneOf",
            "allOf",
            "not",
            "default",
            "title",
            "description",
            "examples");

    static final List<String> OUTERMOST_KEYWORDS =
            Stream.concat(KEYWORDS.stream(), Stream.of("secret")).toList();

    private static final int LONGEST_VALUE = 16 << 10;
    private static final String DIALECT = "https://json-schema.org/draft/2020-12/schema";

    final String name;
    final boolean secret;
    private final Map<String, Object> keywords = new LinkedHashMap<>();
    private final Fields sent;
    private final Schema schema;

    Parameter(String name, @Nullable Object given) {
        this.name = name;
        String path = "parameters." + Text.clip(name, 60);
        if (!name.matches("[A-Za-z_][\\w-]{0,59}") || !(given instanceof Map<?, ?> fields)) {
            throw new BadRequest(
                    path,
                    "give a name of letters, digits, _ and -, and under it a JSON Schema, such as {\"type\": \"integer\"}.");
        }
        sent = new Fields(fields, path + ".");
        secret = sent.only(OUTERMOST_KEYWORDS).get("secret").flag();
        fields.forEach((keyword, value) -> keywords.put(String.valueOf(keyword), value));
        keywords.remove("secret");
        checkKeywords(keywords, path);
        JsonNode node = JsonMapper.shared().valueToTree(keywords);
        Schemas.META.validate(node).stream().findFirst().ifPresent(error -> {
            throw new BadRequest(
                    path + error.getInstanceLocation().toString().replace('/', '.'),
                    "it is not valid in a JSON Schema: " + error.getMessage() + ".");
        });
        schema = Schemas.REGISTRY.getSchema(node);
        if (hasDefault()) {
            check(defaultValue(), path + ".default");
        }
    }

    /** Loaded when the first template is read. */
    private static final class Schemas {
        static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(
                SpecificationVersion.DRAFT_2020_12,
                registry -> registry.schemaRegistryConfig(SchemaRegistryConfig.builder()
                        .locale(Locale.ENGLISH)
                        .regularExpressionFactory(pattern -> UserPattern.compile(pattern)::matches)
                        .build()));
        static final Schema META = REGISTRY.getSchema(SchemaLocation.of(DIALECT));
    }

    private static void checkKeywords(@Nullable Object schema, String path) {
        if (schema instanceof List<?> several) {
            several.forEach(one -> checkKeywords(one, path));
        }
        if (!(schema instanceof Map<?, ?> given)) {
            return;
        }
        var fields = new Fields(given, path + ".").only(KEYWORDS);
        if (given.get("pattern") instanceof String pattern) {
            try {
                UserPattern.compile(pattern);
            } catch (IllegalArgumentException e) {
                throw fields.bad("pattern", String.valueOf(e.getMessage()));
            }
        }
        Stream.of("items", "additionalProperties", "anyOf", "oneOf", "allOf", "not")
                .forEach(inner -> checkKeywords(given.get(inner), path + "." + inner));
        if (given.get("properties") instanceof Map<?, ?> properties) {
            properties.values().forEach(one -> checkKeywords(one, path + ".properties"));
        }
    }

    /** Throws {@link BadRequest} if it does not say whether it is secret, or offers a value that it would refuse. */
    void checkNew() {
        EmptyKeys.refuse(sent, "secret");
        if (keywords.get("enum") instanceof List<?> values) {
            for (int at = 0; at < values.size(); at++) {
                check(values.get(at), "parameters." + name + ".enum[" + at + "]");
            }
        }
    }

    boolean hasDefault() {
        return keywords.containsKey("default");
    }

    @Nullable
    Object defaultValue() {
        return keywords.get("default");
    }

    /** No message holds the value. */
    void check(@Nullable Object value, String field) {
        JsonNode node = JsonMapper.shared().valueToTree(value);
        if (node.toString().length() > LONGEST_VALUE) {
            throw new BadRequest(field, "it is longer than 16 KiB.");
        }
        schema.validate(node).stream().findFirst().ifPresent(error -> {
            boolean wantsText = value instanceof Number && "string".equals(keywords.get("type"));
            throw new BadRequest(
                    field,
                    secret
                            ? "it does not fit its schema (" + error.getKeyword() + ")."
                            : Text.clip(error.getMessage(), 300) + "." + (wantsText ? " Put it in quotes." : ""));
        });
    }

    /** Whether the author has written out every value that it can have. */
    boolean isListed() {
        return isListed(keywords) || ("array".equals(keywords.get("type")) && isListed(keywords.get("items")));
    }

    private static boolean isListed(@Nullable Object schema) {
        return schema instanceof Map<?, ?> map && (map.containsKey("enum") || map.containsKey("const"));
    }

    /** Whether it is a number, a boolean or a text that the author has limited, or with {@code orList} a list of such. */
    boolean isLimited(boolean orList) {
        return isLimited(keywords)
                || (orList && "array".equals(keywords.get("type")) && isLimited(keywords.get("items")));
    }

    private static boolean isLimited(@Nullable Object schema) {
        return isListed(schema)
                || (schema instanceof Map<?, ?> map
                        && (String.valueOf(map.get("type")).matches("integer|number|boolean")
                                || ("string".equals(map.get("type")) && map.containsKey("pattern"))));
    }

    /** The values that its author has written out. */
    List<?> offered() {
        Stream<?> listed = keywords.get("enum") instanceof List<?> values ? values.stream() : Stream.empty();
        return Stream.concat(listed, Stream.of(keywords.get("const"), defaultValue()))
                .filter(Objects::nonNull)
                .toList();
    }

    /** A value that it may have, if the schema shows one. */
    Optional<Object> example() {
        return exampleIn(keywords);
    }

    private static Optional<Object> exampleIn(Map<?, ?> keywords) {
        return Stream.of("default", "const", "enum", "examples")
                .map(keyword -> keywords.get(keyword) instanceof List<?> values && keyword.matches("enum|examples")
                        ? (values.isEmpty() ? null : values.get(0))
                        : keywords.get(keyword))
                .filter(Objects::nonNull)
                .map(Object.class::cast)
                .findFirst()
                .or(() -> keywords.get("items") instanceof Map<?, ?> items
                        ? exampleIn(items).map(List::of)
                        : Optional.empty());
    }

    /** A value of its type, to check a template with. */
    Object standIn() {
        return switch (String.valueOf(keywords.get("type"))) {
            case "integer", "number" -> 1;
            case "boolean" -> false;
            case "array" -> List.of("1");
            case "object" -> Map.of();
            default -> "1";
        };
    }
}
