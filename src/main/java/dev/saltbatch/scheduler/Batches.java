package dev.saltbatch.scheduler;

import dev.saltbatch.Account;
import dev.saltbatch.batch.BatchSpec;
import dev.saltbatch.batch.BatchStatus;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.MinionId;
import dev.saltbatch.batch.MinionRecord;
import dev.saltbatch.batch.request.BadRequest;
import dev.saltbatch.batch.request.RequestReader;
import dev.saltbatch.scheduler.port.AttemptView;
import dev.saltbatch.scheduler.port.BatchReader;
import dev.saltbatch.scheduler.port.BatchView;
import dev.saltbatch.scheduler.port.Masters;
import dev.saltbatch.scheduler.port.RequestStore;
import dev.saltbatch.scheduler.port.SaltMaster;
import dev.saltbatch.scheduler.port.Signals;
import dev.saltbatch.scheduler.port.Submission;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Submits, reads and awaits batches. It only touches the database, so it works on any replica. */
@Service
public class Batches {
    private static final int RESULTS_PAGE = 100;
    private static final Duration POLL = Duration.ofSeconds(1);

    private final Masters masters;
    private final RequestStore requests;
    private final BatchReader reader;
    private final Signals signals;
    private final Database database;
    private final JidSource jids;
    private final Limits limits;
    private final Closing closing;

    Batches(
            Masters masters,
            RequestStore requests,
            BatchReader reader,
            Signals signals,
            Database database,
            JidSource jids,
            Limits limits,
            Closing closing) {
        this.closing = closing;
        this.masters = masters;
        this.requests = requests;
        this.reader = reader;
        this.signals = signals;
        this.database = database;
        this.jids = jids;
        this.limits = limits;
    }

    /** Answers once the batch is committed. */
    public Mono<BatchView> submit(Submission submission, Account by) {
        return database.run(() -> {
            BatchSpec spec = check(submission.request());
            permit(
                    by,
                    RequestReader.master(submission.request()),
                    spec.rollout().groups() == null
                            ? spec.fun()
                            : spec.fun() + ",grains.get"); // the groups show the grain
            return require(insert(submission, spec));
        });
    }

    /** The same, for the gateway, whose callers the master judges. The spec is what {@link #check} made of the request. */
    public Mono<Jid> store(Submission submission, BatchSpec spec) {
        return database.run(() -> insert(submission, spec));
    }

    private static void permit(Account account, String master, String fun) {
        account.objection(master, fun).ifPresent(why -> {
            throw new Refusal(Refusal.Kind.FORBIDDEN, why);
        });
    }

    /** Throws {@link BadRequest} if the request could not be submitted. */
    public BatchSpec check(Map<String, ?> request) {
        BatchSpec spec = RequestReader.read(request, masterOf(request).profile());
        int names = Math.max(
                spec.target().names().size(),
                spec.limitTo() == null ? 0 : spec.limitTo().size());
        if (names > limits.listNames()) {
            throw new BadRequest(
                    "tgt",
                    names + " names are more than the limit of " + limits.listNames()
                            + ". Split the list, or raise saltbatch.limits.list-names.");
        }
        return spec;
    }

    private Jid insert(Submission submission, BatchSpec spec) {
        Map<String, ?> request = submission.request();
        String key = submission.idempotencyKey();
        SaltMaster master = masterOf(request);
        while (true) {
            Jid jid = jids.get();
            boolean full = requests.countUnfinished(master.name()) >= limits.unfinishedBatches();
            if (!full
                    && requests.insert(
                            new RequestStore.NewBatch(jid, master.name(), submission, spec, Instant.now()))) {
                return jid;
            }
            Jid first = key == null
                    ? null
                    : requests.findByIdempotencyKey(submission.by(), key).orElse(null);
            if (first != null && requests.request(first).equals(request)) {
                return first;
            }
            if (first != null) {
                throw new Refusal(
                        Refusal.Kind.KEY_REUSED,
                        "Idempotency-Key: it was used for batch " + first
                                + ", with another body. Send the same body, or a new key.");
            }
            if (full) {
                throw new Refusal(
                        Refusal.Kind.TOO_MANY,
                        "Master " + master.name() + " has " + limits.unfinishedBatches()
                                + " unfinished batches. Wait for some to end, cancel some, or raise saltbatch.limits.unfinished-batches.");
            }
        }
    }

