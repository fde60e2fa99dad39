package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
                scene.pause = Reason.Code.PAUSED.because("Paused by " + by + ".");
                scene.note(by, HistoryEntry.Kind.PAUSED, "Paused; running minions may finish.");
            }
            case RESUME -> resume(by);
            case CHANGE -> change(by, requireNonNull(command.tuning()));
            case CANCEL -> cancel(by, false);
            case KILL -> cancel(by, true);
            case RESTORED -> audit.restored();
        }
    }

    private void resume(String by) {
        Reason.Code cause = requireNonNull(scene.pause).code();
        scene.pause = null;
        if (cause == Reason.Code.MAX_FAILURES) {
            budget.forgive();
        }
        scene.health.doubt(scene.now); // the ping may be hours old
        presence.restart();
        scene.note(
                by,
                HistoryEntry.Kind.RESUMED,
                switch (cause) {
                    case MAX_FAILURES -> "Resumed; the failures so far are forgiven.";
                    case AWAITING_APPROVAL -> "Approved the next stage.";
                    default -> "Resumed.";
                });
    }

    private void change(String by, Tuning tuning) {
        scene.tuning = tuning.over(scene.tuning);
        String changes = tuning.asFields().entrySet().stream()
                .map(field -> field.getKey() + " to " + field.getValue())
                .collect(Collectors.joining(", "));
        scene.note(by, HistoryEntry.Kind.CHANGED, "Changed " + changes + ".");
    }

    /** A batch that is already stopping keeps its reason, and so its verdict. */
    private void cancel(String by, boolean kill) {
        if (scene.stop == null || (kill && !scene.kill)) {
            scene.stop = requireNonNullElse(scene.stop, Reason.Code.CANCELLED.because("Cancelled by " + by + "."));
            scene.kill = kill;
            scene.note(
                    by,
                    HistoryEntry.Kind.CANCELLED,
                    kill ? "Cancelled; running jobs are stopped." : "Cancelled; running minions may finish.");
        }
    }
}
