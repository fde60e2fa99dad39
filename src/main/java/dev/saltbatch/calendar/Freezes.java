package dev.saltbatch.calendar;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.DatabaseThreads;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Freezes and thaws masters. */
@Service
public class Freezes {
    private final CalendarStore store;
    private final Masters masters;
    private final DatabaseThreads database;

    Freezes(CalendarStore store, Masters masters, DatabaseThreads database) {
        this.store = store;
        this.masters = masters;
        this.database = database;
    }

    public Mono<List<Freeze>> all() {
        return database.run(store::freezes);
    }

    public Mono<Void> freeze(String master, Map<String, ?> body, Account by) {
        return database.run(() -> {
                    check(master, by);
                    String comment = new Fields(body, List.of("comment"), "").text("comment");
                    if (comment == null) {
                        throw new BadRequest("comment", "is missing. Say why, for those who wait.");
                    }
                    store.freeze(new Freeze(master, comment, by.name(), Instant.now()));
                    return master;
                })
                .then();
    }

    public Mono<Void> thaw(String master, Account by) {
        return database.run(() -> {
                    check(master, by);
                    store.thaw(master);
                    return master;
                })
                .then();
    }

    /** A freeze concerns every batch, so a token that may only run some functions has no say in it. */
    private void check(String master, Account by) {
        if (!masters.names().contains(master)) {
            throw new RequestRefused(
                    RequestRefused.Kind.NOT_FOUND,
                    "There is no master " + BadRequest.show(master) + ". There are: "
                            + String.join(", ", masters.names()) + ".");
        }
        RequestRefused.unlessOperator(by, master, "*");
    }
}
