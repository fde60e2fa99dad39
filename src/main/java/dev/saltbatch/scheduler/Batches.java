package dev.saltbatch.scheduler;

import dev.saltbatch.batch.BatchSpec;
import dev.saltbatch.batch.BatchState;
import dev.saltbatch.batch.BatchStatus;
import dev.saltbatch.batch.Command;
import dev.saltbatch.batch.Credentials;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.MinionId;
import dev.saltbatch.batch.MinionRecord;
import dev.saltbatch.batch.Reason;
import dev.saltbatch.batch.Text;
import dev.saltbatch.batch.request.BadRequest;
import dev.saltbatch.batch.request.Fields;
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

/** Submits, steers and awaits batches. It only touches the database, so it works on any replica. */
@Service
public class Batches {
    private static final int RESULTS_PAGE = 100;
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration COMMAND_WAIT = Duration.ofSeconds(3);

    /** The batch after a command; if it is not {@code applied} yet, it is stored and will be. */
    public record Steered(BatchView batch, boolean applied) {}

    private final Masters masters;
    private final RequestStore requests;
    private final BatchReader reader;
    private final Signals signals;
    private final Database database;
    private final JidSource jids;
    private final Limits limits;

    Batches(
            Masters masters,
            RequestStore requests,
            BatchReader reader,
            Signals signals,
            Database database,
            JidSource jids,
            Limits limits) {
        this.masters = masters;
        this.requests = requests;
        this.reader = reader;
        this.signals = signals;
        this.database = database;
        this.jids = jids;
        this.limits = limits;
    }

    /** Answers once the batch is committed. */
    public Mono<BatchView> submit(Submission submission) {
        return database.run(() -> require(insert(submission)));
    }

    /** The same, for a caller that needs only the JID. */
    public Mono<Jid> store(Submission submission) {
        return database.run(() -> insert(submission));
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

    private Jid insert(Submission submission) {
        Map<String, ?> request = submission.request();
        String key = submission.idempotencyKey();
        SaltMaster master = masterOf(request);
        BatchSpec spec = check(request);
        while (true) {
            Jid jid = jids.get();
            if (requests.insert(new RequestStore.NewBatch(jid, master.name(), submission, spec, Instant.now()))) {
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

    /** Answers when the batch meets the condition or, after {@code most}, as it stands. */
    public Mono<BatchView> await(Jid jid, Predicate<BatchStatus> condition, Duration most) {
        return whenever(jid, get(jid))
                .filter(batch -> condition.test(batch.status()))
                .next()
                .timeout(most, get(jid));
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

    /** Resumes a batch. One from the gateway takes new credentials of its Salt user, and needs them if the old have died. */
    public Mono<Steered> resume(Jid jid, Map<String, ?> body, String by) {
        var fields = new Fields(body, List.of("credentials"), "");
        return database.run(() -> {
                    BatchView batch = require(jid);
                    Reason pause = batch.status().checkpoint().controls().pause();
                    Credentials credentials = SaltUser.credentials(
                            batch,
                            fields,
                            batch.status().state() == BatchState.PAUSED
                                    && pause != null
                                    && pause.code() == Reason.Code.CREDENTIALS_EXPIRED);
                    if (credentials != null && batch.status().state() == BatchState.PAUSED) {
                        requests.replaceCredentials(jid, credentials);
                    }
                    return batch;
                })
                .then(steer(jid, new Command(Command.Kind.RESUME, by)));
    }

    public Mono<Steered> steer(Jid jid, Command command) {
        return database.run(() -> {
                    BatchState state = require(jid).status().state();
                    if (!command.kind().isAllowedIn(state)) {
                        throw new Refusal(
                                Refusal.Kind.WRONG_STATE,
                                "Cannot " + Text.word(command.kind()) + " batch " + jid + ": its state is "
                                        + Text.word(state) + ".");
                    }
                    return requests.enqueue(jid, command);
                })
                .flatMap(id -> whenever(jid, database.run(() -> requests.isPending(id)))
                        .any(pending -> !pending)
                        .timeout(COMMAND_WAIT, Mono.just(false)))
                .flatMap(applied -> get(jid).map(batch -> new Steered(batch, applied)));
    }

    /** Runs the query now, whenever the batch signals, and now and then in case a signal was lost. */
    private <T> Flux<T> whenever(Jid jid, Mono<T> query) {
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
