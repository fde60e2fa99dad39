package dev.saltbatch.batch.presence;

import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Tells whether the answers to a ping still pour in, or have stopped coming. */
final class AnswerFlow {
    /** This many answers, none further than {@link #LULL} from the last, are a master working through a backlog. */
    private static final int FLOOD = 100;

    private static final Duration LULL = Duration.ofSeconds(2);

    /** A fleet that is all up has shorter pauses, and so starts with one publish. */
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final BatchTime time;
    private @Nullable Instant lastAt;
    private int sinceLull;

    AnswerFlow(BatchTime time) {
        this.time = time;
    }

    void answered() {
        sinceLull = lastAt != null && !time.hasPassed(lastAt.plus(LULL)) ? sinceLull + 1 : 1;
        lastAt = time.now();
    }

    /** Until when a flood is waited for, if there is one. */
    @Nullable
    Instant floodsUntil() {
        return lastAt != null && sinceLull >= FLOOD && !time.hasPassed(lastAt.plus(LULL)) ? lastAt.plus(LULL) : null;
    }

    /** None before the first answer. */
    @Nullable
    Instant pausesAt() {
        return lastAt == null ? null : lastAt.plus(PAUSE);
    }
}
