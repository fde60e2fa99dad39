package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt at one step ended on one minion.
 *
 * @param state succeeded, failed or timed out; skipped if a condition passed it over; running if a job that restarts the minion has returned so far
 * @param returned none if no return came, or if it was stored before
 */
public record Attempt(
        MinionId minion,
        int step,
        int attempt,
        Jid jid,
        MinionState state,
        @Nullable Reason reason,
        @Nullable JobReturn returned,
        boolean late,
        Instant startedAt,
        Instant finishedAt,
        @Nullable MinionId executor) {

    /** This record of the attempt, with the return of an earlier one if it brings none. */
    public Attempt after(Attempt earlier) {
        return returned != null
                ? this
                : new Attempt(
                        minion,
                        step,
                        attempt,
                        jid,
                        state,
                        reason,
                        earlier.returned,
                        late,
                        startedAt,
                        finishedAt,
                        executor);
    }
}
