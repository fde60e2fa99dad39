package dev.saltbatch.salt.format;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.YAMLException;
import tools.jackson.databind.json.JsonMapper;

/** Hides the secrets in a request. A value is one if its key, in a map or before an equals sign, says so. */
public final class SecretMask {
    public static final String MASK = "********";

    private static final Pattern SECRET_KEY = Pattern.compile("(?i)pass|secret|token|private|(?:[_-]|api)key$");
    private static final Pattern IN_ADDRESS = Pattern.compile("(://[^\\s/:@]*+:)[^\\s/@]++(?=@)");
    private static final Pattern KEY = Pattern.compile("(?<![\\w.-])([\\w.-]++)=");
    /** One word, as a shell reads it. A quote that is never closed takes the rest. */
    private static final Pattern WORD =
            Pattern.compile("(?s)(?:\"(?:[^\"\\\\]++|\\\\.)*+\"?|'[^']*+'?|\\\\.|[^\\s\"'\\\\])*+");

    private SecretMask() {}

    public static Map<String, @Nullable Object> over(Map<?, ?> fields) {
        var masked = new LinkedHashMap<String, @Nullable Object>();
        fields.forEach((key, value) ->
                masked.put(String.valueOf(key), isSecret(String.valueOf(key)) ? MASK : over(value, "arg".equals(key))));
        return masked;
    }

    private static @Nullable Object over(@Nullable Object value, boolean isArgument) {
        if (value instanceof Map<?, ?> map) {
            return over(map);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(item -> over(item, isArgument)).toList();
        }
        if (!(value instanceof String text)) {
            return value;
        }
        Matcher keyword = KEY.matcher(text);
        if (!isArgument || !keyword.lookingAt()) {
            return overText(text);
        }
        // Salt reads it as a keyword argument, whose value is all the rest.
        return keyword.group() + (isSecret(keyword.group(1)) ? MASK : overText(text.substring(keyword.end())));
    }

    /** A text may hold a map, as {@code pillar={...}} does, or be a command line. */
    private static String overText(String text) {
        if (text.length() <= SaltYaml.LONGEST && text.stripLeading().matches("(?s)[\\[{].*")) {
            try {
                Object value = SaltYaml.load(text, ParseLimit.usual());
                Object masked = over(value, false);
                return Objects.equals(value, masked)
                        ? text
                        : JsonMapper.shared().writeValueAsString(masked);
            } catch (YAMLException | TooMuch notAValue) {
                // so it is a command, such as [ -f x ] && ...
            }
        }
        var masked = new StringBuilder();
        int copied = 0;
        Matcher word = WORD.matcher(text);
        for (Matcher key = KEY.matcher(text); key.find(); ) {
            if (key.start() >= copied
                    && isSecret(key.group(1))
                    && word.region(key.end(), text.length()).lookingAt()) {
                masked.append(text, copied, key.end()).append(MASK);
                copied = word.end();
            }
        }
        return IN_ADDRESS.matcher(masked.append(text, copied, text.length())).replaceAll("$1" + MASK);
    }

    private static boolean isSecret(String key) {
        return SECRET_KEY.matcher(key).find();
    }

    /** Whether the request has masks where its secrets were, as one that was read back has. */
    public static boolean isOver(Map<?, ?> request) {
        JsonMapper json = JsonMapper.shared();
        String text = json.writeValueAsString(request);
        return text.contains(MASK)
                && text.equals(json.writeValueAsString(over(request)))
                && json.writeValueAsString(over(json.readValue(text.replace(MASK, "x"), Map.class)))
                        .contains(MASK);
    }

    /** The same, with the values at those paths masked too. A path has keys and, as numbers, places in lists. */
    public static Map<String, @Nullable Object> over(Map<?, ?> fields, List<List<String>> secrets) {
        return over(only(fields, secrets));
    }

    /** Masks just the values at those paths. */
    public static Map<String, @Nullable Object> only(Map<?, ?> fields, List<List<String>> paths) {
        var masked = new LinkedHashMap<String, @Nullable Object>();
        fields.forEach((key, value) -> masked.put(String.valueOf(key), below(key, value, paths)));
        return masked;
    }

    private static @Nullable Object below(Object key, @Nullable Object value, List<List<String>> paths) {
        List<List<String>> rests = paths.stream()
                .filter(path -> path.get(0).equals(key.toString()))
                .map(path -> path.subList(1, path.size()))
                .toList();
        if (rests.contains(List.<String>of())) {
            return MASK;
        }
        if (!rests.isEmpty() && value instanceof List<?> list) {
            return IntStream.range(0, list.size())
                    .mapToObj(at -> below(at, list.get(at), rests))
                    .toList();
        }
        return !rests.isEmpty() && value instanceof Map<?, ?> map ? only(map, rests) : value;
    }
}
