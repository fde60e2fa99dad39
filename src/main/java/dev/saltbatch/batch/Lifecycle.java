package dev.saltbatch.batch;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.judge.Verdict;
import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.start.SlotAllocator;
import dev.saltbatch.batch.start.StartPolicy;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Says which state a batch is in and why, and ends it, once. */
final class Lifecycle {
    private final BatchSpec spec;
    private final MinionTable minions;
    private final Steering steering;
    private final StartPolicy policy;
    private final SlotAllocator allocator;
    private final Announcements announcements;
    private final PendingEffects pending;
    private final BatchTime time;
    private @Nullable Verdict verdict;
    private @Nullable Instant finishedAt;

    Lifecycle(
            StoredBatch stored,
            MinionTable minions,
            Steering steering,
            StartPolicy policy,
            SlotAllocator allocator,
            Announcements announcements,
            PendingEffects pending,
            BatchTime time) {
        this.minions = minions;
        this.steering = steering;
        this.policy = policy;
        this.allocator = allocator;
        this.announcements = announcements;
        this.pending = pending;
        this.time = time;
        this.spec = stored.spec();
        if (stored.status().state().isFinished()) {
            verdict = new Verdict(stored.status().state(), stored.status().reason());
            finishedAt = stored.status().finishedAt();
        }
    }

    BatchState state() {
        if (verdict != null) {
            return verdict.state();
        }
        if (steering.isHalted()) {
            return steering.stop() != null ? BatchState.STOPPING : BatchState.PAUSED;
        }
        if (minions.startedAt() != null) {
            return BatchState.RUNNING;
        }
        return policy.approval.needsMinions() || (policy.timeLimits.tooEarly() == null && !policy.openings.isClosed())
                ? BatchState.PINGING
                : BatchState.SCHEDULED;
    }

    /** Whether answers to a ping are awaited: the first, or the one at a calendar's opening. */
    boolean isPinging() {
        return minions.startedAt() == null ? state() == BatchState.PINGING : minions.count(MinionState.PINGING) > 0;
    }

    void finishIfDone() {
        Counts counts = minions.counts();
        boolean anyRan = counts.succeeded() + counts.failed() + counts.timedOut() > 0;
        if (counts.running() + counts.queued() + counts.pinging() > 0) {
            policy.gates.workRemains();
        } else if (!(anyRan || spec.owesWatch())
                || steering.stop() != null
                || spec.hasFirstRules()
                || !policy.gates.watchLastStage()) {
            finish();
        }
    }

    private void finish() {
        long unfit = minions.all().stream()
                .filter(minion -> minion.hasReason(Reason.Code.FITS_NO_WINDOW))
                .count();
        if (unfit > 0) {
            steering.stopBecause(Reason.Code.FITS_NO_WINDOW.because(unfit
                    + " of the minions fit no window, and did not run. Give a smaller reserve, or longer windows."));
        }
        boolean isUnchanged =
                minions.in(MinionState.SUCCEEDED).stream().allMatch(minion -> Reason.UNCHANGED.equals(minion.reason()));
        if (steering.stop() == null && (spec.onlyWatches() || minions.isPassedOver())) {
            verdict = spec.onlyWatches() ? Verdict.WATCHED : Verdict.PASSED_OVER;
        } else {
            verdict = Verdict.of(minions.counts(), steering.stop(), spec.limitTo() != null, isUnchanged);
        }
        finishedAt = time.now();
        announcements.announce(Announcement.Kind.DONE);
        String why = verdict.reason() == null ? "" : " " + verdict.reason().text();
        pending.note(HistoryEntry.Kind.FINISHED, "Ended " + Text.word(verdict.state()) + "." + why);
    }

    @Nullable
    Reason whyIdle() {
        return allocator.whyIdle();
    }

    BatchStatus status(@Nullable Reason reason, Checkpoint checkpoint) {
        Integer window = minions.startedAt() == null ? null : policy.stages.window();
        return new BatchStatus(
                state(), reason, window, minions.unstored.storedCounts(), minions.startedAt(), finishedAt, checkpoint);
    }

    @Nullable
    Reason reason(@Nullable Reason trouble) {
        if (verdict != null) {
            return verdict.reason();
        }
        Reason halt = steering.objection();
        if (halt != null) {
            return trouble == null || halt.code() == trouble.code() ? halt : halt.and(trouble.text());
        }
        if (state() == BatchState.SCHEDULED) {
            return policy.timeLimits.tooEarly() != null ? policy.timeLimits.tooEarly() : policy.whyWaiting();
        }
        return trouble != null ? trouble : whyNoneStarts();
    }

    /** Minions may also be held when none is queued: in a new ping, or after their checks. So is the end, by the watch after the last stage. */
    private @Nullable Reason whyNoneStarts() {
        Reason slow = policy.pools.whySlow();
        if (slow != null) {
            return slow;
        }
        if (whyIdle() != null || minions.startedAt() == null) {
            return whyIdle();
        }
        if (policy.gates.isAfterLast()) {
            return policy.gates.objection();
        }
        Reason waiting = policy.whyWaiting();
        return waiting != null && minions.anyUnstarted() ? waiting : null;
    }
}
