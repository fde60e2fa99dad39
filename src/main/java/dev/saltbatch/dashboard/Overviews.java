package dev.saltbatch.dashboard;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.security.Account;
import dev.saltbatch.summary.Summaries;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.thymeleaf.ITemplateEngine;
import org.thymeleaf.context.Context;
import reactor.core.publisher.Mono;

/** Reads small batches anew for each page. A large one is read in the background now and then, for all its readers together. */
@Component
class Overviews {
    static final int SMALL = 2000;
    private static final int MOST_MINIONS_KEPT = 250_000;
    private static final Duration KEPT = Duration.ofMinutes(5);
    private static final Summaries.Wanted FIRST_GROUPS = new Summaries.Wanted(0, 20, true, 256 << 10);

    private record Key(Jid batch, boolean withReturns) {}

    private static final class Entry {
        int minions;
        Instant usedAt = Instant.EPOCH;
        volatile @Nullable Overview latest;

        @Nullable
        CompletableFuture<Overview> reading;
    }

    private final BatchQueries queries;
    private final Summaries summaries;
    private final ITemplateEngine templates;
    private final InstantSource clock;
    private final Map<Key, Entry> large = new LinkedHashMap<>(16, 0.75f, true);

    Overviews(BatchQueries queries, Summaries summaries, ITemplateEngine templates, InstantSource clock) {
        this.templates = templates;
        this.queries = queries;
        this.summaries = summaries;
        this.clock = clock;
    }

    /** It may be out of date. Unless {@code waits}, it is empty while a large batch is read for the first time. */
    Mono<Overview> of(BatchView batch, Account by, boolean waits) {
        return batch.status().counts().targeted() <= SMALL ? read(batch, by) : ofLarge(batch, by, waits);
    }

    private synchronized Mono<Overview> ofLarge(BatchView batch, Account by, boolean waits) {
        Entry entry = large.computeIfAbsent(new Key(batch.jid(), batch.isOpenTo(by)), key -> new Entry());
        entry.minions = batch.status().counts().targeted();
        entry.usedAt = clock.instant();
        forgetOld();
        Overview latest = entry.latest;
        CompletableFuture<Overview> reading = entry.reading;
        boolean due = latest == null
                || (!latest.isCurrent(batch)
                        && (batch.status().finishedAt() != null
                                || entry.usedAt.isAfter(latest.readAt().plusMillis(entry.minions / 5))));
        if (reading == null || (reading.isDone() && due)) {
            reading = read(batch, by).doOnNext(fresh -> entry.latest = fresh).toFuture();
            entry.reading = reading;
        }
        return latest == null && waits ? Mono.fromFuture(reading, true) : Mono.justOrEmpty(latest);
    }

    @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.MINUTES)
    synchronized void forgetOld() {
        large.values().removeIf(entry -> entry.usedAt.plus(KEPT).isBefore(clock.instant()));
        while (large.size() > 1
                && large.values().stream().mapToLong(entry -> entry.minions).sum() > MOST_MINIONS_KEPT) {
            large.remove(large.keySet().iterator().next());
        }
    }

    private Mono<Overview> read(BatchView batch, Account by) {
        Instant now = clock.instant();
        return queries.minions(batch, Set.of(), null, Integer.MAX_VALUE)
                .zipWhen(
                        minions -> summaries.of(batch, by, FIRST_GROUPS),
                        (minions, summary) ->
                                Overview.of(batch, now, minions, summary, map -> draw(map, batch.jid(), now)));
    }

    private String draw(FleetMap map, Jid batch, Instant now) {
        Map<String, Object> model = Map.of("map", map, "jid", batch, "formats", new Formats(now, ZoneOffset.UTC));
        return templates.process("fleet-map", new Context(Locale.ROOT, model));
    }
}
