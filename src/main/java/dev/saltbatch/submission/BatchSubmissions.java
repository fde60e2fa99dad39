package dev.saltbatch.submission;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.calendar.Calendars;
import dev.saltbatch.monitor.Monitors;
import dev.saltbatch.query.BatchEntity;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Launch;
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
import dev.saltbatch.store.sql.Sql;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Checks requests and stores them as batches. It only touches the database, so it works on any replica. */
@Service
public class BatchSubmissions {
    private static final String UNIQUE_VIOLATION = "23505";

    private final Masters masters;
    private final StoredBatches requests;
    private final BatchQueries queries;
    private final DatabaseThreads database;
    private final JidSource jids;
    private final RequestLimits limits;
    private final Calendars calendars;
    private final Monitors monitors;
    private final SubmissionRepository batches;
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
            SubmissionRepository batches,
            Sql sql,
            InstantSource clock) {
        this.monitors = monitors;
        this.calendars = calendars;
        this.masters = masters;
        this.requests = requests;
        this.queries = queries;
        this.database = database;
        this.jids = jids;
        this.limits = limits;
        this.batches = batches;
        this.sql = sql;
        this.clock = clock;
    }

    /** Answers once the batch is committed. A template's launchers may launch it whatever it runs, but not retry it. */
    public Mono<BatchView> submit(Submission submission, Account by) {
        return database.run(() -> {
            BatchSpec spec = check(submission.request());
            Launch launch = submission.launch();
            if (launch == null || submission.retryOf() != null || !by.launches(launch.template())) {
                requireOperator(by, submission.request(), spec);
            }
            return queries.require(insert(submission, spec, by.id(), by.id()));
        });
    }

    public static void requireOperator(Account by, BatchRequest request, BatchSpec spec) {
        String functions =
                spec.controls().groups() == null ? spec.fun() : spec.fun() + ",grains.get"; // the groups show the grain
        by.requireOperator(request.masterName(), functions);
    }

    /** The same, for the gateway, whose callers the master judges. The spec is what {@link #check} made of the request. */
    public Mono<Jid> store(Submission submission, BatchSpec spec) {
        return database.run(() -> insert(submission, spec, "salt:" + submission.by(), "salt:" + submission.by()));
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
        BatchSpec spec = request.resolve(masterOf(request).profile());
        int names = Math.max(
                spec.target().names().size(),
                spec.limitTo() == null ? 0 : spec.limitTo().size());
        if (names > limits.listNames()) {
            throw tooManyNames(names);
        }
        monitors.check(spec.controls().monitoring());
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
        String master = masterOf(submission.request()).name();
        while (true) {
            Optional<Jid> earlier = earlierSubmission(submission, submitter).or(() -> sameRetryUnderWay(submission));
            if (earlier.isPresent()) {
                return earlier.get();
            }
            if (batches.countUnfinished(master) >= limits.unfinishedBatches()) {
                throw new RequestRefused(
                        RequestRefused.Kind.TOO_MANY,
                        "Master " + master + " has " + limits.unfinishedBatches()
                                + " unfinished batches. Wait for some to end, cancel some, or raise saltbatch.limits.unfinished-batches.");
            }
            calendars.hoursFor(spec.controls());
            Jid jid = jids.get();
            Function<Object, byte[]> encrypt = secret -> requests.encrypt(jid, secret);
            var batch = new BatchEntity(jid, master, submission, spec, submitter, requester, clock.instant(), encrypt);
            if (save(master, batch)) {
                return jid;
            }
        }
    }

    private boolean save(String master, BatchEntity batch) {
        try {
            sql.saveAndWakeOwners(List.of(master), () -> batches.saveAndFlush(batch));
            return true;
        } catch (DataIntegrityViolationException e) {
            if (e.getMostSpecificCause() instanceof SQLException cause
                    && UNIQUE_VIOLATION.equals(cause.getSQLState())) {
                return false;
            }
            throw e;
        }
    }

    private Optional<Jid> earlierSubmission(Submission submission, String submitter) {
        String key = submission.idempotencyKey();
        Optional<Jid> first =
                key == null ? Optional.empty() : batches.findByIdempotencyKey(submitter, submission.by(), key);
        if (first.isPresent() && !requests.wasSentAs(first.get(), submission.request())) {
            throw new RequestRefused(
                    RequestRefused.Kind.KEY_REUSED,
                    "Idempotency-Key: it was used for batch " + first.get()
                            + ", with another body. Send the same body, or a new key.");
        }
        return first;
    }

    /** A second click on retry must not run the same minions again. */
    private Optional<Jid> sameRetryUnderWay(Submission submission) {
        return submission.retryOf() == null
                ? Optional.empty()
                : requests.unfinishedRetriesOf(submission.retryOf()).stream()
                        .filter(retry -> requests.wasSentAs(retry, submission.request()))
                        .findFirst();
    }

    private SaltMaster masterOf(BatchRequest request) {
        String name = request.masterName();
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
