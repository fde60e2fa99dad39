package dev.saltbatch.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.salt.format.SaltYaml;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.MinimalPrettyPrinter;
import tools.jackson.databind.json.JsonMapper;

/** The bodies of salt-api: calls ("lowstates") as JSON, YAML or a form, and replies as JSON or YAML. */
final class Lowstates {
    static final String JSON = "application/json";
    static final String YAML = "application/x-yaml";

    private static final JsonMapper MAPPER = new JsonMapper(JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());

    /** Python's spacing, so that a reply is byte for byte what salt-api would write. */
    private static final class AsPython extends MinimalPrettyPrinter {
        private static final long serialVersionUID = 1;

        @Override
        public void writeObjectNameValueSeparator(JsonGenerator json) {
            json.writeRaw(": ");
        }

        @Override
        public void writeObjectEntrySeparator(JsonGenerator json) {
            json.writeRaw(", ");
        }

        @Override
        public void writeArrayValueSeparator(JsonGenerator json) {
            json.writeRaw(", ");
        }
    }

    private Lowstates() {}

    /** Empty unless the body is one call or a list of calls. */
    static Optional<List<Map<String, Object>>> read(String contentType, byte[] body) {
        String type = contentType.toLowerCase(Locale.ROOT);
        Object parsed;
        try {
            parsed = type.contains("yaml")
                    ? SaltYaml.load(new String(body, UTF_8))
                    : type.contains("urlencoded") ? form(new String(body, UTF_8)) : parseJson(body);
        } catch (JacksonException | YAMLException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
        var calls = new ArrayList<Map<String, Object>>();
        for (Object item : parsed instanceof List<?> list ? list : Collections.singletonList(parsed)) {
            if (!(item instanceof Map<?, ?> fields)) {
                return Optional.empty();
            }
            var call = new LinkedHashMap<String, Object>();
            fields.forEach((name, value) -> call.put(String.valueOf(name), value));
            calls.add(call);
        }
        return Optional.of(calls);
    }

    /** As salt-api reads one: blank values are dropped, a repeated key makes a list, and arguments get types. */
    private static Map<String, ?> form(String text) {
        var values = new LinkedHashMap<String, List<@Nullable Object>>();
        for (String pair : text.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2 && !parts[1].isEmpty()) {
                String name = URLDecoder.decode(parts[0], UTF_8);
                String value = URLDecoder.decode(parts[1], UTF_8);
                boolean typed = name.equals("arg") || name.equals("kwarg");
                values.computeIfAbsent(name, key -> new ArrayList<>()).add(typed ? SaltYaml.argument(value) : value);
            }
        }
        var call = new LinkedHashMap<String, @Nullable Object>();
        values.forEach((name, list) -> call.put(name, list.size() > 1 || name.equals("arg") ? list : list.get(0)));
        return call;
    }

    static @Nullable Object parseJson(byte[] json) {
        return MAPPER.readValue(json, Object.class);
    }

    static byte[] json(Object value) {
        return MAPPER.writer().with(new AsPython()).writeValueAsBytes(value);
    }

    /** The type that salt-api would answer in. */
    static String replyType(String accept) {
        return accept.contains(YAML) && (!accept.contains(JSON) || accept.indexOf(YAML) < accept.indexOf(JSON))
                ? YAML
                : JSON;
    }

    static byte[] reply(String type, List<?> returns) {
        if (type.equals(JSON)) {
            return json(Map.of("return", returns));
        }
        var options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        return new Yaml(options).dump(Map.of("return", returns)).getBytes(UTF_8);
    }
}
