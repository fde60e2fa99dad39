package dev.saltbatch.batch;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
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
        if (scene.controls.isHalted()) {
            return scene.controls.stop() != null ? BatchState.STOPPING : BatchState.PAUSED;
        }
        if (scene.startedAt() != null) {
            return BatchState.RUNNING;
        }
        Instant notBefore = scene.spec.rollout().notBefore();
        return notBefore == null || scene.origin == Origin.PREVIEW || scene.hasPassed(notBefore)
                ? BatchState.PINGING
                : BatchState.SCHEDULED;
    }

    void advance(@Nullable Reason obstacle) {
        stopIfTimeRanOut();
        if (scene.startedAt() == null && !tryToStart()) {
            scene.fleet.stopWaking(scene.jid);
            return;
        }
        outcomes.advance();
        policies.forEach(Runnable::run);
        if (scene.controls.isHalted()) {
            halt();
        }
        admission.fill(scene.controls.pause() != null ? scene.controls.pause() : obstacle);
        if (scene.roster.count(MinionState.RUNNING) + scene.roster.count(MinionState.QUEUED) == 0) {
            finish();
        }
    }

    Stream<Instant> wakeTimes() {
        return Stream.concat(
                Stream.ofNullable(scene.spec.rollout().notBefore()),
                Stream.ofNullable(scene.spec.rollout().notAfter()));
    }

    private void stopIfTimeRanOut() {
        Instant notAfter = scene.spec.rollout().notAfter();
        boolean anyUnstarted =
                scene.startedAt() == null || scene.roster.count(MinionState.QUEUED) + scene.roster.untouchedCount() > 0;
        if (anyUnstarted && scene.origin != Origin.PREVIEW && scene.hasPassed(notAfter)) {
            scene.controls.stopBecause(
                    Reason.Code.NOT_AFTER.because("Time ran out: no minion starts after " + notAfter + "."));
        }
    }

    private boolean tryToStart() {
        if (state() != BatchState.PINGING && scene.controls.stop() == null) {
            return false;
        }
        presence.enrolListed();
        Reason stop = scene.controls.stop();
        if (stop != null) {
            scene.roster.in(MinionState.PINGING).forEach(minion -> minion.skip(stop));
            admission.skipQueued(stop);
        } else if (!presence.isComplete() || !forecast.isReady()) {
            return false;
        }
        presence.conclude();

        int up = scene.roster.count(MinionState.QUEUED);
        admission.keepSubset();
        scene.start(scene.roster.count(MinionState.QUEUED));
        announce(Announcement.Kind.START);
        if (stop == null) {
            scene.pending.note(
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
        Reason stop = scene.controls.stop();
        for (Minion minion :
                scene.controls.kills() || scene.controls.isGivenUp() ? scene.roster.holders() : scene.roster.unsent()) {
            if (minion.isUntouched() && stop == null) {
                outcomes.requeue(minion);
            } else if (minion.isUntouched() && stop != null) {
                outcomes.abandon(minion, stop);
            } else if (scene.controls.isGivenUp()) {
                outcomes.fail(minion, MinionState.TIMED_OUT, GIVEN_UP);
            } else if (scene.controls.kills() && minion.isAtWork()) {
                prober.stop(minion, StopReasons.KILLED);
            } else if (scene.controls.kills()) {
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
        verdict = Verdict.of(scene.roster.counts(), scene.controls.stop());
        finishedAt = scene.now();
        announce(Announcement.Kind.DONE);
        String why = verdict.reason() == null ? "" : " " + verdict.reason().text();
        scene.pending.note(null, HistoryEntry.Kind.FINISHED, "Ended " + Text.word(verdict.state()) + "." + why);
    }

    private void announce(Announcement.Kind kind) {
        if (scene.origin.announces()) {
            scene.pending.announce(Announcements.of(kind, scene));
        }
    }

    @Nullable
    Reason whyIdle() {
        return admission.whyIdle();
    }

    BatchStatus status(@Nullable Reason trouble, int window, Checkpoint checkpoint) {
        BatchState state = state();
        Reason halt = scene.controls.stop() != null ? scene.controls.stop() : scene.controls.pause();
        Reason reason;
        if (verdict != null) {
            reason = verdict.reason();
        } else if (halt != null) {
            reason = trouble == null || halt.code() == trouble.code() ? halt : halt.and(trouble.text());
        } else if (state == BatchState.SCHEDULED) {
            reason = Reason.Code.NOT_BEFORE.because(
                    "It starts at " + scene.spec.rollout().notBefore() + ".");
        } else {
            reason = trouble != null ? trouble : admission.whyIdle();
        }
        return new BatchStatus(
                state,
                reason,
                scene.startedAt() == null ? null : window,
                scene.roster.counts(),
                scene.startedAt(),
                finishedAt,
                checkpoint);
    }
}
