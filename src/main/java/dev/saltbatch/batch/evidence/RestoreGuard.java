package dev.saltbatch.batch.evidence;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.presence.PresencePing;
import dev.saltbatch.batch.start.SlotAllocator;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.step.StepProgress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Guards against a database that has lost commits, as after a restore: minions that it shows as waiting may have run.
 * Such a batch sends nothing more. Its waiting minions end {@code timed_out}, or with their result in the job cache.
 */
public final class RestoreGuard {
    private static final Reason READING =
            Reason.Code.CHECKING.because("Comparing the stored batch with the master's job cache before it goes on.");
    private static final Reason RESTORED = Reason.Code.RESTORED.because(
            "The database was restored or has lost commits, so minions may have run without a record. None is sent work.");
    private static final Reason MAY_HAVE_RUN = Reason.Code.RESTORED.because(
            "It may have run in the time that the database has lost, so it is not sent the job.");

    private final Jid batch;
    private final MinionTable minions;
    private final Steering steering;
    private final PresencePing presence;
    private final SlotAllocator allocator;
    private final StepProgress stepProgress;
    private final BooleanSupplier isOutOfTime;
    private boolean pending;

    /** Counts the times that what is wanted from the cache has changed, so that an older read settles nothing. */
    private int round;

    private boolean heardUnrecordedJob;

    public RestoreGuard(
            Jid batch,
            MinionTable minions,
            Steering steering,
            PresencePing presence,
            SlotAllocator allocator,
            StepProgress stepProgress,
            BooleanSupplier isOutOfTime) {
        this.batch = batch;
        this.minions = minions;
        this.steering = steering;
        this.presence = presence;
        this.allocator = allocator;
        this.stepProgress = stepProgress;
        this.isOutOfTime = isOutOfTime;
        this.pending = isRestored();
    }

    public void inherited(BatchState state) {
        if (state != BatchState.SCHEDULED) {
            begin();
        }
    }

    private void begin() {
        pending = true;
        round++;
    }

    public void restored() {
        if (!isRestored()) {
            steering.overrideStop(RESTORED);
            presence.enrolListed();
            minions.unsent().stream().filter(Minion::isUntouched).forEach(stepProgress::requeue);
            begin();
        }
    }

    private boolean isRestored() {
        return steering.isRestored();
    }

    /** Why no job may be published yet. */
    public @Nullable Reason obstacle() {
        return pending ? READING : null;
    }

    /** Whether the batch must stay as it is: stopping it would skip minions whose results are being looked for. */
    public boolean freezes() {
        return pending && (isRestored() || (steering.stop() == null && isOutOfTime.getAsBoolean()));
    }

    /** The JID under which a minion would have been sent its first job. */
    Jid jid() {
        return batch;
    }

    int round() {
        return round;
    }

    /** The minions whose returns a read must bring, beyond those at work. */
    List<Minion> unaccounted() {
        return pending ? minions.all().stream().filter(RestoreGuard::isWaiting).toList() : List.of();
    }

    private static boolean isWaiting(@Nullable Minion minion) {
        return minion == null
                || minion.state() == MinionState.PINGING
                || minion.state() == MinionState.QUEUED
                || minion.isUntouched();
    }

    /** Weighs the record of the batch's own JID, from a read that began in {@code ofRound}. */
    void read(CacheResult result, int ofRound) {
        if (!pending || ofRound != round) {
            return;
        }
        pending = false;
        var found = result instanceof CacheResult.Found record ? record : new CacheResult.Found(null, Map.of());
        if (isRestored()) {
            writeOff(found.returns());
        } else if (Stream.concat(
                        requireNonNullElse(found.latestTarget(), Set.<MinionId>of()).stream(),
                        found.returns().keySet().stream())
                .map(minions::find)
                .anyMatch(RestoreGuard::isWaiting)) {
            restored();
        }
    }

    private void writeOff(Map<MinionId, JobReturn> returns) {
        List<Minion> waiting =
                minions.all().stream().filter(RestoreGuard::isWaiting).toList();
        waiting.stream()
                .filter(Minion::isUntouched)
                .forEach(stepProgress::requeue); // those whose slice was taken back since
        allocator.skipQueued(MAY_HAVE_RUN);
        waiting.forEach(minion -> stepProgress.presumeSent(minion, batch, MAY_HAVE_RUN, returns.get(minion.id())));
    }

    /** A later step or attempt may have run too, under a JID that was lost with the rest. */
    public void advance() {
        if (isRestored()) {
            minions.unsent().forEach(minion -> stepProgress.fail(minion, MinionState.TIMED_OUT, MAY_HAVE_RUN));
        }
    }

    public void echoed(Jid jid, MinionId firstName) {
        heardUnrecordedJob |= pending && jid.equals(batch) && isWaiting(minions.find(firstName));
    }

    /** The cursor is as old as the database, so a publish that the database has lost was among the replayed events. */
    public void replayed() {
        pending &= isRestored() || heardUnrecordedJob;
    }
}
