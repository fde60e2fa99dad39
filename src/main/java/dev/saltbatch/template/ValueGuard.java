package dev.saltbatch.template;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Param;
import dev.saltbatch.salt.format.SaltArguments;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps a parameter's value a value, even if its pattern lets more through than its author meant. */
final class ValueGuard {
    private static final Pattern NAME = Pattern.compile("(?!(?:and|or|not)$)[A-Za-z0-9][\\w.-]*");
    private static final Pattern WORD = Pattern.compile("(?!-)[\\p{L}\\p{N}_.:@/+=%~-]*");
    private static final Pattern QUOTED = Pattern.compile("(?!-)[\\p{L}\\p{N}_.:@/+=%~, -]*");
    private static final Pattern MISREAD = Pattern.compile("[^=]*+=(?:\\d++\\.\\d+0|[1-9]\\d*+(?::[0-5]?\\d)++)");

    private ValueGuard() {}

    /** {@code before} is the template's text before the placeholder, or null if that stands alone. */
    static void check(Parameter parameter, @Nullable Object value, Position position, @Nullable String before) {
        if (value instanceof List<?> items) {
            items.forEach(item -> check(parameter, item, position, before));
        }
        if (position.expandsMinions() && String.valueOf(value).contains("${")) {
            throw refusal(parameter, position, "must not hold ${, which would be replaced again");
        }
        if (parameter.isListed() || position.kind() == Param.LABEL) {
            return;
        }
        if (value instanceof Number
                && value.toString().startsWith("-")
                && before != null
                && before.matches("(?s)(.*\\s)?[\"']?")) {
            throw refusal(parameter, position, "must not be negative, because a command would read it as an option");
        }
        if (!(value instanceof String text)) {
            return;
        }
        if (position.kind() == Param.TARGET && !NAME.matcher(text).matches()) {
            throw refusal(
                    parameter,
                    position,
                    "must be a name of letters, digits and . _ -, so that it cannot change the target's meaning");
        }
        if (before != null
                && !(isInQuotes(before) ? QUOTED : WORD).matcher(text).matches()) {
            throw refusal(
                    parameter,
                    position,
                    "stands inside a longer text. It may hold letters, digits and . _ : @ / + = % ~ -, must not begin with -, and only between quotes may hold spaces and commas");
        }
    }

    /** Salt reads a positional {@code name=value} as a keyword argument. Only the template's own text may make one. */
    static void checkArgument(Parameter parameter, String textBeforeIt, @Nullable Object filled, Position position) {
        if (filled instanceof List<?> items) {
            items.forEach(item -> checkArgument(parameter, textBeforeIt, item, position));
        }
        if (position.kind() == Param.ARGUMENT
                && filled instanceof String text
                && SaltArguments.looksLikeKeyword(text)
                && !SaltArguments.looksLikeKeyword(textBeforeIt)) {
            throw refusal(parameter, position, "would make name=value of it, which Salt reads as a keyword argument");
        }
        if (position.kind() == Param.ARGUMENT
                && filled instanceof String text
                && SaltArguments.looksLikeKeyword(text)
                && MISREAD.matcher(text).matches()) {
            throw refusal(parameter, position, "would be read by Salt as another number, as 8.10 is as 8.1. Use kwarg");
        }
    }

    private static boolean isInQuotes(String before) {
        return before.replaceAll("(?s)\\\\.|'[^']*+'|\"(?:[^\"\\\\]|\\\\.)*+\"", "")
                .matches("(?s).*[\"'].*");
    }

    private static BadRequest refusal(Parameter parameter, Position position, String why) {
        return new BadRequest("parameters." + parameter.name, "in " + position.field() + " the value " + why + ".");
    }
}
