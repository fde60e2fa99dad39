package dev.saltbatch.batch.evidence;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishQuery;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.minion.Job;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.presence.PresencePing;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.step.StepProgress;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The publishes of jobs whose fate is open. Each is settled by its reply, by any sign of the job, or by the engine's record. Failing
 * that, its minions wait until it can no longer arrive, and are then probed like any others. No other minion waits for it.
 */
public final class OpenSlices {
    static final Reason SETTLING = Reason.Code.SETTLING_PUBLISH.because(
            "It is not known whether a publish reached the master. Its minions keep their slots and wait for evidence, at most a little longer than the master's delivery-grace.");
    private static final Reason UNCONFIRMED = Reason.Code.DELIVERY_UNKNOWN.because(
            "It is not known whether the master took its job. Probes will show whether it runs.");

    /** After this many publishes of one job have been lost, the job itself must be at fault. */
    private static final int MOST_LOST = 5;

    /** A busy engine takes a publish that it has forgotten for one that never came, but only after ten minutes. */
    private static final Duration ENGINE_REMEMBERS = Duration.ofMinutes(5);

    private static final Duration BETWEEN_QUERIES = Duration.ofSeconds(1);

    /** A read can break the stream, and each gap calls for another. */
    private static final int MOST_EARLY_READS = 3;

    private final Jid batch;
    private final Steering steering;
    private final MasterLink link;
    private final ProbeMonitor probeMonitor;
    private final StepProgress stepProgress;
    private final PendingEffects pending;
    private final BatchTime time;
    private final Map<String, Slice> slices = new LinkedHashMap<>();
    private int count;

    public OpenSlices(
            StoredBatch stored,
            Steering steering,
            MasterLink link,
            ProbeMonitor probeMonitor,
            StepProgress stepProgress,
            PendingEffects pending,
            BatchTime time) {
        this.batch = stored.jid();
        this.steering = steering;
        this.link = link;
        this.probeMonitor = probeMonitor;
        this.stepProgress = stepProgress;
        this.pending = pending;
        this.time = time;
        this.count = stored.status().checkpoint().slices().count();
        time.wakeAt(() -> doubtful()
                .flatMap(open -> Stream.of(open.graceEnd, open.readBy, open.askEngineAt))
                .filter(Objects::nonNull));
    }

    private Stream<Slice> doubtful() {
        return slices.values().stream().filter(Slice::isDoubtful);
    }

    /** Marks the minions' jobs as sent, in a new slice. They share their peer. */
    public Slice open(Jid jid, List<Minion> minions) {
        count++;
        for (Minion minion : minions) {
            Job job = minion.job();
            job.send(
                    jid,
                    count,
                    link.deliveryTo(job.worker(), job.delivery().repeats()),
                    StopReasons.restarting(job.step()));
        }
        slices.values().forEach(earlier -> earlier.isOverwritten |= earlier.jid.equals(jid));
        return add(minions);
    }

    /** The same for a slice that an earlier owner has sent. {@code isLatest} if no later one can have had its JID. */
    public Slice resume(List<Minion> minions, boolean isLatest) {
        Slice slice = add(minions);
        slice.isOverwritten = !isLatest;
        if (minions.stream()
                .anyMatch(minion -> minion.job().seenRunning() || minion.job().hasReturned())) {
            slices.remove(slice.id);
            minions.forEach(probeMonitor::watch);
        } else {
            awaitEvidence(slice);
        }
        return slice;
    }

    private Slice add(List<Minion> minions) {
        var slice = new Slice(batch, minions);
        slices.put(slice.id, slice);
        return slice;
    }

    public boolean isOpen(Slice slice) {
        return slices.containsKey(slice.id);
    }

    public int count() {
        return count;
    }

    /** Why no further slice can follow that one yet. */
    public @Nullable Reason obstacleOf(Slice open) {
        if (open.isDoubtful()) {
            return open.wantsEarlyRead && !time.hasPassed(open.readBy) ? SETTLING : null;
        }
        return open.isProbed && open.open().stream().allMatch(this::isNotAtWorkSoFar) ? null : Reason.PUBLISHING;
    }

