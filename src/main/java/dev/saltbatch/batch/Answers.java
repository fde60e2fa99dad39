package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Draws the conclusions from a minion's answer to a probe. */
final class Answers {
    private static final Duration AFTER_A_SIGNAL = Duration.ofSeconds(1);
    private static final Reason GONE =
            Reason.Code.JOB_GONE.because("The job was seen running and is gone, but no return came.");
    private static final Reason NEVER_SEEN = Reason.Code.DELIVERY_UNKNOWN.because(
            "Delivery unknown: the job is not running and no return came. It may have run, so it is not sent again.");
    private static final Reason UNIDENTIFIABLE = Reason.Code.JOB_FAILED.because(
            "It reports no pid grain, so a restart could not be recognised. The step was not sent.");

    private final Scene scene;
    private final Probes probes;
    private final Prober prober;
    private final Dispatcher dispatcher;
    private final Outcomes outcomes;
    private final Timeouts timeouts;

    Answers(Scene scene, Probes probes, Prober prober, Dispatcher dispatcher, Outcomes outcomes) {
        this.scene = scene;
        this.probes = probes;
        this.prober = prober;
        this.dispatcher = dispatcher;
        this.outcomes = outcomes;
        this.timeouts = scene.spec.timeouts();
    }

    void weigh(Probes.Probe probe, MinionId name, JobReturn answer) {
        Watch watch = prober.answered(probe, name);
        if (watch == null) {
            return;
        }
        if (probe.question().kind() == Question.Kind.IDENTITY) {
            identified(watch, probe, Incarnation.from(answer));
        } else if (probe.question().kind() == Question.Kind.PING) {
            checked(watch.minion);
        } else if (probe.question().isSignal()) {
            watch.signalled = true;
            watch.signalDue = false;
            probes.askAt(watch, scene.now);
        } else if (!(answer.value() instanceof Map<?, ?> job)) {
            probes.askFrom(watch, scene.now.plus(timeouts.lostAfter())); // an error: alive, but no word on the job
        } else if (job.isEmpty()) {
            gone(watch, probe);
        } else {
            running(watch, probe);
            dispatcher.evidenceFrom(watch.minion, requireNonNull(watch.minion.jid));
        }
    }

    private void checked(Minion minion) {
        prober.release(minion);
        scene.health.vouchFor(minion);
        scene.roster.hold(minion, Phase.READY, null);
    }

    private void identified(Watch watch, Probes.Probe probe, @Nullable Incarnation now) {
        Minion minion = watch.minion;
        if (minion.phase == Phase.CHECKING && now == null) {
            outcomes.fail(minion, MinionState.FAILED, UNIDENTIFIABLE);
        } else if (minion.phase == Phase.CHECKING) {
            minion.before = now;
            checked(minion);
        } else if (now != null && !watch.unsure && now.follows(requireNonNull(minion.before))) {
            // While the job may still be on its way, a restart could be somebody else's.
            scene.health.vouchFor(minion);
            outcomes.succeeded(minion, null);
        } else {
            probes.askFrom(watch, probe.sentAt().plus(timeouts.probeInterval()));
        }
    }

    private void running(Watch watch, Probes.Probe probe) {
        Minion minion = watch.minion;
        if (!minion.seenRunning) {
            minion.seenRunning = true;
            scene.roster.touch(minion);
        }
        watch.timesGone = 0;
        Duration pause = timeouts.probeInterval();
        if (minion.phase == Phase.STOPPING) {
            watch.signalDue = true;
        } else {
            prober.acquit(watch);
            pause = pause.multipliedBy(1L << Math.min(watch.timesRunning++, 10));
            pause = pause.compareTo(timeouts.lostAfter()) < 0 ? pause : timeouts.lostAfter();
        }
        probes.askFrom(watch, probe.sentAt().plus(pause));
    }

    /** Once is no proof: a job that is starting, or sending its return, is not listed. */
    private void gone(Watch watch, Probes.Probe probe) {
        Minion minion = watch.minion;
        boolean stopping = minion.phase == Phase.STOPPING;
        if (!watch.unsure && ++watch.timesGone >= 2) {
            prober.suspect(watch, stopping ? requireNonNull(minion.reason) : minion.seenRunning ? GONE : NEVER_SEEN);
        } else if (stopping) {
            probes.askAt(watch, scene.now.plus(AFTER_A_SIGNAL));
        } else {
            probes.askFrom(watch, probe.sentAt().plus(timeouts.probeInterval()));
        }
    }
}
