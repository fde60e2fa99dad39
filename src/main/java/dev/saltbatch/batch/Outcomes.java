package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Ends a minion's attempt, records it, and frees the slot. */
final class Outcomes {
    private static final Reason TRIMMED = Reason.Code.RETURN_TRIMMED.because(
            "The master cut a part of the return out. Raise max_event_size on the master to get it whole.");

    private final Scene scene;
    private final Admission admission;
    private final Prober prober;

    Outcomes(Scene scene, Admission admission, Prober prober) {
        this.scene = scene;
        this.admission = admission;
        this.prober = prober;
    }

    void returned(Minion minion, JobReturn returned) {
        Attempt attempt = judge(minion, returned);
        end(minion, attempt.state(), attempt.reason());
    }

    /** Corrects the minion's state, and nothing else. */
    void returnedLate(Minion minion, JobReturn returned) {
        minion.late = true;
        Attempt attempt = judge(minion, returned);
        scene.roster.move(minion, attempt.state(), attempt.reason());
    }

    private Attempt judge(Minion minion, JobReturn returned) {
        Reason failure = Judge.failureOf(scene.stepOf(minion).call(), returned);
        minion.retcode = returned.retcode();
        if (failure == null) {
            return record(minion, MinionState.SUCCEEDED, returned.trimmed() ? TRIMMED : null, returned);
        }
        return record(minion, MinionState.FAILED, returned.trimmed() ? failure.and(TRIMMED.text()) : failure, returned);
    }

    void timedOut(Minion minion, Reason reason) {
        record(minion, MinionState.TIMED_OUT, reason, null);
        end(minion, MinionState.TIMED_OUT, reason);
    }

    /** Its next job could not be sent to it. */
    void unreachable(Minion minion, Reason reason) {
        prober.release(minion);
        admission.withdraw(minion, MinionState.DOWN, reason);
    }

    /** The master will not take its next job. */
    void refused(Minion minion, Reason reason) {
        skip(minion, reason);
    }

    /** Takes the slot from a minion that was sent nothing. */
    void skip(Minion minion, Reason reason) {
        prober.release(minion);
        admission.withdraw(minion, MinionState.SKIPPED, reason);
    }

    private void end(Minion minion, MinionState state, @Nullable Reason reason) {
        prober.release(minion);
        admission.release(minion, state, reason);
    }

    private Attempt record(Minion minion, MinionState state, @Nullable Reason reason, @Nullable JobReturn returned) {
        var attempt = new Attempt(
                minion.id,
                minion.step,
                minion.attempt,
                requireNonNull(minion.jid),
                state,
                reason,
                returned,
                minion.late,
                minion.since,
                scene.now);
        scene.attempts.add(attempt);
        return attempt;
    }
}
