package dev.saltbatch.webhook;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/**
 * What came of one try to deliver a message.
 *
 * @param status 0 if no answer came
 * @param problem in words that do not hold the address, which may be a secret; none if it was delivered
 * @param pause for how long the receiver wants no message at all
 */
record Answer(int status, @Nullable String problem, Duration pause) {
    static final Answer DELIVERED = new Answer(200, null, Duration.ZERO);

    /** A mistaken header must not silence a receiver for days. */
    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

    static Answer of(int status, @Nullable String retryAfter, Instant now) {
        return status / 100 == 2
                ? DELIVERED
                : new Answer(
                        status,
                        "answered " + status,
                        Collections.min(List.of(
                                pauseIn(requireNonNullElse(retryAfter, "").strip(), now), LONGEST_PAUSE)));
    }

    static Answer unreached(Throwable error) {
        String cause =
                NestedExceptionUtils.getMostSpecificCause(error).getClass().getSimpleName();
        return new Answer(0, "was not reached (" + cause + ")", Duration.ZERO);
    }

    /** It is a number of seconds, or a date. */
    private static Duration pauseIn(String retryAfter, Instant now) {
        try {
            return retryAfter.matches("\\d{1,12}")
                    ? Duration.ofSeconds(Long.parseLong(retryAfter))
                    : Duration.between(
                            now,
                            ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME)
                                    .toInstant());
        } catch (DateTimeParseException none) {
            return Duration.ZERO;
        }
    }

    /**
     * Slack and Mattermost answer with a 4xx for a hook or a channel that is gone or barred, and for a message that they cannot take.
     * Mattermost answers 501 if its incoming webhooks are turned off. 407 is the proxy's answer.
     */
    boolean isFinalInChat() {
        return status == 501 || (status / 100 == 4 && !Set.of(407, 408, 429).contains(status));
    }
}
