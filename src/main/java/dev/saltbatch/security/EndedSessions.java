package dev.saltbatch.security;

import java.time.Instant;
import reactor.core.publisher.Mono;

/** The dashboard sessions that were signed out of, as every replica sees them. */
public interface EndedSessions {
    Mono<Boolean> has(String session);

    /** It need not be kept after {@code until}. */
    Mono<Void> add(String session, Instant until);
}
