package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Phase;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.state.Checkpoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Publishes the job to the minions that are ready, one slice at a time, and settles each slice's fate. With one slice open, a
 * job cache that records each publish tells whether the master took it.
 */
final class JobPublisher {
    static final Reason UNKNOWN_MINION =
            Reason.Code.UNKNOWN_MINION.because("The master has no accepted key of this name.");

    private static final Reason SETTLING = Reason.Code.SETTLING_PUBLISH.because(
            "It is not known whether the last publish reached the master. Waiting for evidence, at most a little longer than the master's delivery-grace.");
    private static final Reason CHECKING = Reason.Code.CHECKING.because("Pinging it again before it is sent work.");

    private static final Reason IDENTIFYING =
            Reason.Code.CHECKING.because("Asking which process it is, to know it from the restarted one.");
    private static final Reason RESTARTING =
            Reason.Code.RESTARTING.because("Waiting for it to answer as a new process.");

    private static final Reason UNCONFIRMED = Reason.Code.DELIVERY_UNKNOWN.because(
            "It is not known whether the master took its job. Probes will show whether it runs.");

    /** After this many slices in a row have left no trace, the job itself must be at fault. */
    private static final int MOST_LOST = 5;

    /** The open slice. */
    private static final class Slice {
        final int number;
        final Jid jid;
        final Set<Minion> minions;
        final RestartCheck check;

        @Nullable
        Publish checkProbe;

        boolean taken;

        /** Set once no reply can be expected: after this time the publish cannot reach the bus any more. */
        @Nullable
        Instant graceEnd;

        Slice(int number, Jid jid, List<Minion> minions, RestartCheck check) {
            this.number = number;
            this.jid = jid;
            this.check = check;
            this.minions = new LinkedHashSet<>(minions);
        }

        boolean holds(Minion minion) {
            return minions.contains(minion) && minion.slice() == number && minion.isAtWork();
        }

        List<Minion> open() {
            return minions.stream().filter(this::holds).toList();
        }
    }

    private final BatchContext context;
    private final ProbeMonitor probeMonitor;
    private final StepProgress stepProgress;
    private @Nullable Slice slice;
    private final Map<String, String> laterJids;
    private int slices;
    private int lost;

    JobPublisher(BatchContext context, ProbeMonitor probeMonitor, StepProgress stepProgress, Checkpoint.Slices stored) {
        this.context = context;
        this.probeMonitor = probeMonitor;
        this.stepProgress = stepProgress;
        this.slices = stored.count();
        this.laterJids = new TreeMap<>(stored.jids());
        List<Minion> unsure = new ArrayList<>();
        for (Minion minion : context.minions.holders()) {
            if (minion.isAtWork() && stored.open() > 0 && minion.slice() == stored.open()) {
                unsure.add(minion);
            } else if (minion.isAtWork() || minion.phase() == Phase.CHECKING) {
                probeMonitor.watch(minion);
            }
        }
        if (!unsure.isEmpty()) {
            slice = new Slice(
                    stored.open(),
                    requireNonNull(unsure.get(0).jid()),
                    unsure,
                    new RestartCheck(context, probeMonitor, stored.restartChecked()));
            awaitEvidence(slice);
        }
    }

    Checkpoint.Slices checkpoint() {
        return new Checkpoint.Slices(
                slices,
                slice == null || slice.taken ? 0 : slice.number,
                Map.copyOf(laterJids),
                slice != null && slice.graceEnd != null && slice.check.hasBegun());
    }

    List<Jid> laterJids() {
        return laterJids.values().stream().map(Jid::new).toList();
    }

    /** Each later attempt has a JID of its own, shared by the minions that reach it: a minion drops one that it knows. */
    private Jid jidFor(Minion minion) {
        return minion.step() == 1 && minion.attempt() == 1
                ? context.jid
                : new Jid(laterJids.computeIfAbsent(
                        minion.step() + "." + minion.attempt(),
                        key -> context.freshJid().value()));
    }

    @Nullable
    Reason obstacle() {
        return slice == null ? null : slice.graceEnd == null ? Reason.PUBLISHING : SETTLING;
    }

    @Nullable
    Reason unsettled() {
        return slice == null || slice.graceEnd == null ? null : SETTLING;
    }

    boolean isJob(Jid jid) {
        return jid.equals(context.jid) || laterJids.containsValue(jid.value());
    }

    void decide() {
        if (slice != null && !slice.check.hasBegun() && context.hasPassed(slice.graceEnd) && context.mayCall()) {
            slice.checkProbe = slice.check.begin(List.copyOf(slice.minions));
        }
        if (slice != null || context.cannotPublish() || !context.mayCall()) {
            return;
        }
        var minions = new ArrayList<Minion>();
        for (Minion minion : context.minions.unsent()) {
            if (minion.phase() != Phase.READY) {
                continue;
            }
            boolean unidentified = context.stepOf(minion).restarts() && minion.before() == null;
            if (unidentified || !context.trust.trusts(minion, context.now())) {
                minion.beginCheck(unidentified ? IDENTIFYING : CHECKING);
                probeMonitor.watch(minion);
            } else if (minions.isEmpty()
                    || (minions.size() < Target.PIECE
                            && minion.step() == minions.get(0).step()
                            && minion.attempt() == minions.get(0).attempt())) {
                minions.add(minion);
            }
        }
        if (!minions.isEmpty()) {
            publish(new Slice(
                    ++slices, jidFor(minions.get(0)), minions, new RestartCheck(context, probeMonitor, false)));
        }
    }

