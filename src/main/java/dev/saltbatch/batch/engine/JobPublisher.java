package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.Placeholders;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.Ending;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Publishes the job to the minions that are ready, one slice at a time, and settles each slice's fate. With one slice open, a
 * job cache that records each publish tells whether the master took it. A job on an executor is a slice by itself,
 * under a JID of its own, and holds up no other.
 */
final class JobPublisher {
    static final Reason UNKNOWN_MINION =
            Reason.Code.UNKNOWN_MINION.because("The master has no accepted key of this name.");

    private static final Reason SETTLING = Reason.Code.SETTLING_PUBLISH.because(
            "It is not known whether the last publish reached the master. Waiting for evidence, at most a little longer than the master's delivery-grace.");

    private static final Reason RESTARTING =
            Reason.Code.RESTARTING.because("Waiting for it to answer as a new process.");

    private static final Reason REBOOTING =
            Reason.Code.RESTARTING.because("Waiting for it to answer after a new boot.");
    private static final Reason UNCONFIRMED = Reason.Code.DELIVERY_UNKNOWN.because(
            "It is not known whether the master took its job. Probes will show whether it runs.");

    /** After this many slices in a row have left no trace, the job itself must be at fault. */
    private static final int MOST_LOST = 5;

    private final BatchContext context;
    private final ProbeMonitor probeMonitor;
    private final StepProgress stepProgress;
    private final SliceChooser chooser;
    private @Nullable Slice slice;
    private final Map<Jid, Slice> elsewhere = new LinkedHashMap<>();
    /** The jobs on executors whose return has not come, and the minions that they are for. */
    private final Map<Jid, Minion> subjects = new HashMap<>();

    private final Map<String, String> laterJids;
    private int slices;
    private int lost;