    private SaltMaster masterOf(Map<String, ?> request) {
        String name = RequestReader.master(request);
        String remedy = masters.all().isEmpty()
                ? "Set saltbatch.masters.default.url, .username, .password and .eauth."
                : "Give one of: " + String.join(", ", masters.names()) + ".";
        return masters.named(name)
                .orElseThrow(() -> new BadRequest("master", BadRequest.show(name) + " is not set up. " + remedy));
    }

    public Mono<BatchView> get(Jid jid) {
        return database.run(() -> require(jid));
    }

    /** The batch, for an account that may steer it. */
    Mono<BatchView> getToOperate(Jid jid, Account by) {
        return get(jid).doOnNext(batch -> permit(by, batch.master(), batch.fun()));
    }

    private BatchView require(Jid jid) {
        return reader.find(jid).orElseThrow(() -> noSuchBatch(jid.value()));
    }

    /** A text that is no JID names no batch. */
    public static Jid jid(String text) {
        if (!Jid.isValid(text)) {
            throw noSuchBatch(text);
        }
        return new Jid(text);
    }

    /** A minion with all its attempts that have a record. */
    public record Work(MinionRecord minion, List<AttemptView> attempts) {}

    public Mono<Work> minion(BatchView batch, String name) {
        return database.run(() -> Optional.of(name)
                .filter(MinionId::isValid)
                .flatMap(id -> reader.minion(batch.jid(), new MinionId(id)))
                .map(minion -> new Work(minion, reader.attempts(batch.jid(), minion.id(), minion.id())))
                .orElseThrow(() -> new Refusal(
                        Refusal.Kind.NOT_FOUND,
                        "Batch " + batch.jid() + " has no minion " + BadRequest.show(name) + ".")));
    }

    private static Refusal noSuchBatch(String jid) {
        return new Refusal(Refusal.Kind.NOT_FOUND, "There is no batch " + BadRequest.show(jid) + ".");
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
        return await(jid, condition, Mono.firstWithSignal(Mono.delay(most), closing.begun()));
    }

    /** A minion, with its latest attempt that has a record. */
    public record Result(MinionRecord minion, @Nullable AttemptView attempt) {}

    /** Every minion's result, read a few at a time as they are asked for. */
    public Flux<Result> results(BatchView batch) {
        return resultsAfter(batch.jid(), null)
                .expand(
                        page -> page.size() < RESULTS_PAGE
                                ? Mono.empty()
                                : resultsAfter(
                                        batch.jid(),
                                        page.get(RESULTS_PAGE - 1).minion().id().value()),
                        1)
                .concatMapIterable(page -> page, 1);
    }

    private Mono<List<Result>> resultsAfter(Jid jid, @Nullable String after) {
        return database.run(() -> {
            List<MinionRecord> minions = reader.minions(jid, Set.of(), after, RESULTS_PAGE);
            var latest = new HashMap<MinionId, AttemptView>();
            if (!minions.isEmpty()) {
                reader.attempts(
                                jid,
                                minions.get(0).id(),
                                minions.get(minions.size() - 1).id())
                        .forEach(attempt -> latest.put(attempt.minion(), attempt));
            }
            return minions.stream()
                    .map(minion -> new Result(minion, latest.get(minion.id())))
                    .toList();
        });
    }

    /** Runs the query now, whenever the batch signals, and now and then in case a signal was lost. */
    <T> Flux<T> whenever(Jid jid, Mono<T> query) {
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
