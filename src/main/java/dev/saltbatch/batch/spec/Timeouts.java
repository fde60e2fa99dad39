package dev.saltbatch.batch.spec;

import java.time.Duration;

/**
 * How long a batch waits for minions.
 *
 * @param presence for answers to the presence ping
 * @param firstProbe from a dispatch to the first probe (Salt's {@code timeout})
 * @param gather for a probe's answers ({@code gather_job_timeout})
 * @param lostAfter for any answer at all
 */
public record Timeouts(Duration presence, Duration firstProbe, Duration gather, Duration lostAfter) {
    /** Short enough that one lost probe never costs a minion its slot. */
    public Duration probeInterval() {
        Duration half = lostAfter.dividedBy(2);
        return gather.compareTo(half) < 0 ? gather : half;
    }
}
