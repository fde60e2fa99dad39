package dev.saltbatch.batch;

import dev.saltbatch.batch.evidence.ProbeMonitor;
import dev.saltbatch.batch.evidence.StopReasons;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.start.SlotAllocator;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.step.StepProgress;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;

/** Winds a stopped batch down. A minion that has begun goes through all its steps, unless the jobs are killed. */
record BatchStop(
        MinionTable minions,
        Steering steering,
        SlotAllocator allocator,
        StepProgress steps,
        ProbeMonitor probeMonitor,
        BatchTime time) {
    private static final Reason GIVEN_UP = Reason.Code.INTERNAL_ERROR.because(
            "The batch was cancelled, and cannot be run to its end; see the service's log. The job may still be running.");
    private static final String NOT_SENT =
            "This step was not sent, for want of the encryption key or of the caller's credentials.";

    /** After a kill, a clean-up job is stopped too once it has run this long: any batch can be ended. */
    private static final Duration CLEANUP_AFTER_KILL = Duration.ofMinutes(5);

    void advance() {
        Reason stop = steering.stop();
        if (stop != null) {
            (steering.kills() || steering.isGivenUp() ? minions.holders() : minions.unsent())
                    .forEach(minion -> windDown(minion, stop));
            if (minions.hasBegunEarly()) {
                allocator.skipQueued(stop); // BatchStart ends the ping
            } else {
                allocator.skipWaiting(stop);
            }
        }
    }

    private void windDown(Minion minion, Reason stop) {
        // Clean-up on another minion goes on after a kill, so that no machine is left drained.
        boolean outlivesKill =
                minion.course().ending() != null && minion.job().place().runOn() != null;
        if (minion.isUntouched()) {
            steps.abandon(minion, stop);
        } else if (minion.course().isOnlyChecked()) {
            steps.spare(minion, stop);
        } else if (steering.isGivenUp()) {
            steps.fail(minion, MinionState.TIMED_OUT, GIVEN_UP);
        } else if (minion.isAtWork()) {
            if (!outlivesKill || time.hasPassed(minion.job().since().plus(CLEANUP_AFTER_KILL))) {
                probeMonitor.stop(minion, StopReasons.KILLED);
            }
        } else if (steering.kills() && !outlivesKill) {
            steps.abandon(minion, StopReasons.KILLED);
        } else if (steering.cannotPublish()) {
            steps.abandon(minion, stop.and(NOT_SENT));
        }
    }
}
