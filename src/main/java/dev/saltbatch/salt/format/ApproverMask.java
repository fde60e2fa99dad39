package dev.saltbatch.salt.format;

import static dev.saltbatch.salt.format.SecretMask.changed;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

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

    /** Bare words: nothing in it joins commands, expands a value, sends one elsewhere or quotes a program. */
    private static final String BARE = "[\\p{L}\\p{N}_ .,:@+/=*?-]";

    private static final Pattern BARE_WORDS = Pattern.compile(BARE + "*+");

    /** A state may run a value of its pillar, so each must be bare words. */
    private static final Pattern BARE_PILLAR =
            Pattern.compile("pillar=\\{(?:\"%1$s*+\"|'%1$s*+'|%1$s|[{}\\[\\]])*+".formatted(BARE));

    /** An option or a variable in a command, and an entry of a map that is written as a text. */
    private static final Pattern NAMED_WORD =
            Pattern.compile("((?<![^ \"'{?])([\\w-]++)(?:=|[\"']?: ?(?=[\"'])|: (?=[^ ,}]++ ?[,}]))([\"']?))" + ONE_WORD
                    + "(?=\\3(?:$|[ \"'}]|,[ \"']))");

    private static final Pattern IN_ADDRESS = Pattern.compile("(://[\\w.+-]*+:)\\w[\\w.+=-]*+(?=@)");

    private final boolean hasJinja;

    /** Of several jobs, one could store a value and the next run it. */
    private final boolean isOneJob;

    ApproverMask(Map<?, ?> request) {
        String whole = JsonMapper.shared().writeValueAsString(request);
        hasJinja = whole.contains("{{") || whole.contains("{%");
        isOneJob = request.get("fun") instanceof String
                && Stream.of("onlyif", "unless", "rescue", "always", "rollback", "phases")
                        .noneMatch(request::containsKey);
    }

    private static boolean isSecret(String name, @Nullable Object value) {
        return NAME.matcher(name).matches()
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
        if (hasJinja) {
            return fields;
        }
        if (fields instanceof List<?> steps) {
            return steps.stream().map(this::over).toList();
        }
        return fields instanceof Map<?, ?> map
                ? changed(map, (field, value) -> switch (field) {
                    case "arg" ->
                        value instanceof List<?> list
                                ? list.stream().map(this::overArgument).toList()
                                : overArgument(value);
                    case "kwarg", "ret_kwargs", "executor_opts", "expect" -> overKeywords(value);
                    default -> over(value);
                })
                : fields;
    }

    private @Nullable Object overArgument(@Nullable Object argument) {
        if (!(argument instanceof String text)) {
            return isOneJob ? overKeywords(argument) : argument;
        }
        if (isSecretKeyword(text)) {
            return text.substring(0, text.indexOf('=') + 1) + SecretMask.MASK;
        }
        boolean isPillar = BARE_PILLAR.matcher(text).matches();
        return isOneJob && (isPillar || BARE_WORDS.matcher(text).matches()) ? overText(text) : text;
    }

    /** A command can read all of its {@code env}, but none of the function's own keywords. */
    private @Nullable Object overKeywords(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return changed(
                    map,
                    (name, item) -> isSecret(name, item)
                            ? SecretMask.MASK
                            : isOneJob && !name.equals("env") ? overKeywords(item) : item);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(this::overKeywords).toList();
        }
        return value instanceof String text
                        && !text.contains(" ")
                        && BARE_WORDS.matcher(text).matches()
                ? overAddress(text)
                : value;
    }

    private static String overText(String text) {
        String masked = NAMED_WORD
                .matcher(text)
                .replaceAll(found -> NAME.matcher(found.group(2)).matches() ? "$1" + SecretMask.MASK : "$0");
        return overAddress(masked);
    }

    private static String overAddress(String text) {
        return IN_ADDRESS.matcher(text).replaceAll("$1" + SecretMask.MASK);
    }
}
