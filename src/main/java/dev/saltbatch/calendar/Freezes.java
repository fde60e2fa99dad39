package dev.saltbatch.calendar;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Comment;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Sql;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Freezes and thaws masters. */
@Service
public class Freezes {
    private final Masters masters;
    private final DatabaseThreads database;
    private final FreezeRepository freezes;
    private final Sql sql;
    private final InstantSource clock;

    Freezes(Masters masters, DatabaseThreads database, FreezeRepository freezes, Sql sql, InstantSource clock) {
        this.masters = masters;
        this.database = database;
        this.freezes = freezes;
        this.sql = sql;
        this.clock = clock;
    }

    public Mono<List<Freeze>> all() {
        return database.run(freezes::findEvery);
    }

    /** Blocks. */
    public Optional<Freeze> of(String master) {
        return freezes.findEvery().stream()
                .filter(freeze -> freeze.master().equals(master))
                .findFirst();
    }

    public Mono<Void> freeze(String master, Comment body, Account by) {
        return database.execute(() -> {
            check(master, by);
            String comment = body.comment();
            if (comment == null) {
                throw new BadRequest("comment", "is missing. Say why, for those who wait.");
            }
            sql.saveAndWakeOwners(List.of(master), () -> freezes.put(master, comment, by.name(), clock.instant()));
        });
    }

    public Mono<Void> thaw(String master, Account by) {
        return database.execute(() -> {
            check(master, by);
            sql.saveAndWakeOwners(List.of(master), () -> freezes.remove(master));
        });
    }

    /** A freeze concerns every batch, so a token that may only run some functions has no say in it. */
    private void check(String master, Account by) {
        if (!masters.names().contains(master)) {
            String text = "There is no master " + BadRequest.show(master) + ". There are: "
                    + String.join(", ", masters.names());
            throw new RequestRefused(RequestRefused.Kind.NOT_FOUND, text + ".");
        }
        by.requireOperator(master, "*");
    }
}
