package dev.saltbatch.batch.link;

import dev.saltbatch.batch.model.MinionId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;

/**
 * Says whether a minion can be trusted to get a publish. A master that has just restarted takes publishes that reach
 * nobody. So for a while after any sign of a restart, only a minion that has answered since is trusted.
 */
public final class DeliveryTrust {
    private final Duration lostAfter;
    private final CallBackoff calls;
    private Set<MinionId> answeredSinceDoubt = new HashSet<>();
    private Instant doubtUntil = Instant.EPOCH;

    public DeliveryTrust(Duration lostAfter, CallBackoff calls) {
        this.lostAfter = lostAfter;
        this.calls = calls;
    }

    /** The master may have restarted. */
    public void doubt(Instant now) {
        answeredSinceDoubt = new HashSet<>();
        doubtUntil = now.plus(lostAfter);
    }

    /** The master answers again, and its minions may only now be finding their way back. */
    public void outageEnded(Instant now) {
        doubtUntil = now.plus(lostAfter);
    }

    public void vouchFor(MinionId minion) {
        answeredSinceDoubt.add(minion);
    }

    public void forget(MinionId minion) {
        answeredSinceDoubt.remove(minion);
    }

    public boolean trusts(MinionId minion, Instant now) {
        return answeredSinceDoubt.contains(minion) || (calls.problem() == null && !now.isBefore(doubtUntil));
    }
}
