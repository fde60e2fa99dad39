package dev.saltbatch.lab;

import dev.saltbatch.salt.format.FileSchemas;
import dev.saltbatch.salt.format.YamlDocument;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** JSON for the tests, written with single quotes where that reads better. */
public final class Json {
    private static final JsonMapper STRICT = JsonMapper.shared();
    private static final JsonMapper LOOSE = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .enable(JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private Json() {}

    /** A YAML file's fields, as the command line reads a request's. */
    public static Map<String, Object> yaml(String text) {
        return YamlDocument.only(text).fields(FileSchemas.shape("request"));
    }

    public static JsonNode strict(String json) {
        return STRICT.readTree(json);
    }

    public static JsonNode tree(String json) {
        return LOOSE.readTree(json);
    }

    /** Reads an object's fields, such as {@code tgt: '*', batch: 2}. */
    public static Map<String, Object> fields(String fields) {
        return toMap(tree("{" + fields + "}"));
    }

    public static Map<String, Object> toMap(JsonNode object) {
        return LOOSE.convertValue(object, new TypeReference<LinkedHashMap<String, Object>>() {});
    }

    public static String write(Object value) {
        return STRICT.writeValueAsString(value);
    }

    /** Both maps' entries; the second wins. */
    public static <V> Map<String, V> merged(Map<String, ? extends V> first, Map<String, ? extends V> second) {
        var both = new LinkedHashMap<String, V>(first);
        both.putAll(second);
        return both;
    }

    public static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }
}
