package dev.saltbatch.batch.start;

import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code not_before}, {@code start_by}, {@code not_after}, and the time at which a gateway caller gives up. A preview has none. */
public final class TimeLimits {
    private final Controls controls;
    private final @Nullable Instant givenUpAt;
    private final boolean apply;
    private final MinionTable minions;
    private final Steering steering;
    private final BatchTime time;

    /** Set by the first job that has ended, since one at work may yet turn out not to have been sent. */
    private boolean begun;

    public TimeLimits(StoredBatch stored, MinionTable minions, Steering steering, BatchTime time) {
        this.minions = minions;
        this.steering = steering;
        this.time = time;
        this.controls = stored.spec().controls();
        this.givenUpAt = stored.spec().gatewayTerms().givenUpAt();
        this.apply = stored.origin() != Origin.PREVIEW;
        time.wakeAt(() -> Stream.of(controls.notBefore(), controls.startBy(), steering.notAfter(), givenUpAt)
                .filter(Objects::nonNull));
    }

    public @Nullable Reason tooEarly() {
        return !apply || controls.notBefore() == null || time.hasPassed(controls.notBefore())
                ? null
                : Reason.Code.NOT_BEFORE.because("It starts at " + controls.notBefore() + ".");
    }

    boolean hasEndPassed() {
        return time.hasPassed(steering.notAfter()) || time.hasPassed(givenUpAt);
    }

    public void stopIfTimeRanOut() {
        if (apply && time.hasPassed(controls.startBy()) && !anyWasSentAJob() && minions.anyUnstarted()) {
            steering.stopBecause(
                    Reason.Code.NOT_AFTER.because("Time ran out: it had not begun by " + controls.startBy() + "."));
        }
        if (apply && time.hasPassed(steering.notAfter()) && minions.anyUnstarted()) {
            steering.stopBecause(
                    Reason.Code.NOT_AFTER.because("Time ran out: no minion starts after " + steering.notAfter() + "."));
        }
        if (time.hasPassed(givenUpAt) && minions.anyUnstarted()) {
            steering.stopBecause(Reason.Code.NOT_AFTER.because(
                    "Time ran out: Uyuni fails the action on the minions that have not begun by " + givenUpAt + "."));
        }
    }

    private boolean anyWasSentAJob() {
        begun = begun
                || minions.all().stream()
                        .anyMatch(minion -> minion.startedAt() != null && !minion.isUntouched() && !minion.isAtWork());
        return begun || minions.holders().stream().anyMatch(Minion::isAtWork);
    }
}