    Stream<Instant> wakeTimes() {
        return slice == null || slice.graceEnd == null
                ? Stream.empty()
                : Stream.of(slice.graceEnd, slice.check.endsAt());
    }

    private void publish(Slice next) {
        slice = next;
        for (Minion minion : next.minions) {
            minion.send(next.jid, next.number, context.stepOf(minion).restarts() ? RESTARTING : null, context.now());
        }
        var options = new LinkedHashMap<String, Object>(context.spec.saltOptions());
        if (!context.spec.metadata().isEmpty()) {
            options.put("metadata", context.spec.metadata());
        }
        Target target = Target.listing(next.minions.stream().map(Minion::id).toList());
        context.pending.publish(new Publish(
                Publish.Purpose.JOB,
                next.jid,
                target,
                context.stepOf(next.minions.iterator().next()).call(),
                options,
                context.credentials()));
    }

    void published(PublishResult result) {
        Slice open = requireNonNull(slice);
        if (result instanceof PublishResult.Accepted accepted) {
            Set<MinionId> known = new HashSet<>(accepted.minions());
            for (Minion minion : open.open()) {
                if (!known.contains(minion.id()) && !context.master.syndic()) {
                    takeBack(minion);
                    stepProgress.unreachable(minion, UNKNOWN_MINION);
                }
            }
            confirm(open);
        } else if (open.taken) {
            confirm(open);
        } else if (result instanceof CallFailure failure) {
            switch (failure.kind()) {
                case NOT_SENT -> takeBack(open);
                case REFUSED -> refuse(open, failure.reason());
                case UNKNOWN, ERROR -> awaitEvidence(open);
            }
        }
    }

    private void awaitEvidence(Slice open) {
        open.graceEnd = context.now().plus(context.master.deliveryGrace());
        open.open().forEach(probeMonitor::watchUnsure);
    }

    /** An echo, a return or a probe has shown that the master took the publish that this minion was in. */
    void evidenceFrom(Minion minion, Jid jid) {
        Slice open = slice;
        if (open != null && open.jid.equals(jid) && open.holds(minion)) {
            open.taken = true;
            if (open.graceEnd != null) {
                confirm(open);
            }
        }
    }

    /** The minion has returned, so the fate of its slice no longer concerns it. */
    void returned(Minion minion, Jid jid) {
        evidenceFrom(minion, jid);
        if (slice != null) {
            slice.minions.remove(minion);
        }
    }

    void checkPublished(Publish probe, PublishResult result) {
        if (slice != null && probe.equals(slice.checkProbe)) {
            slice.check.published(result, slice.open());
        }
    }

    void mayHaveRestarted(MinionId minion) {
        if (slice != null) {
            slice.check.distrust(minion);
        }
    }

    void listenAnew() {
        if (slice != null) {
            slice.open().forEach(Minion::mayHaveMissedEvents);
            if (slice.graceEnd != null) {
                slice.check.spoil();
            }
        }
    }

    /** The JID to look up, once the open slice can no longer be on its way and its minions have been checked. */
    @Nullable
    Jid overdue() {
        return slice != null && context.hasPassed(slice.graceEnd) && slice.check.isOver(slice.open())
                ? slice.jid
                : null;
    }

    /** Weighs a cache record. Only a read that began when the slice was {@link #overdue} can show it lost. */
    void cacheRead(Jid jid, CacheResult result, boolean overdue) {
        Slice open = slice;
        if (open == null || open.graceEnd == null || !open.jid.equals(jid)) {
            return;
        }
        Set<MinionId> target = result instanceof CacheResult.Found found ? found.latestTarget() : null;
        if (target != null && open.minions.stream().anyMatch(minion -> target.contains(minion.id()))) {
            confirm(open);
        } else if (overdue) {
            boolean recordsLatest = target != null
                    && result instanceof CacheResult.Found found
                    && found.witness().ofProbe();
            settle(open, recordsLatest || result instanceof CacheResult.NeverPublished);
        }
    }

    /** A minion is sent its job again only if the slice was lost and it has not restarted. For the others, the probes decide. */
    private void settle(Slice open, boolean wasLost) {
        for (Minion minion : open.open()) {
            if (!wasLost || !open.check.clears(minion)) {
                open.minions.remove(minion);
                minion.startTimeouts(context.now());
                minion.explainWork(context.stepOf(minion).restarts() ? RESTARTING : UNCONFIRMED);
                probeMonitor.watch(minion);
            }
        }
        if (!open.open().isEmpty() && ++lost >= MOST_LOST) {
            refuse(
                    open,
                    Reason.Code.REFUSED.because("The master answers other calls, and lost this job " + MOST_LOST
                            + " times. See the salt-api log, and max_request_body_size."));
        } else {
            takeBack(open);
        }
    }

    private void confirm(Slice open) {
        lost = 0;
        for (Minion minion : open.open()) {
            minion.startTimeouts(context.now());
            probeMonitor.watch(minion);
        }
        slice = null;
    }

    private void refuse(Slice open, Reason reason) {
        List<Minion> minions = open.open();
        takeBack(open);
        context.controls.refused(reason);
        if (!context.cannotPublish()) {
            minions.forEach(minion -> stepProgress.abandon(minion, reason));
        }
    }

    private void takeBack(Slice open) {
        open.open().forEach(this::takeBack);
        slice = null;
    }

    private void takeBack(Minion minion) {
        probeMonitor.release(minion);
        context.trust.forget(minion);
        minion.takeJobBack();
    }
}
