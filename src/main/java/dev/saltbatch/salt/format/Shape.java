package dev.saltbatch.salt.format;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a JSON Schema wants at one place of a document. It decides whether a word without quotes is the number or the boolean that
 * YAML makes of it, or the text that was typed: {@code 22:00}, version {@code 8.10}, the country {@code no}.
 */
public final class Shape {
    /** A keyword of our own schemas. With {@code salt}, all below is Salt's to read, and with {@code schema} it is a schema itself. */
    public static final String READ_AS = "x-read-as";

    static final Shape SALT = of(Map.of(READ_AS, "salt"));

    /** Where no schema says anything. */
    public static final Shape ANY = of(Map.of());

    /** Any of these may hold. */
    private final List<Map<?, ?>> schemas;

    private final Map<?, ?> definitions;

    private Shape(Stream<?> schemas, Map<?, ?> definitions) {
        this.definitions = definitions;
        this.schemas = schemas.<Map<?, ?>>flatMap(this::branches).toList();
    }

    /** One that a user has written. No reference in it is followed. */
    public static Shape of(@Nullable Object schema) {
        return new Shape(Stream.ofNullable(schema), Map.of());
    }

    static Shape withDefinitions(Map<?, ?> schema) {
        return new Shape(Stream.of(schema), schema.get("definitions") instanceof Map<?, ?> named ? named : Map.of());
    }

    private Stream<Map<?, ?>> branches(@Nullable Object schema) {
        if (!(schema instanceof Map<?, ?> keywords)) {
            return Stream.empty();
        }
        Stream<?> inner = Stream.concat(
                Stream.ofNullable(keywords.get("$ref"))
                        .map(reference -> definitions.get(reference.toString().replace("#/definitions/", ""))),
                Stream.of("anyOf", "oneOf", "allOf").flatMap(keyword -> items(keywords.get(keyword))));
        return Stream.concat(Stream.of(keywords), inner.flatMap(this::branches));
    }

    private static Stream<?> items(@Nullable Object value) {
        return value instanceof List<?> list ? list.stream() : Stream.ofNullable(value);
    }

    private boolean isReadAs(String way) {
        return schemas.stream().anyMatch(schema -> way.equals(schema.get(READ_AS)));
    }

    boolean isSalts() {
        return isReadAs("salt");
    }

    boolean isSchema() {
        return isReadAs("schema");
    }

    public Shape field(String name) {
        return isSalts()
                ? SALT
                : new Shape(
                        schemas.stream()
                                .map(schema ->
                                        schema.get("properties") instanceof Map<?, ?> fields && fields.containsKey(name)
                                                ? fields.get(name)
                                                : schema.get("additionalProperties")),
                        definitions);
    }

    /** The same in a place that {@link #isSchema}, where the values that {@code schema} offers are of its own type. */
    Shape keyword(String name, @Nullable Object schema) {
        return switch (name) {
            case "default", "const" -> of(schema);
            case "enum", "examples" -> of(Map.of("items", schema == null ? Map.of() : schema));
            default -> field(name);
        };
    }

    Shape item() {
        return isSalts() ? SALT : new Shape(schemas.stream().map(schema -> schema.get("items")), definitions);
    }

    /** Also what that schema wants. */
    Shape and(Map<?, ?> schema) {
        return new Shape(Stream.concat(schemas.stream(), Stream.of(schema)), definitions);
    }

    /** Chooses between what was typed and YAML's number or boolean for it. In JSON, nobody types a number by mistake. */
    Object choose(String typed, Object value, boolean json) {
        if (isSalts()) {
            return value;
        }
        List<?> types =
                schemas.stream().flatMap(schema -> items(schema.get("type"))).toList();
        boolean takesText = types.isEmpty() || types.contains("string");
        boolean takesValue = types.isEmpty()
                || (value instanceof Boolean
                        ? types.contains("boolean")
                        : types.contains("number") || types.contains("integer"));
        List<?> offered =
                schemas.stream().flatMap(schema -> items(schema.get("enum"))).toList();
        boolean amongTexts = offered.contains(typed)
                || (typed.matches("(?i)yes|no|on|off") && offered.stream().anyMatch(String.class::isInstance));
        if (typed.contains(":") || (takesText && (!takesValue || (types.isEmpty() && amongTexts)))) {
            return typed;
        }
        boolean losesDigits = value instanceof Number number && !written(number).equals(typed.replace("_", ""));
        return takesText && losesDigits && !json ? typed : value;
    }

    /** A number in the one form that reads back as that number everywhere. */
    static String written(Number number) {
        if (!(number instanceof Double || number instanceof BigDecimal) || !Double.isFinite(number.doubleValue())) {
            return number.toString();
        }
        String digits =
                BigDecimal.valueOf(number.doubleValue()).stripTrailingZeros().toPlainString();
        return digits.contains(".") ? digits : digits + ".0";
    }
}
