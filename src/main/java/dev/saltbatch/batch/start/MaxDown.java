package dev.saltbatch.batch.start;

import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.Share;
import org.jspecify.annotations.Nullable;

/** Stops the batch when more than {@code max_down} minions are down, at the first ping or a later one. */
public record MaxDown(@Nullable Share most, MinionTable minions, Steering steering) implements StartRule {
    @Override
    public void check() {
        if (most != null && minions.anyUnstarted()) {
            stopIfExceeded();
        }
    }

    public void stopIfExceeded() {
        Counts counts = minions.counts();
        if (most != null && counts.down() > most.outOf(counts.targeted())) {
            steering.stopBecause(Reason.Code.TOO_MANY_DOWN.because(counts.down() + " of " + counts.targeted()
                    + " minions are down; max_down is " + most + ". No further minion is started."));
        }
    }
}
