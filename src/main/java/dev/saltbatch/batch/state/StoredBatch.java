package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch as the store holds it. Of a finished batch, only the minions that an input concerns are needed. */
public record StoredBatch(
        Jid jid,
        Jid rollout,
        BatchKind kind,
        Origin origin,
        String createdBy,
        BatchSpec spec,
        BatchStatus status,
        List<MinionRecord> minions,
        @Nullable Credentials credentials,
        boolean requestLost) {

    public boolean isCancelled() {
        Reason stop = status.checkpoint().controls().stop();
        return stop != null && stop.code() == Reason.Code.CANCELLED;
    }
}
