package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Field;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.rules.MinionStanding;
import dev.saltbatch.rollout.rules.Standing;
import dev.saltbatch.salt.format.RequestMask;
import dev.saltbatch.salt.format.SecretPlaces;
import dev.saltbatch.security.Account;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.submission.RequestRights;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Repeats a dry run for real, as a rollout of its own. Readers get its request only masked, so no client could do that. */
@Service
public class RealRuns {
    /** Real runs share their idempotency keys, so that two people cannot each start one. No account has this identity. */
    private static final String SUBMITTER = "for-real";

    /** The first batch of a real run, and whether an {@code earlier} call had started it. */
    public record Started(BatchView batch, boolean earlier) {}

    private final RolloutQueries rollouts;
    private final BatchQueries queries;
    private final StoredBatches stored;
    private final BatchSubmissions submissions;
    private final InstantSource clock;

    RealRuns(
            RolloutQueries rollouts,
            BatchQueries queries,
            StoredBatches stored,
            BatchSubmissions submissions,
            InstantSource clock) {
        this.rollouts = rollouts;
        this.queries = queries;
        this.stored = stored;
        this.submissions = submissions;
        this.clock = clock;
    }

    /** Whom the real run would start. */
    public Mono<List<MinionId>> minions(Jid dryRun, Account by) {
        return withDryRun(
                dryRun,
                by,
                (first, minions) -> minions.stream()
                        .filter(RealRunRequest::wasTested)
                        .map(MinionStanding::id)
                        .toList());
    }

    /** What the real run would run: every step, without its test mode. */
    public Mono<BatchQueries.Work> work(Jid dryRun, Account by) {
        return queries.withRequest(queries.getToOperate(dryRun, by), dry -> {
            TestRemoval removal = withoutTests(dry);
            BatchRequest request = BatchRequest.keptBy(removal.request(), Field.KeptBy.NONE, Map.of("dry_run", false));
            return new BatchQueries.Work(
                    submissions.check(request),
                    new RequestMask(request.sent().json(), new SecretPlaces(removal.secrets()), false));
        });
    }

    private TestRemoval withoutTests(BatchView dry) {
        return new TestRemoval(
                stored.request(dry.jid()), Launch.secretsOf(dry.launch()).paths());
    }

    public Mono<Started> start(Jid dryRun, RealRunRequest body, Account by) {
        return withDryRun(dryRun, by, (first, minions) -> start(first, minions, body, by));
    }

    private <T> Mono<T> withDryRun(Jid id, Account by, BiFunction<BatchView, List<MinionStanding>, T> work) {
        return rollouts.get(id)
                .doOnNext(rollout -> by.requireOperator(
                        rollout.first().master(), rollout.first().fun()))
                .doOnNext(RealRuns::requireEndedDryRun)
                .flatMap(rollout -> rollouts.minions(rollout, Set.of())
                        .collectList()
                        .flatMap(minions ->
                                queries.withRequest(Mono.just(rollout.first()), first -> work.apply(first, minions))));
    }

    private static void requireEndedDryRun(RolloutView rollout) {
        if (!rollout.first().dryRun()) {
            throw refusal(
                    rollout.id(),
                    "it is no dry run, and has run for real already. To try again where it failed, retry it.");
        }
        if (rollout.finishedAt() == null) {
            throw refusal(rollout.id(), "it has not ended; its state is " + Text.word(rollout.state()) + ".");
        }
        if (hasReachedNobody(rollout)) {
            throw refusal(rollout.id(), "it has tested no minion. Retry it first.");
        }
    }

    private static boolean hasReachedNobody(RolloutView rollout) {
        return rollout.counts().entrySet().stream()
                .allMatch(count -> count.getKey() == Standing.PENDING || count.getValue() == 0);
    }

    /** The caller needs the right to every step, also to those that the dry run left out. Being a template's launcher is not enough. */
    private Started start(BatchView dry, List<MinionStanding> minions, RealRunRequest body, Account by) {
        Launch launch = dry.launch();
        TestRemoval removal = withoutTests(dry);
        BatchRequest request = body.of(
                removal.request(),
                stored.spec(dry.jid()).controls(),
                minions,
                dry.status().counts().targeted());
        BatchSpec spec = submissions.check(request);
        RequestRights.require(by, request, spec);
        var asker = Asker.of(by, dry, body.credentials(), null);

        String key = keyAfter(dry.jid());
        Optional<Jid> earlier = storedUnder(key);
        if (earlier.isPresent() && !stored.wasSentAs(earlier.get(), request)) {
            throw refusal(
                    dry.jid(),
                    "it has its real run already, which is rollout " + earlier.get()
                            + ", with other minions or times.");
        }
        if (earlier.isPresent()) {
            return new Started(queries.require(earlier.get()), true);
        }
        Instant notAfter = spec.controls().notAfter();
        if (notAfter != null && !clock.instant().isBefore(notAfter)) {
            throw refusal(dry.jid(), "its not_after has passed, so no minion would start. Give a later one.");
        }
        var submission = new Submission(
                        request,
                        asker.name(),
                        key,
                        dry.origin(),
                        asker.credentials(),
                        null,
                        "For real, after dry run " + dry.jid() + "."
                                + (body.comment() == null ? "" : " " + body.comment()),
                        launch == null
                                ? null
                                : new Launch(
                                        launch.template(), launch.version(), null, removal.secrets(), launch.series()),
                        null,
                        null)
                .narrowed(stored.typedRequest(dry.jid()), request);
        return new Started(
                queries.require(submissions.insert(
                        submission, spec, SUBMITTER, by.identity().text())),
                false);
    }

    /** The key of a real run is the dry run's id. After one that has ended with nobody begun, it is that one's id. */
    private String keyAfter(Jid rollout) {
        return storedUnder(rollout.value())
                .map(rollouts::require)
                .filter(real -> real.finishedAt() != null && hasReachedNobody(real))
                .map(real -> keyAfter(real.id()))
                .orElse(rollout.value());
    }

    private Optional<Jid> storedUnder(String key) {
        return submissions.storedUnder(key, SUBMITTER, SUBMITTER, any -> true);
    }

    private static RequestRefused refusal(Jid rollout, String why) {
        return RequestRefused.wrongState("Cannot repeat rollout " + rollout + " for real: " + why);
    }
}
