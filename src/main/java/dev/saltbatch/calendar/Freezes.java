package dev.saltbatch.calendar;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Comment;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Sql;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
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

    /** Newest first. */
    public Mono<List<FreezeLine>> history(String master, int most) {
        return database.run(() -> {
            requireKnown(master);
            return freezes.findHistory(master, most);
        });
    }

    /** It takes the place of any earlier freeze. */
    public Mono<Void> freeze(String master, Comment body, Account by) {
        return change(master, by, (number, now) -> {
            String comment = body.comment();
            if (comment == null) {
                throw new BadRequest("comment", "is missing. Say why, for those who wait.");
            }
            freezes.note(master, number, true, by.name(), comment, now);
            freezes.put(master, number, comment, by.name(), now);
        });
    }

    /** If a freeze's number is {@code meant}, no other freeze is ended. */
    public Mono<Void> thaw(String master, OptionalInt meant, Account by) {
        return change(
                master,
                by,
                (number, now) -> of(master).ifPresent(freeze -> {
                    if (freeze.number() != meant.orElse(freeze.number())) {
                        throw RequestRefused.wrongState("Master " + master + " stays frozen, because " + freeze.by()
                                + " has frozen it anew: " + freeze.comment());
                    }
                    freezes.note(master, number, false, by.name(), null, now);
                    freezes.remove(master);
                }));
    }

    /** Changes of one master take turns. {@code work} is given the number of the history's next line, and the time. */
    private Mono<Void> change(String master, Account by, BiConsumer<Integer, Instant> work) {
        return database.execute(() -> {
            requireKnown(master);
            by.requireOperator(master, "*"); // a freeze concerns every batch, whatever its functions
            sql.saveAndWakeOwners(List.of(master), () -> {
                sql.run(jdbc -> jdbc.sql("SELECT pg_advisory_xact_lock(hashtext('saltbatch freeze ' || ?))")
                        .param(master)
                        .query()
                        .singleColumn());
                int last = freezes.findHistory(master, 1).stream()
                        .mapToInt(FreezeLine::number)
                        .sum();
                work.accept(last + 1, clock.instant());
                return master;
            });
        });
    }

    private void requireKnown(String master) {
        if (!masters.names().contains(master)) {
            String text = "There is no master " + BadRequest.show(master) + ". There are: "
                    + String.join(", ", masters.names());
            throw new RequestRefused(RequestRefused.Kind.NOT_FOUND, text + ".");
        }
    }
}
