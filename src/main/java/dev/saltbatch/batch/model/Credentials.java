package dev.saltbatch.batch.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Salt user's own credentials, with which the ping and the job are published, so that Salt's ACLs decide.
 *
 * @param session a salt-api session, as {@code X-Auth-Token} carries it
 * @param fields without a session: what {@code /run} takes, a {@code token} or a user name, password and eauth
 * @param peer the one that the caller has used, on a master with peers
 */
public record Credentials(
        @Nullable String session,
        Map<String, String> fields,
        @Nullable String peer) {
    public Credentials(@Nullable String session, Map<String, String> fields) {
        this(session, fields, null);
    }

    /** Only the peer that has issued a session or a token knows it. */
    public boolean workOnOnePeer() {
        return peer != null && username() == null;
    }

    public @Nullable String username() {
        return session == null && !fields.containsKey("token") ? fields.get("username") : null;
    }

    @Override
    public String toString() {
        return "a caller's credentials";
    }
}
