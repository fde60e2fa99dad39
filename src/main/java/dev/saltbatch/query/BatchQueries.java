package dev.saltbatch.query;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.salt.format.RequestMask;
import dev.saltbatch.security.Account;
import dev.saltbatch.setup.GracefulShutdown;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.returns.ReturnOpener;
import dev.saltbatch.store.returns.StoredReturns;
import dev.saltbatch.store.sql.Signals;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads batches, and waits for them to change. It only touches the database, so it works on any replica. */
@Service
public class BatchQueries {

    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Sort NEWEST_FIRST = Sort.by("jid").descending();

    private final Masters masters;
    private final Signals signals;
    private final DatabaseThreads database;
    private final GracefulShutdown shutdown;
    private final StoredBatches stored;
    private final BatchRepository batches;
    private final MinionRepository minions;
    private final AttemptRepository attempts;
    private final HistoryRepository history;
    private final LeaseRepository leases;
    private final StoredReturns returns;

    BatchQueries(
            Masters masters,
            Signals signals,
            DatabaseThreads database,
            GracefulShutdown shutdown,
            StoredBatches stored,
            BatchRepository batches,
            MinionRepository minions,
            AttemptRepository attempts,
            HistoryRepository history,
            LeaseRepository leases,
            StoredReturns returns) {
        this.returns = returns;
        this.masters = masters;
        this.signals = signals;
        this.database = database;
        this.shutdown = shutdown;
        this.stored = stored;
        this.batches = batches;
        this.minions = minions;
        this.attempts = attempts;
        this.history = history;
        this.leases = leases;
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
        return stored.find(jid).orElseThrow(() -> noSuchBatch(jid.value()));
    }

    /** Those that are still stored. */
    public Mono<Map<Jid, BatchView>> getAll(Collection<Jid> jids) {
        return database.run(
                () -> stored.findAll(jids).stream().collect(Collectors.toMap(BatchView::jid, batch -> batch)));
    }

    /** The batch, for an account that may see its request and its returns. */
    public Mono<BatchView> getToSee(Jid jid, Account by) {
        return get(jid).doOnNext(batch -> batch.requireOpenTo(by));
    }

    /** The batch, for an account that may steer it and all the other phases and masters of its rollout, which follow from it. */
    public Mono<BatchView> getToOperate(Jid jid, Account by) {
        return database.run(() -> {
            BatchView batch = require(jid);
            by.requireOperator(batch.master(), batch.fun());
            if (batch.phaseNumber() != null && batch.rollout() != null) {
                batches.findPhases(batch.rollout().value())
                        .forEach(phase -> by.requireOperator(phase.master(), phase.fun()));
            }
            return batch;
        });
    }

    /** Runs blocking work that reads the batch's request, whose key may have been lost. */
    public <T> Mono<T> withRequest(Mono<BatchView> found, Function<BatchView, T> work) {
        return found.flatMap(batch -> database.run(() -> work.apply(batch))
                .onErrorMap(
                        SetupException.class,
                        lostKey -> RequestRefused.wrongState(
                                "Cannot read the request of batch " + batch.jid() + ". " + lostKey.getMessage())));
    }

    /** The request as it was sent, with its secrets masked. */
    public Mono<Map<String, @Nullable Object>> maskedRequest(Jid jid, Account by) {
        return withRequest(getToSee(jid, by), batch -> maskOf(batch, by).overRequest());
    }

    /** The same as it was typed. With {@code asApprover} it may be compared, but not shown. */
    public Mono<Map<String, @Nullable Object>> typedRequest(Jid jid, Account by, boolean asApprover) {
        return withRequest(
                getToSee(jid, by),
                batch -> new RequestMask(stored.typedRequest(jid), Launch.secretsOf(batch.launch()), asApprover)
                        .overRequest());
    }

    /** What a batch runs, and what hides its secrets from one account. */
    public record Work(BatchSpec spec, RequestMask mask) {}

    public Mono<Work> work(BatchView batch, Account by) {
        return withRequest(
                Mono.just(batch).doOnNext(same -> batch.requireOpenTo(by)),
                same -> new Work(stored.spec(batch.jid()), maskOf(batch, by)));
    }

