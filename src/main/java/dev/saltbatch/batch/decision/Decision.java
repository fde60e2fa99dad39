package dev.saltbatch.batch.decision;

import dev.saltbatch.batch.state.Changes;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a batch decided. The changes must be committed before any call is made.
 *
 * @param warnings trouble that does not change the outcome
 * @param wakeAt when to ask again if nothing happens
 * @param wakeWhenHeard ask again also once the bus has been read past this time
 */
public record Decision(
        Changes changes,
        List<Effect> effects,
        List<String> warnings,
        @Nullable Instant wakeAt,
        @Nullable Instant wakeWhenHeard) {
    /** Whether nothing waits for its commit: it makes no call, and is no step in the batch's history. */
    public boolean isQuiet() {
        return effects.stream().noneMatch(Effect::needsCommit)
                && changes.announcements().isEmpty()
                && changes.history().isEmpty()
                && !changes.status().state().isFinished();
    }
}
