package dev.saltbatch.batch;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.presence.GroupOrderCheck;
import dev.saltbatch.batch.presence.PresencePing;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.start.SlotAllocator;
import dev.saltbatch.batch.start.StartPolicy;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.state.HistoryEntry;
import java.util.function.BooleanSupplier;

/** Ends the presence ping, and starts the batch with the minions that have answered. Work may begin before, if some are slow to answer. */
record BatchStart(
        BatchSpec spec,
        MinionTable minions,
        Steering steering,
        StartPolicy policy,
        PresencePing presence,
        SlotAllocator allocator,
        Announcements announcements,
        PendingEffects pending) {
    private static final Reason PREVIEWED = Reason.Code.PREVIEW.because("This is a preview.");

    /** Returns whether the batch has started, now or earlier. One that is stopped starts too, so that it can end. */
    boolean advance(BatchState state, BooleanSupplier knowsTheRest) {
        policy.timeLimits.stopIfTimeRanOut();
        policy.holdLimit.stopIfReached();
        Reason stop = steering.stop();

        if (minions.startedAt() != null || (stop == null && state != BatchState.PINGING)) {
            return minions.startedAt() != null;
        }
        presence.enrolListed();
        if (stop != null) {
            allocator.skipWaiting(stop);
        } else if (!hasHeardEnough() || !knowsTheRest.getAsBoolean() || storesPieces(state)) {
            return false;
        } else if (!presence.isComplete()) {
            beginEarly();
            return true;
        } else {
            presence.enrolUnmatched();
            if (policy.approval.needsMinions() && askForApproval()) {
                return false;
            }
        }
        start(stop == null);
        return true;
    }

    private boolean hasHeardEnough() {
        return presence.isComplete() || (!policy.silent.needsWholeList() && presence.awaitsOnlyStragglers());
    }

    /** The minions of an approved batch are stored already, and another owner would go by those rows. */
    boolean isInFirstPing(BatchState state) {
        return state == BatchState.PINGING && !policy.approval.fixesMinions();
    }

    private boolean storesPieces(BatchState state) {
        return isInFirstPing(state) && minions.unstored.storePieces();
    }

    private void beginEarly() {
        presence.enrolUnmatched();
        minions.beginEarly();
        policy.pools.noteIfIgnored();
    }

    /** For a batch that stands still while it is checked for a restore. */
    void endFirstPingIfAllHaveAnswered() {
        if (steering.stop() == null && minions.count(MinionState.PINGING) == 0) {
            endFirstPingIfDue();
        }
    }

    /** After early failures it is still found out who is down, unless a rollback waits. Any other stop ends the ping, as it does before the start. */
    void endFirstPingIfDue() {
        if (!minions.hasBegunEarly()) {
            return;
        }
        Reason stop = steering.stop();
        if (!presence.isComplete()) {
            boolean isUrgent = steering.kills() || spec.controls().failures().rollsBack();
            if (stop == null || (stop.code() == Reason.Code.MAX_FAILURES && !isUrgent && presence.canGoOn())) {
                return;
            }
            allocator.skipWaiting(stop);
        }
        presence.conclude();
        minions.start();
        announcements.announce(Announcement.Kind.START);
        pending.note(
                HistoryEntry.Kind.STARTED,
                howManyAnswered(minions.answered(), minions.counts().targeted())
                        + " Work began on them while the others were waited for.");
    }

    private String howManyAnswered(int up, int asked) {
        return up + " of " + asked + " minions answered the ping."
                + spec.whatIsLeftOut().map(" "::concat).orElse("");
    }

    /** Returns whether there is anything to approve. */
    private boolean askForApproval() {
        if (spec.controls().subset() != null) { // drawn now, so that the approver sees it
            presence.conclude();
            allocator.keepSubset();
        }
        policy.approval.minionsKnown(minions.counts().targeted());
        presence.rounds.restart();
        return steering.isHalted();
    }

    private void start(boolean isWanted) {
        presence.conclude();
        int up = minions.count(MinionState.QUEUED);
        int notAsked = minions.count(MinionState.SKIPPED);
        if (!policy.approval.fixesMinions()) {
            allocator.keepSubset();
        }
        minions.start();
        announcements.announce(Announcement.Kind.START);
        if (isWanted) {
            pending.note(
                    HistoryEntry.Kind.STARTED,
                    howManyAnswered(up, minions.counts().targeted() - notAsked));
            policy.pools.noteIfIgnored();
        }
        if (announcements.origin() == Origin.PREVIEW) {
            allocator.skipQueued(PREVIEWED);
        }
        if (isWanted && up > 0) {
            presence.executorsDown()
                    .or(() -> GroupOrderCheck.mistypedGroup(spec.controls().groups(), minions))
                    .ifPresent(steering::stopBecause);
        }
        policy.maxDown.stopIfExceeded();
    }

    /** At each opening of the calendar, the queued minions are pinged anew. */
    void pingAgainIfDue() {
        if (policy.openings.advance()) {
            allocator.pingQueuedAgain();
            presence.rounds.restart();
        }
        if (minions.areCounted() && minions.count(MinionState.PINGING) > 0 && presence.isComplete()) {
            presence.conclude();
        }
    }
}
