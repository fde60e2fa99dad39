package dev.saltbatch.salt.format;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a person typed for a template's parameter, by the type in its schema: version 1.10 stays a text. */
public final class TypedValue {
    private TypedValue() {}

    public static @Nullable Object of(@Nullable Object schema, String typed) {
        Map<?, ?> keywords = schema instanceof Map<?, ?> map ? map : Map.of();
        if (keywords.get("enum") instanceof List<?> listed) {
            return listed.stream()
                    .filter(value -> String.valueOf(value).equals(typed))
                    .map(Object.class::cast)
                    .findFirst()
                    .orElse(typed);
        }
        return switch (String.valueOf(keywords.get("type"))) {
            case "integer", "number", "boolean", "object" -> SaltArguments.value(typed, Shape.of(schema));
            case "array" ->
                typed.stripLeading().startsWith("[")
                        ? SaltArguments.value(typed, Shape.of(schema))
                        : Stream.of(typed.split(",", -1))
                                .filter(item -> !item.isBlank())
                                .map(item -> of(keywords.get("items"), item.strip()))
                                .toList();
            default -> typed;
        };
    }
}
