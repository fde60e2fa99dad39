package dev.saltbatch.batch;

import java.time.Duration;
import java.time.Instant;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What one batch's calls have shown about the master, and whether its minions can be trusted to get a publish. */
final class Health {
    /** How often in a row a working master may answer a call with an error before that counts as a refusal. */
    static final int STRIKES = 3;

    private final Duration lostAfter;
    private final Backoff outages;
    private final Backoff refusals;
    private @Nullable Reason problem;
    private int doubts;
    private Instant doubtUntil = Instant.EPOCH;

    Health(Duration lostAfter, RandomGenerator random) {
        this.lostAfter = lostAfter;
        this.outages = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(10), random);
        this.refusals = new Backoff(Duration.ofSeconds(30), Duration.ofMinutes(15), random);
    }

    void failed(Failure failure, Instant now) {
        problem = failure.reason();
        (failure.kind() == Failure.Kind.REFUSED ? refusals : outages).failed(now);
        doubt(now);
    }

    /** Returns whether this ends a run of failures. */
    boolean succeeded(Instant now) {
        if (problem == null) {
            return false;
        }
        problem = null;
        outages.reset();
        doubtUntil = now.plus(lostAfter);
        return true;
    }

    /** The master may have restarted. Until its minions are back, it takes publishes that reach nobody. */
    void doubt(Instant now) {
        doubts++;
        doubtUntil = now.plus(lostAfter);
    }

    void vouchFor(Minion minion) {
        minion.vouchedAt = doubts;
    }

    boolean trusts(Minion minion, Instant now) {
        return minion.vouchedAt == doubts || (problem == null && !now.isBefore(doubtUntil));
    }

    @Nullable
    Reason problem() {
        return problem;
    }

    Instant retryAt() {
        return outages.retryAt().isAfter(refusals.retryAt()) ? outages.retryAt() : refusals.retryAt();
    }
}
