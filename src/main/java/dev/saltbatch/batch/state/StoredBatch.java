package dev.saltbatch.batch.state;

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
        Origin origin,
        BatchSpec spec,
        BatchStatus status,
        List<MinionRecord> minions,
        @Nullable Credentials credentials,
        boolean requestLost) {
    public StoredBatch(
            Jid jid,
            Origin origin,
            BatchSpec spec,
            BatchStatus status,
            List<MinionRecord> minions,
            @Nullable Credentials credentials) {
        this(jid, origin, spec, status, minions, credentials, false);
    }

    public boolean isCancelled() {
        Reason stop = status.checkpoint().controls().stop();
        return stop != null && stop.code() == Reason.Code.CANCELLED;
    }
}
