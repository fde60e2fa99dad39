package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.Question;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Draws the conclusions from a minion's answer to a probe. */
final class ProbeAnswers {
    private static final Reason THREADS = Reason.Code.UNSTOPPABLE.because(
            "The minion has multiprocessing: False, so a signal to the job would kill the minion itself.");

    private final BatchContext context;
    private final ProbeSender probeSender;
    private final ProbeMonitor probeMonitor;
    private final JobPublisher jobPublisher;
    private final StepProgress stepProgress;
    private final RestartAnswers restarts;
    private final JobAnswers jobs;

    ProbeAnswers(
            BatchContext context,
            ProbeSender probeSender,
            ProbeMonitor probeMonitor,
            JobPublisher jobPublisher,
            StepProgress stepProgress) {
        this.context = context;
        this.probeSender = probeSender;
        this.probeMonitor = probeMonitor;
        this.jobPublisher = jobPublisher;
        this.stepProgress = stepProgress;
        this.restarts = new RestartAnswers(context, probeSender, probeMonitor, stepProgress);
        this.jobs = new JobAnswers(context, probeSender, probeMonitor);
    }

    void weigh(ProbeSender.Probe probe, MinionId name, JobReturn answer) {
        if (probe.question().kind() == Question.Kind.PID) {
            restarts.compareWithOtherAnswers(probe, name, answer);
        }
        Watch watch = probeMonitor.awaiting(probe, name);
        if (watch == null) {
            return;
        }
        Question.Kind question = probe.question().kind();
        if (isError(question, answer)) {
            watch.answeredError = true; // the minion is alive, but its silence about the job goes on
            return;
        }
        probeMonitor.answered(watch, probe);
        switch (question) {
            case PING -> stepProgress.checked(watch.minion);
            case PID -> restarts.pid(watch, probe, answer.value());
            case UPTIME -> restarts.uptime(watch, probe, answer.value());
            case GRAINS_CACHE -> restarts.grainsCache(watch, answer.value());
            case FIND_JOB, RUNNING_JOBS -> {
                if (jobs.weigh(watch, probe, requireNonNull(answer.value()))) {
                    jobPublisher.evidenceFrom(watch.minion, requireNonNull(watch.minion.jid()));
                }
            }
            case MULTIPROCESSING -> multiprocessing(watch, answer.value());
            case TERM, KILL -> signalled(watch, question, !"".equals(answer.value()));
            case KEPT_RETURN -> {
                probeMonitor.conclude(watch); // unless the return below ends the attempt first
                if (answer.value() instanceof JobReturn kept && !watch.minion.hasReturned()) {
                    stepProgress.returned(watch.minion, kept);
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
        Reason refusal = probeMonitor.refusalOf(Question.Kind.TERM);
        if (refusal != null) {
            probeMonitor.cannotStop(watch.minion, refusal);
        } else if (Objects.equals(setting, true) || Objects.equals(setting, 1)) {
            watch.next = Question.Kind.TERM;
            probeSender.askAt(watch, context.now());
        } else {
            probeMonitor.cannotStop(watch.minion, THREADS);
        }
    }

    /** Salt answers a signal with an empty text if it found no process for it. */
    private void signalled(Watch watch, Question.Kind signal, boolean reached) {
        if (reached) {
            watch.signalledAt = requireNonNullElse(watch.signalledAt, context.now());
            watch.sentKill |= signal == Question.Kind.KILL;
        }
        watch.mayBeSignalled = watch.signalledAt != null;
        watch.next = Question.Kind.FIND_JOB;
        probeSender.askAt(watch, context.now());
    }

    void otherStateRunEnded(Minion minion) {
        Watch watch = probeMonitor.find(minion);
        if (watch != null) {
            jobs.otherStateRunEnded(watch);
        }
    }
}
