package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.decision.Decision;
import dev.saltbatch.batch.decision.SilenceResult;
import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.Ending;
import dev.saltbatch.batch.state.GateReading;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.batch.state.StoredBatch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One batch, as its master's owner holds it in memory. Give it any number of inputs, then {@link #advance} it and
 * take its {@link #decide decision}. Slots are filled only in {@code advance}, which follows every input, so no
 * input can free a slot and leave it empty.
 */
public final class Batch {
    private final BatchContext context;
    private final Deadlines deadlines;
    private final Stages stages;
    private final FailureBudget budget;
    private final SlotQueue slotQueue;
    private final SlotAllocator allocator;
    private final OperatorCommands operatorCommands;
    private final PresencePing presence;
    private final ProbeSender probeSender;
    private final ProbeMonitor probeMonitor;
    private final ProbeAnswers probeAnswers;
    private final StepProgress stepProgress;
    private final JobPublisher jobPublisher;
    private final HostJobs hostJobs;
    private final RestoreGuard restoreGuard;
    private final Forecast forecast;
    private final JobCacheReader cacheReader;
    private final Lifecycle lifecycle;
    private final OutageNotes outages;
    private BatchStatus status;

    /** Takes up a new batch or an interrupted one. Whatever happened since it was stored counts as a gap. */
    public Batch(StoredBatch stored, MasterContext masterContext, Instant now) {
        status = stored.status();
        context = new BatchContext(stored, masterContext, now);
        deadlines = new Deadlines(context);
        outages = new OutageNotes(context);
        Checkpoint checkpoint = status.checkpoint();
        stages = new Stages(context, checkpoint.stage());
        budget = new FailureBudget(context, checkpoint.budget());
        slotQueue = new SlotQueue(
                context,
                stored.spec().order(stored.jid(), Minion::id, Minion::expected, Minion::group),
                checkpoint.turn());
        allocator = new SlotAllocator(context, stages, budget, slotQueue);
        forecast = new Forecast(context, stages, slotQueue);
        presence = new PresencePing(context, deadlines, allocator);
        probeSender = new ProbeSender(context);
        probeMonitor = new ProbeMonitor(context, deadlines, probeSender);
        stepProgress = new StepProgress(context, allocator, probeMonitor);
        jobPublisher = new JobPublisher(context, probeMonitor, stepProgress, checkpoint.slices());
        hostJobs = new HostJobs(context, stepProgress);
        probeAnswers = new ProbeAnswers(context, probeSender, probeMonitor, jobPublisher, stepProgress);
        restoreGuard = new RestoreGuard(context, presence, allocator, stepProgress);
        cacheReader = new JobCacheReader(context, probeMonitor, jobPublisher, restoreGuard);
        operatorCommands = new OperatorCommands(context, allocator, presence, budget, restoreGuard, stages);
        lifecycle = new Lifecycle(
                context,
                presence,
                forecast,
                allocator,
                stepProgress,
                probeMonitor,
                List.of(restoreGuard::advance, budget::check, stages::advance));
        lifecycle.restore(status);
        context.trust.doubt(now);
        cacheReader.catchUp();
    }

    /** The JIDs, published before it was taken up, whose events it must be given. */
    public Set<Jid> earlierJids() {
        Set<Jid> jids = new LinkedHashSet<>(jobPublisher.laterJids());
        jids.add(context.jid);
        hostJobs.jids().forEach(jids::add);
        Optional.ofNullable(context.pingJid()).ifPresent(jids::add);
        return jids;
    }

    /** The ping that the gateway sent before it stored this batch, if that can spare the batch its own. */
    public @Nullable Jid adoptablePing() {
        return presence.adoptable();
    }

    /** That ping's echo was heard, and no event since has been missed. */
    public void adoptPing(List<MinionId> listed, StreamStatus stream, Instant now) {
        context.setTime(now);
        context.setStream(stream);
        presence.adopt(requireNonNull(presence.adoptable()), listed);
    }

    /** It was stored before this owner began, so the database may have lost some of it meanwhile. */
    public void guardAgainstRestore() {
        if (lifecycle.state() != BatchState.SCHEDULED) {
            restoreGuard.begin();
        }
    }

    public boolean checksForRestore() {
        return restoreGuard.obstacle() != null;
    }

    /** The answer to {@link Effect.LookUpTimes}. */
    public void expect(Map<MinionId, Duration> times) {
        forecast.learn(times);
    }

    /** Makes a cancelled batch end at once, without waiting for its running minions. For one that keeps throwing. */
    public void giveUp() {
        context.steering.giveUp();
    }

    /** Whether returns under that JID are results of the batch's steps, and not answers to a ping or a probe. */
    public boolean isJob(Jid jid) {
        return jobPublisher.isJob(jid) || hostJobs.jids().anyMatch(jid::equals);
    }

    /** A state run that is not this batch's has ended on a minion. */
    public void otherStateRunEnded(MinionId name, Instant now) {
        context.setTime(now);
        Minion itself = context.minions.find(name);
        Stream.concat(
                        Stream.ofNullable(itself),
                        hasExecutor(name) ? context.minions.holders().stream() : Stream.empty())
                .distinct()
                .filter(minion -> context.workerOf(minion).equals(name))
                .forEach(probeAnswers::otherStateRunEnded);
    }

    /** The freeze and the calendars as they are now. It must be told them before it is first advanced. */
    public void obey(Restrictions restrictions, Instant now) {
        context.setTime(now);
        context.startTimes.obey(restrictions);
        forecast.outdate();
    }

    public void gatesRead(List<GateReading> readings, Instant now) {
        context.setTime(now);
        context.gates.read(readings, context.silences.isEnding());
    }

    public void silenced(MinionId minion, SilenceResult result, Instant now) {
        context.setTime(now);
        context.silences.replied(minion, result, now);
    }

    public void silenceEnded(Instant now) {
        context.setTime(now);
        context.silences.ended();
        context.gates.silenceEnded(now);
    }

    public void useCredentials(@Nullable Credentials credentials) {
        context.setCredentials(credentials);
    }

    public void published(Publish publish, PublishResult result, Instant now) {
        context.setTime(now);
        switch (publish.purpose()) {
            case PING -> presence.published(publish, result);
            case JOB -> jobPublisher.published(publish.jid(), result);
            case PROBE -> {
                if (presence.owns(publish.jid())) {
                    jobPublisher.checkPublished(publish, result);
                } else {
                    probeMonitor.published(publish, result, stepProgress::abandon);
                }
            }
            case MARKER -> deadlines.markerPublished(publish, result);
        }
        boolean dispensable = result instanceof CallFailure refusal
                && refusal.kind() == CallFailure.Kind.REFUSED
                && probeSender.isOptional(publish.jid());
        if (dispensable || result.equals(CallFailure.WITHDRAWN)) {
            return;
        }
        if (result instanceof CallFailure failure) {
            if (failure.reason().code()
                    != Reason.Code.CREDENTIALS_EXPIRED) { // which says nothing about the service's own calls
                context.backoff.failed(failure, now);
                context.trust.doubt(now);
            }
            listenAnew(true);
        } else if (context.backoff.problem() != null) {
            context.backoff.succeeded();
            context.trust.outageEnded(now);
            cacheReader.catchUp();
        }
    }

    /** The master announced a publish on its bus. */
    public void echoed(Jid jid, MinionId firstName, Instant now) {
        context.setTime(now);
        restoreGuard.echoed(jid, firstName);
        Minion minion = jobPublisher.subjectOf(jid, firstName);
        if (minion != null) {
            jobPublisher.evidenceFrom(minion, jid);
        }
    }

    /** A minion answered under one of this batch's JIDs. */
    public void returned(Jid jid, MinionId name, JobReturn returned, Instant now) {
        context.setTime(now);
        ProbeSender.Probe probe = probeSender.find(jid);
        if (presence.owns(jid)) {
            jobPublisher.mayHaveRestarted(name);
            if (!isFinished()) {
                presence.answered(jid, name, returned);
            }
        } else if (probe != null) {
            probeAnswers.weigh(probe, name, returned);
        } else if (!hostJobs.awaitsReply(jid)) {
            jobReturned(jid, name, returned, false);
        }
    }

    /** Duplicates, and returns from minions that were not sent this JID, change nothing. */
    private void jobReturned(Jid jid, MinionId name, JobReturn returned, boolean fromCache) {
        Minion minion = jobPublisher.subjectOf(jid, name);
        if (!fromCache && isJob(jid) && !isFinished() && (minion == null || minion.startedAt() == null)) {
            context.pending.warn(name + " returned a result although it was not sent the job. The result is ignored.");
        }
        if (minion != null && isAwaitedDuringCleanup(minion, jid, name)) {
            stepProgress.returnedDuringCleanup(minion, returned);
            return;
        }
        if (minion == null
                || !jid.equals(minion.jid())
                || !name.equals(context.workerOf(minion))
                || minion.hasReturned()
                || !hostJobs.isResult(minion, returned)) {
            return;
        }
        if (minion.isAtWork()) {
            boolean mayBeKeptWhole =
                    fromCache && returned.trimmed() && !context.stepOf(minion).restarts();
            if (mayBeKeptWhole) {
                jobPublisher.returned(minion, jid);
                probeMonitor.fetchWhole(minion, returned);
            } else {
                jobPublisher.evidenceFrom(minion, jid);
                stepProgress.returned(minion, returned);
                jobPublisher.forget(jid);
            }
        } else if (minion.state() == MinionState.TIMED_OUT) {
            stepProgress.returnedLate(minion, returned);
            context.pending.note(
                    HistoryEntry.Kind.LATE_RETURN,
                    minion.id() + " returned after it had timed out. Its state is now " + Text.word(minion.state())
                            + ".");
        }
    }

    private boolean isAwaitedDuringCleanup(Minion minion, Jid jid, MinionId worker) {
        Ending ending = minion.ending();
        return ending != null
                && minion.isFailing()
                && ending.retcode() == null
                && jid.equals(ending.work().jid())
                && worker.equals(requireNonNullElse(
                        context.spec.placeOf(ending.work().step()).executor(), minion.id()));
    }

    public void hostsAnswered(HostCall call, HostResult result, Instant now) {
        context.setTime(now);
        context.hostLine.replied(result, now);
        if (isFinished()) {
            return;
        }
        if (presence.hosts().owns(call)) {
            presence.hosts().replied(call, result);
        } else {
            hostJobs.replied(call, result);
        }
    }

    public void cacheRead(CacheRead read, CacheResult result, Instant now) {
        context.setTime(now);
        if (result instanceof CacheResult.Found found) {
            found.returns().forEach((name, returned) -> jobReturned(read.jid(), name, returned, true));
        }
        cacheReader.read(result);
    }

    /**
     * Events were, or may have been, missed.
     *
     * @param readCache false to leave missed returns to the probes, because reading the cache may be what broke the
     *     stream
     */
    public void gap(boolean readCache, Instant now) {
        context.setTime(now);
        context.trust.doubt(now);
        listenAnew(false);
        if (readCache) {
            cacheReader.catchUp();
        }
    }

    /** It has been told every event since it was last stored, so the job cache has nothing to add. */
    public void replayed() {
        cacheReader.caughtUp();
        restoreGuard.replayed();
    }

    private void listenAnew(boolean callFailed) {
        presence.listenAnew(callFailed);
        probeMonitor.listenAnew(callFailed);
        jobPublisher.listenAnew();
        deadlines.forgetMarker();
    }

    /** A minion signed in to the master. That can be the only sign of a master restart. */
    public void reconnected(MinionId name, Instant now) {
        context.setTime(now);
        Minion minion = context.minions.find(name);
        if (targets(name)) {
            context.trust.doubt(now);
            presence.reconnected();
            jobPublisher.mayHaveRestarted(name);
        }
        if (minion != null) {
            probeMonitor.hurry(minion);
        }
    }

    public boolean targets(MinionId name) {
        return context.minions.find(name) != null || hasExecutor(name);
    }

    private boolean hasExecutor(MinionId name) {
        return context.executors.contains(name);
    }

    public Set<MinionId> executors() {
        return context.executors;
    }

    private boolean isFinished() {
        return lifecycle.state().isFinished();
    }

    public void command(Command command, Instant now) {
        context.setTime(now);
        operatorCommands.obey(command, lifecycle.state());
    }

    /** Lets time pass, and fills the window. */
    public void advance(StreamStatus stream, Instant now) {
        context.setTime(now);
        if (context.stream().stall() != null && stream.stall() == null) {
            context.trust.doubt(now); // a call hangs while the master restarts
            context.minions.holders().forEach(Minion::mayHaveMissedEvents);
        }
        context.setStream(stream);
        if (isFinished()) {
            context.slotLedger.stopWaking(context.jid);
            return;
        }
        if (!cacheReader.isCatchingUp()) {
            deadlines.takePassed().forEach(this::deadlinePassed);
        }
        if (restoreGuard.freezes()) {
            context.slotLedger.stopWaking(context.jid);
        } else {
            lifecycle.advance(obstacle());
        }
    }

    private void deadlinePassed(Deadlines.Deadline deadline) {
        Minion minion = deadline.minion();
        if (minion == null) {
            presence.deadlinePassed();
        } else if (minion.slotUse() == SlotUse.CHECKING) {
            stepProgress.unreachable(
                    minion, Reason.Code.LOST.because("It stopped answering before it was sent its job."));
        } else if (deadline.kind() == Deadlines.Kind.ANSWER) {
            probeMonitor.lost(minion);
        } else if (deadline.kind() == Deadlines.Kind.RESTART) {
            probeMonitor.restartOverdue(minion);
        } else {
            probeMonitor.stop(minion, StopReasons.overdue(context.stepOf(minion)));
        }
    }

    /** Why no job can be published now. */
    private @Nullable Reason obstacle() {
        if (!context.stream().isOpen()) {
            return context.stream().problem();
        }
        Reason problem = context.backoff.problem();
        Reason own = restoreGuard.obstacle() != null ? restoreGuard.obstacle() : jobPublisher.obstacle();
        return problem != null && (own != null || !context.mayCall()) ? problem : own;
    }

    /** Decides the calls to make, and hands over everything that changed since the last decision. */
    public Decision decide() {
        context.silences.decide(context::toBeSilenced, context.now());
        if (isFinished()) {
            context.hostLine.close(context.now());
        } else {
            context.gates.decide(context.now());
            if (lifecycle.isPinging()) {
                presence.decide();
            }
            if (restoreGuard.obstacle() == null) {
                jobPublisher.decide();
            }
            if (context.spec.controls().reachesHosts()) {
                callHosts();
            }
            probeSender.decide();
            cacheReader.decide();
            deadlines.decide();
            forecast.decide();
            outages.observe(lifecycle.state() == BatchState.SCHEDULED ? null : trouble());
        }
        BatchStatus before = status;
        var checkpoint = new Checkpoint(
                Objects.toString(context.pingJid(), null),
                context.answered(),
                context.pending.historyLength(),
                jobPublisher.checkpoint(),
                context.steering.checkpoint(),
                stages.checkpoint(),
                budget.checkpoint(),
                slotQueue.turn(),
                forecast.end(lifecycle.state(), lifecycle.whyIdle()),
                context.startTimes.checkpoint(),
                context.gates.checkpoint(),
                context.approval.checkpoint());
        status = lifecycle.status(trouble(), stages.window(), checkpoint);
        Changes changes =
                context.pending.takeChanges(context.jid, status, !status.equals(before), context.minions.takeChanged());
        return context.pending.takeDecision(changes, isFinished() ? null : nextWake(), deadlines.awaited());
    }

    private void callHosts() {
        var due = new ArrayList<>(hostJobs.dueCalls(restoreGuard.obstacle() == null && !context.cannotPublish()));
        if (lifecycle.isPinging() && presence.hostsAreDue()) {
            due.add(presence::pingHosts);
        }
        due.subList(0, context.hostLine.take(context.stream().isOpen() ? due.size() : 0, context.now()))
                .forEach(Runnable::run);
    }

    /** The first time still to come at which any part of the batch may have something to do. */
    private @Nullable Instant nextWake() {
        return Stream.of(
                        Stream.of(context.backoff.retryAt()),
                        lifecycle.wakeTimes(),
                        context.gates.wakeTimes(),
                        context.silences.wakeTimes(),
                        allocator.wakeTimes(),
                        stepProgress.wakeTimes(),
                        jobPublisher.wakeTimes(),
                        hostJobs.wakeTimes(),
                        context.hostLine.wakeTimes(),
                        probeSender.wakeTimes(),
                        cacheReader.wakeTimes(),
                        deadlines.wakeTimes(),
                        outages.wakeTimes(),
                        forecast.wakeTimes())
                .flatMap(times -> times)
                .filter(time -> !context.hasPassed(time))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    /** What is wrong between us and the master. */
    private @Nullable Reason trouble() {
        return Stream.of(
                        context.stream().problem(),
                        context.stream().stall(),
                        context.backoff.problem(),
                        cacheReader.problem(),
                        context.hostLine.problem(),
                        jobPublisher.unsettled(),
                        restoreGuard.freezes() ? restoreGuard.obstacle() : null)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
