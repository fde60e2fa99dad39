package dev.saltbatch.calendar.ical;

import dev.saltbatch.request.BadRequest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One property, unfolded. It is taken apart only when it is used, so a fault in an attendee or a place does no harm; and only once. */
final class Line {
    private static final int LONGEST_PARAMETERS = 2000;
    private static final Pattern PARAMETER =
            Pattern.compile("\\G;\\h*+(?:([\\w-]++)\\h*+=(?:\"([^\"]*+)\"|([^;=]*+)))?");
    private static final Pattern DATE = Pattern.compile(":\\d{8}");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([,;:\\\\])");

    private final int number;
    private final String name;
    private final String rest;
    private @Nullable String text;
    private @Nullable String value;
    private @Nullable Map<String, String> parameters;

    Line(int number, String name, String rest) {
        this.number = number;
        this.name = name;
        this.rest = rest;
    }

    /** Of its first line in the file. */
    int number() {
        return number;
    }

    String name() {
        return name;
    }

    /** The parameters and the value. */
    String rest() {
        return rest;
    }

    BadRequest bad(String problem) {
        return new BadRequest("ical", "line " + number + ": " + problem);
    }

    /** The value of a property that holds a text. */
    String text() {
        if (text == null) {
            text = readText();
        }
        return text;
    }

    private String readText() {
        boolean quoted = false;
        for (int at = 0; at < rest.length(); at++) {
            quoted ^= rest.charAt(at) == '"';
            if (rest.charAt(at) == ':' && !quoted) {
                return unescaped(rest.substring(at + 1));
            }
        }
        throw noValue();
    }

    /** The value of any other. It has no colon, but the name of a zone may, and programs forget to quote that. */
    String value() {
        if (value == null) {
            value = rest.substring(lastColon() + 1).strip();
        }
        return value;
    }

    List<String> values() {
        return Stream.of(value().split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    Optional<String> parameter(String wanted) {
        if (parameters == null) {
            parameters = PARAMETER
                    .matcher(rest.substring(0, lastColon()))
                    .results()
                    .filter(found -> found.group(1) != null)
                    .collect(Collectors.toMap(
                            found -> found.group(1).toUpperCase(Locale.ROOT),
                            found -> unescaped(found.group(found.group(2) == null ? 3 : 2)),
                            (first, later) -> first));
        }
        return Optional.ofNullable(parameters.get(wanted));
    }

    /** All before it must be parameters, since a zone that is overlooked would shift the time. */
    private int lastColon() {
        if (rest.indexOf(':') < 0) {
            throw noValue();
        }
        String before = rest.substring(0, rest.lastIndexOf(':'));
        if (before.length() > LONGEST_PARAMETERS) {
            throw bad("the parameters of " + name + " are longer than " + LONGEST_PARAMETERS + " characters.");
        }
        int read = PARAMETER
                .matcher(before)
                .results()
                .mapToInt(MatchResult::end)
                .max()
                .orElse(0);
        if (read < before.length() || DATE.matcher(before).find()) {
            throw bad(BadRequest.show(name + rest) + " cannot be read. It is written " + name
                    + ";PARAMETER=word:value, and a line that begins with a space continues the one before.");
        }
        return before.length();
    }

    private BadRequest noValue() {
        return bad(name + " has no colon before its value.");
    }

    private static String unescaped(String text) {
        return ESCAPE.matcher(text).replaceAll("$1").strip();
    }
}
