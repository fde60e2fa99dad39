package dev.saltbatch.batch.evidence;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.Deadlines;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.Question;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.step.StepProgress;
import dev.saltbatch.batch.time.BatchTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Draws the conclusions from what minions on the bus answer, return, or leave unanswered. */
public final class Probes {
    private static final Reason THREADS = Reason.Code.UNSTOPPABLE.because(
            "The minion has multiprocessing: False, so a signal to the job would kill the minion itself.");

    private final ProbeMonitor monitor;
    private final OpenSlices slices;
    private final StepProgress steps;
    private final ProbeSender sender;
    private final RestartAnswers restarts;
    private final JobAnswers jobs;
    private final WitnessCheck witnessCheck;
    private final MinionTable minions;
    private final MasterLink link;

    public Probes(
            MinionTable minions,
            ProbeMonitor monitor,
            OpenSlices slices,
            StepProgress steps,
            MasterLink link,
            PendingEffects pending,
            BatchTime time) {
        this.monitor = monitor;
        this.slices = slices;
        this.steps = steps;
        this.sender = monitor.sender;
        this.restarts = new RestartAnswers(monitor, steps, link, pending, time);
        this.minions = minions;
        this.link = link;
        this.witnessCheck = new WitnessCheck(minions, monitor, link, pending, time);
        this.jobs = new JobAnswers(monitor, sender, witnessCheck, monitor.timeouts, time);
    }

    public void watch(Minion minion) {
        monitor.watch(minion);
    }

    public void ping(Minion minion) {
        monitor.watch(minion).next = Question.Kind.PING;
    }

    public void signedIn(MinionId worker) {
        for (Minion minion : minions.atWorkOn(worker)) {
            minion.job().workerSignedIn();
            Optional.ofNullable(monitor.find(minion)).ifPresent(monitor::signedIn);
            monitor.hurry(minion);
        }
    }

    /** The worker has confirmed that it got that job. */
    public void started(Jid jid, MinionId worker) {
        for (Minion minion : minions.atWorkOn(worker)) {
            if (jid.equals(minion.job().jid())) {
                minion.job().seeRunning();
                slices.evidenceFrom(minion, jid, false);
            }
        }
    }

    public @Nullable Reason problem() {
        return monitor.whyCutOff();
    }

    public void listenAnew(boolean callFailed) {
        monitor.listenAnew(callFailed);
    }

    public void decide() {
        witnessCheck.decide();
        sender.decide();
    }

    public void published(Publish piece, PublishResult result) {
        if (!witnessCheck.published(piece, result)) {
            monitor.published(piece, result, steps::abandon);
        }
    }

    /** Whether that is only the refusal of a question that a batch does not need. */
    public boolean canDoWithout(Jid jid, CallFailure failure) {
        ProbeSender.Probe probe = sender.find(jid);
        return failure.kind() == CallFailure.Kind.REFUSED
                && probe != null
                && probe.question().kind().isOptional();
    }

    /** Is told of every answer first, since any ping may be a witness. */
    public void heard(Jid jid, MinionId name) {
        witnessCheck.heard(jid, name);
    }

    /** Returns whether that JID is a probe's. */
    public boolean answered(Jid jid, MinionId name, JobReturn answer) {
        ProbeSender.Probe probe = sender.find(jid);
        if (probe != null) {
            weigh(probe, name, answer);
        }
        return probe != null;
    }

    private void weigh(ProbeSender.Probe probe, MinionId name, JobReturn answer) {
        Question.Kind question = probe.question().kind();
        if (question == Question.Kind.PID) {
            restarts.compareWithOtherAnswers(probe, name, answer);
        }
        Watch watch = monitor.awaiting(probe, name);
        if (watch == null) {
            return;
        }
        if (isError(question, answer)) {
            watch.answeredError = true; // the minion is alive, but its silence about the job goes on
            return;
        }
        monitor.answered(watch, probe);
        switch (question) {
            case PING -> {
                if (watch.minion.slotUse() == SlotUse.CHECKING) {
                    link.answeredPing(name, probe.jid());
                    monitor.checked(watch.minion);
                } else {
                    witnessCheck.answered(watch, probe, null);
                }
            }
            case KEPT_WITNESS -> witnessCheck.answered(watch, probe, answer.value());
            case KEPT_SO_FAR -> keptSoFar(watch, answer.value());
            case PID -> restarts.pid(watch, probe, answer.value());
            case UPTIME -> restarts.uptime(watch, probe, answer.value());
            case GRAINS_CACHE -> restarts.grainsCache(watch, answer.value());
            case FIND_JOB, RUNNING_JOBS -> {
                if (jobs.weigh(watch, probe, requireNonNull(answer.value()))) {
                    slices.evidenceFrom(watch.minion, requireNonNull(watch.job.jid()), false);
                }
            }
            case MULTIPROCESSING -> multiprocessing(watch, answer.value());
            case TERM, KILL -> jobs.signalled(watch, question, !"".equals(answer.value()));
            case KEPT_RETURN -> {
                monitor.conclude(watch); // unless the return below ends the attempt first
                // Without cache_jobs, Salt's text names no folder.
                watch.keepsNoReturn =
                        answer.value() instanceof String text && text.contains(watch.job.jid() + " not found");
                if (answer.value() instanceof JobReturn kept && !watch.job.hasReturned()) {
                    take(watch.minion, kept);
                }
            }
        }
    }

