package dev.saltbatch.salt.format;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Guesses a request's secrets for somebody who is to approve it. The submitter chooses the names, so a name proves nothing: this
 * hides only single plain words that nothing in the request could run. It never parses and rewrites a text.
 */
final class ApproverMask {
    /** Names such as {@code GIT_ASKPASS} and {@code PASSWORD_COMMAND} stand for programs. */
    private static final Pattern NAME = Pattern.compile(
            "(?i).*(?:passw(?:or)?d|passphrase|secret|token|(?:[_-]|api)key)|(?:.*[_.-])?(?<!ask[_.-])pass");

    private static final String PLAIN = "\\w[\\w.:@%+/=~^!#*?-]*+";
    private static final Pattern WORD = Pattern.compile(PLAIN);

    /** After {@code name=}, or after {@code name: } in a map that is written as a text. */
    private static final Pattern NAMED_WORD = Pattern.compile("((?<![\\w.-])([\\w.-]++)(?:=|[\"']?: ?(?=[\"'])|: (?="
            + PLAIN + " ?[,}]))([\"']?))" + PLAIN + "(?=\\3(?:$|[\\s;&\"'}]|,[\\s\"']))");

    private static final Pattern IN_ADDRESS = Pattern.compile("(://[\\w.%+-]*+:)\\w[\\w.%+=~!*-]*+(?=@)");

    /** A pipe, an expansion or a template can make a command of any value. A program's bare output cannot hold one. */
    private static final Pattern RUNS_DATA =
            Pattern.compile("(?<!\\|)\\|(?!\\|)|\\$(?!\\([\\w-]++\\)|\\{minion\\.)|`|[<>]\\(|\\beval\\b|\\{[{%]");

    private final String whole;
    private final boolean mayRunData;
    private final Map<String, Boolean> hiddenNames = new HashMap<>();

    ApproverMask(Map<?, ?> request) {
        var jobs = new LinkedHashMap<Object, @Nullable Object>(request);
        jobs.keySet().removeAll(SecretMask.WITHOUT_SECRETS);
        whole = JsonMapper.shared().writeValueAsString(jobs);
        mayRunData = RUNS_DATA.matcher(whole).find();
    }

    /** The request, or a part of it. */
    @Nullable
    Object over(@Nullable Object value) {
        if (mayRunData) {
            return value;
        }
        if (value instanceof Map<?, ?> map) {
            var masked = new LinkedHashMap<String, @Nullable Object>();
            map.forEach((key, item) -> masked.put(
                    String.valueOf(key), isWord(item) && hides(String.valueOf(key)) ? SecretMask.MASK : over(item)));
            return masked;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(this::over).toList();
        }
        return value instanceof String text ? overText(text) : value;
    }

    private static boolean isWord(@Nullable Object value) {
        return value instanceof Number
                || (value instanceof String text && WORD.matcher(text).matches());
    }

    private String overText(String text) {
        String masked =
                NAMED_WORD.matcher(text).replaceAll(found -> hides(found.group(2)) ? "$1" + SecretMask.MASK : "$0");
        return IN_ADDRESS.matcher(masked).replaceAll("$1" + SecretMask.MASK);
    }

    /** A program may fetch a value by its name, so that must stand nowhere but before a value. */
    private boolean hides(String name) {
        return NAME.matcher(name).matches()
                && hiddenNames.computeIfAbsent(
                        name.replaceFirst("^.*\\.|^-+", ""),
                        bare -> !Pattern.compile("(?i)(?:(?<!\\w)|(?<=\\\\[nt]))" + Pattern.quote(bare)
                                        + "(?!\\w|\\\\?[\"']?[=:])")
                                .matcher(whole)
                                .find());
    }
}
