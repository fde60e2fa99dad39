package dev.saltbatch.query;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.returns.ReturnOpener;
import dev.saltbatch.store.returns.StoredReturns;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Reads all of a batch's results a few at a time, as they are asked for, so that no size of batch or return fills the memory. */
@Service
public class BatchResults {
    private static final int PAGE = 100;
    private static final long BYTES_AT_ONCE = 4 << 20;
    private static final Retry THROUGH_OUTAGES =
            Retry.fixedDelay(Long.MAX_VALUE, Duration.ofSeconds(2)).filter(StoreUnavailable.class::isInstance);

    private final DatabaseThreads database;
    private final MinionRepository minionRows;
    private final AttemptRepository attemptRows;
    private final StoredReturns returns;

    BatchResults(
            DatabaseThreads database,
            MinionRepository minionRows,
            AttemptRepository attemptRows,
            StoredReturns returns) {
        this.returns = returns;
        this.database = database;
        this.minionRows = minionRows;
        this.attemptRows = attemptRows;
    }

    /** Every minion, in the order of the names' bytes. */
    public Flux<MinionResult> byName(Jid batch) {
        return pages(batch).concatMap(page -> withReturns(batch, page, read -> read), 0);
    }

    /** The minions that began, in the order in which they ended. It waits out an outage of the database. */
    public Flux<MinionResult> inOrderOfEnd(Jid finishedBatch) {
        return pages(finishedBatch)
                .flatMapIterable(page -> page)
                .filter(minion -> minion.finishedAt() != null && minion.state() != MinionState.SKIPPED)
                .sort(Comparator.comparing(minion -> requireNonNull(minion.finishedAt())))
                .retryWhen(THROUGH_OUTAGES)
                .buffer(PAGE)
                .concatMap(page -> withReturns(finishedBatch, page, read -> read.retryWhen(THROUGH_OUTAGES)), 0);
    }

    private Flux<List<MinionView>> pages(Jid batch) {
        Function<@Nullable String, Mono<List<MinionView>>> after =
                name -> database.run(() -> minionRows.page(batch, Set.of(), name, PAGE));
        return after.apply(null)
                .expand(
                        page -> page.size() < PAGE
                                ? Mono.empty()
                                : after.apply(page.get(PAGE - 1).id().value()),
                        1);
    }

    /** Reads the first few, and then the rest in the same way. */
    private Flux<MinionResult> withReturns(
            Jid batch, List<MinionView> minions, UnaryOperator<Mono<List<MinionResult>>> patience) {
        return minions.isEmpty()
                ? Flux.empty()
                : Flux.defer(() -> {
                    var done = new AtomicInteger();
                    return patience.apply(
                                    database.run(() -> firstFew(batch, minions.subList(done.get(), minions.size()))))
                            .doOnNext(few -> done.addAndGet(few.size()))
                            .repeat(() -> done.get() < minions.size())
                            .concatMapIterable(few -> few, 1);
                });
    }

    private List<MinionResult> firstFew(Jid batch, List<MinionView> minions) {
        List<String> names = minions.stream().map(minion -> minion.id().value()).toList();
        Map<String, Long> sizes = attemptRows.findSizes(batch.value(), names).stream()
                .collect(Collectors.toMap(AttemptRepository.Size::minion, AttemptRepository.Size::bytes));
        int count = 0;
        for (long bytes = 0; count < names.size() && bytes < BYTES_AT_ONCE; count++) {
            bytes += sizes.getOrDefault(names.get(count), 0L);
        }
        ReturnOpener opener = returns.opener(batch.value());
        Map<MinionId, List<AttemptView>> attempts =
                attemptRows.findOfMinions(batch.value(), names.subList(0, count)).stream()
                        .map(row -> row.toView(opener))
                        .collect(Collectors.groupingBy(AttemptView::minion));
        return minions.stream()
                .limit(count)
                .map(minion -> new MinionResult(minion, attempts.getOrDefault(minion.id(), List.of())))
                .toList();
    }
}
