package dev.saltbatch.security;

import java.time.Instant;

/** The sessions that have ended before their cookies do. Methods block. */
public interface SessionStore {
    boolean hasEnded(String session);

    void end(String session, Instant until);
}