    JobPublisher(BatchContext context, ProbeMonitor probeMonitor, StepProgress stepProgress, Checkpoint.Slices stored) {
        this.context = context;
        this.probeMonitor = probeMonitor;
        this.stepProgress = stepProgress;
        this.chooser = new SliceChooser(context, probeMonitor);
        this.slices = stored.count();
        this.laterJids = new TreeMap<>(stored.jids());
        List<Minion> unsure = new ArrayList<>();
        if (!context.executors.isEmpty()) {
            context.minions.all().forEach(this::recallJobsOnExecutors);
        }
        for (Minion minion : context.minions.holders()) {
            if (context.runsOverSsh(minion)) {
                continue;
            }
            if (minion.isAtWork() && context.stepOf(minion).executor() != null) {
                awaitEvidence(sliceOnExecutor(minion.slice(), requireNonNull(minion.jid()), minion));
            } else if (minion.isAtWork() && stored.open() > 0 && minion.slice() == stored.open()) {
                unsure.add(minion);
            } else if (minion.isAtWork() || minion.slotUse() == SlotUse.CHECKING) {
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

    private void recallJobsOnExecutors(Minion minion) {
        if (minion.jid() != null
                && !minion.hasReturned()
                && context.stepOf(minion).executor() != null) {
            subjects.put(minion.jid(), minion);
        }
        Ending ending = minion.ending();
        if (ending != null
                && ending.work().jid() != null
                && ending.retcode() == null
                && context.spec.placeOf(ending.work().step()).executor() != null) {
            subjects.put(ending.work().jid(), minion);
        }
    }

    /** It is never sent again: an executor's memory of JIDs is soon used up, so nothing can show that it has not run. */
    private Slice sliceOnExecutor(int number, Jid jid, Minion minion) {
        var own = new Slice(number, jid, List.of(minion), new RestartCheck(context, probeMonitor, true));
        elsewhere.put(jid, own);
        subjects.put(jid, minion);
        return own;
    }

    private @Nullable Slice sliceOf(Jid jid) {
        return slice != null && slice.jid.equals(jid) ? slice : elsewhere.get(jid);
    }

    private Stream<Slice> openSlices() {
        return Stream.concat(Stream.ofNullable(slice), List.copyOf(elsewhere.values()).stream());
    }

    private void close(Slice open) {
        if (elsewhere.remove(open.jid) == null) {
            slice = null;
        }
    }

    /** The minion that a job under that JID on {@code worker} is for. */
    @Nullable
    Minion subjectOf(Jid jid, MinionId worker) {
        return subjects.containsKey(jid) ? subjects.get(jid) : context.minions.find(worker);
    }

    /** No more is awaited under that JID. */
    void forget(Jid jid) {
        if (subjects.remove(jid) != null) {
            context.pending.add(new Effect.Forget(jid));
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
        return Stream.concat(
                        laterJids.values().stream().map(Jid::new),
                        subjects.keySet().stream().sorted())
                .toList();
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
        return openSlices().anyMatch(open -> open.graceEnd != null) ? SETTLING : null;
    }

    boolean isJob(Jid jid) {
        return jid.equals(context.jid) || subjects.containsKey(jid) || laterJids.containsValue(jid.value());
    }

    void decide() {
        if (slice != null && !slice.check.hasBegun() && context.hasPassed(slice.graceEnd) && context.mayCall()) {
            slice.checkProbe = slice.check.begin(List.copyOf(slice.minions));
        }
        if (context.cannotPublish() || !context.mayCall()) {
            return;
        }
        chooser.nextOnExecutors().forEach(minion -> publish(sliceOnExecutor(++slices, context.freshJid(), minion)));
        List<Minion> minions = slice == null ? chooser.nextSlice() : List.of();
        if (!minions.isEmpty()) {
            slice = new Slice(
                    ++slices, jidFor(minions.get(0)), minions, new RestartCheck(context, probeMonitor, false));
            publish(slice);
        }
    }

    Stream<Instant> wakeTimes() {
        return openSlices()
                .flatMap(
                        open -> open.graceEnd == null ? Stream.empty() : Stream.of(open.graceEnd, open.check.endsAt()));
    }

    private void publish(Slice next) {
        for (Minion minion : next.minions) {
            minion.send(
                    next.jid,
                    next.number,
                    context.stepOf(minion).restarts() ? restarting(minion) : null,
                    context.now());
        }
        var options = new LinkedHashMap<String, Object>(context.spec.saltOptions());
        if (!context.spec.metadata().isEmpty()) {
            options.put("metadata", context.spec.metadata());
        }
        Target target =
                Target.listing(next.minions.stream().map(context::workerOf).toList());
        Minion first = next.minions.iterator().next();
        Step step = context.stepOf(first);
        context.pending.publish(new Publish(
                Publish.Purpose.JOB,
                next.jid,
                target,
                step.executor() == null ? step.call() : Placeholders.fill(step.call(), first.id(), first.grains()),
                options,
                context.credentials()));
    }

    private Reason restarting(Minion minion) {
        return context.stepOf(minion).reboots() ? REBOOTING : RESTARTING;
    }

    void published(Jid jid, PublishResult result) {
        Slice open = requireNonNull(sliceOf(jid));
        if (result instanceof PublishResult.Accepted accepted) {
            Set<MinionId> known = new HashSet<>(accepted.minions());
            for (Minion minion : open.open()) {
                if (!known.contains(context.workerOf(minion)) && !context.master.syndic()) {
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
        Slice open = sliceOf(jid);
        if (open != null && open.holds(minion)) {
            open.taken = true;
            if (open.graceEnd != null) {
                confirm(open);
            }
        }
    }

    /** The minion has returned, so the fate of its slice no longer concerns it. */
    void returned(Minion minion, Jid jid) {
        evidenceFrom(minion, jid);
        openSlices().forEach(open -> open.minions.remove(minion));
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
        openSlices().forEach(open -> {
            open.open().forEach(Minion::mayHaveMissedEvents);
            if (open.graceEnd != null) {
                open.check.spoil();
            }
        });
    }

    /** The JID to look up, once the open slice can no longer be on its way and its minions have been checked. */
    @Nullable
    Jid overdue() {
        return openSlices()
                .filter(open -> context.hasPassed(open.graceEnd) && open.check.isOver(open.open()))
                .map(open -> open.jid)
                .findFirst()
                .orElse(null);
    }

    /** Weighs a cache record. Only a read that began when the slice was {@link #overdue} can show it lost. */
    void cacheRead(Jid jid, CacheResult result, boolean overdue) {
        Slice open = sliceOf(jid);
        if (open == null || open.graceEnd == null) {
            return;
        }
        Set<MinionId> target = result instanceof CacheResult.Found found ? found.latestTarget() : null;
        if (target != null && open.minions.stream().anyMatch(minion -> target.contains(context.workerOf(minion)))) {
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
                minion.explainWork(context.stepOf(minion).restarts() ? restarting(minion) : UNCONFIRMED);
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
        close(open);
    }

    private void refuse(Slice open, Reason reason) {
        List<Minion> minions = open.open();
        takeBack(open);
        context.steering.refused(reason);
        if (!context.cannotPublish()) {
            minions.forEach(minion -> stepProgress.abandon(minion, reason));
        }
    }

    private void takeBack(Slice open) {
        open.open().forEach(this::takeBack);
        close(open);
    }

    private void takeBack(Minion minion) {
        probeMonitor.release(minion);
        context.trust.forget(context.workerOf(minion));
        forget(requireNonNull(minion.jid()));
        minion.takeJobBack();
    }
}
