package dev.saltbatch.batch;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Takes a batch from its ping to its end, each once. */
final class Lifecycle {
    private final Scene scene;
    private final Presence presence;
    private final Admission admission;
    private final Outcomes outcomes;
    private @Nullable Verdict verdict;
    private @Nullable Instant finishedAt;

    Lifecycle(Scene scene, Presence presence, Admission admission, Outcomes outcomes, BatchStatus stored) {
        this.scene = scene;
        this.presence = presence;
        this.admission = admission;
        this.outcomes = outcomes;
        if (stored.state().isFinished()) {
            verdict = new Verdict(stored.state(), stored.reason());
            finishedAt = stored.finishedAt();
        } else if (scene.startedAt == null) {
            presence.enrolListed();
        }
    }

    boolean isFinished() {
        return verdict != null;
    }

    boolean isPinging() {
        return scene.startedAt == null;
    }

    void obey(Command command) {
        if (!isFinished() && scene.stop == null) {
            scene.stop = Reason.Code.CANCELLED.because("Cancelled by " + command.by() + ".");
            scene.note(command.by(), HistoryEntry.Kind.CANCELLED, "Cancelled; running minions may finish.");
        }
    }

    void advance(@Nullable Reason obstacle) {
        if (scene.startedAt == null) {
            if (scene.stop == null && !presence.isComplete()) {
                return;
            }
            start();
        }
        Reason stop = scene.stop;
        if (stop != null) {
            admission.skipQueued(stop);
            scene.roster.unsent().stream().filter(Minion::isUntouched).forEach(minion -> outcomes.skip(minion, stop));
        }
        admission.fill(obstacle);
        if (scene.roster.count(MinionState.RUNNING) + scene.roster.count(MinionState.QUEUED) == 0) {
            finish();
        }
    }

    private void start() {
        if (scene.stop != null) {
            scene.roster
                    .in(MinionState.PINGING)
                    .forEach(minion -> scene.roster.move(minion, MinionState.SKIPPED, scene.stop));
        }
        presence.conclude();
        scene.startedAt = scene.now;
        scene.answered = scene.roster.count(MinionState.QUEUED);
        scene.announcements.add(Announcement.of(Announcement.Kind.START, scene));
        scene.note(
                null,
                HistoryEntry.Kind.STARTED,
                scene.answered + " of " + scene.roster.counts().targeted() + " minions answered the ping.");
    }

    private void finish() {
        verdict = Verdict.of(scene.roster.counts(), scene.stop);
        finishedAt = scene.now;
        scene.announcements.add(Announcement.of(Announcement.Kind.DONE, scene));
        String why = verdict.reason() == null ? "" : " " + verdict.reason().text();
        scene.note(null, HistoryEntry.Kind.FINISHED, "Ended " + Text.word(verdict.state()) + "." + why);
    }

    BatchStatus status(@Nullable Reason trouble, Checkpoint checkpoint) {
        BatchState state;
        Reason reason;
        if (verdict != null) {
            state = verdict.state();
            reason = verdict.reason();
        } else if (scene.stop != null) {
            state = BatchState.STOPPING;
            reason = trouble == null || trouble.equals(scene.stop) ? scene.stop : scene.stop.and(trouble.text());
        } else {
            state = scene.startedAt == null ? BatchState.PINGING : BatchState.RUNNING;
            reason = trouble != null ? trouble : admission.hold();
        }
        Integer window = scene.startedAt == null ? null : admission.window();
        return new BatchStatus(state, reason, window, scene.roster.counts(), scene.startedAt, finishedAt, checkpoint);
    }
}
