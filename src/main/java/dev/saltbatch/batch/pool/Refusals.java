package dev.saltbatch.batch.pool;

import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.time.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Remembers that the master will not take one of a pool's questions, and spaces out the tries. */
final class Refusals {

    private final PoolCalls calls;
    private final Backoff afterRefusal;
    private final Backoff afterError;
    private @Nullable String problem;
    private int errors;

    Refusals(PoolCalls calls) {
        this.calls = calls;
        afterRefusal = calls.backoff(Duration.ofSeconds(30), Duration.ofMinutes(15));
        afterError = calls.backoff(Duration.ofMillis(500), Duration.ofSeconds(30));
    }

    void replied(Call asked, PublishResult result) {
        if (!(result instanceof CallFailure failure)) {
            forget();
        } else if (failure.kind() == CallFailure.Kind.REFUSED) {
            afterRefusal.failed(calls.now());
            problem = "The master refuses to ask its members " + asked + ". "
                    + failure.reason().text();
        } else if (failure.kind() == CallFailure.Kind.ERROR) {
            afterError.failed(calls.now());
            problem = ++errors < MasterLink.MOST_ERRORS
                    ? problem
                    : "The master answers with an error when its members are asked " + asked
                            + ". Check its target and the salt-api log.";
        }
    }

    void forget() {
        problem = null;
        errors = 0;
        afterRefusal.reset();
        afterError.reset();
    }

    boolean mayCall() {
        return calls.mayCall() && calls.hasPassed(retryAt());
    }

    Instant retryAt() {
        return Collections.max(List.of(afterRefusal.retryAt(), afterError.retryAt()));
    }

    @Nullable
    String problem() {
        return problem;
    }
}
