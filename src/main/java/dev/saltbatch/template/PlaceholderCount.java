package dev.saltbatch.template;

import dev.saltbatch.request.BadRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import org.jspecify.annotations.Nullable;

/** Bounds the work and the memory that filling in a template's placeholders takes. Its methods throw {@link BadRequest}. */
final class PlaceholderCount {
    private static final int MOST = 10_000;
    private static final int MOST_TEXT_BEFORE = 10_000_000;
    private static final int MOST_MEBIBYTES = 4;

    private final Map<String, Long> byParameter = new HashMap<>();
    private int count;

    /** Each placeholder is checked against the text before it. */
    private long textBefore;

    void add(MatchResult placeholder, Position position) {
        byParameter.merge(placeholder.group(1), 1L, Long::sum);
        textBefore += placeholder.start();
        if (++count > MOST || textBefore > MOST_TEXT_BEFORE) {
            throw new BadRequest(
                    position.field(),
                    "the template has more than " + MOST + " placeholders, or too many within long texts.");
        }
    }

    void requireRoomFor(Map<String, @Nullable Object> values) {
        long total = byParameter.entrySet().stream()
                .mapToLong(uses -> uses.getValue()
                        * String.valueOf(values.get(uses.getKey())).length())
                .sum();
        if (total > MOST_MEBIBYTES << 20) {
            throw new BadRequest(
                    "parameters", "in all their places, the values would take more than " + MOST_MEBIBYTES + " MiB.");
        }
    }
}
