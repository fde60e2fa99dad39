package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Reads the answers that tell a minion's process from the one that a step with {@code restarts} replaces. */
final class RestartAnswers {
    private static final Reason NO_PID = Reason.Code.JOB_FAILED.because(
            "It reports no pid grain, so a restart could not be recognised. The step was not sent.");

    private final Scene scene;
    private final Probes probes;
    private final Prober prober;
    private final Outcomes outcomes;

    RestartAnswers(Scene scene, Probes probes, Prober prober, Outcomes outcomes) {
        this.scene = scene;
        this.probes = probes;
        this.prober = prober;
        this.outcomes = outcomes;
    }

    void pid(Watch watch, Probes.Probe probe, @Nullable Object answer) {
        Minion minion = watch.minion;
        if (minion.phase() == Phase.CHECKING && answer instanceof Number pid) {
            minion.identify(new Incarnation(pid.longValue(), 0, 0));
            ask(watch, Question.Kind.UPTIME);
        } else if (minion.phase() == Phase.CHECKING) {
            outcomes.fail(minion, MinionState.FAILED, NO_PID);
        } else if (watch.awaitsRestart()) {
            Incarnation before = requireNonNull(minion.before());
            if (answer instanceof Number pid && pid.longValue() != before.pid()) {
                restarted(watch);
            } else if (before.bootedAt() > 0) {
                ask(watch, Question.Kind.UPTIME);
            } else {
                unchanged(watch, probe);
            }
        }
    }

    void uptime(Watch watch, Probes.Probe probe, @Nullable Object answer) {
        Minion minion = watch.minion;
        Incarnation before = requireNonNull(minion.before());
        if (minion.phase() == Phase.CHECKING) {
            minion.identify(before.withUptime(answer));
            outcomes.checked(minion);
        } else if (watch.awaitsRestart() && before.withUptime(answer).follows(before)) {
            restarted(watch);
        } else if (watch.awaitsRestart()) {
            unchanged(watch, probe);
        }
    }

    private void unchanged(Watch watch, Probes.Probe probe) {
        watch.next = Question.Kind.PID;
        if (probe.sentAt().isBefore(watch.minion.since().plus(requireNonNull(watch.step.restartTimeout())))) {
            probes.askFrom(watch, probe.sentAt().plus(scene.spec.timeouts().probeInterval()));
        } else {
            prober.notRestarted(watch);
        }
    }

    /** A new process is no success yet: the job may have outlived the old one, or have failed unheard. */
    private void restarted(Watch watch) {
        scene.trust.vouchFor(watch.minion);
        prober.restarted(watch);
        if (watch.minion.hasReturned()) {
            outcomes.succeeded(watch.minion, null);
        } else {
            ask(watch, Question.Kind.FIND_JOB);
        }
    }

    private void ask(Watch watch, Question.Kind question) {
        watch.next = question;
        probes.askAt(watch, scene.now());
    }
}
