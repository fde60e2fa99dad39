package dev.saltbatch.batch;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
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
 * take its {@link #decide decision}. Every input ends in those two, so none can free a slot and leave it empty.
 */
public final class Batch {
    private final Scene scene;
    private final Deadlines deadlines;
    private final Stages stages;
    private final FailureBudget budget;
    private final Lineup lineup;
    private final Admission admission;
    private final Steering steering;
    private final Presence presence;
    private final Probes probes;
    private final Prober prober;
    private final Answers answers;
    private final Outcomes outcomes;
    private final Dispatcher dispatcher;
    private final Audit audit;
    private final Forecast forecast;
    private final Lookups lookups;
    private final Lifecycle lifecycle;
    private BatchStatus status;

    /** Takes up a new batch or an interrupted one. Whatever happened since it was stored counts as a gap. */
    public Batch(StoredBatch stored, Surroundings surroundings, Instant now) {
        status = stored.status();
        scene = new Scene(stored, surroundings, now);
        deadlines = new Deadlines(scene);
        Checkpoint checkpoint = status.checkpoint();
        stages = new Stages(scene, checkpoint.stage());
        budget = new FailureBudget(scene, checkpoint.budget());
        lineup = new Lineup(
                scene,
                stored.spec()
                        .rollout()
                        .order()
                        .comparator(stored.jid(), stored.spec().target(), Minion::id, Minion::expected),
                checkpoint.turn());
        admission = new Admission(scene, stages, budget, lineup);
        forecast = new Forecast(scene, stages, lineup);
        presence = new Presence(scene, deadlines, admission);
        probes = new Probes(scene);
        prober = new Prober(scene, deadlines, probes);
        outcomes = new Outcomes(scene, admission, prober);
        dispatcher = new Dispatcher(scene, prober, outcomes, checkpoint.slices());
        answers = new Answers(scene, probes, prober, dispatcher, outcomes);
        audit = new Audit(scene, presence, admission, outcomes);
        lookups = new Lookups(scene, prober, dispatcher, audit);
        steering = new Steering(scene, presence, budget, audit);
        lifecycle = new Lifecycle(
                scene,
                presence,
                forecast,
                admission,
                outcomes,
                prober,
                List.of(audit::advance, budget::check, stages::advance));
        lifecycle.restore(status);
        scene.trust.doubt(now);
        lookups.catchUp();
    }

    /** The JIDs, published before it was taken up, whose events it must be given. */
    public Set<Jid> earlierJids() {
        Set<Jid> jids = new LinkedHashSet<>(dispatcher.laterJids());
        jids.add(scene.jid);
        Optional.ofNullable(scene.pingJid()).ifPresent(jids::add);
        return jids;
    }

    /** The ping that the gateway sent before it stored this batch, if that can spare the batch its own. */
    public @Nullable Jid adoptablePing() {
        return presence.adoptable();
    }

    /** That ping's echo was heard, and no event since has been missed. */
    public void adoptPing(List<MinionId> listed, Link link, Instant now) {
        scene.setTime(now);
        scene.setLink(link);
        presence.adopt(requireNonNull(presence.adoptable()), listed);
    }

    /** It was stored before this owner began, so the database may have lost some of it meanwhile. */
    public void audit() {
        if (lifecycle.state() != BatchState.SCHEDULED) {
            audit.begin();
        }
    }

    /** The answer to {@link Effect.LookUpTimes}. */
    public void expect(Map<MinionId, Duration> times) {
        forecast.learn(times);
    }

    /** Makes a cancelled batch end at once, without waiting for its running minions. For one that keeps throwing. */
    public void giveUp() {
        scene.controls.giveUp();
    }

    /** Whether returns under that JID are results of the batch's steps, and not answers to a ping or a probe. */
    public boolean isJob(Jid jid) {
        return dispatcher.isJob(jid);
    }

    /** A state run that is not this batch's has ended on a minion. */
    public void otherStateRunEnded(MinionId name, Instant now) {
        scene.setTime(now);
        Minion minion = scene.roster.find(name);
        if (minion != null) {
            answers.otherStateRunEnded(minion);
        }
    }

    public void useCredentials(@Nullable Credentials credentials) {
        scene.setCredentials(credentials);
    }

    public void published(Publish publish, PublishResult result, Instant now) {
        scene.setTime(now);
        switch (publish.purpose()) {
            case PING -> presence.published(publish, result);
            case JOB -> dispatcher.published(result);
            case PROBE -> {
                if (presence.owns(publish.jid())) {
                    dispatcher.checkPublished(publish, result);
                } else {
                    prober.published(publish, result, outcomes::abandon);
                }
            }
            case MARKER -> deadlines.markerPublished(publish, result);
        }
        boolean dispensable = result instanceof Failure refusal
                && refusal.kind() == Failure.Kind.REFUSED
                && probes.isOptional(publish.jid());
        if (dispensable || result.equals(Failure.WITHDRAWN)) {
            return;
        }
        if (result instanceof Failure failure) {
            if (failure.reason().code()
                    != Reason.Code.CREDENTIALS_EXPIRED) { // which says nothing about the service's own calls
                scene.backoff.failed(failure, now);
                scene.trust.doubt(now);
            }
            listenAnew(true);
        } else if (scene.backoff.problem() != null) {
            scene.backoff.succeeded();
            scene.trust.outageEnded(now);
            lookups.catchUp();
        }
    }

    /** The master announced a publish on its bus. */
    public void echoed(Jid jid, MinionId firstName, Instant now) {
        scene.setTime(now);
        Minion minion = scene.roster.find(firstName);
        if (minion != null) {
            dispatcher.evidenceFrom(minion, jid);
        }
    }

    /** A minion answered under one of this batch's JIDs. */
    public void returned(Jid jid, MinionId name, JobReturn returned, Instant now) {
        scene.setTime(now);
        Probes.Probe probe = probes.find(jid);
        if (presence.owns(jid)) {
            dispatcher.mayHaveRestarted(name);
            if (!isFinished()) {
                presence.answered(jid, name, returned);
            }
        } else if (probe != null) {
            answers.weigh(probe, name, returned);
        } else {
            jobReturned(jid, name, returned, false);
        }
    }

    /** Duplicates, and returns from minions that were not sent this JID, change nothing. */
    private void jobReturned(Jid jid, MinionId name, JobReturn returned, boolean fromCache) {
        Minion minion = scene.roster.find(name);
        if (!fromCache && isJob(jid) && !isFinished() && (minion == null || minion.startedAt() == null)) {
            scene.pending.warn(name + " returned a result although it was not sent the job. The result is ignored.");
        }
        if (minion == null || !jid.equals(minion.jid()) || minion.hasReturned()) {
            return;
        }
        if (minion.isAtWork()) {
            boolean mayBeKeptWhole =
                    fromCache && returned.trimmed() && !scene.stepOf(minion).restarts();
            if (mayBeKeptWhole) {
                dispatcher.returned(minion, jid);
                prober.fetchWhole(minion, returned);
            } else {
                dispatcher.evidenceFrom(minion, jid);
                outcomes.returned(minion, returned);
            }
        } else if (minion.state() == MinionState.TIMED_OUT) {
            outcomes.returnedLate(minion, returned);
            scene.pending.note(
                    null,
                    HistoryEntry.Kind.LATE_RETURN,
                    name + " returned after it had timed out. Its state is now " + Text.word(minion.state()) + ".");
        }
    }

    public void cacheRead(CacheRead read, CacheResult result, Instant now) {
        scene.setTime(now);
        if (result instanceof CacheResult.Found found) {
            found.returns().forEach((name, returned) -> jobReturned(read.jid(), name, returned, true));
        }
        lookups.read(result);
    }

    /**
     * Events were, or may have been, missed.
     *
     * @param readCache false to leave missed returns to the probes, because reading the cache may be what broke the
     *     stream
     */
    public void gap(boolean readCache, Instant now) {
        scene.setTime(now);
        scene.trust.doubt(now);
        listenAnew(false);
        if (readCache) {
            lookups.catchUp();
        }
    }

    private void listenAnew(boolean callFailed) {
        presence.listenAnew(callFailed);
        prober.listenAnew(callFailed);
        dispatcher.listenAnew();
        deadlines.forgetMarker();
    }

    /** A minion signed in to the master. That can be the only sign of a master restart. */
    public void reconnected(MinionId name, Instant now) {
        scene.setTime(now);
        Minion minion = scene.roster.find(name);
        if (minion != null) {
            scene.trust.doubt(now);
            presence.reconnected();
            dispatcher.mayHaveRestarted(name);
            prober.hurry(minion);
        }
    }

    public boolean targets(MinionId name) {
        return scene.roster.find(name) != null;
    }

    private boolean isFinished() {
        return lifecycle.state().isFinished();
    }

    public void command(Command command, Instant now) {
        scene.setTime(now);
        steering.obey(command, lifecycle.state());
    }

    /** Lets time pass, and fills the window. */
    public void advance(Link link, Instant now) {
        scene.setTime(now);
        if (scene.link().stall() != null && link.stall() == null) {
            scene.trust.doubt(now); // a call hangs while the master restarts
            scene.roster.holders().forEach(Minion::mayHaveMissedEvents);
        }
        scene.setLink(link);
        if (isFinished()) {
            scene.fleet.stopWaking(scene.jid);
            return;
        }
        if (!lookups.isCatchingUp()) {
            deadlines.takePassed().forEach(this::deadlinePassed);
        }
        if (audit.freezes()) {
            scene.fleet.stopWaking(scene.jid);
        } else {
            lifecycle.advance(obstacle());
        }
    }

    private void deadlinePassed(Deadlines.Deadline deadline) {
        Minion minion = deadline.minion();
        if (minion == null) {
            presence.deadlinePassed();
        } else if (minion.phase() == Phase.CHECKING) {
            outcomes.unreachable(minion, Reason.Code.LOST.because("It stopped answering before it was sent its job."));
        } else if (deadline.kind() == Deadlines.Kind.ANSWER) {
            prober.lost(minion);
        } else if (deadline.kind() == Deadlines.Kind.RESTART) {
            prober.restartOverdue(minion);
        } else {
            prober.stop(minion, StopReasons.overdue(scene.stepOf(minion)));
        }
    }

    /** Why no job can be published now. */
    private @Nullable Reason obstacle() {
        if (!scene.link().isOpen()) {
            return scene.link().problem();
        }
        Reason problem = scene.backoff.problem();
        Reason own = audit.obstacle() != null ? audit.obstacle() : dispatcher.obstacle();
        return problem != null && (own != null || !scene.mayCall()) ? problem : own;
    }

    /** Decides the calls to make, and hands over everything that changed since the last decision. */
    public Decision decide() {
        if (!isFinished()) {
            if (lifecycle.state() == BatchState.PINGING) {
                presence.decide();
            }
            if (audit.obstacle() == null) {
                dispatcher.decide();
            }
            probes.decide();
            lookups.decide();
            deadlines.decide();
            forecast.decide();
        }
        BatchStatus before = status;
        var checkpoint = new Checkpoint(
                Objects.toString(scene.pingJid(), null),
                scene.answered(),
                scene.pending.historyLength(),
                dispatcher.checkpoint(),
                scene.controls.checkpoint(),
                stages.checkpoint(),
                budget.checkpoint(),
                lineup.turn(),
                forecast.end(lifecycle.state(), lifecycle.whyIdle()));
        status = lifecycle.status(trouble(), stages.window(), checkpoint);
        Changes changes =
                scene.pending.takeChanges(scene.jid, status, !status.equals(before), scene.roster.takeChanged());
        return scene.pending.takeDecision(changes, isFinished() ? null : nextWake(), deadlines.awaited());
    }

    /** The first time still to come at which any part of the batch may have something to do. */
    private @Nullable Instant nextWake() {
        return Stream.of(
                        Stream.of(scene.backoff.retryAt()),
                        lifecycle.wakeTimes(),
                        admission.wakeTimes(),
                        outcomes.wakeTimes(),
                        dispatcher.wakeTimes(),
                        probes.wakeTimes(),
                        lookups.wakeTimes(),
                        deadlines.wakeTimes(),
                        forecast.wakeTimes())
                .flatMap(times -> times)
                .filter(time -> !scene.hasPassed(time))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    /** What is wrong between us and the master. */
    private @Nullable Reason trouble() {
        return Stream.of(
                        scene.link().problem(),
                        scene.link().stall(),
                        scene.backoff.problem(),
                        lookups.problem(),
                        dispatcher.unsettled(),
                        audit.freezes() ? audit.obstacle() : null)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
