package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.FollowUp;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that is to be written, in one transaction, before the rollout's lock is given up.
 *
 * @param next a batch to store
 * @param commands for the owner of each unfinished batch
 * @param rollbacksDecided the batches whose {@code rollbackDue} is to be cleared
 * @param warnings to be added to those batches, of which {@code next} can be one
 */
public record RolloutDecision(
        RolloutStatus status,
        List<Line> history,
        @Nullable NextBatch next,
        Map<Jid, Command> commands,
        List<Jid> rollbacksDecided,
        Map<Jid, String> warnings) {

    /** {@code byItself} says that no person has asked for it. */
    public record NextBatch(
            Jid jid,
            FollowUp place,
            BatchRequest request,
            BatchSpec spec,
            boolean byItself,
            @Nullable String comment) {}

    /** One line of a rollout's history. {@code by} is none for what the rollout did by itself. */
    public record Line(
            int number,
            Instant at,
            @Nullable String by,
            Kind kind,
            String text,
            @Nullable String comment) {}

    /** What a line tells. */
    public enum Kind {
        PHASE_STARTED,
        STOPPED,
        WAITING_FOR_DOWN,
        CATCHING_UP,
        RETRYING,
        ROLLING_BACK,
        PAUSED,
        RESUMED,
        WAIT_ENDED,
        ENDED
    }
}
