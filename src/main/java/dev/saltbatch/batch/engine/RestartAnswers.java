package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.master.Question;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Phase;
import dev.saltbatch.batch.model.ProcessIdentity;
import dev.saltbatch.batch.model.Reason;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the answers that tell a minion's process from the one that a step with {@code restarts} replaces. */
final class RestartAnswers {
    private static final Reason NO_PID = Reason.Code.JOB_FAILED.because(
            "It reports no pid grain, so a restart could not be recognised. The step was not sent.");

    private final Set<MinionId> sharedIds = new HashSet<>();
    private final BatchContext context;
    private final ProbeSender probeSender;
    private final ProbeMonitor probeMonitor;
    private final StepProgress stepProgress;

    RestartAnswers(
            BatchContext context, ProbeSender probeSender, ProbeMonitor probeMonitor, StepProgress stepProgress) {
        this.context = context;
        this.probeSender = probeSender;
        this.probeMonitor = probeMonitor;
        this.stepProgress = stepProgress;
    }

    /** If two processes answer under one id, another pid is no sign of a restart. */
    void compareWithOtherAnswers(ProbeSender.Probe probe, MinionId name, JobReturn answer) {
        JobReturn first = probe.pids().putIfAbsent(name, answer);
        if (first != null && !first.equals(answer) && sharedIds.add(name)) {
            context.pending.warn(
                    name
                            + " answered twice, as two processes, so its restart cannot be recognised. Two machines may share its id.");
        }
    }

    void pid(Watch watch, ProbeSender.Probe probe, @Nullable Object answer) {
        Minion minion = watch.minion;
        if (minion.phase() == Phase.CHECKING && answer instanceof Number pid) {
            minion.identify(new ProcessIdentity(pid.longValue(), 0, 0));
            ask(watch, Question.Kind.UPTIME);
        } else if (minion.phase() == Phase.CHECKING) {
            stepProgress.fail(minion, MinionState.FAILED, NO_PID);
        } else if (watch.awaitsRestart()) {
            ProcessIdentity before = requireNonNull(minion.before());
            if (answer instanceof Number pid && pid.longValue() != before.pid()) {
                restarted(watch);
            } else if (before.bootedAt() > 0) {
                ask(watch, Question.Kind.UPTIME);
            } else {
                unchanged(watch, probe);
            }
        }
    }

    void uptime(Watch watch, ProbeSender.Probe probe, @Nullable Object answer) {
        Minion minion = watch.minion;
        ProcessIdentity before = requireNonNull(minion.before());
        if (minion.phase() == Phase.CHECKING) {
            minion.identify(before.withUptime(answer));
            stepProgress.checked(minion);
        } else if (watch.awaitsRestart() && before.withUptime(answer).follows(before)) {
            restarted(watch);
        } else if (watch.awaitsRestart()) {
            unchanged(watch, probe);
        }
    }

    private void unchanged(Watch watch, ProbeSender.Probe probe) {
        watch.next = Question.Kind.PID;
        if (probe.sentAt().isBefore(watch.minion.since().plus(requireNonNull(watch.step.restartTimeout())))) {
            probeSender.askFrom(
                    watch, probe.sentAt().plus(context.spec.timeouts().probeInterval()));
        } else {
            probeMonitor.notRestarted(watch);
        }
    }

    /** A new process is no success yet: the job may have outlived the old one, or have failed unheard. */
    private void restarted(Watch watch) {
        if (sharedIds.contains(watch.minion.id())) {
            probeSender.stopAsking(watch);
            return;
        }
        context.trust.vouchFor(context.workerOf(watch.minion));
        probeMonitor.restarted(watch);
        if (watch.minion.hasReturned()) {
            stepProgress.succeeded(watch.minion, null);
        } else {
            ask(watch, Question.Kind.FIND_JOB);
        }
    }

    private void ask(Watch watch, Question.Kind question) {
        watch.next = question;
        probeSender.askAt(watch, context.now());
    }
}
