package dev.saltbatch.security;

import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.store.DatabaseThreads;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;

/** Without the database nobody is signed in, because it cannot be known who has signed out. */
@Service
class SignOuts implements EndedSessions {
    private final SessionStore store;
    private final DatabaseThreads database;

    SignOuts(SessionStore store, DatabaseThreads database) {
        this.store = store;
        this.database = database;
    }

    @Override
    public Mono<Boolean> has(String session) {
        return ask(() -> store.hasEnded(session));
    }

    @Override
    public Mono<Void> add(String session, Instant until) {
        return ask(() -> {
                    store.end(session, until);
                    return true;
                })
                .then();
    }

    private Mono<Boolean> ask(Callable<Boolean> work) {
        return database.run(work)
                .onErrorMap(
                        StoreUnavailable.class,
                        away -> new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, away.getMessage()));
    }
}
