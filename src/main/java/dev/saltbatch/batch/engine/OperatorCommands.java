package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.holds.Steering;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.spec.Tuning;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.HistoryEntry;
import java.util.stream.Collectors;

/** Carries out operators' commands. One that the batch's state no longer allows does nothing. */
final class OperatorCommands {
    private final BatchContext context;
    private final PresencePing presence;
    private final FailureBudget budget;
    private final RestoreGuard restoreGuard;
    private final Stages stages;
    private final SlotAllocator allocator;

    OperatorCommands(
            BatchContext context,
            SlotAllocator allocator,
            PresencePing presence,
            FailureBudget budget,
            RestoreGuard restoreGuard,
            Stages stages) {
        this.stages = stages;
        this.allocator = allocator;
        this.restoreGuard = restoreGuard;
        this.context = context;
        this.presence = presence;
        this.budget = budget;
    }

    void obey(Command command, BatchState state) {
        if (!command.kind().isAllowedIn(state)) {
            return;
        }

        switch (command.kind()) {
            case PAUSE -> {
                context.steering.hold(Steering.Hold.PERSON, "Paused by " + command.by() + ".");
                context.pending.note(command, HistoryEntry.Kind.PAUSED, "Paused; running minions may finish.");
            }
            case RESUME -> resume(command);
            case CHANGE -> change(command);
            case APPROVE -> approve(command);
            case CANCEL, KILL, REFUSE -> context.steering.cancel(command);
            case RESTORED -> restoreGuard.restored();
        }
    }

    /** Releases the hold that the batch shows, and a person's pause with it. */
    private void resume(Command command) {
        Steering.Hold cause = requireNonNull(context.steering.firstHold());
        if (isStale(command) || (cause == Steering.Hold.APPROVAL && context.approval.isRequired())) {
            return;
        }
        context.steering.release(cause);
        context.steering.release(Steering.Hold.PERSON);
        if (cause == Steering.Hold.BUDGET) {
            budget.forgive();
        }
        context.trust.doubt(context.now()); // the ping may be hours old
        presence.restart();
        context.pending.note(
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
        context.steering.change(tuning);
        String changes = tuning.asFields().entrySet().stream()
                .map(field -> field.getKey() + " to " + field.getValue())
                .collect(Collectors.joining(", "));
        context.pending.note(
                command,
                HistoryEntry.Kind.CHANGED,
                "Changed " + changes + "."
                        + (tuning.window() == null || stages.isLast()
                                ? ""
                                : " The new window applies once the stages have ended."));
        context.approval.changed(command);
    }

    private boolean isStale(Command command) {
        return command.pauseId() != null
                && !command.pauseId().equals(context.steering.checkpoint().pauseId(context.minions.counts()));
    }

    private void approve(Command command) {
        if (isStale(command) || context.steering.firstHold() != Steering.Hold.APPROVAL) {
            return;
        }
        context.approval.grant(command);
        context.trust.doubt(context.now());
        if (context.startedAt() == null) {
            allocator.pingQueuedAgain();
        }
        presence.restart();
    }
}
