package dev.saltbatch.submission;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.plan.Plan;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.GateReading;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.calendar.Calendars;
import dev.saltbatch.calendar.Freezes;
import dev.saltbatch.monitor.Monitors;
import dev.saltbatch.pool.Pools;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import dev.saltbatch.salt.format.RequestMask;
import dev.saltbatch.security.Account;
import dev.saltbatch.steering.BatchSteering;
import dev.saltbatch.store.DatabaseThreads;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Shows what a batch would do. The master's owner pings as for any batch, and then the batch is removed. */
@Service
public class Previews {
    /** These stops are what a preview is to find out. Any other means that it could not be made. */
    private static final Set<Reason.Code> FINDINGS =
            Set.of(Reason.Code.EXECUTOR_DOWN, Reason.Code.TOO_MANY_DOWN, Reason.Code.NO_MATCH);

    private final BatchQueries queries;
    private final BatchSubmissions submissions;
    private final StoredBatches requests;
    private final DatabaseThreads database;
    private final Calendars calendars;
    private final Monitors monitors;
    private final Freezes freezes;
    private final Pools pools;
    private final BatchSteering steering;
    private final InstantSource clock;

    Previews(
            BatchQueries queries,
            BatchSubmissions submissions,
            StoredBatches requests,
            DatabaseThreads database,
            Calendars calendars,
            Monitors monitors,
            Freezes freezes,
            Pools pools,
            BatchSteering steering,
            InstantSource clock) {
        this.monitors = monitors;
        this.calendars = calendars;
        this.queries = queries;
        this.submissions = submissions;
        this.requests = requests;
        this.database = database;
        this.freezes = freezes;
        this.pools = pools;
        this.steering = steering;
        this.clock = clock;
    }

    /** A plan, the batch that pinged for it, and what hides the secrets when its jobs are shown. */
    public record Preview(Jid jid, Plan plan, RequestMask mask) {}

    /** With {@code keep}, it stays stored for a day, so that a batch can be started on exactly its minions. */
    public Mono<Preview> preview(Submission asked, Account by, Duration most, boolean keep) {
        return database.runOnInput(() -> submissions.checkFor(asked, by))
                .flatMap(spec -> preview(asked, spec, by, most, keep));
    }

    /** The same for a request that has been checked, and that this account may make. */
    public Mono<Preview> preview(Submission asked, BatchSpec spec, Account by, Duration most, boolean keep) {
        var mask = new RequestMask(asked.request().sent().json(), Launch.secretsOf(asked.launch()), false);
        var submission = new Submission(
                asked.request(),
                by.name(),
                null,
                Origin.PREVIEW,
                null,
                null,
                null,
                asked.launch(),
                asked.followUp(),
                null);
        return ping(submission, spec, by, most)
                .flatMap(preview -> askGates(spec)
                        .flatMap(gates -> database.run(() -> {
                            try {
                                requireMade(preview);
                                return new Preview(preview.jid(), planOf(preview, gates), mask);
                            } finally {
                                if (!keep) {
                                    submissions.delete(preview.jid());
                                }
                            }
                        })));
    }

    /** The plan of a batch that has pinged already. */
    public Mono<Plan> ofStored(Jid batch, BatchSpec spec) {
        return askGates(spec).flatMap(gates -> database.run(() -> planOf(queries.require(batch), gates)));
    }

    /** The plan of a retry or a rollback that is still to come. It pings nobody, and counts on all its minions. */
    public Mono<Plan> ofListed(Jid rollout, String master, BatchSpec spec) {
        List<MinionRecord> minions = requireNonNullElse(
                        spec.limitTo(), spec.target().names())
                .stream()
                .map(id -> new MinionRecord(
                        id, MinionState.QUEUED, null, null, null, false, null, null, null, null, null, false))
                .toList();
        var batch = new StoredBatch(
                rollout,
                rollout,
                BatchKind.RETRY,
                Origin.PREVIEW,
                Submission.ITSELF,
                spec,
                BatchStatus.accepted(spec, null, false, clock.instant()),
                minions,
                null,
                false);
        return askGates(spec).flatMap(gates -> database.run(() -> planOf(batch, master, gates)));
    }

