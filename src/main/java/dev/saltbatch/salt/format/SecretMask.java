package dev.saltbatch.salt.format;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.YAMLException;
import tools.jackson.databind.json.JsonMapper;

/** Guesses the secrets in a request. A value is one if its key, in a map or before an equals sign, says so. */
public final class SecretMask {
    public static final String MASK = "********";

    /** These fields hold the names of minions and labels, which may only look like those of secrets. */
    private static final Set<String> WITHOUT_SECRETS =
            Set.of("name", "tgt", "limit_to", "count_as_down", "from_step", "group_order", "gates", "silence");

    private static final Pattern SECRET_KEY = Pattern.compile("(?i)pass|secret|token|private|(?:[_-]|api)key$");
    private static final Pattern IN_ADDRESS = Pattern.compile("(://[^\\s/:@]*+:)(?:(?!\\$\\()[^\\s/@`])++(?=@)");
    private static final Pattern KEY = Pattern.compile("(?<![\\w.-])([\\w.-]++)=");

    /** A value, up to where a shell would read on. A quote opens only at its start: a later one may close an outer text. */
    private static final Pattern WORD = Pattern.compile(
            "(?s)(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|('[^']*+'(?:(?:\\\\'|\"'\")'[^']*+')*+))?(?:\\\\.|[^\\s\"'\\\\;&|<>])*+");

    private static final Pattern SUBSTITUTION = Pattern.compile("\\$\\(|`");
    private static final Pattern ONE_MASK = Pattern.compile("(?<!\\*)\\*{8}(?!\\*)");

    private SecretMask() {}

    public static Map<String, @Nullable Object> over(Map<?, ?> request) {
        return overFields(request, SecretMask::overValue);
    }

    /** {@code guess} is given each field as a map of its own. */
    static Map<String, @Nullable Object> overFields(Map<?, ?> request, UnaryOperator<@Nullable Object> guess) {
        return changed(
                request,
                (field, value) -> WITHOUT_SECRETS.contains(field)
                        ? value
                        : field.equals("phases") && value instanceof List<?> phases
                                ? phases.stream()
                                        .map(phase -> phase instanceof Map<?, ?> own ? overFields(own, guess) : phase)
                                        .toList()
                                : ((Map<?, ?>) requireNonNull(guess.apply(Collections.singletonMap(field, value))))
                                        .get(field));
    }

    static @Nullable Object overValue(@Nullable Object value) {
        return over(value, false);
    }

    static Map<String, @Nullable Object> changed(
            Map<?, ?> map, BiFunction<String, @Nullable Object, @Nullable Object> change) {
        var changed = new LinkedHashMap<String, @Nullable Object>();
        map.forEach((key, value) -> changed.put(String.valueOf(key), change.apply(String.valueOf(key), value)));
        return changed;
    }

    private static @Nullable Object over(@Nullable Object value, boolean isArgument) {
        if (value instanceof Map<?, ?> map) {
            return changed(map, (name, item) -> isSecret(name) ? MASK : over(item, name.equals("arg")));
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
        // If Salt reads it as a keyword argument, its value is all the rest. A text of several lines is none.
        if (!isSecret(keyword.group(1))) {
            return keyword.group() + overText(text.substring(keyword.end()));
        }
        return SaltArguments.looksLikeKeyword(text) && !text.contains("$(") ? keyword.group() + MASK : overText(text);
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
        int read = 0;
        Matcher word = WORD.matcher(text);
        for (Matcher key = KEY.matcher(text); key.find(); ) {
            if (key.start() >= read
                    && isSecret(key.group(1))
                    && word.region(key.end(), text.length()).lookingAt()) {
                read = word.end();
                String expanded = text.substring(Math.max(word.start(), word.end(1)), read); // single quotes stop that
                if (read > key.end() && !SUBSTITUTION.matcher(expanded).find()) {
                    masked.append(text, copied, key.end()).append(MASK);
                    copied = read;
                }
            }
        }
        return IN_ADDRESS.matcher(masked.append(text, copied, text.length())).replaceAll("$1" + MASK);
    }

    private static boolean isSecret(String key) {
        return SECRET_KEY.matcher(key).find();
    }

    /** Whether the request seems to have been read back. A secret parameter's mask can be anywhere, so only its length tells it from a banner. */
    public static boolean isOver(Map<?, ?> request) {
        return request.entrySet().stream().anyMatch(field -> isOver(field.getKey(), field.getValue()));
    }

    private static boolean isOver(Object field, @Nullable Object value) {
        if (field.equals("phases") && value instanceof List<?> phases) {
            return phases.stream().anyMatch(phase -> phase instanceof Map<?, ?> own && isOver(own));
        }
        return !WITHOUT_SECRETS.contains(field)
                && ONE_MASK.matcher(String.valueOf(value)).find();
    }
}
