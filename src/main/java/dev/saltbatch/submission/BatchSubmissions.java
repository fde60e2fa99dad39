package dev.saltbatch.submission;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.calendar.Calendars;
import dev.saltbatch.monitor.Monitors;
import dev.saltbatch.pool.Pools;
import dev.saltbatch.query.BatchEntity;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.PhasedSpec;
import dev.saltbatch.request.Request;
import dev.saltbatch.request.RequestLimits;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import dev.saltbatch.request.TargetRequest;
import dev.saltbatch.request.Value;
import dev.saltbatch.salt.JidSource;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Signals;
import dev.saltbatch.store.sql.Sql;
import jakarta.persistence.EntityManager;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Checks requests and stores them as batches. It only touches the database, so it works on any replica. */
@Service
public class BatchSubmissions {

    private final Masters masters;
    private final StoredBatches requests;
    private final BatchQueries queries;
    private final DatabaseThreads database;
    private final JidSource jids;
    private final RequestLimits limits;
    private final Calendars calendars;
    private final Monitors monitors;
    private final Pools pools;
    private final SubmissionRepository batches;
    private final EntityManager entities;
    private final Sql sql;
    private final InstantSource clock;

    BatchSubmissions(
            Masters masters,
            StoredBatches requests,
            BatchQueries queries,
            DatabaseThreads database,
            JidSource jids,
            RequestLimits limits,
            Calendars calendars,
            Monitors monitors,
            Pools pools,
            SubmissionRepository batches,
            EntityManager entities,
            Sql sql,
            InstantSource clock) {
        this.monitors = monitors;
        this.pools = pools;
        this.calendars = calendars;
        this.masters = masters;
        this.requests = requests;
        this.queries = queries;
        this.database = database;
        this.jids = jids;
        this.limits = limits;
        this.batches = batches;
        this.entities = entities;
        this.sql = sql;
        this.clock = clock;
    }

    /** Answers once the batch is committed. */
    public Mono<BatchView> submit(Submission submission, Account by) {
        return database.runOnInput(() -> queries.require(insert(
                submission, checkFor(submission, by), by.id(), by.identity().text())));
    }

    /** Throws {@link BadRequest} and {@link RequestRefused}. */
    BatchSpec checkFor(Submission submission, Account by) {
        BatchSpec spec = check(submission.batch());
        if (needsRights(submission, by)) {
            RequestRights.require(by, submission.batch().masterName(), spec);
        }
        return spec;
    }

    /** The same for all the phases and masters of that submission's request. */
    public PhasedSpec checkPhasesFor(Submission submission, Account by) {
        PhasedSpec spec = check((PhasedRequest) submission.request());
        if (needsRights(submission, by)) {
            RequestRights.require(by, spec);
        }
        return spec;
    }

    /** A template's launchers may launch it whatever it runs. */
    private static boolean needsRights(Submission submission, Account by) {
        Launch launch = submission.launch();
        return launch == null || !by.launches(launch.template());
    }

    /** Stores a batch for the gateway, whose callers the master judges. The spec is what {@link #check} made of the request. */
    public Mono<Jid> store(Submission submission, BatchSpec spec) {
        return database.runOnInput(
                () -> insert(submission, spec, "salt:" + submission.by(), "salt:" + submission.by()));
    }

    /** Whether a pool may count its minions, so that it must not go past Saltbatch. */
    public Mono<Boolean> concernsAPool(BatchRequest request, BatchSpec spec) {
        return pools.concern(request.masterName(), spec);
    }

    /** Throws {@link BadRequest} if the request could not be submitted. */
    public BatchSpec check(BatchRequest request) {
        TargetRequest target = request.target();
        for (Value list : List.of(
                target.tgt(),
                target.limitTo(),
                target.countAsDown())) { // before the names in a text are made objects of
            long commas = list.json() instanceof String names
                    ? names.chars().filter(c -> c == ',').count()
                    : 0;
            if (commas > limits.values()) {
                throw tooManyNames(commas + 1);
            }
        }
        BatchSpec spec = request.resolve(masterOf(request.masterName()).profile());
        int names = Math.max(
                spec.target().names().size(),
                spec.limitTo() == null ? 0 : spec.limitTo().size());
        if (names > limits.listNames()) {
            throw tooManyNames(names);
        }
        monitors.check(spec.controls().monitoring());
        return spec;
    }

    /** Throws {@link BadRequest}, which names the phase. Each phase reads the top-level fields anew, so they count once for each. */
    public PhasedSpec check(PhasedRequest request) {
        long defaults = request.sent().json().entrySet().stream()
                .filter(field -> !"phases".equals(field.getKey()))
                .mapToLong(field -> String.valueOf(field.getValue()).length())
                .sum();
        if (request.phases().size() > 1 && defaults * request.phases().size() > limits.requestBytes()) {
            throw new BadRequest(
                    "phases",
                    "with the top-level fields in each of them, the request is larger than " + limits.requestBytes()
                            + " bytes. Send less, or raise saltbatch.limits.request-bytes.");
        }
        return PhasedSpec.of(request, this::check, this::masterOf);
    }

