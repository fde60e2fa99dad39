package dev.saltbatch.request;

import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Origin;
import org.jspecify.annotations.Nullable;

/**
 * A request for a batch, and who makes it.
 *
 * @param followUp none for the first batch of a rollout
 * @param credentials the Salt user's, if it is to run with them
 * @param ping the presence ping that the gateway has sent for it
 */
public record Submission(
        BatchRequest request,
        String by,
        @Nullable String idempotencyKey,
        Origin origin,

        @Nullable Credentials credentials,
        @Nullable Jid ping,
        @Nullable String comment,
        @Nullable Launch launch,
        @Nullable FollowUp followUp) {
    /** Who submits a catch-up, and a rollback that {@code on_failure} has started. No account has this identity. */
    public static final String ITSELF = "saltbatch";

    public Submission(BatchRequest request, String by, @Nullable String idempotencyKey) {
        this(request, by, idempotencyKey, Origin.API, null, null, null, null, null);
    }

    public Submission with(BatchRequest other) {
        return new Submission(other, by, idempotencyKey, origin, credentials, ping, comment, launch, followUp);
    }

    /** Never the request: it holds arguments. */
    @Override
    public String toString() {
        return "a request by " + by;
    }
}
