package dev.saltbatch.dashboard;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds the times in a reason or a line of a history. Those are stored as sentences, with each time in UTC. */
final class TimesInText {
    private static final Pattern TIME = Pattern.compile("\\b\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?Z");

    private TimesInText() {}

    static String replace(String text, Function<Instant, String> shown) {
        return TIME.matcher(text).replaceAll(found -> timeOf(found).map(shown).orElse(found.group()));
    }

    static Optional<Instant> first(String text) {
        return TIME.matcher(text).results().findFirst().flatMap(TimesInText::timeOf);
    }

    private static Optional<Instant> timeOf(MatchResult found) {
        try {
            return Optional.of(Instant.parse(found.group()));
        } catch (DateTimeParseException onlyLikeOne) {
            return Optional.empty();
        }
    }
}
