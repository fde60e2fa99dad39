package dev.saltbatch.batch.start;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.decision.Effect;
import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Monitoring;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.GateReading;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets minions start only on a recent pass of every gate, and watches after each stage. It asks only while a minion, or the batch's end, waits for it. */
public final class GateKeeper implements StartRule {
    /** How long a monitor may take to answer. A pass counts for this long beyond {@code gate_interval}. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Reason ASKING = Reason.Code.GATE.because("Asking the gates.");

    private final Monitoring monitoring;
    private final boolean pauses;

    /** A retry is asked for because something has been mended, which an answer from before it cannot show. */
    private final boolean isRetry;

    private final Steering steering;
    private final PendingEffects pending;
    private final BatchTime time;
    private List<GateReading> readings;
    private @Nullable Instant watchUntil;

    /** When the oldest of the readings was asked for. Stored readings have none, and so count for nothing. */
    private Instant readAt = Instant.EPOCH;

    private @Nullable Instant closedSince;
    private boolean afterLast;
    private boolean wanted;
    private boolean asking;

    GateKeeper(StoredBatch batch, Steering steering, PendingEffects pending, BatchTime time) {
        this.steering = steering;
        this.pending = pending;
        this.time = time;
        Checkpoint.Gates stored = batch.status().checkpoint().gates();
        this.monitoring = batch.origin() == Origin.PREVIEW
                ? Monitoring.NONE
                : batch.spec().controls().monitoring();
        this.pauses = batch.spec().controls().failures().pauses();
        this.isRetry = batch.kind() == BatchKind.RETRY;
        this.readings = stored == null ? List.of() : stored.readings();
        this.watchUntil = stored == null ? null : stored.watchUntil();
        this.afterLast = stored != null && stored.afterLast();
        time.wakeAt(this::wakeTimes);
    }

    private boolean isInUse() {
        return !monitoring.gates().isEmpty() || !monitoring.lastWait().isZero();
    }

    void stageEnded() {
        watchUntil = isInUse() ? time.now().plus(afterLast ? monitoring.lastWait() : monitoring.stageWait()) : null;
    }

    /** No minion is left. Begins the watch after the last stage, once, and returns whether it still goes on. */
    public boolean watchLastStage() {
        if (!afterLast && isInUse()) {
            afterLast = true;
            stageEnded();
            advance(() -> false, false);
        }
        return watchUntil != null;
    }

    /** A minion that joins late is watched too. */
    public void workRemains() {
        afterLast = false;
    }

    public boolean isAfterLast() {
        return afterLast;
    }

    private Optional<GateReading> blocker() {
        return readings.stream().filter(reading -> !reading.passes()).min(Comparator.comparing(GateReading::warmingUp));
    }

    private Instant staleAt() {
        return readAt.plus(monitoring.interval()).plus(PATIENCE);
    }

    @Override
    public @Nullable Reason objection() {
        boolean recent = time.now().isBefore(staleAt());
        if (recent && blocker().isPresent()) {
            return Reason.Code.GATE.because(blocker().orElseThrow().sentence());
        }
        if (watchUntil != null && time.now().isBefore(watchUntil)) {
            return Reason.Code.STAGE_WAIT.because(
                    "Watching the last stage's effect until " + watchUntil.truncatedTo(ChronoUnit.SECONDS) + ".");
        }
        return monitoring.gates().isEmpty() || (recent && watchUntil == null) ? null : ASKING;
    }

    /** A stage is watched to the end even while an approval or a calendar holds the batch. */
    void advance(BooleanSupplier anyUnstarted, boolean heldOtherwise) {
        if (monitoring.gates().isEmpty()) {
            watchUntil = watchUntil != null && time.now().isBefore(watchUntil) ? watchUntil : null;
            return;
        }
        wanted = steering.stop() == null
                && !steering.isHeldBy(Steering.Hold.GATE)
                && !steering.isPaused()
                && (watchUntil != null || !heldOtherwise)
                && (afterLast || anyUnstarted.getAsBoolean());
        closedSince = wanted ? closedSince : null;
    }

    private Instant nextAsk() {
        return Stream.of(
                        readAt.plus(monitoring.interval()),
                        watchUntil,
                        closedSince == null ? null : closedSince.plus(monitoring.timeout()))
                .filter(at -> at != null && at.isAfter(readAt))
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    public void decide() {
        if (wanted && !asking && !time.now().isBefore(nextAsk())) {
            asking = true;
            Duration age = isRetry && readings.isEmpty() ? Duration.ZERO : monitoring.interval();
            pending.add(new Effect.AskGates(
                    monitoring.gates(),
                    Collections.max(List.of(nextAsk(), time.now().minus(age)))));
        }
    }

    /** A watch ends only on a pass that was asked for after the stage's silences were gone. */
    public void silenceEnded() {
        if (watchUntil != null && watchUntil.isBefore(time.now()) && seesSilences()) {
            watchUntil = time.now();
        }
    }

    private boolean seesSilences() {
        Monitoring.Silence silence = monitoring.silence();
        return silence != null
                && monitoring.gates().stream().anyMatch(gate -> gate.monitor().equals(silence.monitor()));
    }

    /** Only a reading trips the batch, so that no outage of the service does. Nor does a monitor's warm-up. */
    public void read(List<GateReading> fresh, boolean silenceIsEnding) {
        asking = false;
        boolean wasClosed = blocker().isPresent();
        readings = fresh;
        readAt = Collections.min(fresh.stream().map(GateReading::at).toList());
        GateReading blocker = blocker().orElse(null);
        if (wasClosed != (blocker != null)) {
            pending.note(
                    wasClosed ? HistoryEntry.Kind.GATE_OPENED : HistoryEntry.Kind.GATE_CLOSED,
                    blocker == null ? "The gates pass again." : blocker.sentence());
        }
        if (blocker == null) {
            closedSince = null;
            boolean blind = silenceIsEnding && seesSilences();
            watchUntil = watchUntil != null && (blind || readAt.isBefore(watchUntil)) ? watchUntil : null;
        } else if (wanted && !blocker.warmingUp()) {
            closedSince = requireNonNullElse(closedSince, readAt);
            if (!readAt.isBefore(closedSince.plus(monitoring.timeout()))) {
                trip(blocker);
            }
        }
    }

    private void trip(GateReading blocker) {
        String text = "The gates did not pass within gate_timeout, " + Text.seconds(monitoring.timeout()) + ". "
                + blocker.sentence();
        if (pauses) {
            pending.note(
                    HistoryEntry.Kind.PAUSED,
                    steering.hold(Steering.Hold.GATE, text + " Resume to ask them again.")
                            .text());
        } else {
            steering.stopBecause(Reason.Code.GATE_FAILED.because(text));
        }
    }

    private Stream<Instant> wakeTimes() {
        return Stream.concat(Stream.ofNullable(watchUntil), Stream.ofNullable(wanted && !asking ? nextAsk() : null));
    }

    public Checkpoint.@Nullable Gates checkpoint() {
        return isInUse() ? new Checkpoint.Gates(readings, watchUntil, afterLast) : null;
    }
}