    /** Whether its publish is in doubt, and its worker has said that it does not run the job. */
    public boolean isNotAtWorkSoFar(Minion minion) {
        Watch watch = probeMonitor.find(minion);
        return watch != null && watch.isNotAtWorkSoFar;
    }

    public @Nullable Reason problem() {
        return doubtful().findAny().isPresent() ? SETTLING : null;
    }

    public boolean anyAwaitsReply() {
        return slices.values().stream().anyMatch(open -> !open.isDoubtful());
    }

    public void decide() {
        for (Slice open : slices.values()) {
            if (open.isDoubtful()) {
                askEngine(open);
            } else if (link.stream().stall() != null
                    && !open.isProbed
                    && time.hasPassed(open.sentAt.plus(Slice.READ_WITHIN))) {
                probe(open);
            }
        }
    }

    private void askEngine(Slice open) {
        PublishQuery query = open.query;
        String run = link.routes().runOf(open.peer);
        if (query == null || run == null || !link.mayCall() || link.routes().isAway(open.peer)) {
            return;
        }
        if (query.wasOfAnEarlierMasterThan(run)) {
            open.query = null;
            open.graceEnd = time.now();
        } else if (!query.run().equals(run) || time.hasPassed(open.sentAt.plus(ENGINE_REMEMBERS))) {
            open.query = null;
        } else if (time.hasPassed(open.askEngineAt)) {
            open.askEngineAt = null;
            pending.add(new Effect.LookUpPublish(query));
        }
    }

    public void lookedUp(PublishQuery query, PublishQuery.Answer answer) {
        Slice open = slices.get(query.id());
        if (open == null) {
            return;
        }
        switch (answer) {
            case TAKEN -> confirm(open);
            case NEVER_SENT -> {
                slices.remove(open.id);
                open.open().forEach(minion -> sendAgain(minion, true));
            }
            case UNKNOWN -> open.query = null;
            case NONE -> open.askEngineAt = time.now().plus(BETWEEN_QUERIES);
        }
    }

    public void published(Publish publish, PublishResult result) {
        Slice open = requireNonNull(slices.get(publish.id()));
        if (result instanceof PublishResult.Accepted accepted) {
            Set<MinionId> known = new HashSet<>(accepted.minions());
            for (Minion minion : open.open()) {
                if (!known.contains(minion.job().worker()) && !link.master().syndic()) {
                    takeBack(minion, false);
                    stepProgress.unreachable(minion, PresencePing.UNKNOWN_MINION);
                }
            }
            confirm(open);
        } else if (open.taken) {
            confirm(open);
        } else if (result instanceof CallFailure failure) {
            switch (failure.kind()) {
                case NOT_SENT, REFUSED -> {
                    slices.remove(open.id);
                    List<Minion> minions = open.open();
                    minions.forEach(minion -> takeBack(minion, false));
                    if (failure.kind() == CallFailure.Kind.REFUSED) {
                        refuse(minions, failure.reason());
                    }
                }
                case UNKNOWN, ERROR -> awaitEvidence(open);
            }
        }
    }

    private void awaitEvidence(Slice open) {
        open.graceEnd = time.now().plus(link.master().deliveryGrace());
        open.readBy = time.now().plus(Slice.READ_WITHIN);
        readEarly(open);
        probe(open);
    }

    private void readEarly(Slice open) {
        open.isUnlisted = false;
        open.wantsEarlyRead = !open.isOverwritten
                && open.earlyReads < MOST_EARLY_READS
                && !link.routes().isAway(open.peer);
    }

    private void probe(Slice open) {
        open.isProbed = true;
        for (Minion minion : open.open()) {
            minion.job().mayHaveMissedEvents();
            probeMonitor.watchUnsure(minion);
        }
    }

    /** A return or a probe has shown that the master took the publish that this minion was in. An echo may not show that. */
    public void evidenceFrom(Minion minion, Jid jid, boolean isEcho) {
        Slice open =
                slices.isEmpty() ? null : slices.get(batch + "-" + minion.job().slice());
        if (open != null && open.jid.equals(jid) && open.holds(minion) && !(isEcho && open.isRepeat)) {
            open.taken = true;
            if (open.isDoubtful()) {
                confirm(open);
            }
        }
    }

    /** The minion has returned, and is still at work. The fate of its slice no longer concerns it. */
    void leave(Minion minion) {
        slices.values().forEach(open -> open.minions.remove(minion));
    }

