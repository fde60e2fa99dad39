package dev.saltbatch.query;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.security.Account;
import dev.saltbatch.setup.GracefulShutdown;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Signals;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads batches, and waits for them to change. It only touches the database, so it works on any replica. */
@Service
public class BatchQueries {

    private static final Duration POLL = Duration.ofSeconds(1);

    private final Masters masters;
    private final BatchReader reader;
    private final Signals signals;
    private final DatabaseThreads database;
    private final GracefulShutdown shutdown;

    BatchQueries(
            Masters masters, BatchReader reader, Signals signals, DatabaseThreads database, GracefulShutdown shutdown) {
        this.masters = masters;
        this.reader = reader;
        this.signals = signals;
        this.database = database;
        this.shutdown = shutdown;
    }

    /** A text that is no JID names no batch. */
    public static Jid jid(String text) {
        if (!Jid.isValid(text)) {
            throw noSuchBatch(text);
        }
        return new Jid(text);
    }

    private static RequestRefused noSuchBatch(String jid) {
        return new RequestRefused(RequestRefused.Kind.NOT_FOUND, "There is no batch " + BadRequest.show(jid) + ".");
    }

    public Mono<BatchView> get(Jid jid) {
        return database.run(() -> require(jid));
    }

    /** Blocks. */
    public BatchView require(Jid jid) {
        return reader.find(jid).orElseThrow(() -> noSuchBatch(jid.value()));
    }

    /** The batch, for an account that may steer it. */
    public Mono<BatchView> getToOperate(Jid jid, Account by) {
        return get(jid).doOnNext(batch -> RequestRefused.unlessOperator(by, batch.master(), batch.fun()));
    }

    /** The batch with its target, even if that is long. */
    public Mono<BatchView> withTarget(BatchView batch) {
        return batch.tgtJson() != null
                ? Mono.just(batch)
                : database.run(() -> batch.withTarget(reader.target(batch.jid())
                        .orElseThrow(() -> noSuchBatch(batch.jid().value()))));
    }

    /** Newest first. */
    public Mono<List<BatchView>> list(BatchFilter filter, @Nullable Jid olderThan, int limit) {
        return database.run(() -> reader.list(filter, olderThan, limit));
    }

    /** Oldest first, from the submission on. */
    public Mono<List<HistoryEntry>> history(BatchView batch) {
        String text = batch.rollbackOf() != null
                ? "Submitted as the rollback of batch " + batch.rollbackOf() + "."
                : batch.retryOf() == null ? "Submitted." : "Submitted as a retry of batch " + batch.retryOf() + ".";
        var submitted = new HistoryEntry(
                0, batch.createdAt(), batch.createdBy(), HistoryEntry.Kind.SUBMITTED, text, batch.comment());
        return database.run(() -> Stream.concat(Stream.of(submitted), reader.history(batch.jid()).stream())
                .toList());
    }

    /** The batch with some of its minions, in the order of their names' bytes. No states means all. */
    public Mono<MinionPage> minions(Jid batch, Set<MinionState> states, @Nullable String after, int limit) {
        return database.run(() -> new MinionPage(require(batch), reader.minions(batch, states, after, limit)));
    }

    public Mono<MinionDetails> minion(BatchView batch, String name) {
        return database.run(() -> Optional.of(name)
                .filter(MinionId::isValid)
                .flatMap(id -> reader.minion(batch.jid(), new MinionId(id)))
                .map(row -> new MinionDetails(
                        MinionView.of(row), row.work(), reader.attempts(batch.jid(), List.of(row.id()))))
                .orElseThrow(() -> new RequestRefused(
                        RequestRefused.Kind.NOT_FOUND,
                        "Batch " + batch.jid() + " has no minion " + BadRequest.show(name) + ".")));
    }

    /** Newest first. */
    public Mono<List<Jid>> retriesOf(BatchView batch) {
        return database.run(() -> reader.retriesOf(batch.jid()));
    }

    public List<String> masterNames() {
        return masters.names();
    }

    public Mono<List<MasterStatus>> masters() {
        return database.run(() -> masters.names().stream().map(reader::status).toList());
    }

    /** Answers when the batch meets the condition or, once {@code giveUp} fires, as it stands. */
    public Mono<BatchView> await(Jid jid, Predicate<BatchStatus> condition, Mono<?> giveUp) {
        return whenever(jid, get(jid))
                .filter(batch -> condition.test(batch.status()))
                .next()
                .timeout(giveUp, get(jid));
    }

    /** The same after {@code most}, or sooner if this replica stops. */
    public Mono<BatchView> await(Jid jid, Predicate<BatchStatus> condition, Duration most) {
        return await(jid, condition, Mono.firstWithSignal(Mono.delay(most), shutdown.begun()));
    }

    /** Runs the query now, whenever the batch signals, and now and then in case a signal was lost. */
    public <T> Flux<T> whenever(Jid jid, Mono<T> query) {
        Flux<Long> signalled = Flux.create(sink -> {
            Runnable unsubscribe = signals.subscribe(Signals.Topic.BATCH, subject -> {
                if (subject.equals(jid.value())) {
                    sink.next(0L);
                }
            });
            sink.onDispose(unsubscribe::run);
            sink.next(0L);
        });
        return Flux.merge(signalled, Flux.interval(POLL).onBackpressureDrop())
                .onBackpressureLatest()
                .concatMap(tick -> query, 0);
    }
}
