package dev.saltbatch.batch.start;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.StoredBatch;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a batch with {@code approval} for a second person: once its minions are known, after each change, and with {@code approve_stages} after each stage. */
public final class Approval {
    private final boolean required;
    private final boolean onlyWatches;
    private final Steering steering;
    private final PendingEffects pending;
    private Checkpoint.@Nullable Approval state;

    Approval(StoredBatch stored, Steering steering, PendingEffects pending) {
        this.steering = steering;
        this.pending = pending;
        this.required = stored.spec().controls().approval() && stored.origin() != Origin.PREVIEW;
        this.onlyWatches = stored.spec().onlyWatches();
        this.state = stored.status().checkpoint().approval();
    }

    public boolean isRequired() {
        return required;
    }

    /** Whether the batch is to ping now, whenever it is to run, so that the approver sees its minions. */
    public boolean needsMinions() {
        return required && state == null;
    }

    public boolean fixesMinions() {
        return state != null;
    }

    public void minionsKnown(int count) {
        state = new Checkpoint.Approval(List.of());
        if (count > 0) {
            await("It targets " + Text.minions(count) + ".");
        } else if (onlyWatches) { // afterwards, what follows would start on a pass as old as the wait for the approver
            await("It only watches.");
        }
    }

    public void changed(Command change) {
        if (required && state != null) {
            state = new Checkpoint.Approval(
                    Stream.concat(state.changedBy().stream(), Stream.ofNullable(change.identity()))
                            .distinct()
                            .toList());
            await(change.by() + " has changed it.");
        }
    }

    /** {@code why} is a sentence. */
    void await(String why) {
        Reason pause = steering.hold(
                Steering.Hold.APPROVAL,
                why + (required ? " It waits for a second person's approval." : " Resume to approve the next."));
        pending.note(HistoryEntry.Kind.AWAITING_APPROVAL, pause.text());
    }

    public void grant(Command approval) {
        steering.release(Steering.Hold.APPROVAL);
        state = state == null ? null : new Checkpoint.Approval(List.of());
        pending.note(approval, HistoryEntry.Kind.APPROVED, "Approved.");
    }

    public Checkpoint.@Nullable Approval checkpoint() {
        return state;
    }
}
