package dev.saltbatch.salt.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The JSON Schemas of the files that people write. A test generates them from the records. Editors check by them, and we read by them. */
public final class FileSchemas {
    /** The last is for a document of any kind that {@code apply} takes. */
    public static final List<String> NAMES = List.of("request", "calendar", "template", "schedule", "pool", "apply");

    private static final Map<String, Shape> SHAPES = new ConcurrentHashMap<>();

    private FileSchemas() {}

    public static String text(String name) {
        try (InputStream file = requireNonNull(FileSchemas.class.getResourceAsStream("/schemas/" + name + ".json"))) {
            return new String(file.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Shape shape(String name) {
        return NAMES.contains(name)
                ? SHAPES.computeIfAbsent(
                        name,
                        unused -> Shape.withDefinitions(JsonMapper.shared().readValue(text(name), Map.class)))
                : Shape.ANY;
    }

    /**
     * The fields of a calendar, a template, a schedule or a pool.
     *
     * @param parametersOf gives the parameters of the template of that name, which a schedule's values are read by
     */
    public static Map<String, Object> definition(
            YamlDocument document, String kind, Function<String, @Nullable Object> parametersOf) {
        Map<String, Object> fields = document.fields(shape(kind));
        if (kind.equals("schedule")
                && fields.get("template") instanceof String template
                && fields.get("parameters") instanceof Map
                && parametersOf.apply(template.strip()) instanceof Map<?, ?> schemas) {
            return document.fields(shape(kind)
                    .and(Map.of("properties", Map.of("parameters", Map.of("properties", schemas)))));
        }
        return fields;
    }
}