    /** Blocks. */
    public RequestMask maskOf(BatchView batch, Account by) {
        return new RequestMask(
                stored.request(batch.jid()), Launch.secretsOf(batch.launch()), batch.isReadAsApprover(by));
    }

    /** The batch's target as JSON, even if that is long. */
    public Mono<String> targetOf(BatchView batch) {
        String jid = batch.jid().value();
        return Mono.justOrEmpty(batch.tgtJson())
                .switchIfEmpty(database.run(() -> batches.findTarget(jid).orElseThrow(() -> noSuchBatch(jid))));
    }

    /** Newest first. */
    public Mono<List<BatchView>> list(BatchFilter filter, @Nullable Jid olderThan, int limit) {
        return database.run(() -> find(filter, Specification.unrestricted(), olderThan, limit));
    }

    /** The same with a further condition. Blocks. */
    public List<BatchView> find(
            BatchFilter filter, Specification<BatchEntity> further, @Nullable Jid olderThan, int limit) {
        return batches
                .findBy(
                        BatchSpecifications.of(filter, olderThan).and(further),
                        query -> query.as(BatchSummary.class)
                                .sortBy(NEWEST_FIRST)
                                .limit(limit)
                                .all())
                .stream()
                .map(BatchSummary::toView)
                .toList();
    }

    /** Each rollout's are oldest first. Blocks. */
    public List<BatchView> ofRollouts(List<Jid> rollouts) {
        return batches.findOfRollouts(rollouts.stream().map(Jid::value).toList()).stream()
                .map(BatchSummary::toView)
                .toList();
    }

    /** Oldest first, from the submission on. */
    public Mono<List<HistoryEntry>> history(BatchView batch) {
        String text = batch.kind() == BatchKind.CATCH_UP
                ? "Submitted as a catch-up of rollout " + batch.rollout() + "."
                : batch.rollbackOf() != null
                        ? "Submitted as the rollback of batch " + batch.rollbackOf() + "."
                        : batch.retryOf() == null
                                ? "Submitted."
                                : "Submitted as a retry of batch " + batch.retryOf() + ".";
        var submitted = new HistoryEntry(
                0, batch.createdAt(), batch.createdBy(), HistoryEntry.Kind.SUBMITTED, text, batch.comment());
        return database.run(() -> Stream.concat(
                        Stream.of(submitted),
                        history.findByBatchOrderByNumber(batch.jid().value()).stream()
                                .map(HistoryEntity::toEntry))
                .toList());
    }

    /** Some of the batch's minions, in the order of their names' bytes. No states means all. */
    public Mono<List<MinionView>> minions(BatchView batch, Set<MinionState> states, @Nullable String after, int limit) {
        return database.run(() -> minions.page(batch.jid(), states, after, limit));
    }

    public Mono<MinionDetails> minion(BatchView batch, String name) {
        ReturnOpener opener = returns.opener(batch.jid().value());
        return database.run(() -> Optional.of(name)
                .filter(MinionId::isValid)
                .flatMap(id -> minions.find(batch.jid(), new MinionId(id)))
                .map(row -> new MinionDetails(
                        MinionView.of(row),
                        row.work(),
                        attempts.findOfMinions(batch.jid().value(), List.of(name)).stream()
                                .map(attempt -> attempt.toView(opener))
                                .toList()))
                .orElseThrow(() -> new RequestRefused(
                        RequestRefused.Kind.NOT_FOUND,
                        "Batch " + batch.jid() + " has no minion " + BadRequest.show(name) + ".")));
    }

    public List<String> masterNames() {
        return masters.names();
    }

    public Mono<List<MasterStatus>> masters() {
        return database.run(() -> masters.all().stream()
                .sorted(Comparator.comparing(SaltMaster::name))
                .map(master -> leases.findIfOwned(master.name())
                        .map(lease -> lease.toStatus(master.peerNames()))
                        .orElseGet(() -> MasterStatus.unowned(master)))
                .toList());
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
