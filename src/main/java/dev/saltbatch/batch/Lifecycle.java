package dev.saltbatch.batch;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a batch from its ping to its end, each once. */
final class Lifecycle {
    private static final Reason PREVIEWED = Reason.Code.PREVIEW.because("This is a preview.");
    private static final Reason GIVEN_UP = Reason.Code.INTERNAL_ERROR.because(
            "The batch was cancelled, and cannot be run to its end; see the service's log. The job may still be running.");

    private final Scene scene;
    private final Presence presence;
    private final Forecast forecast;
    private final Admission admission;
    private final Outcomes outcomes;
    private final Prober prober;
    private final List<Runnable> policies;
    private @Nullable Verdict verdict;
    private @Nullable Instant finishedAt;

    /** The {@code policies} may stop or pause the batch before each refill. */
    Lifecycle(
            Scene scene,
            Presence presence,
            Forecast forecast,
            Admission admission,
            Outcomes outcomes,
            Prober prober,
            List<Runnable> policies) {
        this.scene = scene;
        this.presence = presence;
        this.forecast = forecast;
        this.admission = admission;
        this.outcomes = outcomes;
        this.prober = prober;
        this.policies = policies;
    }

    void restore(BatchStatus stored) {
        if (stored.state().isFinished()) {
            verdict = new Verdict(stored.state(), stored.reason());
            finishedAt = stored.finishedAt();
        }
    }

    BatchState state() {
        if (verdict != null) {
            return verdict.state();
        }
        if (scene.isHalted()) {
            return scene.stop != null ? BatchState.STOPPING : BatchState.PAUSED;
        }
        if (scene.startedAt != null) {
            return BatchState.RUNNING;
        }
        Instant notBefore = scene.spec.rollout().notBefore();
        return notBefore == null || scene.origin == Origin.PREVIEW || scene.hasCome(notBefore)
                ? BatchState.PINGING
                : BatchState.SCHEDULED;
    }

    void advance(@Nullable Reason obstacle) {
        stopIfTimeRanOut();
        if (scene.startedAt == null && !tryToStart()) {
            scene.fleet.stopWaking(scene.jid);
            return;
        }
        outcomes.advance();
        policies.forEach(Runnable::run);
        if (scene.isHalted()) {
            halt();
        }
        admission.fill(scene.pause != null ? scene.pause : obstacle);
        if (scene.roster.count(MinionState.RUNNING) + scene.roster.count(MinionState.QUEUED) == 0) {
            finish();
        }
    }

    private void stopIfTimeRanOut() {
        Instant notAfter = scene.spec.rollout().notAfter();
        boolean anyUnstarted =
                scene.startedAt == null || scene.roster.count(MinionState.QUEUED) + scene.roster.untouchedCount() > 0;
        if (anyUnstarted && scene.origin != Origin.PREVIEW && scene.hasCome(notAfter)) {
            scene.stopBecause(Reason.Code.NOT_AFTER.because("Time ran out: no minion starts after " + notAfter + "."));
        }
    }

    private boolean tryToStart() {
        if (state() != BatchState.PINGING && scene.stop == null) {
            return false;
        }
        presence.enrolListed();
        Reason stop = scene.stop;
        if (stop != null) {
            scene.roster
                    .in(MinionState.PINGING)
                    .forEach(minion -> scene.roster.move(minion, MinionState.SKIPPED, stop));
            admission.skipQueued(stop);
        } else if (!presence.isComplete() || !forecast.isReady()) {
            return false;
        }
        presence.conclude();
        scene.startedAt = scene.now;
        int up = scene.roster.count(MinionState.QUEUED);
        admission.keepSubset();
        scene.answered = scene.roster.count(MinionState.QUEUED);
        announce(Announcement.Kind.START);
        if (stop == null) {
            scene.note(
                    null,
                    HistoryEntry.Kind.STARTED,
                    up + " of " + scene.roster.counts().targeted() + " minions answered the ping.");
        }
        if (scene.origin == Origin.PREVIEW) {
            admission.skipQueued(PREVIEWED);
        }
        return true;
    }

    /** A minion that has begun goes through all its steps, unless the jobs are killed. */
    private void halt() {
        Reason stop = scene.stop;
        for (Minion minion : scene.kill || scene.givenUp ? scene.roster.holders() : scene.roster.unsent()) {
            if (minion.isUntouched() && stop == null) {
                outcomes.requeue(minion);
            } else if (minion.isUntouched() && stop != null) {
                outcomes.abandon(minion, stop);
            } else if (scene.givenUp) {
                outcomes.fail(minion, MinionState.TIMED_OUT, GIVEN_UP);
            } else if (scene.kill && minion.isAtWork()) {
                prober.stop(minion, StopReasons.KILLED);
            } else if (scene.kill) {
                outcomes.abandon(minion, StopReasons.KILLED);
            } else if (stop != null && scene.cannotPublish()) {
                outcomes.abandon(minion, stop);
            }
        }
        if (stop != null) {
            admission.skipQueued(stop);
        }
    }

    private void finish() {
        verdict = Verdict.of(scene.roster.counts(), scene.stop);
        finishedAt = scene.now;
        announce(Announcement.Kind.DONE);
        String why = verdict.reason() == null ? "" : " " + verdict.reason().text();
        scene.note(null, HistoryEntry.Kind.FINISHED, "Ended " + Text.word(verdict.state()) + "." + why);
    }

    private void announce(Announcement.Kind kind) {
        if (scene.origin.announces()) {
            scene.announcements.add(Announcement.of(kind, scene));
        }
    }

    @Nullable
    Reason hold() {
        return admission.hold();
    }

    BatchStatus status(@Nullable Reason trouble, int window, Checkpoint checkpoint) {
        BatchState state = state();
        Reason halt = scene.stop != null ? scene.stop : scene.pause;
        Reason reason;
        if (verdict != null) {
            reason = verdict.reason();
        } else if (halt != null) {
            reason = trouble == null || halt.text().contains(trouble.text()) ? halt : halt.and(trouble.text());
        } else if (state == BatchState.SCHEDULED) {
            reason = Reason.Code.NOT_BEFORE.because(
                    "It starts at " + scene.spec.rollout().notBefore() + ".");
        } else {
            reason = trouble != null ? trouble : admission.hold();
        }
        return new BatchStatus(
                state,
                reason,
                scene.startedAt == null ? null : window,
                scene.roster.counts(),
                scene.startedAt,
                finishedAt,
                checkpoint);
    }
}
