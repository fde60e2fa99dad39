package dev.saltbatch.batch.run;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.link.HostLine;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.minion.Job;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.step.StepProgress;
import dev.saltbatch.batch.time.BatchTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands each job that is due to its {@link JobRunner}, and each result to the minion that it is for. */
public final class JobRunners {
    private static final Reason RESTART_UNWATCHED = Reason.Code.DELIVERY_UNKNOWN.because(
            "The job arrived after it had been given up for lost. It is not known whether the minion has restarted.");

    private final MinionTable minions;
    private final Steering steering;
    private final JobSender sender;
    private final StepProgress steps;
    private final BusRunner bus;
    private final SshRunner ssh;

    private final List<JobRunner> runners = new ArrayList<>();

    public JobRunners(
            StoredBatch stored,
            MinionTable minions,
            Steering steering,
            JobSender sender,
            HostLine hostLine,
            StepProgress steps,
            BatchTime time) {
        this.minions = minions;
        this.steering = steering;
        this.sender = sender;
        this.steps = steps;
        BatchSpec spec = stored.spec();
        Checkpoint.Slices sent = stored.status().checkpoint().slices();
        bus = new BusRunner(stored.jid(), sent, minions.holders(), sender);
        if (!spec.executors().isEmpty()) {
            runners.add(new ExecutorRunner(minions, sender));
        }
        runners.add(bus);
        ssh = new SshRunner(spec, minions, steering, sender.link(), hostLine, steps, sender.pending(), time);
        runners.add(ssh);
    }

    private JobRunner of(Minion minion) {
        return runners.stream()
                .filter(runner -> runner.runs(minion))
                .findFirst()
                .orElseThrow();
    }

    /** {@code mayGo} is asked of each minion whose next job is ready. */
    public void decide(Predicate<Minion> mayGo) {
        for (JobRunner runner : runners) {
            runner.decide(() -> minions.unsent().stream()
                    .filter(minion -> minion.slotUse() == SlotUse.READY && runner.runs(minion))
                    .filter(minion -> !steering.cannotPublish() && mayGo.test(minion))
                    .toList());
        }
    }

    /** Why a further minion's job could not be published now. */
    public @Nullable Reason obstacle() {
        return bus.obstacle();
    }

    /** Those under which results come, as opposed to answers to a ping or a probe. */
    public Stream<Jid> jids() {
        return runners.stream().flatMap(JobRunner::jids);
    }

    /** The JIDs whose returns are to be sought in the job cache after a gap. */
    public List<Jid> awaitedOnBus() {
        return minions.holders().stream()
                .filter(minion -> minion.isAtWork() && of(minion).needsCacheAfterGap())
                .map(minion -> requireNonNull(minion.job().jid()))
                .toList();
    }

    /** The minion that a job under that JID on {@code worker} is for. */
    private @Nullable Minion subjectOf(Jid jid, MinionId worker) {
        for (JobRunner runner : runners) {
            Minion subject = runner.subjectOf(jid);
            if (subject != null) {
                return subject;
            }
        }
        return minions.find(worker);
    }

    /** A return on the bus. A salt-ssh call's reply holds the whole return, where the bus may carry a trimmed one. */
    public void heard(Jid jid, MinionId worker, JobReturn returned, boolean batchHasEnded) {
        if (ssh.awaitsReply(jid)) {
            return;
        }
        Minion minion = subjectOf(jid, worker);
        if ((minion == null || minion.startedAt() == null) && !batchHasEnded && jids().anyMatch(jid::equals)) {
            sender.pending()
                    .warn(worker + " returned a result although it was not sent the job. The result is ignored.");
        }
        returned(jid, worker, returned, false);
    }

    public void echoed(Jid jid, MinionId firstName) {
        Optional.ofNullable(subjectOf(jid, firstName))
                .ifPresent(minion -> sender.slices().evidenceFrom(minion, jid, true));
    }

    public void foundInCache(Jid jid, CacheResult result) {
        if (result instanceof CacheResult.Found found) {
            found.returns().forEach((worker, returned) -> returned(jid, worker, returned, true));
        }
    }

    /** Duplicates, and returns from minions that were not sent this JID, change nothing. */
    private void returned(Jid jid, MinionId worker, JobReturn returned, boolean fromCache) {
        Minion minion = subjectOf(jid, worker);
        if (minion == null) {
            return;
        }
        Job job = minion.job();
        if (job.wasLostAs(jid) && worker.equals(job.worker())) {
            job.arriveAfterAll();
            if (job.step().restarts()) {
                steps.timedOut(minion, RESTART_UNWATCHED);
                return;
            }
        }
        if (minion.course().awaitsDuringCleanup(jid, worker)) {
            steps.returnedDuringCleanup(minion, returned);
        } else if (jid.equals(job.jid()) && worker.equals(job.worker()) && !job.hasReturned()) {
            JobRunner runner = of(minion);
            if (minion.isAtWork() && runner.isResult(minion, returned)) {
                runner.returned(minion, returned, fromCache);
            } else if (minion.state() == MinionState.TIMED_OUT && runner.isResult(minion, returned)) {
                steps.returnedLate(minion, returned);
                sender.pending()
                        .note(
                                HistoryEntry.Kind.LATE_RETURN,
                                minion.id() + " returned after it had timed out. Its state is now "
                                        + Text.word(minion.state()) + ".");
            }
        }
    }

    public void hostsAnswered(HostCall call, HostResult result) {
        ssh.replied(call, result);
    }

    public Checkpoint.Slices checkpoint() {
        return bus.checkpoint();
    }
}
