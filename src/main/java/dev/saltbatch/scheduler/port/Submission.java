package dev.saltbatch.scheduler.port;

import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.Origin;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request for a batch, and who makes it.
 *
 * @param retryOf the batch whose minions it takes up again
 */
public record Submission(
        Map<String, ?> request,
        String by,
        @Nullable String idempotencyKey,
        Origin origin,
        @Nullable Jid retryOf) {
    public Submission(Map<String, ?> request, String by, @Nullable String idempotencyKey) {
        this(request, by, idempotencyKey, Origin.API, null);
    }

    /** Never the request: it holds arguments. */
    @Override
    public String toString() {
        return "a request by " + by;
    }
}
