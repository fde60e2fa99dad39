package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Keeps whom a rollout waits for, and until when. */
final class WaitForDown {
    private final @Nullable Duration length;
    private final RolloutHistory history;
    private final Instant now;
    private final Set<MinionId> awaited;
    private final Set<MinionId> back;
    private @Nullable Instant until;
    private @Nullable String pause;
    private @Nullable Reason stop;

    WaitForDown(StoredRollout stored, RolloutHistory history, Instant now) {
        RolloutStatus.Waiting waiting = stored.status().waiting();
        this.length = stored.waitForDown();
        this.history = history;
        this.now = now;
        this.awaited = new TreeSet<>(waiting.awaited());
        this.back = new TreeSet<>(waiting.back());
        this.until = waiting.until();
        this.pause = waiting.pause();
        this.stop = waiting.stop();
    }

    boolean isAskedFor() {
        return length != null;
    }

    void cameBack(MinionId minion) {
        if (awaited.remove(minion)) {
            back.add(minion);
        }
    }

    /** After a stop, nothing may go on to further machines by itself. */
    void batchEnded(RolloutBatch batch, List<Run> itsRuns, @Nullable Instant notAfter) {
        if (batch.stop() != null) {
            end(batch.stop());
            return;
        }
        if (batch.kind() == BatchKind.RETRY && itsRuns.stream().anyMatch(WaitForDown::isWorthWaitingFor)) {
            beginAnewIfTimeIsUp();
        }
        for (Run run : itsRuns) {
            awaited.remove(run.minion());
            if (!isWorthWaitingFor(run)) {
                back.remove(run.minion());
            } else if (stop == null && !back.contains(run.minion())) { // it may have come back since that batch's ping
                awaited.add(run.minion());
            }
        }
        if (until == null && count() > 0) {
            until = Collections.min(
                    List.of(now.plus(requireNonNull(length)), requireNonNullElse(notAfter, Instant.MAX)));
            history.note(
                    RolloutDecision.Kind.WAITING_FOR_DOWN,
                    "Waiting for " + Text.minions(count()) + " to come back, until " + deadline() + ".");
        }
    }

    /** A pause that outlasts the batch holds the catch-ups too. */
    void keepPauseOf(RolloutBatch batch) {
        Reason hold = batch.pause();
        if (hold != null && count() > 0) {
            pause = hold.text();
            history.note(
                    RolloutDecision.Kind.PAUSED, "Its " + batch.title() + " has ended while it was paused. " + pause);
        }
    }

    private static boolean isWorthWaitingFor(Run run) {
        return run.state() == MinionState.DOWN && !run.hasReason(Reason.Code.NOT_IN_TARGET);
    }

    /** A retry can outlast the wait, and its down minions may have come back in the meantime. */
    private void beginAnewIfTimeIsUp() {
        if (until != null && !now.isBefore(until) && (stop == null || stop.code() == Reason.Code.WAIT_OVER)) {
            endIfTimeIsUp();
            until = null;
            stop = null;
        }
    }

    /** Those that have come back in time still get the job. */
    void endIfTimeIsUp() {
        if (until != null && !now.isBefore(until) && !awaited.isEmpty()) {
            stop = Reason.Code.WAIT_OVER.because("The wait for down minions ended at " + deadline() + ".");
            history.note(
                    RolloutDecision.Kind.WAIT_ENDED,
                    "The wait is over. " + Text.minions(awaited.size()) + " did not come back.");
            awaited.clear();
        }
    }

    void end(Reason why) {
        end(why, null, null);
    }

    void end(Reason why, @Nullable String by, @Nullable String comment) {
        if (count() > 0) {
            history.note(
                    RolloutDecision.Kind.WAIT_ENDED,
                    "It no longer waits for " + Text.minions(count()) + ". " + why.text(),
                    by,
                    comment);
        }
        awaited.clear();
        back.clear();
        pause = null;
        stop = why;
    }

    /** A person's retry leaves a wait that goes on as it is. After one that has ended, its down minions are waited for anew. */
    void retried() {
        if (stop != null || count() == 0) {
            until = null;
            stop = null;
        }
    }

    void pause(Command command) {
        pause = "Paused by " + command.by() + ".";
        history.note(RolloutDecision.Kind.PAUSED, "Paused; no catch-up starts.", command.by(), command.comment());
    }

    void resume(Command command) {
        pause = null;
        history.note(RolloutDecision.Kind.RESUMED, "Resumed.", command.by(), command.comment());
    }

    /** They are in a catch-up now, or can be in none. */
    void forget(List<MinionStanding> minions) {
        minions.forEach(minion -> back.remove(minion.id()));
    }

    int count() {
        return awaited.size() + back.size();
    }

    boolean isBack(MinionId minion) {
        return back.contains(minion);
    }

    boolean isPaused() {
        return pause != null;
    }

    @Nullable
    Reason stop() {
        return stop;
    }

    @Nullable
    Instant dueAt() {
        return awaited.isEmpty() ? null : until;
    }

    Reason reason() {
        String waits = awaited.isEmpty()
                ? ""
                : "Waiting for " + Text.minions(awaited.size()) + " to come back, until " + deadline() + ". ";
        String ready = back.isEmpty() ? "" : Text.minions(back.size()) + " came back, and will get the job.";
        String text = (waits + ready).strip();
        return pause == null
                ? Reason.Code.WAITING_FOR_DOWN.because(text)
                : Reason.Code.PAUSED.because(pause).and(text);
    }

    private Instant deadline() {
        return requireNonNull(until).truncatedTo(ChronoUnit.SECONDS);
    }

    RolloutStatus.Waiting toStored() {
        return new RolloutStatus.Waiting(
                until, new TreeSet<>(awaited), new TreeSet<>(back), count() == 0 ? null : pause, stop);
    }
}
