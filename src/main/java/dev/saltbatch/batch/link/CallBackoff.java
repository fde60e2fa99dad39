package dev.saltbatch.batch.link;

import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.time.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Spaces out one batch's calls to the master while they fail. */
public final class CallBackoff {
    /** How often in a row a working master may answer a call with an error before that counts as a refusal. */
    public static final int MOST_ERRORS = 3;

    private final Backoff outages;
    private final Backoff refusals;
    private @Nullable Reason problem;

    public CallBackoff(RandomGenerator random) {
        this.outages = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(10), random);
        this.refusals = new Backoff(Duration.ofSeconds(30), Duration.ofMinutes(15), random);
    }

    public void failed(CallFailure failure, Instant now) {
        problem = failure.reason();
        (failure.kind() == CallFailure.Kind.REFUSED ? refusals : outages).failed(now);
    }

    public void succeeded() {
        problem = null;
        outages.reset();
    }

    /** Why the last call failed, if it did. */
    public @Nullable Reason problem() {
        return problem;
    }

    public Instant retryAt() {
        return outages.retryAt().isAfter(refusals.retryAt()) ? outages.retryAt() : refusals.retryAt();
    }
}
