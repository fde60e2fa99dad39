package dev.saltbatch.batch.evidence;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.link.MasterLink;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.minion.Job;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.presence.PresencePing;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.step.StepProgress;
import dev.saltbatch.batch.time.BatchTime;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The publishes of jobs whose fate is open. Each is settled by its reply, by any sign of the job, or by the job cache. */
public final class OpenSlices {
    private static final Reason SETTLING = Reason.Code.SETTLING_PUBLISH.because(
            "It is not known whether the last publish reached the master. Waiting for evidence, at most a little longer than the master's delivery-grace.");
    private static final Reason UNCONFIRMED = Reason.Code.DELIVERY_UNKNOWN.because(
            "It is not known whether the master took its job. Probes will show whether it runs.");

    /** After this many slices in a row have left no trace, the job itself must be at fault. */
    private static final int MOST_LOST = 5;

    private final Steering steering;
    private final MasterLink link;
    private final ProbeMonitor probeMonitor;
    private final StepProgress stepProgress;
    private final PendingEffects pending;
    private final BatchTime time;
    private final Map<Jid, Slice> slices = new LinkedHashMap<>();
    private int count;
    private int lost;

    public OpenSlices(
            int count,
            Steering steering,
            MasterLink link,
            ProbeMonitor probeMonitor,
            StepProgress stepProgress,
            PendingEffects pending,
            BatchTime time) {
        this.steering = steering;
        this.link = link;
        this.probeMonitor = probeMonitor;
        this.stepProgress = stepProgress;
        this.pending = pending;
        this.time = time;
        this.count = count;
        time.wakeAt(() -> slices.values().stream()
                .flatMap(open ->
                        open.graceEnd == null ? Stream.empty() : Stream.of(open.graceEnd, open.check.endsAt())));
    }

    /** Marks the minions' jobs as sent, in a new slice. Only one that {@code mayBeRepeated} is sent again if it turns out to be lost. */
    public Slice open(Jid jid, List<Minion> minions, boolean mayBeRepeated, Runnable takenBack) {
        Slice slice = add(++count, jid, minions, mayBeRepeated, takenBack);
        minions.forEach(minion -> minion.job()
                .send(jid, slice.number, StopReasons.restarting(minion.job().step())));
        return slice;
    }

    /** The same for a slice that an earlier owner has sent. */
    public Slice resume(List<Minion> minions, boolean mayBeRepeated, Runnable takenBack) {
        Job job = minions.get(0).job();
        Slice slice = add(job.slice(), requireNonNull(job.jid()), minions, mayBeRepeated, takenBack);
        awaitEvidence(slice);
        return slice;
    }

    private Slice add(int number, Jid jid, List<Minion> minions, boolean mayBeRepeated, Runnable takenBack) {
        var slice =
                new Slice(number, jid, minions, new RestartCheck(link, probeMonitor, mayBeRepeated, time), takenBack);
        slices.put(jid, slice);
        return slice;
    }

    public boolean isOpen(Slice slice) {
        return slice.equals(slices.get(slice.jid));
    }

    public int count() {
        return count;
    }

    /** Why no further slice can follow that one yet. */
    public Reason obstacleOf(Slice open) {
        return open.graceEnd == null ? Reason.PUBLISHING : SETTLING;
    }

    public @Nullable Reason problem() {
        return slices.values().stream().anyMatch(open -> open.graceEnd != null) ? SETTLING : null;
    }

    public boolean anyAwaitsReply() {
        return slices.values().stream().anyMatch(open -> open.graceEnd == null);
    }

    public void decide() {
        for (Slice open : slices.values()) {
            if (!open.check.hasBegun() && time.hasPassed(open.graceEnd) && link.mayCall()) {
                pending.publish(open.check.begin(open.minions));
            }
        }
    }

    public void published(Jid jid, PublishResult result) {
        Slice open = requireNonNull(slices.get(jid));
        if (result instanceof PublishResult.Accepted accepted) {
            Set<MinionId> known = new HashSet<>(accepted.minions());
            for (Minion minion : open.open()) {
                if (!known.contains(minion.job().worker()) && !link.master().syndic()) {
                    takeBack(open, minion);
                    stepProgress.unreachable(minion, PresencePing.UNKNOWN_MINION);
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
        open.graceEnd = time.now().plus(link.master().deliveryGrace());
        open.open().forEach(probeMonitor::watchUnsure);
    }

    /** An echo, a return or a probe has shown that the master took the publish that this minion was in. */
    public void evidenceFrom(Minion minion, Jid jid) {
        Slice open = slices.get(jid);
        if (open != null && open.holds(minion)) {
            open.taken = true;
            if (open.graceEnd != null) {
                confirm(open);
            }
        }
    }

    /** The minion has returned, and is still at work. The fate of its slice no longer concerns it. */
    void leave(Minion minion) {
        slices.values().forEach(open -> open.minions.remove(minion));
    }

    void checkPublished(Publish probe, PublishResult result) {
        slices.values().forEach(open -> open.check.published(probe, result, open.open()));
    }

    public void mayHaveRestarted(MinionId minion) {
        slices.values().forEach(open -> open.check.distrust(minion));
    }

    public void listenAnew() {
        for (Slice open : slices.values()) {
            open.open().forEach(minion -> minion.job().mayHaveMissedEvents());
            if (open.graceEnd != null) {
                open.check.spoil();
            }
        }
    }

    /** The JID to look up, once its slice can no longer be on its way and its minions have been checked. */
    @Nullable
    Jid overdue() {
        return slices.values().stream()
                .filter(open -> time.hasPassed(open.graceEnd) && open.check.isOver(open.open()))
                .min(Comparator.comparingInt(open -> open.number))
                .map(open -> open.jid)
                .orElse(null);
    }

    /** Weighs a cache record. Only a read that began when the slice was {@link #overdue} can show it lost. */
    void cacheRead(Jid jid, CacheResult result, boolean overdue) {
        Slice open = slices.get(jid);
        if (open == null || open.graceEnd == null) {
            return;
        }
        Set<MinionId> target = result instanceof CacheResult.Found found ? found.latestTarget() : null;
        if (target != null
                && open.minions.stream()
                        .anyMatch(minion -> target.contains(minion.job().worker()))) {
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
                minion.job().startTimeouts();
                minion.job()
                        .explainWork(requireNonNullElse(
                                StopReasons.restarting(minion.job().step()), UNCONFIRMED));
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
            minion.job().startTimeouts();
            probeMonitor.watch(minion);
        }
        slices.remove(open.jid);
    }

    private void refuse(Slice open, Reason reason) {
        List<Minion> minions = open.open();
        takeBack(open);
        steering.refused(reason);
        if (!steering.cannotPublish()) {
            minions.forEach(minion -> stepProgress.abandon(minion, reason));
        }
    }

    private void takeBack(Slice open) {
        open.open().forEach(minion -> takeBack(open, minion));
        slices.remove(open.jid);
    }

    private void takeBack(Slice open, Minion minion) {
        probeMonitor.release(minion);
        link.distrust(minion.job().worker());
        open.takenBack.run();
        minion.job().takeBack();
    }
}
