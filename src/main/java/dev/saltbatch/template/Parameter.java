package dev.saltbatch.template;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.NewFields;
import dev.saltbatch.request.UserPattern;
import dev.saltbatch.request.Value;
import dev.saltbatch.salt.format.JsonValues;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.exc.JsonNodeException;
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
    /** What each part of a schema counts for, beside its pattern. */
    private static final int SIZE_OF_SCHEMA = 100;

    /** Reading a schema costs as much as checking a value of this length. */
    private static final int READING = 200;

    private static final String DIALECT = "https://json-schema.org/draft/2020-12/schema";

    final String name;
    final boolean secret;
    private final Map<String, Object> keywords = new LinkedHashMap<>();
    private final Fields sent;
    private final Schema schema;
    private final long size;

    Parameter(String name, @Nullable Object given, CheckAllowance allowance) {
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
        JsonNode node = treeOf(keywords, path);
        size = partsOf(keywords, path)
                .mapToLong(Parameter::sizeOf)
                .peek(ofPart -> allowance.use(ofPart * READING, path))
                .sum();
        withinRange(() -> Schemas.META.validate(node), path).stream()
                .findFirst()
                .ifPresent(error -> {
                    throw new BadRequest(
                            path + error.getInstanceLocation().toString().replace('/', '.'),
                            "it is not valid in a JSON Schema: " + error.getMessage() + ".");
                });
        schema = withinRange(() -> Schemas.REGISTRY.getSchema(node), path);
        if (hasDefault()) {
            check(defaultValue(), path + ".default", allowance);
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

    /** The schema and all that are inside it. Throws {@link BadRequest} at a keyword that is not known. */
    private static Stream<Fields> partsOf(@Nullable Object schema, String path) {
        if (schema instanceof List<?> several) {
            return several.stream().flatMap(one -> partsOf(one instanceof Boolean ? Map.of() : one, path));
        }
        if (!(schema instanceof Map<?, ?> given)) {
            return Stream.empty();
        }
        Stream<Fields> ofProperties = given.get("properties") instanceof Map<?, ?> properties
                ? partsOf(new ArrayList<>(properties.values()), path + ".properties")
                : Stream.empty();
        Stream<Fields> inner = Stream.of("items", "additionalProperties", "anyOf", "oneOf", "allOf", "not")
                .flatMap(keyword -> partsOf(given.get(keyword), path + "." + keyword));
        return Stream.concat(
                Stream.of(new Fields(given, path + ".").only(KEYWORDS)), Stream.concat(inner, ofProperties));
    }

    /** Compiles its pattern, so that a broken one is named. */
    private static long sizeOf(Fields part) {
        if (!(part.get("pattern").json() instanceof String pattern)) {
            return SIZE_OF_SCHEMA;
        }
        try {
            UserPattern.compile(pattern);
            return SIZE_OF_SCHEMA + UserPattern.sizeOf(pattern);
        } catch (IllegalArgumentException e) {
            throw part.bad("pattern", String.valueOf(e.getMessage()));
        }
    }

    /** Throws {@link BadRequest} if it does not say whether it is secret, or offers a value that it would refuse. */
    void checkNew(CheckAllowance allowance) {
        NewFields.refuseIfEmpty(sent, "secret");
        if (keywords.get("enum") instanceof List<?> values) {
            for (int at = 0; at < values.size(); at++) {
                check(values.get(at), "parameters." + name + ".enum[" + at + "]", allowance);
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
    void check(@Nullable Object value, String field, CheckAllowance allowance) {
        JsonNode node = treeOf(value, field);
        int length = node.toString().length();
        if (length > LONGEST_VALUE) {
            throw new BadRequest(field, "it is longer than 16 KiB.");
        }
        allowance.use(size * length, field);
        withinRange(() -> schema.validate(node), field).stream().findFirst().ifPresent(error -> {
            boolean wantsText = value instanceof Number && "string".equals(keywords.get("type"));
            throw new BadRequest(
                    field,
                    secret
                            ? "it does not fit its schema (" + error.getKeyword() + ")."
                            : Text.clip(error.getMessage(), 300) + "." + (wantsText ? " Put it in quotes." : ""));
        });
    }

    /** The library reads a number as one of 32 or 64 bits wherever it expects a whole one. */
    private static <T> T withinRange(Supplier<T> check, String field) {
        try {
            return check.get();
        } catch (JsonNodeException | SchemaException | ArithmeticException e) {
            throw new BadRequest(
                    field, "a number in it or in its schema is too large to be checked. Give a smaller one.");
        }
    }

    private static JsonNode treeOf(@Nullable Object value, String field) {
        new Value(field, value).requireCarried();
        if (JsonValues.holdsFarOffNumber(value)) {
            throw new BadRequest(field, JsonValues.FAR_OFF);
        }
        return JsonMapper.shared().valueToTree(value);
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
