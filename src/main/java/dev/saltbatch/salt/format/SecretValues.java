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
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The values of a request's secret parameters, to be found wherever they turn up. */
public final class SecretValues {
    public static final SecretValues NONE = new SecretValues(List.of());

    /** A shorter line of a secret, such as a closing brace, says nothing by itself. */
    private static final int SHORTEST_LINE = 8;

    private final List<Object> values;
    private final List<String> texts;

    SecretValues(List<Object> values) {
        this.values = values;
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

    /** As it is, as JSON, Python, a shell and an address quote it, and line by line, as a diff shows it. */
    private static Stream<String> formsOf(String secret) {
        String text = secret.strip();
        String json = JsonMapper.shared().writeValueAsString(text).replaceAll("^\"|\"$", "");
        String encoded = URLEncoder.encode(text, UTF_8);
        return Stream.concat(
                Stream.of(
                        text,
                        json,
                        json.replace("\\\"", "\""),
                        json.replace("\\\"", "\"").replace("'", "\\'"),
                        text.replace("'", "'\"'\"'"),
                        encoded,
                        encoded.replace("+", "%20")),
                text.lines().map(String::strip).filter(line -> line.length() >= SHORTEST_LINE));
    }

    /** An argument that is a secret is masked whole, whatever its type. */
    @Nullable
    Object maskInArgument(@Nullable Object argument) {
        return values.contains(argument) ? SecretMask.MASK : maskIn(argument, this::maskInArgument);
    }

    public @Nullable Object maskInReturn(@Nullable Object value) {
        if (texts.isEmpty()) {
            return value;
        }
        if (value instanceof Map<?, ?> map
                && map.size() == 1
                && map.get("base64") instanceof String binary
                && binary.length() % 4 == 0
                && binary.matches("[A-Za-z0-9+/]*+={0,2}")) {
            return Map.of("base64", maskInBinary(binary));
        }
        return maskIn(value, this::maskInReturn);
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

    private @Nullable Object maskIn(@Nullable Object value, UnaryOperator<@Nullable Object> inner) {
        if (value instanceof Map<?, ?> map) {
            var masked = new LinkedHashMap<String, @Nullable Object>();
            map.forEach((key, item) -> {
                String name = mask(String.valueOf(key), texts);
                while (masked.containsKey(name)) { // two keys may differ only in their secrets
                    name += "*";
                }
                masked.put(name, inner.apply(item));
            });
            return masked;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(inner).toList();
        }
        if (value instanceof Number) {
            return texts.contains(value.toString()) ? SecretMask.MASK : value;
        }
        return value instanceof String text ? mask(text, texts) : value;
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
