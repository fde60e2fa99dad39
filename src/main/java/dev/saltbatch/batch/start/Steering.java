package dev.saltbatch.batch.start;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Pacing;
import dev.saltbatch.batch.spec.Tuning;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.StoredBatch;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How operators and policies have set a batch: what holds it back, whether it is stopped, and what was changed. */
public final class Steering implements StartRule {
    /** Something that keeps further minions from starting until it is released. The batch shows the first that it has. */
    public enum Hold {
        CREDENTIALS(Reason.Code.CREDENTIALS_EXPIRED),
        APPROVAL(Reason.Code.AWAITING_APPROVAL),
        BUDGET(Reason.Code.MAX_FAILURES),
        GATE(Reason.Code.GATE_FAILED),
        PERSON(Reason.Code.PAUSED),
        /** No resume of the batch releases this. */
        ROLLOUT(Reason.Code.HELD);

        private final Reason.Code code;

        Hold(Reason.Code code) {
            this.code = code;
        }

        private static Hold of(Reason reason) {
            return Stream.of(values())
                    .filter(hold -> hold.code == reason.code())
                    .findFirst()
                    .orElseThrow();
        }
    }

    private final BatchSpec spec;
    private final boolean requestLost;
    private final PendingEffects pending;
    private final Map<Hold, Reason> holds = new EnumMap<>(Hold.class);
    private @Nullable Reason stop;
    private boolean kill;
    private boolean givenUp;
    private Tuning tuning;
    private int holdChanges;

    public Steering(StoredBatch batch, PendingEffects pending) {
        this.pending = pending;
        Checkpoint.Steered stored = batch.status().checkpoint().controls();
        this.spec = batch.spec();
        this.requestLost = batch.requestLost();
        this.stop = stored.stop();
        this.kill = stored.kill();
        this.tuning = stored.tuning();
        this.holdChanges = stored.holdChanges();
        Stream.concat(Stream.ofNullable(stored.pause()), stored.furtherHolds().stream())
                .forEach(reason -> holds.put(Hold.of(reason), reason));
    }

    /** Adds a hold, and returns its reason. */
    public Reason hold(Hold hold, String text) {
        Reason reason = hold.code.because(text);
        holds.put(hold, reason);
        holdChanges++;
        return reason;
    }

    /** Makes an earlier pause_id useless. */
    public void somethingNewToDecide() {
        holdChanges++;
    }

    public void release(Hold hold) {
        holdChanges += holds.remove(hold) == null ? 0 : 1;
    }

    public boolean isHeldBy(Hold hold) {
        return holds.containsKey(hold);
    }

    /** Whether somebody wants it to stand still, here or elsewhere in its rollout. */
    boolean isPaused() {
        return isHeldBy(Hold.PERSON) || isHeldBy(Hold.ROLLOUT);
    }

    public @Nullable Hold firstHold() {
        return holds.isEmpty() ? null : holds.keySet().iterator().next();
    }

    /** The reason of the first hold. */
    private @Nullable Reason pause() {
        return holds.isEmpty() ? null : holds.values().iterator().next();
    }

    /** No further minion starts, for good. The first reason stands. */
    public void stopBecause(Reason reason) {
        if (stop == null) {
            overrideStop(reason);
        }
    }

    /** The same, in place of any earlier reason. */
    public void overrideStop(Reason reason) {
        stop = reason;
        pending.note(HistoryEntry.Kind.STOPPED, reason.text());
    }

    /** A batch that is already stopping keeps its reason, and so its verdict. */
    public void cancel(Command command) {
        boolean andKill = command.kind() == Command.Kind.KILL;
        if (stop == null || (andKill && !kill)) {
            stop = requireNonNullElse(
                    stop,
                    Reason.Code.CANCELLED.because(
                            (command.kind() == Command.Kind.REFUSE ? "Refused by " : "Cancelled by ") + command.by()
                                    + "."));
            kill = andKill;
            pending.note(
                    command,
                    HistoryEntry.Kind.CANCELLED,
                    kill
                            ? "Cancelled with kill; running jobs are stopped where that is possible."
                            : command.kind() == Command.Kind.REFUSE
                                    ? "Refused."
                                    : "Cancelled; running minions may finish.");
        }
    }

    /** The master will not take the ping or the job. New credentials can mend that; nothing else can. */
    public void refused(Reason reason) {
        if (reason.code() != Reason.Code.CREDENTIALS_EXPIRED) {
            stopBecause(reason);
        } else if (!isHeldBy(Hold.CREDENTIALS)) {
            pending.note(
                    HistoryEntry.Kind.PAUSED,
                    hold(Hold.CREDENTIALS, reason.text()).text());
        }
    }

    /** The batch must end without waiting for its running minions. */
    public void giveUp() {
        givenUp = true;
    }

    public void change(Tuning changes) {
        tuning = changes.over(tuning);
    }

    public @Nullable Reason stop() {
        return stop;
    }

    public boolean isRestored() {
        return stop != null && stop.code() == Reason.Code.RESTORED;
    }

    public boolean kills() {
        return kill;
    }

    public boolean isGivenUp() {
        return givenUp;
    }

    public Tuning tuning() {
        return tuning;
    }

    Pacing pacing() {
        return tuning.over(spec.pacing());
    }

    public @Nullable Instant notAfter() {
        return tuning.notAfterOver(spec.controls());
    }

    /** Whether no job can be published, for want of the request or of the caller's credentials. */
    public boolean cannotPublish() {
        return requestLost || isHeldBy(Hold.CREDENTIALS);
    }

    @Override
    public @Nullable Reason objection() {
        return stop != null ? stop : pause();
    }

    public boolean isHalted() {
        return stop != null || !holds.isEmpty();
    }

    public Checkpoint.Steered checkpoint() {
        return new Checkpoint.Steered(
                stop, kill, pause(), holds.values().stream().skip(1).toList(), tuning, holdChanges);
    }
}
