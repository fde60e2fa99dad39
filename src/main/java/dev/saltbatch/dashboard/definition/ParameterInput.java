package dev.saltbatch.dashboard.definition;

import dev.saltbatch.definition.Masks;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.Fields;
import dev.saltbatch.salt.format.TypedValue;
import dev.saltbatch.salt.format.YamlWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A template's parameter as a field of a form. With {@code choices}, it is one of those.
 *
 * @param usual its default; empty if it has none, or that is secret
 */
public record ParameterInput(
        String name,
        @Nullable Object hint,
        boolean secret,
        boolean required,
        List<String> choices,
        String usual,
        String value) {

    static Map<String, ?> schemasOf(Stored template) {
        return new Fields(template.definition()).get("parameters").object();
    }

    /** The form has each as {@code p.NAME}. A secret is never sent back: the browser keeps what was typed. */
    static List<ParameterInput> allOf(Stored template, Map<String, String> form) {
        List<String> secrets = Masks.secretParameters(template.definition());
        return schemasOf(template).entrySet().stream()
                .map(one -> of(
                        one.getKey(),
                        (Map<?, ?>) one.getValue(),
                        secrets.contains(one.getKey()),
                        form.getOrDefault("p." + one.getKey(), "")))
                .toList();
    }

    private static ParameterInput of(String name, Map<?, ?> schema, boolean secret, String value) {
        Object hint = schema.containsKey("description") ? schema.get("description") : schema.get("pattern");
        boolean required = !schema.containsKey("default");
        if (secret) {
            return new ParameterInput(name, hint, true, required, List.of(), "", "");
        }
        List<?> choices = schema.get("enum") instanceof List<?> listed
                ? listed
                : "boolean".equals(schema.get("type")) ? List.of(false, true) : List.of();
        return new ParameterInput(
                name,
                hint,
                false,
                required,
                // A stored value that is no longer allowed stays in the form, so that the save is refused.
                Stream.concat(
                                choices.stream().map(String::valueOf),
                                Stream.of(value).filter(stored -> !stored.isEmpty() && !choices.isEmpty()))
                        .distinct()
                        .toList(),
                textOf(schema.get("default")),
                value);
    }

    public boolean hasLines() {
        return value.contains("\n");
    }

    static String textOf(@Nullable Object value) {
        return value == null ? "" : value instanceof String text ? text : YamlWriter.oneLine(value);
    }

    /** For a field of one line, from which a browser would drop the line breaks. */
    static String lineOf(@Nullable Object value) {
        return textOf(value).strip().replaceAll("\\s*\\R\\s*", " ");
    }

    /** The values that the form gives. */
    static Map<String, @Nullable Object> valuesIn(Stored template, Map<String, String> form) {
        var values = new LinkedHashMap<String, @Nullable Object>();
        schemasOf(template)
                .forEach((name, schema) -> Optional.ofNullable(form.get("p." + name))
                        .ifPresent(text -> values.put(name, TypedValue.of(schema, text))));
        return values;
    }
}
