package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.pool.PoolLedger;
import dev.saltbatch.batch.state.Changes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds back decisions that publish nothing. They are committed with the next ones, up to 200 ms later, to save
 * transactions. If the service crashes meanwhile, the returns in them are read again from the job cache.
 */
final class CommitBuffer {
    private static final Duration WAIT = Duration.ofMillis(200);

    /** Added for each minion that is being pinged, so that a large fleet's rows are written once, with their answers. */
    private static final Duration WAIT_PER_PING = Duration.ofNanos(60_000);

    private final List<LiveBatches.Decided> decisions = new ArrayList<>();
    private final PoolLedger pools;
    private Instant dueAt = Instant.MAX;

    CommitBuffer(PoolLedger pools) {
        this.pools = pools;
    }

    /** Keeps the turn's decisions, and says so, if they can wait. */
    boolean keep(Turn turn, Instant now) {
        if (!turn.isQuiet() || !now.isBefore(dueAt)) {
            return false;
        }
        if (dueAt.equals(Instant.MAX) && pools.hasChanges()) {
            dueAt = now.plus(WAIT);
        }
        for (LiveBatches.Decided one : turn.decided()) {
            Changes changes = one.decision().changes();
            if (!changes.isEmpty()) {
                long pinged = changes.minions().stream()
                        .filter(row -> row.state() == MinionState.PINGING)
                        .count();
                dueAt = (dueAt.equals(Instant.MAX) ? now.plus(WAIT) : dueAt).plus(WAIT_PER_PING.multipliedBy(pinged));
                decisions.add(one);
            }
        }
        return true;
    }

    /** The turn, with the decisions that were held back and with what has changed in the pools. */
    Turn join(Turn turn) {
        Turn joined = turn.with(decisions, pools.takeChanges());
        decisions.clear();
        dueAt = Instant.MAX;
        return joined;
    }

    Instant dueAt() {
        return dueAt;
    }
}
