package dev.saltbatch.pool;

import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Comment;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Sql;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Clears and forgets members. The line in the pool's history is the order to the master's owner. */
@Service
public class PoolMembers {

    static final String FORGOTTEN = "forgotten";
    private static final String CLEARED = "cleared";
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private final Pools pools;
    private final PoolEventRepository events;
    private final Sql sql;
    private final DatabaseThreads database;
    private final InstantSource clock;

    PoolMembers(Pools pools, PoolEventRepository events, Sql sql, DatabaseThreads database, InstantSource clock) {
        this.pools = pools;
        this.events = events;
        this.sql = sql;
        this.database = database;
        this.clock = clock;
    }

    public static PoolMember memberOf(PoolView pool, String id) {
        return pool.members().stream()
                .filter(member -> member.id().value().equals(id))
                .findFirst()
                .orElseThrow(() -> new RequestRefused(
                        RequestRefused.Kind.NOT_FOUND,
                        "Pool " + pool.spec().name() + " has no member " + BadRequest.show(id) + "."));
    }

    /** If the failure in a batch is {@code meant}, no other is cleared. Gives whether the owner has applied it by now. */
    public Mono<Boolean> clear(String pool, String id, @Nullable String meant, Comment body, Account by) {
        return order(pool, id, by, member -> {
            PoolMember.Failure failure = member.failure();
            if (failure == null && member.state() != PoolMember.State.AVAILABLE) {
                throw RequestRefused.wrongState(member.id() + " " + member.predicate()
                        + ". It has no failure to clear, and is available again once it passes its check.");
            }
            String batch = failure == null ? null : failure.batch().value();
            if (meant != null && batch != null && !meant.equals(batch)) {
                throw RequestRefused.wrongState(
                        member.id() + " has failed anew, in batch " + batch + ", so nothing was cleared.");
            }
            return new PoolEvent(clock.instant(), by.name(), CLEARED, id, batch, body.comment());
        });
    }

    /** Only one that is down. A live one would be a member again within a minute, and unprotected until then. */
    public Mono<Boolean> forget(String pool, String id, Comment body, Account by) {
        return order(pool, id, by, member -> {
            if (member.counts() && member.state() != PoolMember.State.DOWN) {
                throw RequestRefused.wrongState(
                        member.id() + " " + member.predicate()
                                + ". Only a member that is down can be forgotten. To take a live one out, change the pool's target.");
            }
            return new PoolEvent(clock.instant(), by.name(), FORGOTTEN, id, null, body.comment());
        });
    }

    private Mono<Boolean> order(String name, String id, Account by, Function<PoolMember, PoolEvent> eventFor) {
        return Mono.fromRunnable(() -> Definitions.requireUnlimited(by))
                .then(pools.view(name, by))
                .flatMap(pool -> database.run(() -> {
                    var line = new PoolEventEntity(name, eventFor.apply(memberOf(pool, id)));
                    return sql.saveAndWakeOwners(List.of(pool.master()), () -> events.saveAndFlush(line))
                            .id();
                }))
                .flatMap(line -> database.await(() -> !events.existsByIdAndPendingIsTrue(line), POLL, LONGEST_WAIT));
    }
}
