package dev.saltbatch.request;

import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Origin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request, and who makes it.
 *
 * @param followUp none for the first batch of a rollout
 * @param credentials the Salt user's, if it is to run with them
 * @param ping the presence ping that the gateway has sent for it
 * @param typed if Saltbatch has narrowed the request: those of the {@link #NARROWED} fields that the person had given
 */
public record Submission(
        Request request,
        String by,
        @Nullable String idempotencyKey,
        Origin origin,
        @Nullable Credentials credentials,
        @Nullable Jid ping,
        @Nullable String comment,
        @Nullable Launch launch,
        @Nullable FollowUp followUp,
        @Nullable Map<?, ?> typed) {
    /** Who submits a catch-up, and a rollback that {@code on_failure} has started. No account has this identity. */
    public static final String ITSELF = "saltbatch";

    /** The fields by which a request is held to the minions of its preview or its dry run. */
    public static final List<String> NARROWED = List.of("limit_to", "count_as_down", "subset", "max_down");

    public Submission(Request request, String by, @Nullable String idempotencyKey) {
        this(request, by, idempotencyKey, Origin.API, null, null, null, null, null, null);
    }

    /** Only for the submission of one batch. */
    public BatchRequest batch() {
        return (BatchRequest) request;
    }

    public Submission with(Request other) {
        return new Submission(other, by, idempotencyKey, origin, credentials, ping, comment, launch, followUp, typed);
    }

    /** With the request that Saltbatch has made of the {@code original} fields. */
    public Submission narrowed(Map<?, ?> original, BatchRequest narrow) {
        var kept = new LinkedHashMap<>(original);
        kept.keySet().retainAll(NARROWED);
        return new Submission(narrow, by, idempotencyKey, origin, credentials, ping, comment, launch, followUp, kept);
    }

    /** Never the request: it holds arguments. */
    @Override
    public String toString() {
        return "a request by " + by;
    }
}
