package dev.saltbatch.batch.link;

import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether the bus has been read past a deadline. A marker is a probe for no job: every account may send one, and its echo
 * moves {@link StreamStatus#heardUpTo}.
 */
public final class Markers {

    private static final Duration BETWEEN = Duration.ofSeconds(1);

    /** On a busy bus, a lost echo shows only when a later one arrives. */
    private static final Duration BEFORE_REPEATING = Duration.ofSeconds(10);

    private Instant sentAt = Instant.EPOCH;
    private boolean isOut;
    private boolean matchedNobody;

    /** Whether that deadline is due, and nothing sent since is on its way back. */
    public boolean isDue(Instant deadline, Instant now) {
        return !isOut && !now.isBefore(deadline) && !now.isBefore(next(deadline));
    }

    public Instant next(Instant deadline) {
        return sentAt.plus(sentAt.isBefore(deadline) ? BETWEEN : BEFORE_REPEATING);
    }

    /** {@code minion} is one that the master is likely to know. */
    public Publish send(Jid jid, @Nullable MinionId minion, Instant now) {
        sentAt = now;
        isOut = true;
        Target target = minion == null || matchedNobody ? Target.EVERYONE : Target.listing(List.of(minion));
        return new Publish(Publish.Purpose.MARKER, jid, target, Call.of(Call.FIND_JOB, "0"));
    }

    public void published(PublishResult result) {
        isOut = false;
        matchedNobody = result instanceof PublishResult.Accepted accepted && !accepted.onBus();
        if (matchedNobody) {
            forget();
        }
    }

    /** The last marker's echo may never come. */
    public void forget() {
        sentAt = Instant.EPOCH;
    }
}
