package dev.saltbatch.salt.format;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.YAMLException;

/** Reads the words of a command line as {@code salt} does. A test holds it against Salt's own {@code parse_input}. */
public final class SaltArguments {
    /** Python's pattern, whose word characters differ from Java's, and whose end may come before a last line break. */
    private static final Pattern KEYWORD =
            Pattern.compile("(?d)([\\p{L}\\p{Nl}\\p{No}_][\\p{L}\\p{N}_.-]*)=(?!=)(.*)\n?");

    /** Salt leaves these as they are, with any of what Python calls space around them. */
    private static final Pattern UNTOUCHED =
            Pattern.compile("(?U)[\\s\\x1c-\\x1f]*+(?:|---|\\.\\.\\.|[0-9]*+_[0-9_]*+)[\\s\\x1c-\\x1f]*+");

    private SaltArguments() {}

    /** One argument: {@code 3}, {@code True} and {@code [a, b]} get their types, and what is not YAML stays a text. */
    public static @Nullable Object value(String text) {
        return value(text, ParseLimit.usual());
    }

    public static @Nullable Object value(String text, ParseLimit limit) {
        if (UNTOUCHED.matcher(text).matches()
                || text.chars().anyMatch(c -> c == '\t' || c == '\r' || c == '\n')
                || text.matches("[|!]")) {
            return text;
        }
        Object value;
        try {
            value = text.equals("None") ? null : SaltYaml.load(text, limit);
        } catch (YAMLException notYaml) {
            return text;
        }
        if (text.contains("#")) { // to YAML it may begin a comment, and to the person it does not
            return value == null || value instanceof String ? text : value;
        }
        boolean unintended = (value instanceof Map && !text.startsWith("{"))
                || (value instanceof List && !text.startsWith("["))
                || value instanceof YamlValues.Other;
        return unintended ? text : value;
    }

    /** The same for a field of our own, in which a word stays a text if that shape wants one. */
    public static @Nullable Object value(String text, Shape shape) {
        Object value = value(text);
        return value == null || value instanceof String ? value : SaltYaml.load(text, ParseLimit.usual(), shape);
    }

    /** The words as a request's {@code arg} and {@code kwarg}. Either is left out if it is empty. */
    public static Map<String, Object> of(List<String> words) {
        return of(words, List.of());
    }

    /** The same, but the values of the {@code unparsed} keywords stay texts. */
    public static Map<String, Object> of(List<String> words, List<String> unparsed) {
        return of(words, unparsed, SaltArguments::value);
    }

    /** The same, with another reading of each value. */
    public static Map<String, Object> of(
            List<String> words, List<String> unparsed, Function<String, @Nullable Object> reading) {
        var arg = new ArrayList<@Nullable Object>();
        var kwarg = new LinkedHashMap<String, @Nullable Object>();
        for (String word : words) {
            Matcher keyword = KEYWORD.matcher(word);
            if (keyword.matches()) {
                String name = keyword.group(1);
                kwarg.put(name, unparsed.contains(name) ? keyword.group(2) : reading.apply(keyword.group(2)));
            } else {
                arg.add(reading.apply(word));
            }
        }
        var fields = new HashMap<String, Object>(Map.of("arg", arg, "kwarg", kwarg));
        fields.values().removeIf(value -> value.equals(List.of()) || value.equals(Map.of()));
        return fields;
    }

    /** Whether a minion may take that text, among the positional arguments, for a keyword argument. */
    public static boolean looksLikeKeyword(String text) {
        return KEYWORD.matcher(text).matches();
    }
}
