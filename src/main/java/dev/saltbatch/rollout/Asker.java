package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Credentials;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.Value;
import dev.saltbatch.security.Account;
import dev.saltbatch.steering.SaltUser;
import org.jspecify.annotations.Nullable;

/**
 * The person who asks for a retry or a rollback.
 *
 * @param credentials those of the Salt user, for a rollout from the gateway
 */
record Asker(
        Account account,
        @Nullable Credentials credentials,
        @Nullable String idempotencyKey) {
    Author author() {
        return new Author(idempotencyKey, account.id(), account.identity().text());
    }

    /** The {@code submitter} is whose idempotency keys apply, and the {@code requester} who cannot be the second person. */
    record Author(@Nullable String idempotencyKey, String submitter, String requester) {}

    static Asker of(Account account, BatchView batch, Value credentials, @Nullable String idempotencyKey) {
        return new Asker(
                account, SaltUser.credentials(batch, credentials, batch.origin().isGateway()), idempotencyKey);
    }

    String name() {
        return credentials == null ? account.name() : Text.clip(requireNonNull(credentials.username()), 255);
    }
}