    /** What is left to do of a batch that waits for approval. It pings nobody. */
    public Mono<Preview> ofWaiting(Jid jid, Account by) {
        return queries.getToSee(jid, by)
                .flatMap(batch -> queries.withRequest(Mono.just(batch), this::specOfWaiting)
                        .flatMap(this::askGates)
                        .flatMap(gates ->
                                database.run(() -> new Preview(jid, planOf(batch, gates), queries.maskOf(batch, by)))));
    }

    private BatchSpec specOfWaiting(BatchView batch) {
        if (!batch.status().awaitsApproval()) {
            throw RequestRefused.wrongState("Batch " + batch.jid() + " does not wait for an approval.");
        }
        return requests.spec(batch.jid());
    }

    /** The plan of a kept preview. Empty if that has gone, or was of another request. */
    public Mono<Plan> kept(Jid preview, Submission asked) {
        return database.run(() -> requests.find(preview)
                        .filter(batch -> batch.origin() == Origin.PREVIEW
                                && batch.status().finishedAt() != null
                                && requests.wasSentAs(preview, asked.request()))
                        .map(batch -> {
                            requireMade(batch);
                            return planOf(batch, List.of());
                        }))
                .flatMap(Mono::justOrEmpty);
    }

    /** Waits for the ping's end, unless the master turns out to be away. */
    private Mono<BatchView> ping(Submission submission, BatchSpec spec, Account by, Duration most) {
        return database.run(() -> submissions.insert(
                        submission, spec, by.id(), by.identity().text()))
                .flatMap(jid ->
                        queries.await(jid, status -> status.finishedAt() != null || isAway(status.reason()), most))
                .flatMap(batch -> batch.status().finishedAt() != null
                        ? Mono.just(batch)
                        : database.run(() -> {
                            steering.enqueue(batch, new Command(Command.Kind.CANCEL, by.name()));
                            Reason why = batch.status().reason();
                            String problem = isAway(why)
                                    ? "Master " + batch.master() + " cannot be asked. "
                                    : "The ping did not end in time. ";
                            String detail = requireNonNullElse(Reason.textOf(why), "Raise wait_timeout.");
                            throw new RequestRefused(RequestRefused.Kind.MASTER_FAILED, problem + detail);
                        }));
    }

    private static boolean isAway(@Nullable Reason reason) {
        return reason != null
                && (reason.code() == Reason.Code.MASTER_UNREACHABLE || reason.code() == Reason.Code.LOGIN_REFUSED);
    }

    private Mono<List<GateReading>> askGates(BatchSpec spec) {
        return Mono.create(sink -> monitors.ask(
                spec.controls().monitoring().gates(), clock.instant().minusSeconds(1), sink::success));
    }

    private static void requireMade(BatchView preview) {
        Reason refused = preview.status().checkpoint().controls().stop();
        if (refused != null && !FINDINGS.contains(refused.code())) {
            throw new RequestRefused(RequestRefused.Kind.MASTER_FAILED, refused.text());
        }
    }

    private Plan planOf(BatchView preview, List<GateReading> gates) {
        return planOf(requests.load(preview.jid()), preview.master(), gates);
    }

    private Plan planOf(StoredBatch stored, String master, List<GateReading> gates) {
        String freeze = freezes.of(master)
                .map(one -> "The master is frozen by " + one.by() + ", so the batch would wait: " + one.comment())
                .orElse(null);

        // A kept preview gives the same plan later, so a start is bound to what was promised.
        Instant madeAt = requireNonNullElse(stored.status().finishedAt(), clock.instant());
        return Plan.of(
                stored,
                calendars.hoursFor(stored.spec().controls()),
                freeze,
                gates,
                pools.outlook(master, stored.spec()),
                madeAt);
    }
}
