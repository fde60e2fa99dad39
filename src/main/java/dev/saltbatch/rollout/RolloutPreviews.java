package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.FollowUp;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.Phase;
import dev.saltbatch.request.PhaseRequest;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.PhasedSpec;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.rules.PhasedRollout;
import dev.saltbatch.rollout.rules.Round;
import dev.saltbatch.salt.JidSource;
import dev.saltbatch.salt.format.RequestMask;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.submission.Previews;
import dev.saltbatch.submission.RequestRights;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Shows what a rollout with phases or masters would do, and what it was asked to. */
@Service
public class RolloutPreviews {
    /** Each waits for its own minions that are down, so they go side by side. */
    private static final int AT_ONCE = 100;

    private static final int MOST_NAMED = 10;

    private final BatchSubmissions submissions;
    private final Previews previews;
    private final BatchQueries queries;
    private final RolloutQueries rollouts;
    private final StoredBatches batches;
    private final PhasesLoader loader;
    private final RolloutLocks locks;
    private final DatabaseThreads database;
    private final JidSource jids;

    RolloutPreviews(
            BatchSubmissions submissions,
            Previews previews,
            BatchQueries queries,
            RolloutQueries rollouts,
            StoredBatches batches,
            PhasesLoader loader,
            RolloutLocks locks,
            DatabaseThreads database,
            JidSource jids) {
        this.submissions = submissions;
        this.previews = previews;
        this.queries = queries;
        this.rollouts = rollouts;
        this.batches = batches;
        this.loader = loader;
        this.locks = locks;
        this.database = database;
        this.jids = jids;
    }

    /** Pings every phase on every master. With {@code keep}, the pings stay stored for a day, so that it can be started on exactly their minions. */
    public Mono<RolloutPlan> preview(Submission asked, Account by, Duration most, boolean keep) {
        return database.run(() -> {
                    PhasedSpec spec = submissions.checkPhasesFor(asked, by);
                    submissions.checkCalendars(spec);
                    return spec;
                })
                .flatMap(spec -> planOf(asked, spec, phase -> {
                    Submission one = submissionOf(asked, spec, phase);
                    return database.run(() -> specOf(spec, phase, one.batch()))
                            .flatMap(own -> previews.preview(one, own, by, most, keep))
                            .onErrorMap(
                                    RequestRefused.class,
                                    refused -> new RequestRefused(
                                            refused.kind(), phase.says(String.valueOf(refused.getMessage()))))
                            .map(preview ->
                                    new RolloutPlan.Entry(phase, BatchKind.FIRST, preview.jid(), preview.plan()));
                }));
    }

    /** The plan of those kept pings, which are in the order of the phases. Empty if one has gone, or was of another request. */
    public Mono<RolloutPlan> kept(List<Jid> pings, Submission asked) {
        return database.runOnInput(() -> submissions.check((PhasedRequest) asked.request()))
                .filter(spec -> spec.phases().size() == pings.size())
                .flatMap(spec -> planOf(asked, spec, phase -> {
                    Jid ping = pings.get(phase.number() - 1);
                    return previews.kept(ping, submissionOf(asked, spec, phase))
                            .map(plan -> new RolloutPlan.Entry(phase, BatchKind.FIRST, ping, plan));
                }))
                .filter(plan -> plan.phases().size() == pings.size());
    }

    private Mono<RolloutPlan> planOf(
            Submission asked, PhasedSpec spec, Function<Phase, Mono<RolloutPlan.Entry>> entry) {
        var mask = new RequestMask(asked.request().sent().json(), Launch.secretsOf(asked.launch()), false);
        return Flux.fromIterable(spec.phases())
                .flatMapSequential(entry, AT_ONCE)
                .collectList()
                .map(entries ->
                        new RolloutPlan(entries, spec.request().mastersAtOnce(), remarksOn(spec, entries), mask));
    }

    private Submission submissionOf(Submission asked, PhasedSpec spec, Phase phase) {
        PhaseRequest own = spec.request().phases().get(phase.place());
        Launch launch = asked.launch();
        var place = new FollowUp(jids.get(), 1, BatchKind.FIRST, null, null, false, List.of(), phase);
        return new Submission(
                own.on(phase.master(), Map.of()),
                asked.by(),
                null,
                Origin.PREVIEW,
                null,
                null,
                null,
                launch == null ? null : own.launchIn(launch),
                place,
                null);
    }

    private BatchSpec specOf(PhasedSpec whole, Phase phase, BatchRequest request) {
        BatchSpec spec = submissions.check(request);
        return whole.request().sharesLimit(whole.request().phases().get(phase.place()))
                ? spec.as(BatchSpec.Role.SHARES_LIMIT)
                : spec;
    }

