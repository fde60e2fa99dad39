package dev.saltbatch.batch;

import dev.saltbatch.batch.decision.Decision;
import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.evidence.JobCacheReader;
import dev.saltbatch.batch.evidence.OpenSlices;
import dev.saltbatch.batch.evidence.ProbeMonitor;
import dev.saltbatch.batch.evidence.Probes;
import dev.saltbatch.batch.evidence.RestoreGuard;
import dev.saltbatch.batch.link.Deadlines;
import dev.saltbatch.batch.link.HostLine;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.master.StreamStatus;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.presence.PresencePing;
import dev.saltbatch.batch.run.JobRunners;
import dev.saltbatch.batch.run.JobSender;
import dev.saltbatch.batch.run.Silences;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.start.Forecast;
import dev.saltbatch.batch.start.SlotAllocator;
import dev.saltbatch.batch.start.SlotLedger;
import dev.saltbatch.batch.start.StartPolicy;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.step.StepProgress;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One batch, as its master's owner holds it in memory. Let it {@link #take} any number of inputs, then {@link #advance} it and get
 * its {@link #decide decision}. Slots are filled only in {@code advance}, which follows every input, so no input can free a slot and
 * leave it empty. This class makes the parts and passes things to them; the rules are theirs.
 */
public final class Batch {
    private final Jid jid;
    private final Set<MinionId> executors;
    private final SlotLedger slotLedger;
    private final BatchTime time;
    private final PendingEffects pending;
    private final MinionTable minions;
    private final MasterLink link;
    private final HostLine hostLine;
    private final Deadlines deadlines;
    private final OutageNotes outages;
    private final Steering steering;
    private final StartPolicy policy;
    private final Forecast forecast;
    private final PresencePing presence;
    private final OpenSlices slices;
    private final Probes probes;
    private final RestoreGuard restoreGuard;
    private final JobCacheReader cacheReader;
    private final JobRunners runners;
    private final Silences silences;
    private final OperatorCommands commands;
    private final Lifecycle lifecycle;
    private final BatchStart start;

    /** What is done, in this order, each time that a started batch is advanced. */
    private final List<Runnable> round;

    private BatchStatus status;

    /** Takes up a new batch or an interrupted one. Whatever happened since it was stored counts as a gap. */
    public Batch(StoredBatch stored, MasterContext shared, Instant now) {
        BatchSpec spec = stored.spec();
        jid = stored.jid();
        executors = spec.executors();
        status = stored.status();
        slotLedger = shared.slotLedger();
        time = new BatchTime(now);
        pending = new PendingEffects(status.checkpoint().notes(), time::now);
        minions = new MinionTable(spec, status, stored.minions(), time);
        link = new MasterLink(stored, shared.master(), shared.routes(), shared.freshJids(), shared.random(), time);
        hostLine = new HostLine(jid, shared.callLedger(), link, time);
        deadlines = new Deadlines(minions, link, pending, time);
        outages = new OutageNotes(shared.routes(), pending, time);

        steering = new Steering(stored, pending);
        policy = new StartPolicy(
                stored, minions, steering, slotLedger, shared.poolLedger(), link, this::obstacle, pending, time);
        var allocator = new SlotAllocator(spec.controls(), minions, steering, policy);
        forecast = new Forecast(spec, minions, steering, policy, pending, time);
        presence = new PresencePing(stored, minions, steering, policy, allocator, link, deadlines, pending, time);

        var monitor = new ProbeMonitor(spec.timeouts(), steering, link, deadlines, pending, time);
        var steps = new StepProgress(stored, minions, steering, allocator, monitor::release, pending, time);
        slices = new OpenSlices(stored, steering, link, monitor, steps, pending, time);
        probes = new Probes(minions, monitor, slices, steps, link, pending, time);
        restoreGuard = new RestoreGuard(jid, minions, steering, presence, allocator, steps, policy::isOutOfTime);
        cacheReader = new JobCacheReader(minions, link, monitor, slices, restoreGuard, pending, time);
        var sender = new JobSender(spec, link, probes, slices, pending);
        runners = new JobRunners(stored, minions, steering, sender, hostLine, steps, time);
        silences = new Silences(spec.controls().monitoring().silence(), minions, policy::holds, pending, time);

        var announcements = new Announcements(jid, stored.origin(), spec.metadata(), minions, link, pending);
        lifecycle = new Lifecycle(stored, minions, steering, policy, allocator, announcements, pending, time);
        start = new BatchStart(spec, minions, steering, policy, presence, allocator, announcements, pending);
        commands = new OperatorCommands(minions, steering, policy, allocator, presence, restoreGuard, link, pending);
        round = List.of(
                probes::advance,
                steps::advance,
                start::pingAgainIfDue,
                restoreGuard::advance,
                policy::advance,
                start::endFirstPingIfDue,
                new BatchStop(minions, steering, allocator, steps, monitor, time)::advance,
                () -> policy.askAgain(steps::hold, steps::spare),
                allocator::fill,
                lifecycle::finishIfDone);

        link.doubt();
        cacheReader.catchUp(runners.awaitedOnBus());
    }

    /** The one way in. */
    public void take(Input input, Instant now) {
        time.set(now);
        if (input instanceof Input.Returned returned) {
            returned(returned.jid(), returned.minion(), returned.value());
        } else if (input instanceof Input.Published published) {
            published(published.publish(), published.result());
        } else if (input instanceof Input.Echoed echo) {
            restoreGuard.echoed(echo.jid(), echo.firstName());
            runners.echoed(echo.jid(), echo.firstName());
        } else if (input instanceof Input.Started started) {
            probes.started(started.jid(), started.minion());
        } else if (input instanceof Input.PublishLookedUp lookUp) {
            slices.lookedUp(lookUp.query(), lookUp.answer());
        } else if (input instanceof Input.HostsAnswered hosts) {
            hostsAnswered(hosts.call(), hosts.result());
        } else if (input instanceof Input.CacheAnswered cache) {
            runners.foundInCache(cache.read().jid(), cache.result());
            cacheReader.read(cache.result());
        } else if (input instanceof Input.Reconnected reconnected) {
            reconnected(reconnected.minion());
        } else if (input instanceof Input.OtherStateRunEnded run) {
            Stream<Minion> concerned = executors.contains(run.minion())
                    ? minions.holders().stream()
                    : Stream.ofNullable(minions.find(run.minion()));
            concerned.forEach(minion -> probes.otherStateRunEnded(minion, run.minion()));
        } else if (input instanceof Input.Gap gap) {
            link.doubt();
            link.noteTrouble();
            listenAnew(false);
            cacheReader.catchUp(gap.readCache() ? runners.awaitedOnBus() : List.of());
        } else if (input instanceof Input.Replayed) {
            cacheReader.caughtUp();
            restoreGuard.replayed();
        } else if (input instanceof Input.PingOverheard ping) {
            link.setStream(ping.stream());
            presence.adopt(ping.listed());
        } else if (input instanceof Input.Commanded commanded) {
            commands.obey(commanded.command(), lifecycle.state());
        } else if (input instanceof Input.Restricted restricted) {
            obey(restricted.restrictions());
        } else if (input instanceof Input.NewCredentials fresh) {
            link.setCredentials(fresh.credentials());
        } else if (input instanceof Input.Inherited) {
            restoreGuard.inherited(lifecycle.state());
        } else if (input instanceof Input.GivenUp) {
            steering.giveUp();
        } else if (input instanceof Input.TimesFound found) {
            forecast.learn(found.times());
        } else if (input instanceof Input.GatesRead gates) {
            policy.gates.read(gates.readings(), silences.isEnding());
        } else if (input instanceof Input.Silenced silenced) {
            silences.replied(silenced.minion(), silenced.result());
        } else if (input instanceof Input.SilenceEnded) {
            silences.ended();
            policy.gates.silenceEnded();
        } else {
            throw new IllegalArgumentException("No part takes " + input.getClass());
        }
    }

    private void returned(Jid under, MinionId name, JobReturn value) {
        probes.heard(under, name);
        if (policy.cutOff.answered(under, name)) {
            link.vouchFor(name);
        } else if (presence.owns(under)) {
            if (!isFinished()) {
                presence.answered(under, name, value);
            }
        } else if (!probes.answered(under, name, value)) {
            runners.heard(under, name, value, isFinished());
        }
    }

    private void published(Publish publish, PublishResult result) {
        switch (publish.purpose()) {
            case PING -> presence.published(publish, result);
            case JOB -> slices.published(publish, result);
            case PROBE -> {
                if (!policy.cutOff.published(publish)) {
                    probes.published(publish, result);
                }
            }
            case MARKER -> deadlines.markerPublished(publish, result);
        }
        if (result instanceof CallFailure failure) {
            if (!failure.equals(CallFailure.WITHDRAWN) && !probes.canDoWithout(publish.jid(), failure)) {
                link.failed(failure);
                listenAnew(true);
            }
        } else if (link.problem() != null) {
            link.recovered();
            cacheReader.catchUp(runners.awaitedOnBus());
        }
    }

    private void hostsAnswered(HostCall call, HostResult result) {
        hostLine.replied(result);
        if (!isFinished() && !presence.hostsAnswered(call, result)) {
            runners.hostsAnswered(call, result);
        }
    }

    private void reconnected(MinionId name) {
        if (targets(name)) {
            link.doubt();
            presence.rounds.reconnected();
            link.noteTrouble();
            probes.signedIn(name);
            policy.cutOff.signedIn(name);
        }
    }

    private void obey(Restrictions restrictions) {
        if (policy.freeze.obey(restrictions)) {
            link.doubt(); // the ping may be days old
        }
        policy.openings.obey(restrictions);
        forecast.outdate();
    }

    private void listenAnew(boolean callFailed) {
        presence.rounds.listenAnew(callFailed);
        probes.listenAnew(callFailed);
        slices.listenAnew();
        cacheReader.listenAnew();
        deadlines.forgetMarker();
    }

    /** Lets time pass, and fills the window. */
    public void advance(StreamStatus stream, Instant now) {
        time.set(now);
        if (link.stream().stall() != null && stream.stall() == null) {
            link.doubt(); // a call hangs while the master restarts
            minions.holders().forEach(minion -> minion.job().mayHaveMissedEvents());
        }
        link.setStream(stream);
        if (!isFinished() && !cacheReader.isCatchingUp()) {
            deadlines.takePassed(presence::deadlinePassed, probes::deadlinePassed);
        }
        if (!isFinished() && lifecycle.state() != BatchState.SCHEDULED) {
            policy.pools.prepare();
        }
        if (!isFinished()
                && !restoreGuard.freezes()
                && start.advance(lifecycle.state(), () -> policy.pools.isReady() && forecast.isReady())) {
            round.forEach(Runnable::run);
        } else {
            start.endFirstPingIfAllHaveAnswered();
            slotLedger.stopWaking(jid);
        }
    }

    /** Why no job can be published now. */
    private @Nullable Reason obstacle() {
        if (!link.stream().isOpen()) {
            return link.stream().problem();
        }
        Reason own = restoreGuard.obstacle() != null ? restoreGuard.obstacle() : runners.obstacle();
        return link.problem() != null && (own != null || !link.mayCall()) ? link.problem() : own;
    }

    /** Decides the calls to make, and hands over everything that changed since the last decision. */
    public Decision decide() {
        silences.decide();
        if (isFinished()) {
            hostLine.close();
        } else {
            if (policy.withdrawsJobs() && slices.anyAwaitsReply()) {
                pending.add(new Effect.Withdraw());
            }
            policy.gates.decide();
            if (lifecycle.isPinging()) {
                presence.decide(hostLine);
            }
            if (!checksForRestore()) {
                slices.decide();
            }
            policy.pools.decide();
            policy.cutOff.decide();
            runners.decide(minion -> !checksForRestore()
                    && !silences.holdsBack(minion)
                    && !policy.holds(minion)
                    && !policy.pools.holdsBack(minion));
            hostLine.decide();
            probes.decide();
            cacheReader.decide();
            deadlines.decide();
            forecast.decide();
        }
        Reason trouble = trouble();
        Reason reason = lifecycle.reason(trouble);
        if (!isFinished()) {
            policy.pools.observe(reason);
            policy.holdLimit.observe(reason);
            if (lifecycle.state() == BatchState.SCHEDULED) {
                outages.observe(null);
            } else {
                outages.observe(trouble);
                outages.observePeers();
            }
        }
        List<MinionRecord> rows = minions.unstored.take(start.isInFirstPing(lifecycle.state()));
        BatchStatus before = status;
        status = lifecycle.status(reason, checkpoint());
        Changes changes = pending.takeChanges(jid, status, !status.equals(before), rows);
        return pending.takeDecision(changes, isFinished() ? null : time.nextWake(), deadlines.awaited());
    }

    private Checkpoint checkpoint() {
        return new Checkpoint(
                Objects.toString(link.pingJid(), null),
                minions.answered(),
                minions.hasBegunEarly() ? true : null,
                pending.historyLength(),
                runners.checkpoint(),
                steering.checkpoint(),
                policy.stages.checkpoint(),
                policy.budget.checkpoint(),
                policy.queue.turn(),
                forecast.end(lifecycle.state(), lifecycle.whyIdle()),
                policy.openings.checkpoint(),
                policy.gates.checkpoint(),
                policy.approval.checkpoint(),
                isFinished() ? null : policy.pools.checkpoint());
    }

    /** What is wrong between us and the master. */
    private @Nullable Reason trouble() {
        return Stream.of(
                        link.stream().problem(),
                        link.stream().stall(),
                        link.problem(),
                        cacheReader.problem(),
                        hostLine.problem(),
                        slices.problem(),
                        probes.problem(),
                        lifecycle.isPinging() ? policy.cutOff.whyHeld() : null,
                        restoreGuard.freezes() ? restoreGuard.obstacle() : null)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private boolean isFinished() {
        return lifecycle.state().isFinished();
    }

    /** The JIDs, published before it was taken up, whose events it must be given. */
    public List<Jid> earlierJids() {
        return Stream.concat(runners.jids(), Stream.ofNullable(link.pingJid())).toList();
    }

    /** The ping that the gateway sent before it stored this batch, if that can spare the batch its own. */
    public @Nullable Jid adoptablePing() {
        return presence.adoptable();
    }

    public boolean checksForRestore() {
        return restoreGuard.obstacle() != null;
    }

    /** Whether returns under that JID are results of the batch's steps, and not answers to a ping or a probe. */
    public boolean isJob(Jid other) {
        return other.equals(jid) || runners.jids().anyMatch(other::equals);
    }

    public boolean targets(MinionId name) {
        return minions.find(name) != null || executors.contains(name);
    }

    public Set<MinionId> executors() {
        return executors;
    }
}
