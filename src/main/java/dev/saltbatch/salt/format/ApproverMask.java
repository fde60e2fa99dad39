package dev.saltbatch.salt.format;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Guesses a request's secrets for somebody who is to approve it. The submitter chooses the names, so a name proves nothing. This
 * hides only single words, and only where the request has no means to run them. It never parses and rewrites a text.
 */
final class ApproverMask {
    /** Names such as {@code GIT_ASKPASS} and {@code PASSWORD_COMMAND} stand for programs. */
    private static final Pattern NAME = Pattern.compile(
            "(?i)[\\w-]{0,100}(?:passw(?:or)?d|passphrase|secret|token|(?:api|secret|private|access)[_-]?key|(?<![a-z0-9]|ask[_-])pass)");

    /** It cannot end a command, begin one, or climb out of a path. */
    private static final String ONE_WORD = "(?![\\w.:@%+/=~^!#$-]{0,4000}\\.\\.)[\\w$][\\w.:@%+/=~^!#$-]{0,4000}+";

    private static final Pattern WORD = Pattern.compile(ONE_WORD);
    private static final Pattern KEYWORD = Pattern.compile("([A-Za-z_][\\w-]*+)=" + ONE_WORD);

    /** Nothing in it joins commands, expands a value or sends one elsewhere. */
    private static final Pattern PLAIN_TEXT = Pattern.compile("[\\p{L}\\p{N}_ .,:@+/=*?\"'{}\\[\\]-]*+");

    /** An option or a variable in a command, and an entry of a map that is written as a text. */
    private static final Pattern NAMED_WORD =
            Pattern.compile("((?<![^ \"'{?])([\\w-]++)(?:=|[\"']?: ?(?=[\"'])|: (?=[^ ,}]++ ?[,}]))([\"']?))" + ONE_WORD
                    + "(?=\\3(?:$|[ \"'}]|,[ \"']))");

    private static final Pattern IN_ADDRESS = Pattern.compile("(://[\\w.+-]*+:)\\w[\\w.+=-]*+(?=@)");

    private final boolean hasJinja;
    private final boolean isPlain;
    private final boolean isOneCall;

    ApproverMask(Map<?, ?> request) {
        var jobs = new LinkedHashMap<Object, @Nullable Object>(request);
        jobs.keySet().removeAll(SecretMask.WITHOUT_SECRETS);
        jobs.keySet().removeAll(Set.of("metadata", "batch", "subset", "max_failures", "max_down", "group_limit"));
        List<String> texts = textsIn(jobs)
                .map(text -> text.replaceAll("\\$\\{minion\\.[\\w.:-]++}", "x"))
                .toList();
        hasJinja = texts.stream().anyMatch(text -> text.contains("{{") || text.contains("{%"));
        isPlain = texts.stream().allMatch(text -> PLAIN_TEXT.matcher(text).matches() || isSecretKeyword(text));
        isOneCall = request.get("fun") instanceof String
                && Stream.of("onlyif", "unless", "rescue", "always", "rollback").noneMatch(request::containsKey);
    }

    /** All but the words that are to be hidden. */
    private static Stream<String> textsIn(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .filter(entry -> !isSecret(entry.getKey(), entry.getValue()))
                    .flatMap(entry -> textsIn(Arrays.asList(entry.getKey(), entry.getValue())));
        }
        if (value instanceof List<?> list) {
            return list.stream().flatMap(ApproverMask::textsIn);
        }
        return value instanceof String text ? Stream.of(text) : Stream.empty();
    }

    private static boolean isSecret(Object name, @Nullable Object value) {
        return NAME.matcher(name.toString()).matches()
                && (value instanceof Number
                        || (value instanceof String text && WORD.matcher(text).matches()));
    }

    private static boolean isSecretKeyword(String argument) {
        Matcher keyword = KEYWORD.matcher(argument);
        return keyword.matches() && NAME.matcher(keyword.group(1)).matches();
    }

    /** Some fields of the request, or of one of its steps. */
    @Nullable
    Object over(@Nullable Object fields) {
        return hasJinja ? fields : over(fields, "");
    }

    /** A function's own keyword reaches no command. A map further down may, as {@code env} does, if the request has more than plain texts. */
    private @Nullable Object over(@Nullable Object value, String field) {
        if (value instanceof Map<?, ?> map) {
            boolean hides = isPlain || field.equals("kwarg");
            boolean isArgument = field.matches("arg|kwarg|inner");
            var masked = new LinkedHashMap<String, @Nullable Object>();
            map.forEach((key, item) -> masked.put(
                    String.valueOf(key),
                    hides && isSecret(key, item)
                            ? SecretMask.MASK
                            : over(item, isArgument ? "inner" : String.valueOf(key))));
            return masked;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(item -> over(item, field)).toList();
        }
        if (!(value instanceof String text)) {
            return value;
        }
        if (field.equals("arg") && isSecretKeyword(text)) {
            return text.substring(0, text.indexOf('=') + 1) + SecretMask.MASK;
        }
        return isPlain && isOneCall
                ? overText(text)
                : text; // one job could write a text to a file, and the next run a part of it
    }

    private static String overText(String text) {
        String masked = NAMED_WORD
                .matcher(text)
                .replaceAll(found -> NAME.matcher(found.group(2)).matches() ? "$1" + SecretMask.MASK : "$0");
        return IN_ADDRESS.matcher(masked).replaceAll("$1" + SecretMask.MASK);
    }
}
