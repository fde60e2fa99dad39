package dev.saltbatch.machine;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The little that the list of machines reads of every stored batch.
 *
 * @param phase its number, or 0
 * @param name its rollout's
 * @param start when it started or, if it has not, was submitted
 * @param counts whether it is a real run of a rollout with the name that was asked for
 */
record BatchOutline(
        Jid jid,
        Jid rollout,
        BatchKind kind,
        String master,
        int phase,
        @Nullable String name,
        String fun,
        boolean counts,
        int targeted,
        Instant start,
        @Nullable Instant finishedAt) {

    /** It changes when the batch gains a minion, and at its end, by which all its executors have had their jobs. */
    int versionOfMachines() {
        return finishedAt == null ? targeted : -1;
    }
}
