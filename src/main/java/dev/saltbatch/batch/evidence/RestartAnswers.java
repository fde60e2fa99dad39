package dev.saltbatch.batch.evidence;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.Question;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.ProcessIdentity;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.step.StepProgress;
import dev.saltbatch.batch.time.BatchTime;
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
    private final ProbeMonitor probeMonitor;
    private final StepProgress stepProgress;
    private final MasterLink link;
    private final PendingEffects pending;
    private final BatchTime time;

    RestartAnswers(
            ProbeMonitor probeMonitor,
            StepProgress stepProgress,
            MasterLink link,
            PendingEffects pending,
            BatchTime time) {
        this.probeMonitor = probeMonitor;
        this.stepProgress = stepProgress;
        this.link = link;
        this.pending = pending;
        this.time = time;
    }

    /** If two processes answer under one id, another pid is no sign of a restart. */
    void compareWithOtherAnswers(ProbeSender.Probe probe, MinionId name, JobReturn answer) {
        JobReturn first = probe.pids().putIfAbsent(name, answer);
        if (first != null && !first.equals(answer) && sharedIds.add(name)) {
            pending.warn(
                    name
                            + " answered twice, as two processes, so its restart cannot be recognised. Two machines may share its id.");
        }
    }

    void pid(Watch watch, ProbeSender.Probe probe, @Nullable Object answer) {
        Minion minion = watch.minion;
        if (minion.slotUse() == SlotUse.CHECKING) {
            identify(watch, answer);
        } else if (watch.awaitsRestart()) {
            ProcessIdentity before = requireNonNull(minion.job().before());
            Long earlier = watch.newPid;
            Long other = !watch.step.reboots() && answer instanceof Number pid && pid.longValue() != before.pid()
                    ? pid.longValue()
                    : null;
            watch.newPid = earlier == null ? other : null;
            if (other != null && earlier == null) {
                probeMonitor.sender.ask(
                        watch, Question.Kind.PID); // behind a syndic, sudo_user gives another pid with each answer
            } else if (other != null && other.equals(earlier)) {
                restarted(watch);
            } else if (before.knowsBoot()) {
                probeMonitor.sender.ask(watch, Question.Kind.UPTIME);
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
        watch.job.identify(new ProcessIdentity(answer instanceof Number pid ? pid.longValue() : 0, 0, 0));
        boolean leansOnPid = watch.step.restart() == Step.Restart.PROCESS
                && probeMonitor.refusalOf(Question.Kind.GRAINS_CACHE) == null;
        probeMonitor.sender.ask(watch, leansOnPid ? Question.Kind.GRAINS_CACHE : Question.Kind.UPTIME);
    }

    void grainsCache(Watch watch, @Nullable Object setting) {
        if (Objects.equals(setting, true)) {
            stepProgress.fail(watch.minion, MinionState.FAILED, STALE_PID);
        } else {
            probeMonitor.sender.ask(watch, Question.Kind.UPTIME);
        }
    }

    /** Bare seconds are counted back so that a slow answer never looks like a boot: the first from its arrival, later ones from their question. */
    void uptime(Watch watch, ProbeSender.Probe probe, @Nullable Object answer) {
        Minion minion = watch.minion;
        ProcessIdentity before = requireNonNull(minion.job().before());
        if (minion.slotUse() == SlotUse.CHECKING) {
            ProcessIdentity known = before.withUptime(answer, time.now());
            minion.job().identify(known);
            if (watch.step.reboots() && !known.knowsBoot()) {
                stepProgress.fail(minion, MinionState.FAILED, NO_UPTIME);
            } else {
                probeMonitor.checked(minion);
            }
        } else if (watch.awaitsRestart() && before.hasBootedSince(answer, probe.sentAt())) {
            restarted(watch);
        } else if (watch.awaitsRestart()) {
            unchanged(watch, probe);
        }
    }

    private void unchanged(Watch watch, ProbeSender.Probe probe) {
        watch.next = Question.Kind.PID;
        if (watch.job.mayBeLost() && !watch.hasSoughtJob) {
            probeMonitor.seekJob(watch);
        } else if (probe.sentAt().isBefore(watch.job.since().plus(requireNonNull(watch.step.restartTimeout())))) {
            probeMonitor.sender.askFrom(watch, probe.sentAt().plus(probeMonitor.timeouts.probeInterval()));
        } else {
            probeMonitor.notRestarted(watch);
        }
    }

    /** A new process is no success yet: the job may have outlived the old one, or have failed unheard. */
    private void restarted(Watch watch) {
        if (sharedIds.contains(watch.minion.id())) {
            probeMonitor.sender.stopAsking(watch);
            return;
        }
        link.vouchFor(watch.job.worker());
        link.restarted(watch.job.worker());
        probeMonitor.restarted(watch);
        if (watch.job.hasReturned()) {
            stepProgress.succeeded(watch.minion, null);
        } else {
            probeMonitor.sender.ask(watch, Question.Kind.FIND_JOB);
        }
    }
}
