package dev.saltbatch.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.request.Value;
import dev.saltbatch.salt.format.JsonValues;
import dev.saltbatch.salt.format.ParseLimit;
import dev.saltbatch.salt.format.SaltArguments;
import dev.saltbatch.salt.format.SaltYaml;
import dev.saltbatch.salt.format.TooMuch;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/** The bodies of salt-api: calls ("lowstates") as JSON, YAML or a form, and replies as JSON or YAML. */
final class Lowstates {
    static final String JSON = "application/json";
    static final String YAML = "application/x-yaml";

    private static final JsonMapper MAPPER = new JsonMapper(JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(2000)
                    .build())
            .build());

    /** Python's spacing, so that a reply is byte for byte what salt-api would write. */
    private static final ObjectWriter AS_PYTHON = MAPPER.writer()
            .with(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                            .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                            .withObjectEntrySpacing(Separators.Spacing.AFTER)
                            .withArrayElementSpacing(Separators.Spacing.AFTER)
                            .withObjectEmptySeparator("")
                            .withArrayEmptySeparator(""))
                    .withObjectIndenter(null)
                    .withArrayIndenter(null));

    private Lowstates() {}

    /** Empty unless the body is one call or a list of calls. Throws {@link TooMuch}. */
    static Optional<List<Map<String, Object>>> read(String contentType, byte[] body, ParseLimit limit) {
        String type = contentType.toLowerCase(Locale.ROOT);
        boolean form = type.contains("urlencoded");
        if ((form || type.contains("yaml")) && body.length > SaltYaml.LONGEST) {
            return Optional.empty();
        }
        Object parsed;
        try {
            parsed = type.contains("yaml")
                    ? SaltYaml.load(new String(body, UTF_8), limit)
                    : form ? form(new String(body, UTF_8), limit) : readJson(body, limit);
        } catch (TooMuch e) {
            throw e;
        } catch (JacksonException | YAMLException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
        var calls = new ArrayList<Map<String, Object>>();
        for (Object item : parsed instanceof List<?> list ? list : Collections.singletonList(parsed)) {
            if (!(item instanceof Map)) {
                return Optional.empty();
            }
            calls.add(new LinkedHashMap<>(new Value("call", item).object()));
        }
        return Optional.of(calls);
    }

    /** As salt-api reads one: blank values are dropped, a repeated key makes a list, and arguments get types. */
    private static Map<String, ?> form(String text, ParseLimit limit) {
        var values = new LinkedHashMap<String, List<@Nullable Object>>();
        for (String pair : text.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2 && !parts[1].isEmpty()) {
                String name = URLDecoder.decode(parts[0], UTF_8);
                String value = URLDecoder.decode(parts[1], UTF_8);
                boolean typed = name.equals("arg") || name.equals("kwarg");
                values.computeIfAbsent(name, key -> new ArrayList<>())
                        .add(typed ? SaltArguments.value(value, limit) : value);
            }
        }
        var call = new LinkedHashMap<String, @Nullable Object>();
        values.forEach((name, list) -> call.put(name, list.size() > 1 || name.equals("arg") ? list : list.get(0)));
        return call;
    }

    private static @Nullable Object readJson(byte[] json, ParseLimit limit) {
        try (JsonParser parser = MAPPER.createParser(json)) {
            return JsonValues.read(parser, limit, true);
        }
    }

    static @Nullable Object parseJson(byte[] json) {
        return MAPPER.readValue(json, Object.class);
    }

    static byte[] json(@Nullable Object value) {
        return AS_PYTHON.writeValueAsBytes(value);
    }

    /** The type that salt-api would answer in. */
    static String replyType(String accept) {
        return accept.contains(YAML) && (!accept.contains(JSON) || accept.indexOf(YAML) < accept.indexOf(JSON))
                ? YAML
                : JSON;
    }

    /** The body, piece by piece. An empty item is a null. {@code beside} has the fields that follow the items. */
    static Flux<byte[]> reply(String type, Flux<Optional<?>> returns, Map<String, ?> beside) {
        var first = new AtomicBoolean(true);
        if (type.equals(JSON)) {
            String end = "]" + (beside.isEmpty() ? "}" : ", " + new String(json(beside), UTF_8).substring(1));
            return returns.concatMap(
                            item -> Flux.just(
                                    (first.getAndSet(false) ? "" : ", ").getBytes(UTF_8), json(item.orElse(null))),
                            0)
                    .startWith("{\"return\": [".getBytes(UTF_8))
                    .concatWith(Mono.just(end.getBytes(UTF_8)));
        }
        return returns.map(item -> (first.getAndSet(false) ? "return:\n" : "")
                        + yaml(Collections.singletonList(item.orElse(null))))
                .defaultIfEmpty("return: []\n")
                .concatWith(Mono.just(beside.isEmpty() ? "" : yaml(beside)))
                .map(text -> text.getBytes(UTF_8));
    }

    private static String yaml(Object value) {
        var options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        return new Yaml(options).dump(value);
    }
}
