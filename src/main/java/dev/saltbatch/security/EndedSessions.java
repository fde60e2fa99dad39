package dev.saltbatch.security;

import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Sql;
import java.time.Instant;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** The dashboard sessions that were signed out of. Without the database nobody is signed in, because it cannot be known who has signed out. */
@Service
record EndedSessions(EndedSessionRepository sessions, Sql sql, DatabaseThreads database) {

    Mono<Boolean> has(String session) {
        return database.runInFilter(() -> sessions.existsById(session));
    }

    /** It need not be kept after {@code until}. */
    Mono<Void> add(String session, Instant until) {
        return database.runInFilter(() -> sql.commit(() -> sessions.deleteExpired() + sessions.add(session, until)))
                .then();
    }
}
