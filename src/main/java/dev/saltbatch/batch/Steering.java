package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import java.util.stream.Collectors;

/** Carries out operators' commands. One that the batch's state no longer allows does nothing. */
final class Steering {
    private final Scene scene;
    private final Presence presence;
    private final FailureBudget budget;
    private final Audit audit;

    Steering(Scene scene, Presence presence, FailureBudget budget, Audit audit) {
        this.audit = audit;
        this.scene = scene;
        this.presence = presence;
        this.budget = budget;
    }

    void obey(Command command, BatchState state) {
        if (!command.kind().isAllowedIn(state)) {
            return;
        }
        String by = command.by();
        switch (command.kind()) {
            case PAUSE -> {
                scene.controls.hold(Controls.Hold.PERSON, "Paused by " + by + ".");
                scene.pending.note(by, HistoryEntry.Kind.PAUSED, "Paused; running minions may finish.");
            }
            case RESUME -> resume(by);
            case CHANGE -> change(by, requireNonNull(command.tuning()));
            case CANCEL -> scene.controls.cancel(by, false);
            case KILL -> scene.controls.cancel(by, true);
            case RESTORED -> audit.restored();
        }
    }

    /** Releases the hold that the batch shows, and a person's pause with it. */
    private void resume(String by) {
        Controls.Hold cause = requireNonNull(scene.controls.firstHold());
        scene.controls.release(cause);
        scene.controls.release(Controls.Hold.PERSON);
        if (cause == Controls.Hold.BUDGET) {
            budget.forgive();
        }
        scene.trust.doubt(scene.now()); // the ping may be hours old
        presence.restart();
        scene.pending.note(
                by,
                HistoryEntry.Kind.RESUMED,
                switch (cause) {
                    case BUDGET -> "Resumed; the failures so far are forgiven.";
                    case STAGE -> "Approved the next stage.";
                    default -> "Resumed.";
                });
    }

    private void change(String by, Tuning tuning) {
        scene.controls.change(tuning);
        String changes = tuning.asFields().entrySet().stream()
                .map(field -> field.getKey() + " to " + field.getValue())
                .collect(Collectors.joining(", "));
        scene.pending.note(by, HistoryEntry.Kind.CHANGED, "Changed " + changes + ".");
    }
}
