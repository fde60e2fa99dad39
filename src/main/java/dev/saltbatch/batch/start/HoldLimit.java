package dev.saltbatch.batch.start;

import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stops a batch whose caller waits for it, once it has been held for too long. A new owner counts from the beginning. */
public final class HoldLimit {
    /** The caller itself has asked for these, and they end by themselves. */
    private static final Set<Reason.Code> OWN_WAITS =
            EnumSet.of(Reason.Code.PINGING, Reason.Code.BATCH_DELAY, Reason.Code.BATCH_WAIT);

    private final @Nullable Duration limit;
    private final MinionTable minions;
    private final Steering steering;
    private final BatchTime time;

    /** Holds add up until a minion works, since a pool's lets go for a moment each time that it asks its members. */
    private Duration earlierHolds = Duration.ZERO;

    private @Nullable Hold hold;

    private record Hold(Instant since, Reason reason) {}

    HoldLimit(@Nullable Duration limit, MinionTable minions, Steering steering, BatchTime time) {
        this.limit = limit;
        this.minions = minions;
        this.steering = steering;
        this.time = time;
        time.wakeAt(() -> Stream.ofNullable(reachedAt()));
    }

    /** {@code shown} is the batch's reason. */
    public void observe(@Nullable Reason shown) {
        if (limit == null) {
            return;
        }
        if (hold != null) {
            earlierHolds = earlierHolds.plus(Duration.between(hold.since, time.now()));
        }

        boolean works = minions.holders().stream()
                .anyMatch(minion -> minion.isAtWork() || minion.course().hasBegun());
        earlierHolds = works ? Duration.ZERO : earlierHolds;
        hold = works || shown == null || OWN_WAITS.contains(shown.code()) ? null : new Hold(time.now(), shown);
    }

    private @Nullable Instant reachedAt() {
        return limit == null || hold == null ? null : hold.since.plus(limit).minus(earlierHolds);
    }

    boolean isReached() {
        return time.hasPassed(reachedAt());
    }

    public void stopIfReached() {
        if (limit != null && hold != null && isReached()) {
            steering.stopBecause(Reason.Code.HOLD_LIMIT.because("Its caller waits for the answer, and it was held for "
                    + Text.seconds(limit) + ". " + hold.reason.text()));
        }
    }
}
