package dev.saltbatch.security;

import dev.saltbatch.store.sql.Outages;
import dev.saltbatch.store.sql.Sql;
import java.time.Instant;
import org.springframework.stereotype.Component;

@Component
class JpaSessionStore implements SessionStore {
    private final EndedSessionRepository sessions;
    private final Sql sql;

    JpaSessionStore(EndedSessionRepository sessions, Sql sql) {
        this.sessions = sessions;
        this.sql = sql;
    }

    @Override
    public boolean hasEnded(String session) {
        return Outages.detect(() -> sessions.existsById(session));
    }

    @Override
    public void end(String session, Instant until) {
        sql.inTransaction(jdbc -> sessions.deleteExpired() + sessions.add(session, until));
    }
}