    /** Checks any request, and gives the spec of its batch, or of each of its phases. */
    public List<BatchSpec> specsOf(Request request) {
        return request instanceof PhasedRequest phased
                ? check(phased).allSpecs()
                : List.of(check((BatchRequest) request));
    }

    /** Throws {@link BadRequest} and {@link RequestRefused}. */
    public void requireRights(Account by, Request request) {
        if (request instanceof BatchRequest batch) {
            RequestRights.require(by, batch.masterName(), check(batch));
        } else {
            RequestRights.require(by, check((PhasedRequest) request));
        }
    }

    /** Throws {@link BadRequest} if no minion of some phase could ever start in its calendar. Blocks. */
    public void checkCalendars(PhasedSpec spec) {
        spec.checkEach(phase -> calendars.hoursFor(phase.controls()));
    }

    /** The same as {@link #check(BatchRequest)}, and also if no minion could ever start in its calendar. Blocks. */
    public BatchSpec checkWithCalendar(BatchRequest request) {
        BatchSpec spec = check(request);
        calendars.hoursFor(spec.controls());
        return spec;
    }

    private BadRequest tooManyNames(long names) {
        return new BadRequest(
                "tgt",
                names + " names are more than the limit of " + limits.listNames()
                        + ". Split the list, or raise saltbatch.limits.list-names.");
    }

    /** An insert fails if another replica has just taken the JID or the idempotency key. The next round finds out which. */
    public Jid insert(Submission submission, BatchSpec spec, String submitter, String requester) {
        String master = masterOf(submission.batch().masterName()).name();
        if (submission.origin().isGateway()) {
            RequestRights.requireOfSaltUser(spec);
        }
        while (true) {
            Optional<Jid> earlier = storedUnder(
                    submission.idempotencyKey(),
                    submitter,
                    submission.by(),
                    first -> requests.wasSentAs(first, submission.request()));
            if (earlier.isPresent()) {
                return earlier.get();
            }
            requireRoom(master);
            calendars.hoursFor(spec.controls());
            Jid jid = jids.get();
            Optional<Jid> saved = sql.unlessTaken(jdbc -> {
                if (submission.origin() != Origin.PREVIEW) {
                    NewRollouts.store(
                            jdbc,
                            jid,
                            master,
                            null,
                            submission.launch(),
                            spec.dryRun(),
                            spec.controls().waitForDown());
                }
                save(jdbc, jid, submission, spec, submitter, requester);
                return jid;
            });
            if (saved.isPresent()) {
                return jid;
            }
        }
    }

    /** In the transaction that makes its rollout, or holds that rollout's lock. */
    public void save(
            JdbcClient jdbc, Jid jid, Submission submission, BatchSpec spec, String submitter, String requester) {
        String master = submission.batch().masterName();
        Function<Object, byte[]> encrypt = secret -> requests.encrypt(jid, secret);
        // Each flush goes through all that the transaction holds, and a rollout may store thousands in one.
        entities.detach(batches.saveAndFlush(new BatchEntity(
                jid,
                master,
                submission,
                spec,
                submitter,
                requester,
                clock.instant(),
                encrypt,
                requests.newReturnKey(jid))));
        if (submission.origin() != Origin.PREVIEW) {
            pools.noteIfIgnored(master, jid, spec, submission.by());
        }
        Sql.signal(jdbc, Signals.Topic.AGENDA, List.of(master));
    }

    public void requireRoom(String master) {
        if (batches.countUnfinished(master) >= limits.unfinishedBatches()) {
            throw new RequestRefused(
                    RequestRefused.Kind.TOO_MANY,
                    "Master " + master + " has " + limits.unfinishedBatches()
                            + " unfinished batches. Wait for some to end, cancel some, or raise saltbatch.limits.unfinished-batches.");
        }
    }

    /** The batch that the caller has stored under that key, if any. Throws {@link RequestRefused} unless it {@code isSame}. Blocks. */
    public Optional<Jid> storedUnder(@Nullable String key, String submitter, String name, Predicate<Jid> isSame) {
        Optional<Jid> first = key == null ? Optional.empty() : batches.findByIdempotencyKey(submitter, name, key);
        if (first.isPresent() && !isSame.test(first.get())) {
            throw new RequestRefused(
                    RequestRefused.Kind.KEY_REUSED,
                    "Idempotency-Key: it was used for batch " + first.get()
                            + ", with another body. Send the same body, or a new key.");
        }
        return first;
    }

    private SaltMaster masterOf(String name) {
        String remedy = masters.all().isEmpty()
                ? "Set saltbatch.masters.default.url, .username, .password and .eauth."
                : "Give one of: " + String.join(", ", masters.names()) + ".";
        return masters.named(name)
                .orElseThrow(() -> new BadRequest("master", BadRequest.show(name) + " is not set up. " + remedy));
    }

    /** The batch that this account has stored under the key, if any. */
    public Mono<Jid> storedUnder(String idempotencyKey, Account by) {
        return database.run(() -> batches.findByIdempotencyKey(by.id(), by.name(), idempotencyKey))
                .flatMap(Mono::justOrEmpty);
    }

    /** Blocks. */
    void delete(Jid finishedBatch) {
        sql.commit(() -> batches.deleteFinished(finishedBatch.value()));
    }
}
