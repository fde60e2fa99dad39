package dev.saltbatch.salt.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The values of a request's secret parameters, to be found wherever they turn up. */
public final class SecretValues {

    /** A shorter line of a secret, such as a closing brace, says nothing by itself. */
    private static final int SHORTEST_LINE = 8;

    /** Salt's own words and numbers in a return stay, whatever the secret is, or no state run could be read. */
    private static final Set<String> SALTS_KEYS = Set.of(
            "name",
            "result",
            "comment",
            "changes",
            "diff",
            "stdout",
            "stderr",
            "retcode",
            "pid",
            "duration",
            "start_time",
            "__run_num__",
            "__sls__",
            "__id__");

    private final List<String> texts;

    public SecretValues(List<Object> values) {
        this.texts = textsIn(values)
                .flatMap(SecretValues::formsOf)
                .filter(text -> !text.isBlank())
                .distinct()
                .toList();
    }

    /** A boolean has no text that would tell it from any other. */
    private static Stream<String> textsIn(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return textsIn(map.values());
        }
        if (value instanceof Collection<?> items) {
            return items.stream().flatMap(SecretValues::textsIn);
        }
        return value == null || value instanceof Boolean ? Stream.empty() : Stream.of(value.toString());
    }

    /** As it is, quoted in the usual ways, and line by line, as a diff shows it. */
    private static Stream<String> formsOf(String secret) {
        String text = secret.strip();
        return Stream.of(
                        Stream.of(text, text.replace("'", "'\"'\"'"), text.replace("'", "'\\''")),
                        Stream.of(text.replaceAll("[\\p{Punct} &&[^_@%+=:./-]]", "\\\\$0")),
                        inJsonAndPython(text),
                        inAnAddress(text),
                        text.lines().map(String::strip).filter(line -> line.length() >= SHORTEST_LINE))
                .flatMap(forms -> forms);
    }

    private static Stream<String> inJsonAndPython(String text) {
        String quoted = JsonMapper.shared().writeValueAsString(text);
        String json = quoted.substring(1, quoted.length() - 1);
        String python = escaped(text, c -> c < ' ' || c == 127 ? "\\x%02x".formatted(c) : Character.toString(c));
        String ascii = escaped(
                text, c -> c == '"' ? "\\\"" : c < ' ' || c > 127 ? "\\u%04x".formatted(c) : Character.toString(c));
        return Stream.of(json, ascii, python, python.replace("'", "\\'"));
    }

    private static String escaped(String text, IntFunction<String> other) {
        return text.chars()
                .mapToObj(c -> switch (c) {
                    case '\\' -> "\\\\";
                    case '\n' -> "\\n";
                    case '\r' -> "\\r";
                    case '\t' -> "\\t";
                    default -> other.apply(c);
                })
                .collect(Collectors.joining());
    }

    private static Stream<String> inAnAddress(String text) {
        String form = URLEncoder.encode(text, UTF_8);
        return Stream.of(form, form.replace("*", "%2A").replace("%7E", "~"))
                .flatMap(one -> Stream.of(one, one.replace("+", "%20")))
                .flatMap(one -> Stream.of(one, one.replace("%2F", "/")));
    }

    public @Nullable Object maskIn(@Nullable Object value) {
        if (texts.isEmpty()) {
            return value;
        }
        if (value instanceof Map<?, ?> map) {
            return map.size() == 1
                            && map.get("base64") instanceof String binary
                            && binary.length() % 4 == 0
                            && binary.matches("[A-Za-z0-9+/]*+={0,2}")
                    ? Map.of("base64", maskInBinary(binary))
                    : maskInMap(map);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(this::maskIn).toList();
        }
        if (value instanceof Number) {
            return texts.contains(value.toString()) ? SecretMask.MASK : value;
        }
        return value instanceof String text ? mask(text, texts) : value;
    }

    /** Latin-1 has one character for each byte. */
    private String maskInBinary(String base64) {
        String bytes = new String(Base64.getDecoder().decode(base64), ISO_8859_1);
        String masked = mask(
                bytes,
                texts.stream()
                        .map(text -> new String(text.getBytes(UTF_8), ISO_8859_1))
                        .toList());
        return mask(Base64.getEncoder().encodeToString(masked.getBytes(ISO_8859_1)), texts);
    }

    private Map<String, @Nullable Object> maskInMap(Map<?, ?> map) {
        var masked = new LinkedHashMap<String, @Nullable Object>();
        map.forEach((key, item) -> {
            String name = String.valueOf(key);
            boolean isSalts = SALTS_KEYS.contains(name);
            var shown = new StringBuilder(isSalts ? name : mask(name, texts));
            while (masked.containsKey(shown.toString())) { // two keys may differ only in their secrets
                shown.append('*');
            }
            masked.put(
                    shown.toString(),
                    isSalts && name.matches("retcode|pid|duration|__run_num__") && item instanceof Number
                            ? item
                            : maskIn(item));
        });
        return masked;
    }

    /** Secrets that overlap or touch get one mask. */
    private static String mask(String text, List<String> secrets) {
        var hidden = new BitSet(0);
        for (String secret : secrets) {
            for (int at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length())) {
                hidden.set(at, at + secret.length());
            }
        }
        if (hidden.isEmpty()) {
            return text;
        }
        var masked = new StringBuilder();
        int copied = 0;
        for (int start = hidden.nextSetBit(0); start >= 0; start = hidden.nextSetBit(copied)) {
            masked.append(text, copied, start).append(SecretMask.MASK);
            copied = hidden.nextClearBit(start);
        }
        return masked.append(text, copied, text.length()).toString();
    }

    @Override
    public String toString() {
        return "the values of secret parameters";
    }
}
