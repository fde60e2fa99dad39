package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Draws the conclusions from a minion's answer to a probe. */
final class Answers {
    private static final Reason THREADS = Reason.Code.UNSTOPPABLE.because(
            "The minion has multiprocessing: False, so a signal to the job would kill the minion itself.");

    private final Scene scene;
    private final Probes probes;
    private final Prober prober;
    private final Dispatcher dispatcher;
    private final Outcomes outcomes;
    private final RestartAnswers restarts;
    private final JobAnswers jobs;

    Answers(Scene scene, Probes probes, Prober prober, Dispatcher dispatcher, Outcomes outcomes) {
        this.scene = scene;
        this.probes = probes;
        this.prober = prober;
        this.dispatcher = dispatcher;
        this.outcomes = outcomes;
        this.restarts = new RestartAnswers(scene, probes, prober, outcomes);
        this.jobs = new JobAnswers(scene, probes, prober);
    }

    void weigh(Probes.Probe probe, MinionId name, JobReturn answer) {
        Watch watch = prober.awaiting(probe, name);
        if (watch == null) {
            return;
        }
        Question.Kind question = probe.question().kind();
        if (isError(question, answer)) {
            watch.answeredError = true; // the minion is alive, but its silence about the job goes on
            return;
        }
        prober.answered(watch, probe);
        switch (question) {
            case PING -> outcomes.checked(watch.minion);
            case PID -> restarts.pid(watch, probe, answer.value());
            case UPTIME -> restarts.uptime(watch, probe, answer.value());
            case FIND_JOB, RUNNING_JOBS -> {
                if (jobs.weigh(watch, probe, requireNonNull(answer.value()))) {
                    dispatcher.evidenceFrom(watch.minion, requireNonNull(watch.minion.jid()));
                }
            }
            case MULTIPROCESSING -> multiprocessing(watch, answer.value());
            case TERM, KILL -> signalled(watch, question, !"".equals(answer.value()));
            case KEPT_RETURN -> {
                prober.conclude(watch); // unless the return below ends the attempt first
                if (answer.value() instanceof JobReturn kept && !watch.minion.hasReturned()) {
                    outcomes.returned(watch.minion, kept);
                }
            }
        }
    }

    private static boolean isError(Question.Kind question, JobReturn answer) {
        return switch (question) {
            case FIND_JOB -> !(answer.value() instanceof Map);
            case RUNNING_JOBS -> !(answer.value() instanceof List);
            case MULTIPROCESSING, TERM, KILL -> answer.retcode() != 0;
            default -> false;
        };
    }

    private void multiprocessing(Watch watch, @Nullable Object setting) {
        Reason refusal = prober.refusalOf(Question.Kind.TERM);
        if (refusal != null) {
            prober.cannotStop(watch.minion, refusal);
        } else if (Objects.equals(setting, true) || Objects.equals(setting, 1)) {
            watch.next = Question.Kind.TERM;
            probes.askAt(watch, scene.now());
        } else {
            prober.cannotStop(watch.minion, THREADS);
        }
    }

    /** Salt answers a signal with an empty text if it found no process for it. */
    private void signalled(Watch watch, Question.Kind signal, boolean reached) {
        if (reached) {
            watch.signalledAt = requireNonNullElse(watch.signalledAt, scene.now());
            watch.sentKill |= signal == Question.Kind.KILL;
        }
        watch.mayBeSignalled = watch.signalledAt != null;
        watch.next = Question.Kind.FIND_JOB;
        probes.askAt(watch, scene.now());
    }

    void otherStateRunEnded(Minion minion) {
        Watch watch = prober.find(minion);
        if (watch != null) {
            jobs.otherStateRunEnded(watch);
        }
    }
}
