package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.master.Question;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.ProcessIdentity;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.spec.Step;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the answers that tell a minion's process, or its machine's boot, from the one that a step with {@code restarts} replaces. */
final class RestartAnswers {
    private static final Reason NO_PID = Reason.Code.JOB_FAILED.because(
            "It reports no pid grain, so a restart could not be recognised. The step was not sent.");

    private static final Reason NO_UPTIME = Reason.Code.JOB_FAILED.because(
            "status.uptime does not say when it booted, so a reboot could not be recognised. The step was not sent.");
    private static final Reason STALE_PID = Reason.Code.JOB_FAILED.because(
            "It has grains_cache: True, so a new process could not be recognised. The step was not sent. If it reboots the machine, give restarts: machine.");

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
        if (minion.slotUse() == SlotUse.CHECKING) {
            identify(watch, answer);
        } else if (watch.awaitsRestart()) {
            ProcessIdentity before = requireNonNull(minion.before());
            Long earlier = watch.newPid;
            Long other = !watch.step.reboots() && answer instanceof Number pid && pid.longValue() != before.pid()
                    ? pid.longValue()
                    : null;
            watch.newPid = earlier == null ? other : null;
            if (other != null && earlier == null) {
                ask(watch, Question.Kind.PID); // behind a syndic, sudo_user gives another pid with each answer
            } else if (other != null && other.equals(earlier)) {
                restarted(watch);
            } else if (before.knowsBoot()) {
                ask(watch, Question.Kind.UPTIME);
            } else {
                unchanged(watch, probe);
            }
        }
    }

    private void identify(Watch watch, @Nullable Object answer) {
        if (!(answer instanceof Number) && !watch.step.reboots()) {
            stepProgress.fail(watch.minion, MinionState.FAILED, NO_PID);
            return;
        }
        watch.minion.identify(new ProcessIdentity(answer instanceof Number pid ? pid.longValue() : 0, 0, 0));
        boolean leansOnPid = watch.step.restart() == Step.Restart.PROCESS
                && probeMonitor.refusalOf(Question.Kind.GRAINS_CACHE) == null;
        ask(watch, leansOnPid ? Question.Kind.GRAINS_CACHE : Question.Kind.UPTIME);
    }

    void grainsCache(Watch watch, @Nullable Object setting) {
        if (Objects.equals(setting, true)) {
            stepProgress.fail(watch.minion, MinionState.FAILED, STALE_PID);
        } else {
            ask(watch, Question.Kind.UPTIME);
        }
    }

    /** Bare seconds are counted back so that a slow answer never looks like a boot: the first from its arrival, later ones from their question. */
    void uptime(Watch watch, ProbeSender.Probe probe, @Nullable Object answer) {
        Minion minion = watch.minion;
        ProcessIdentity before = requireNonNull(minion.before());
        if (minion.slotUse() == SlotUse.CHECKING) {
            ProcessIdentity known = before.withUptime(answer, context.now());
            minion.identify(known);
            if (watch.step.reboots() && !known.knowsBoot()) {
                stepProgress.fail(minion, MinionState.FAILED, NO_UPTIME);
            } else {
                stepProgress.checked(minion);
            }
        } else if (watch.awaitsRestart() && before.hasBootedSince(answer, probe.sentAt())) {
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
