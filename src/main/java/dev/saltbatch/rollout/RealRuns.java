package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;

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
import dev.saltbatch.request.Phase;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.PhasedSpec;
import dev.saltbatch.request.Request;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.salt.format.RequestMask;
import dev.saltbatch.salt.format.SecretPlaces;
import dev.saltbatch.security.Account;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.submission.RequestRights;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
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
    private final RolloutSubmissions phased;
    private final PhasesLoader phases;
    private final GatewayFollowUps gateway;
    private final InstantSource clock;

    RealRuns(
            RolloutQueries rollouts,
            BatchQueries queries,
            StoredBatches stored,
            BatchSubmissions submissions,
            RolloutSubmissions phased,
            PhasesLoader phases,
            GatewayFollowUps gateway,
            InstantSource clock) {
        this.gateway = gateway;
        this.phased = phased;
        this.phases = phases;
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
                (rollout, minions) -> minions.stream()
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

    /** The same for a dry run with phases or masters, as the masked request. */
    public Mono<Map<String, @Nullable Object>> request(Jid dryRun, Account by) {
        return queries.withRequest(queries.getToOperate(dryRun, by), dry -> {
            PhasedRealRun real = phasesWithoutTests(dryRun, RequestReader.read(Map.of(), RealRunRequest.class));
            return new RequestMask(real.request().sent().json(), new SecretPlaces(real.secrets()), false).overRequest();
        });
    }

    private PhasedRealRun phasesWithoutTests(Jid dryRun, RealRunRequest body) {
        return PhasedRealRun.of(
                PhasedRequest.readAccepted(phases.request(dryRun).orElseThrow()),
                Launch.secretsOf(phases.whole(dryRun).launch()).paths(),
                body.changes());
    }

    private TestRemoval withoutTests(BatchView dry) {
        return new TestRemoval(
                stored.request(dry.jid()), Launch.secretsOf(dry.launch()).paths());
    }

    public Mono<Started> start(Jid dryRun, RealRunRequest body, Account by) {
        return withDryRun(
                dryRun,
                by,
                (rollout, minions) -> rollout.phased() == null
                        ? startOne(rollout.first(), minions, body, by)
                        : startPhases(rollout, minions, body, by));
    }

    private <T> Mono<T> withDryRun(Jid id, Account by, BiFunction<RolloutView, List<MinionStanding>, T> work) {
        return rollouts.get(id)
                .doOnNext(rollout -> rollout.requireOperator(by))
                .doOnNext(RealRuns::requireEndedDryRun)
                .flatMap(rollout -> rollouts.minions(rollout, Set.of())
                        .collectList()
                        .flatMap(minions -> queries.withRequest(
                                Mono.just(rollout.first()), first -> work.apply(rollout, minions))));
    }

    private static void requireEndedDryRun(RolloutView rollout) {
        if (!rollout.dryRun()) {
            throw refusal(
                    rollout.id(),
                    "it is no dry run, and has run for real already. To try again where it failed, retry it.");
        }
        if (rollout.finishedAt() == null) {
            throw refusal(rollout.id(), "it has not ended; its state is " + Text.word(rollout.state()) + ".");
        }
        if (hasReachedNobody(rollout.counts())) {
            throw refusal(rollout.id(), "it has tested no minion. Retry it first.");
        }
        rollout.phases().stream()
                .filter(one -> !one.status().passedOver() && hasReachedNobody(one.counts()))
                .findFirst()
                .ifPresent(one -> {
                    throw refusal(
                            rollout.id(), "it has not tested " + one.phase().title() + ". Retry it first.");
                });
    }

    private static boolean hasReachedNobody(Map<Standing, Integer> counts) {
        return counts.entrySet().stream()
                .allMatch(count -> count.getKey() == Standing.PENDING || count.getValue() == 0);
    }

    /** The caller needs the right to every step, also to those that the dry run left out. Being a template's launcher is not enough. */
    private Started startOne(BatchView dry, List<MinionStanding> minions, RealRunRequest body, Account by) {
        TestRemoval removal = withoutTests(dry);
        Map<String, @Nullable Object> changes = body.changes();
        changes.putAll(boundsOf(dry, minions));
        BatchRequest request = BatchRequest.keptBy(removal.request(), Field.KeptBy.NONE, changes);
        BatchSpec spec = submissions.check(request);
        RequestRights.require(by, request.masterName(), spec);
        Submission submission = submissionOf(dry, request, removal.secrets(), body, by)
                .narrowed(stored.typedRequest(dry.jid()), request);
        return startOnce(
                dry,
                submission,
                earlier -> stored.wasSentAs(earlier, request),
                List.of(spec),
                () -> submissions.insert(
                        submission,
                        gateway.underTermsOf(dry, spec),
                        SUBMITTER,
                        by.identity().text()));
    }

    /** A phase that the dry run has left out runs on its target, without the minions that were down in the others. */
    private Started startPhases(RolloutView dry, List<MinionStanding> minions, RealRunRequest body, Account by) {
        PhasedRealRun real = phasesWithoutTests(dry.id(), body);
        PhasedSpec spec = submissions.check(real.request());
        RequestRights.require(by, spec);
        Map<Jid, List<MinionStanding>> byBatch = minions.stream()
                .collect(Collectors.groupingBy(minion -> minion.runs().get(0).batch()));
        var tested = new HashMap<String, Map<String, @Nullable Object>>();
        var untested = new HashMap<String, List<MinionStanding>>();
        for (PhaseView one : dry.phases()) {
            List<MinionStanding> own = one.batches().stream()
                    .flatMap(batch -> byBatch.getOrDefault(batch.jid(), List.of()).stream())
                    .toList();
            tested.put(
                    one.phase().title(),
                    one.status().passedOver()
                            ? Map.of("limit_to", List.of())
                            : boundsOf(one.batches().get(0), own));
            untested.computeIfAbsent(one.phase().master(), master -> new ArrayList<>())
                    .addAll(own.stream()
                            .filter(minion -> !one.phase().hasSubset() && !RealRunRequest.wasTested(minion))
                            .toList());
        }
        spec.phases()
                .forEach(phase -> tested.computeIfAbsent(
                        phase.title(),
                        title -> boundsOfLeftOut(dry.id(), phase, untested.getOrDefault(phase.master(), List.of()))));
        Submission submission = submissionOf(dry.first(), real.request(), real.secrets(), body, by);
        return startOnce(
                dry.first(),
                submission,
                earlier -> phased.wasSentAs(earlier, real.request()),
                spec.specs().values(),
                () -> phased.insert(
                        submission,
                        spec,
                        phase -> requireNonNull(tested.get(phase.title())),
                        SUBMITTER,
                        by.identity().text()));
    }

    /** A machine must not get some of its phases without the others, and no field keeps a skipped one out of an open target. */
    private static Map<String, @Nullable Object> boundsOfLeftOut(
            Jid dryRun, Phase phase, List<MinionStanding> untested) {
        untested.stream().filter(minion -> !minion.wasDown()).findFirst().ifPresent(skipped -> {
            throw refusal(
                    dryRun,
                    "it has not tested " + skipped.id() + ", which " + phase.title()
                            + " could reach all the same. Retry it first.");
        });
        return untested.isEmpty()
                ? Map.of()
                : Map.of(
                        "count_as_down",
                        untested.stream()
                                .map(minion -> minion.id().value())
                                .distinct()
                                .toList());
    }

    private Map<String, @Nullable Object> boundsOf(BatchView dry, List<MinionStanding> minions) {
        return RealRunRequest.bounds(
                stored.spec(dry.jid()).controls(),
                minions,
                dry.status().counts().targeted());
    }

    private Submission submissionOf(
            BatchView dry, Request request, List<List<String>> secrets, RealRunRequest body, Account by) {
        Launch launch = dry.launch();
        var asker = Asker.of(by, dry, body.credentials(), null);
        return new Submission(
                request,
                asker.name(),
                keyAfter(dry.jid()),
                dry.origin(),
                asker.credentials(),
                null,
                "For real, after dry run " + dry.jid() + "." + (body.comment() == null ? "" : " " + body.comment()),
                launch == null ? null : new Launch(launch.template(), launch.version(), null, secrets, launch.series()),
                null,
                null);
    }

    private Started startOnce(
            BatchView dry,
            Submission submission,
            Predicate<Jid> isSame,
            Collection<BatchSpec> specs,
            Supplier<Jid> insert) {
        Optional<Jid> earlier = storedUnder(requireNonNull(submission.idempotencyKey()));
        if (earlier.isPresent() && !isSame.test(earlier.get())) {
            throw refusal(
                    dry.jid(),
                    "it has its real run already, which is rollout " + earlier.get()
                            + ", with other minions or times.");
        }
        if (earlier.isPresent()) {
            return new Started(queries.require(earlier.get()), true);
        }
        if (specs.stream()
                .map(spec -> spec.controls().notAfter())
                .anyMatch(end -> end != null && !clock.instant().isBefore(end))) {
            throw refusal(dry.jid(), "its not_after has passed, so no minion would start. Give a later one.");
        }
        return new Started(queries.require(insert.get()), false);
    }

    /** The key of a real run is the dry run's id. After one that has ended with nobody begun, it is that one's id. */
    private String keyAfter(Jid rollout) {
        return storedUnder(rollout.value())
                .map(rollouts::require)
                .filter(real -> real.finishedAt() != null && hasReachedNobody(real.counts()))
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
