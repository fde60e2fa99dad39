package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.query.BatchFilter;
import dev.saltbatch.query.BatchQueries;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.StoredBatches;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.setup.GracefulShutdown;
import dev.saltbatch.store.DatabaseThreads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads rollouts, and waits for them to change. It only touches the database, so it works on any replica. */
@Service
public class RolloutQueries {
    private static final int PIECE = 1000;

    private final BatchQueries batches;
    private final StoredBatches stored;
    private final RolloutRepository rollouts;
    private final RunStore runs;
    private final PhasesLoader phases;
    private final DatabaseThreads database;
    private final GracefulShutdown shutdown;

    RolloutQueries(
            BatchQueries batches,
            StoredBatches stored,
            RolloutRepository rollouts,
            RunStore runs,
            PhasesLoader phases,
            DatabaseThreads database,
            GracefulShutdown shutdown) {
        this.batches = batches;
        this.stored = stored;
        this.rollouts = rollouts;
        this.runs = runs;
        this.phases = phases;
        this.database = database;
        this.shutdown = shutdown;
    }

    /** A text that is no JID names no rollout. */
    public static Jid id(String text) {
        if (!Jid.isValid(text)) {
            throw noSuchRollout(text);
        }
        return new Jid(text);
    }

    static RequestRefused noSuchRollout(String id) {
        return new RequestRefused(RequestRefused.Kind.NOT_FOUND, "There is no rollout " + BadRequest.show(id) + ".");
    }

    /** The JID of any of its batches will do. */
    public Mono<RolloutView> get(Jid batch) {
        return database.run(() -> require(batch));
    }

    /** Empty for a preview. */
    public Mono<RolloutView> of(BatchView batch) {
        return Mono.justOrEmpty(batch.rollout()).flatMap(this::get);
    }

    /** The minions that were down and are still to get the job, in the order of their names' bytes. */
    public Mono<List<String>> awaited(RolloutView rollout) {
        return rollout.awaited() == 0
                ? Mono.just(List.of())
                : database.run(() -> rollouts.findAwaited(rollout.id().value()));
    }

    /** Blocks. */
    public RolloutView require(Jid batch) {
        return stored.find(batch)
                .map(BatchView::rollout)
                .flatMap(id -> read(List.of(id)).stream().findFirst())
                .orElseThrow(() -> noSuchRollout(batch.value()));
    }

    /** Newest first. */
    public Mono<List<RolloutView>> list(RolloutFilter filter, @Nullable Jid olderThan, int limit) {
        return database.run(() -> {
            var further = RolloutSpecifications.of(filter, unfinishedIn(filter.states()));
            BatchFilter first = filter.first();
            Stream<BatchView> byAnyPhase = first.master() == null && first.fun() == null && first.minion() == null
                    ? Stream.empty()
                    : batches
                            .find(
                                    first.withoutWork(),
                                    further.and(RolloutSpecifications.hasPhaseWith(first)),
                                    olderThan,
                                    limit)
                            .stream();
            return read(Stream.concat(batches.find(first, further, olderThan, limit).stream(), byAnyPhase)
                    .map(BatchView::jid)
                    .distinct()
                    .sorted(Comparator.reverseOrder())
                    .limit(limit)
                    .toList());
        });
    }

    /** Those that are still stored, newest first. */
    public Mono<List<RolloutView>> getAll(List<Jid> ids) {
        return ids.isEmpty() ? Mono.just(List.of()) : database.run(() -> read(ids));
    }

    /** Those that have come to one of these ends since that time, newest first. No dry run is among them. */
    public Mono<List<Jid>> endedAs(Set<RolloutState> ends, Instant since) {
        return database.run(() -> rollouts
                .findEnded(ends.stream().map(Text::word).toList(), since)
                .stream()
                .map(Jid::new)
                .toList());
    }

    private List<String> unfinishedIn(Set<RolloutState> states) {
        return states.stream().allMatch(RolloutState::isFinished)
                ? List.of()
                : rollouts.findUnfinished().stream()
                        .filter(one -> one.hasPhases()
                                ? read(List.of(new Jid(one.id()))).stream()
                                        .anyMatch(view -> states.contains(view.state()))
                                : states.contains(Text.constant(RolloutState.class, one.state())
                                        .shownWith(one.latest())))
                        .map(RolloutRepository.Unfinished::id)
                        .toList();
    }

