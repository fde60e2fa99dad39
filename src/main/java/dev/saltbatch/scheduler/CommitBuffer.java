package dev.saltbatch.scheduler;

import dev.saltbatch.batch.minion.UnstoredRows;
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

    private final List<LiveBatches.Decided> decisions = new ArrayList<>();
    private final PoolLedger pools;
    private Instant dueAt = Instant.MAX;

    CommitBuffer(PoolLedger pools) {
        this.pools = pools;
    }

    /** Keeps the turn's decisions, and says so, if they can wait. */
    boolean keep(Turn turn, Instant now) {
        if (!turn.isQuiet() || !now.isBefore(dueAt) || holdsAPiece(turn)) {
            return false;
        }
        if (dueAt.equals(Instant.MAX) && pools.hasChanges()) {
            dueAt = now.plus(WAIT);
        }
        for (LiveBatches.Decided one : turn.decided()) {
            Changes changes = one.decision().changes();
            if (!changes.isEmpty()) {
                dueAt = dueAt.equals(Instant.MAX) ? now.plus(WAIT) : dueAt;
                decisions.add(one);
            }
        }
        return true;
    }

    /** Of a large fleet's rows. Gathered again, they would hold up the other batches. */
    private static boolean holdsAPiece(Turn turn) {
        return turn.decided().stream()
                .map(one -> one.decision().changes())
                .anyMatch(changes -> changes.status().startedAt() == null
                        && changes.minions().size() >= UnstoredRows.PIECE);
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