    /** A return that the bus has cut short is left to the job cache, which may have the whole. */
    private void keptSoFar(Watch watch, @Nullable Object answer) {
        if (answer instanceof JobReturn kept && !kept.trimmed() && !watch.job.hasReturned()) {
            returned(watch.minion, kept, false);
        }
        if (monitor.isCurrent(watch)
                && watch.next == Question.Kind.FIND_JOB
                && watch.suspicion == null
                && watch.check == null) {
            sender.ask(watch, Question.Kind.FIND_JOB);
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
        Reason refusal = monitor.refusalOf(Question.Kind.TERM);
        if (refusal == null && (Objects.equals(setting, true) || Objects.equals(setting, 1))) {
            sender.ask(watch, Question.Kind.TERM);
        } else {
            monitor.cannotStop(watch.minion, requireNonNullElse(refusal, THREADS));
        }
    }

    public void otherStateRunEnded(Minion minion, MinionId on) {
        Watch watch = monitor.find(minion);
        if (watch != null && watch.job.worker().equals(on)) {
            jobs.otherStateRunEnded(watch);
        }
    }

    /** Returns false if the return is held back, because the job cache cut it short and the minion may have kept the whole. */
    public boolean returned(Minion minion, JobReturn returned, boolean fromCache) {
        slices.evidenceFrom(minion, requireNonNull(minion.job().jid()), false);
        if (fromCache && returned.trimmed() && !minion.job().step().restarts()) {
            slices.leave(minion);
            monitor.fetchWhole(minion, returned);
            return false;
        }
        take(minion, returned);
        return true;
    }

    private void take(Minion minion, JobReturn returned) {
        Watch watch = monitor.find(minion);
        Reason signalled = watch != null && watch.mayBeSignalled ? StopReasons.of(watch) : null;
        steps.returned(minion, returned, watch != null && watch.restarted, signalled);
    }

    /** Ends the attempts about which nothing more can be found out. A restart without a return is a success only if a failure could not have gone unnoticed. */
    public void advance() {
        for (Watch watch : monitor.takeConcluded()) {
            if (watch.trimmed != null) {
                take(watch.minion, watch.trimmed);
            } else if (watch.hasNeverBegun() && (watch.masterLacksJob() || OpenSlices.mayBeSentAgain(watch.minion))) {
                slices.sendAgain(watch.minion, watch.masterLacksJob());
            } else if (watch.seeksJob) {
                monitor.watch(watch.minion).hasSoughtJob = true;
            } else if (watch.restarted
                    && watch.jobGone
                    && !watch.masterLacksJob()
                    && (watch.cacheKeepsReturns || watch.keepsNoReturn || watch.job.heardThroughout())) {
                steps.succeeded(watch.minion, null);
            } else {
                steps.timedOut(watch.minion, requireNonNull(watch.suspicion));
            }
        }
    }

    public void deadlinePassed(Deadlines.Kind kind, Minion minion) {
        if (minion.slotUse() == SlotUse.CHECKING) {
            steps.unreachable(
                    minion,
                    link.withPeersAway(Reason.Code.LOST.because("It stopped answering before it was sent its job.")));
        } else if (kind == Deadlines.Kind.ANSWER) {
            monitor.lost(minion);
        } else if (kind == Deadlines.Kind.RESTART) {
            monitor.restartOverdue(minion);
        } else {
            monitor.stop(minion, StopReasons.overdue(minion.job().step()));
        }
    }
}