    /** The rollouts' rows are read first, so one that has ended is never shown with a batch from before that. */
    private List<RolloutView> read(List<Jid> ids) {
        List<String> keys = ids.stream().map(Jid::value).toList();
        List<RolloutEntity> rows = rollouts.findByIdInOrderByIdDesc(keys);
        Map<String, List<BatchView>> parts = batches.ofRollouts(ids).stream()
                .collect(Collectors.groupingBy(batch -> batch.requireRollout().value()));
        List<RolloutView.Approval> approvals = rollouts.findApprovals(keys);
        var views = new ArrayList<RolloutView>();
        for (RolloutEntity row : rows) {
            List<BatchView> own = parts.get(row.id());
            PhaseView.All phased = own != null && row.hasPhases()
                    ? phases.view(new Jid(row.id()), own).orElse(null)
                    : null;
            if (own != null && (phased != null || !row.hasPhases())) { // retention may have removed it just now

                Set<String> jids =
                        own.stream().map(batch -> batch.jid().value()).collect(Collectors.toSet());
                views.add(row.toView(
                        own,
                        phased,
                        approvals.stream()
                                .filter(one -> jids.contains(one.batch()))
                                .toList(),
                        () -> runs.count(own)));
            }
        }
        return views;
    }

    /** Some of its minions, phase by phase and in the order of their names' bytes. No standings means all. {@code after} is a {@link RolloutView#positionOf position}. */
    public Mono<List<MinionStanding>> minions(
            RolloutView rollout, Set<Standing> standings, @Nullable String after, int limit) {
        return database.run(
                () -> page(rollout, standings.isEmpty() ? EnumSet.allOf(Standing.class) : standings, after, limit));
    }

    /** Blocks. */
    List<MinionStanding> page(RolloutView rollout, Set<Standing> wanted, @Nullable String after, int limit) {
        if (Standing.count(rollout.counts(), wanted) == 0) {
            return List.of();
        }
        if (rollout.phased() == null) {
            return runs.page(rollout.batches(), wanted, after, limit);
        }
        String[] from = requireNonNullElse(after, "0/").split("/", 2);
        var page = new ArrayList<MinionStanding>();
        for (PhaseView phase : rollout.phases()) {
            int ahead = phase.phase().number() - Integer.parseInt(from[0]);
            if (ahead >= 0 && page.size() < limit && Standing.count(phase.counts(), wanted) > 0) {
                runs.page(phase.counted(), wanted, ahead == 0 ? from[1] : null, limit - page.size())
                        .forEach(minion -> page.add(phase.batches().isEmpty() ? minion.beforeItsPhase() : minion));
            }
        }
        return page;
    }

    /** All of them, read as the subscriber takes them. */
    public Flux<MinionStanding> minions(RolloutView rollout, Set<Standing> standings) {
        return minions(rollout, standings, null, PIECE)
                .expand(piece -> piece.size() < PIECE
                        ? Mono.empty()
                        : minions(rollout, standings, rollout.positionOf(piece.get(PIECE - 1)), PIECE))
                .concatMapIterable(piece -> piece, 1);
    }

    /** Its own lines and those of its batches, oldest first, from the submission on. */
    public Mono<List<RolloutLine>> history(RolloutView rollout) {
        BatchView first = rollout.first();
        var submitted = new RolloutLine(
                first.createdAt(),
                first.createdBy(),
                "submitted",
                "Submitted.",
                first.comment(),
                first.jid().value());
        String id = rollout.id().value();
        return database.run(
                () -> Stream.of(List.of(submitted), rollouts.findLinesOfBatches(id), rollouts.findOwnLines(id))
                        .flatMap(List::stream)
                        .sorted(Comparator.comparing(RolloutLine::at))
                        .toList());
    }

    /** Answers when the rollout meets the condition or, after {@code most} or when this replica stops, as it stands. */
    public Mono<RolloutView> await(Jid id, Predicate<RolloutView> condition, Duration most) {
        return batches.whenever(id, get(id))
                .filter(condition)
                .next()
                .timeout(Mono.firstWithSignal(Mono.delay(most), shutdown.begun()), get(id));
    }
}