    public void listenAnew() {
        slices.values()
                .forEach(open -> open.open().forEach(minion -> minion.job().mayHaveMissedEvents()));
        doubtful().forEach(this::readEarly);
    }

    /** A read of the job cache for one slice. Only one that begins when the slice {@code isOverdue} can settle it as lost. */
    record Read(Slice slice, boolean isOverdue) {}

    @Nullable
    Read wantedRead() {
        return doubtful()
                .filter(open -> open.wantsEarlyRead || time.hasPassed(open.graceEnd))
                .findFirst()
                .map(open -> new Read(open, time.hasPassed(open.graceEnd)))
                .orElse(null);
    }

    /** Weighs a cache record. {@code wanted} is the read, if it was for a slice, and {@code heard} whether no gap has come since it began. */
    void cacheRead(Jid jid, CacheResult result, @Nullable Read wanted, boolean heard) {
        Set<MinionId> target = result instanceof CacheResult.Found found ? found.latestTarget() : null;
        for (Slice open : doubtful().filter(slice -> slice.jid.equals(jid)).toList()) {
            boolean isListed = target != null
                    && open.minions.stream()
                            .anyMatch(minion -> target.contains(minion.job().worker()));
            if (isListed && !open.isRepeat) {
                confirm(open);
            } else if (wanted != null && open.equals(wanted.slice)) {
                boolean lacksIt = !isListed && (target != null || result instanceof CacheResult.NeverPublished);
                open.isUnlisted = lacksIt && (open.isOverwritten ? open.isUnlisted : heard || wanted.isOverdue);
                open.earlyReads++;
                open.wantsEarlyRead &= !heard && open.earlyReads < MOST_EARLY_READS;
                if (wanted.isOverdue) {
                    settle(open, MasterRecord.of(result, open.isUnlisted));
                }
            }
        }
    }

    /** The publish can no longer arrive. What its minions answer decides the rest. */
    private void settle(Slice open, MasterRecord record) {
        slices.remove(open.id);
        for (Minion minion : open.open()) {
            boolean isNotAtWork = isNotAtWorkSoFar(minion);
            minion.job().startTimeouts();
            explain(
                    minion,
                    requireNonNullElse(StopReasons.restarting(minion.job().step()), UNCONFIRMED));
            Watch watch = probeMonitor.watch(minion);
            watch.masterRecord = record;
            watch.isNotAtWorkSoFar = isNotAtWork;
            probeMonitor.sender.askAt(watch, time.now());
        }
    }

    private void confirm(Slice open) {
        slices.remove(open.id);
        for (Minion minion : open.open()) {
            minion.job().startTimeouts();
            if (open.isProbed) {
                explain(minion, StopReasons.restarting(minion.job().step()));
            }
            probeMonitor.watch(minion);
        }
    }

    /** A reason that says why its job is stopped, or cannot be, stays. */
    private static void explain(Minion minion, @Nullable Reason why) {
        if (minion.job().mayBeStopped()) {
            minion.job().explainWork(why);
        }
    }

    /** Whether a job that has been lost once more is still worth another publish. */
    static boolean mayBeSentAgain(Minion minion) {
        return minion.job().delivery().repeats() + 1 < MOST_LOST;
    }

    /** The job is known not to have begun, and cannot any more. It goes through the start rules again, under the same JID. */
    void sendAgain(Minion minion, boolean masterLostIt) {
        boolean isHopeless = masterLostIt && !mayBeSentAgain(minion);
        takeBack(minion, true);
        if (isHopeless) {
            refuse(
                    List.of(minion),
                    Reason.Code.REFUSED.because("The master answers other calls, and lost this job " + MOST_LOST
                            + " times. See the salt-api log, and max_request_body_size."));
        }
    }

    private void refuse(List<Minion> minions, Reason reason) {
        steering.refused(reason);
        if (!steering.cannotPublish()) {
            minions.forEach(minion -> stepProgress.abandon(minion, reason));
        }
    }

    private void takeBack(Minion minion, boolean wasLost) {
        probeMonitor.release(minion);
        link.distrust(minion.job().worker());
        minion.job().takeBack(wasLost);
    }
}
