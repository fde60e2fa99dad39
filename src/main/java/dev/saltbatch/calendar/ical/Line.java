package dev.saltbatch.calendar.ical;

import dev.saltbatch.request.BadRequest;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One property, unfolded. It is taken apart only when it is used, so a fault in an attendee or a place does no harm.
 *
 * @param number of its first line in the file
 * @param rest the parameters and the value
 */
record Line(int number, String name, String rest) {
    private static final Pattern PARAMETER =
            Pattern.compile("\\G;\\h*+(?:([\\w-]++)\\h*+=(?:\"([^\"]*+)\"|([^;=]*+)))?");
    private static final Pattern DATE = Pattern.compile(":\\d{8}");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([,;:\\\\])");

    BadRequest bad(String problem) {
        return new BadRequest("ical", "line " + number + ": " + problem);
    }

    /** The value of a property that holds a text. */
    String text() {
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
        return rest.substring(lastColon() + 1).strip();
    }

    List<String> values() {
        return Stream.of(value().split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    Optional<String> parameter(String wanted) {
        return PARAMETER
                .matcher(rest.substring(0, lastColon()))
                .results()
                .filter(found -> wanted.equalsIgnoreCase(found.group(1)))
                .map(found -> unescaped(found.group(found.group(2) == null ? 3 : 2)))
                .findFirst();
    }

    /** All before it must be parameters, since a zone that is overlooked would shift the time. */
    private int lastColon() {
        if (rest.indexOf(':') < 0) {
            throw noValue();
        }
        String parameters = rest.substring(0, rest.lastIndexOf(':'));
        int read = PARAMETER
                .matcher(parameters)
                .results()
                .mapToInt(MatchResult::end)
                .max()
                .orElse(0);
        if (read < parameters.length() || DATE.matcher(parameters).find()) {
            throw bad(BadRequest.show(name + rest) + " cannot be read. It is written " + name
                    + ";PARAMETER=word:value, and a line that begins with a space continues the one before.");
        }
        return parameters.length();
    }

    private BadRequest noValue() {
        return bad(name + " has no colon before its value.");
    }

    private static String unescaped(String text) {
        return ESCAPE.matcher(text).replaceAll("$1").strip();
    }
}