    private static List<String> remarksOn(PhasedSpec spec, List<RolloutPlan.Entry> entries) {
        Set<MinionId> unmatched = spec.request().sharedNames();
        entries.stream()
                .map(RolloutPlan.Entry::plan)
                .flatMap(plan -> Stream.of(plan.order(), plan.down(), plan.outsideSubset()))
                .flatMap(List::stream)
                .forEach(unmatched::remove);
        return Stream.concat(
                        spec.leftOut().stream().map(PhasedSpec.LeftOut::why),
                        unmatched.stream()
                                .limit(MOST_NAMED)
                                .map(name -> name + " is named in limit_to, but no phase's target matches it."))
                .toList();
    }

    /** All that an approval would cover now. It pings nobody. */
    public Mono<RolloutPlan> ofWaiting(RolloutView rollout, Account by) {
        PhaseView.All phased = requireNonNull(rollout.phased());
        rollout.requireOpenTo(by);
        if (!rollout.awaitsApproval()) {
            throw RequestRefused.wrongState("Rollout " + rollout.id() + " does not wait for an approval.");
        }
        Flux<RolloutPlan.Entry> waiting = Flux.fromIterable(phased.phases())
                .concatMap(phase -> Mono.justOrEmpty(phase.latest())
                        .filter(batch -> batch.status().awaitsApproval())
                        .flatMap(batch -> queries.withRequest(Mono.just(batch), same -> batches.spec(batch.jid()))
                                .flatMap(spec -> previews.ofStored(batch.jid(), spec))
                                .map(plan -> new RolloutPlan.Entry(phase.phase(), batch.kind(), null, plan))));
        Flux<RolloutPlan.Entry> later = phased.round().approved()
                ? Flux.empty()
                : queries.withRequest(
                                Mono.just(rollout.first()),
                                first -> locks.askPhases(rollout.id(), PhasedRollout::upcoming))
                        .flatMapIterable(all -> all)
                        .flatMapSequential(
                                one -> (one.preview() != null
                                                ? previews.ofStored(one.preview(), one.spec())
                                                : previews.ofListed(
                                                        rollout.id(),
                                                        one.phase().master(),
                                                        one.spec()))
                                        .map(plan ->
                                                new RolloutPlan.Entry(one.phase(), one.kind(), one.preview(), plan)),
                                4);
        return waiting.concatWith(later)
                .collectList()
                .flatMap(entries -> queries.withRequest(
                        Mono.just(rollout.first()),
                        first -> new RolloutPlan(
                                entries,
                                phased.mastersAtOnce(),
                                remarksOnWaiting(rollout, entries),
                                maskOf(rollout, by, rollout.isReadAsApprover(by)))));
    }

    private List<String> remarksOnWaiting(RolloutView rollout, List<RolloutPlan.Entry> entries) {
        Round round = requireNonNull(rollout.phased()).round();
        return round.approved() || round.asked().kind() != BatchKind.FIRST
                ? List.of()
                : remarksOn(
                        submissions.check(PhasedRequest.readAccepted(
                                loader.request(rollout.id()).orElseThrow())),
                        entries);
    }

    /** The request of any rollout as it was sent, with its secrets masked. */
    public Mono<Map<String, @Nullable Object>> request(RolloutView rollout, Account by) {
        return rollout.phased() == null
                ? queries.maskedRequest(rollout.id(), by)
                : wholeRequest(rollout, by, rollout.isReadAsApprover(by));
    }

    /** That of a batch as it was typed, or for a phase's batch that of its rollout. With {@code asApprover} it may be compared, but not shown. */
    public Mono<Map<String, @Nullable Object>> typedRequest(Jid batch, Account by, boolean asApprover) {
        return queries.get(batch)
                .flatMap(found -> found.phaseNumber() == null
                        ? queries.typedRequest(batch, by, asApprover)
                        : rollouts.get(batch).flatMap(rollout -> wholeRequest(rollout, by, asApprover)));
    }

    private Mono<Map<String, @Nullable Object>> wholeRequest(RolloutView rollout, Account by, boolean asApprover) {
        return queries.withRequest(
                Mono.just(rollout.first()).doOnNext(first -> rollout.requireOpenTo(by)),
                first -> maskOf(rollout, by, asApprover).overRequest());
    }

    private RequestMask maskOf(RolloutView rollout, Account by, boolean asApprover) {
        Map<String, Object> request = loader.request(rollout.id()).orElseThrow();
        if (!by.auditor() && !by.isUnlimited() && !rollout.isLaunchableBy(by)) {
            RequestRights.requireForLeftOut(by, submissions.check(PhasedRequest.readAccepted(request)));
        }
        return new RequestMask(
                request, Launch.secretsOf(loader.whole(rollout.id()).launch()), asApprover);
    }
}
