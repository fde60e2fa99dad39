package dev.saltbatch.batch.time;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A wait for an answer. It begins anew after each gap in the event stream, since the answer may have fallen into the gap.
 * On a stream that keeps breaking it would never end. So once the silence has outlasted {@code lost_after} and two more
 * gaps, each further gap halves the wait, until it fits between two gaps.
 */
public final class WaitAcrossGaps {
    private static final int GAPS_FORGIVEN = 2;
    private static final Duration SHORTEST = Duration.ofSeconds(2);

    private final Duration lostAfter;
    private @Nullable Instant firstAsked;
    private boolean askedSinceGap;
    private int gaps;

    public WaitAcrossGaps(Duration lostAfter) {
        this.lostAfter = lostAfter;
    }

    public void asked(Instant now) {
        firstAsked = requireNonNullElse(firstAsked, now);
        askedSinceGap = true;
    }

    public void gap(Instant now) {
        if (askedSinceGap && !now.isBefore(requireNonNull(firstAsked).plus(lostAfter))) {
            gaps++;
        }
        askedSinceGap = false;
    }

    /** An answer has come, or the master has been away, which explains the silence. */
    public void reset() {
        firstAsked = null;
        askedSinceGap = false;
        gaps = 0;
    }

    public boolean isShortened() {
        return gaps > GAPS_FORGIVEN;
    }

    public Duration of(Duration whole) {
        if (!isShortened() || whole.compareTo(SHORTEST) < 0) {
            return whole;
        }
        return Collections.max(List.of(SHORTEST, whole.dividedBy(1L << Math.min(30, gaps - GAPS_FORGIVEN))));
    }
}
