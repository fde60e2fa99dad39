package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.evidence.RestoreGuard;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.presence.PresencePing;
import dev.saltbatch.batch.spec.Tuning;
import dev.saltbatch.batch.start.SlotAllocator;
import dev.saltbatch.batch.start.StartPolicy;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.HistoryEntry;
import java.util.stream.Collectors;

/** Carries out operators' commands. One that the batch's state no longer allows does nothing. */
record OperatorCommands(
        MinionTable minions,
        Steering steering,
        StartPolicy policy,
        SlotAllocator allocator,
        PresencePing presence,
        RestoreGuard restoreGuard,
        MasterLink link,
        PendingEffects pending) {

    void obey(Command command, BatchState state) {
        if (!command.kind().isAllowedIn(state)) {
            return;
        }

        switch (command.kind()) {
            case PAUSE -> {
                steering.hold(Steering.Hold.PERSON, "Paused by " + command.by() + ".");
                pending.note(command, HistoryEntry.Kind.PAUSED, "Paused; running minions may finish.");
            }
            case RESUME -> resume(command);
            case HOLD -> hold(requireNonNull(command.comment()));
            case RELEASE -> release();
            case CHANGE -> change(command);
            case APPROVE -> approve(command);
            case CANCEL, KILL, REFUSE -> steering.cancel(command);
            case RESTORED -> restoreGuard.restored();
        }
    }

    private void hold(String why) {
        if (!steering.isHeldBy(Steering.Hold.ROLLOUT)) {
            pending.note(
                    HistoryEntry.Kind.HELD,
                    steering.hold(Steering.Hold.ROLLOUT, why).text());
        }
    }

    private void release() {
        if (steering.isHeldBy(Steering.Hold.ROLLOUT)) {
            steering.release(Steering.Hold.ROLLOUT);
            link.doubt(); // the ping may be hours old
            presence.rounds.restart();
            pending.note(HistoryEntry.Kind.RESUMED, "Its rollout goes on.");
        }
    }

    /** Releases the hold that the batch shows, and a person's pause with it. */
    private void resume(Command command) {
        Steering.Hold cause = requireNonNull(steering.firstHold());
        if (isStale(command)
                || cause == Steering.Hold.ROLLOUT
                || (cause == Steering.Hold.APPROVAL && policy.approval.isRequired())) {
            return;
        }
        steering.release(cause);
        steering.release(Steering.Hold.PERSON);
        if (cause == Steering.Hold.BUDGET) {
            policy.budget.forgive();
        }
        link.doubt(); // the ping may be hours old
        presence.rounds.restart();
        pending.note(
                command,
                HistoryEntry.Kind.RESUMED,
                switch (cause) {
                    case BUDGET -> "Resumed; the failures so far are forgiven.";
                    case GATE -> "Resumed; the gates are asked again.";
                    case APPROVAL -> "Approved the next stage.";
                    default -> "Resumed.";
                });
    }

    private void change(Command command) {
        Tuning tuning = requireNonNull(command.tuning());
        steering.change(tuning);
        String changes = tuning.asFields().entrySet().stream()
                .map(field -> field.getKey() + " to " + field.getValue())
                .collect(Collectors.joining(", "));
        pending.note(
                command,
                HistoryEntry.Kind.CHANGED,
                "Changed " + changes + "."
                        + (tuning.window() == null || policy.stages.isLast()
                                ? ""
                                : " The new window applies once the stages have ended."));
        policy.approval.changed(command);
    }

    private boolean isStale(Command command) {
        return command.pauseId() != null
                && !command.pauseId().equals(steering.checkpoint().pauseId(minions.counts()));
    }

    private void approve(Command command) {
        if (isStale(command) || steering.firstHold() != Steering.Hold.APPROVAL) {
            return;
        }
        policy.approval.grant(command);
        link.doubt();
        if (minions.startedAt() == null) {
            allocator.pingQueuedAgain();
        }
        presence.rounds.restart();
    }
}
