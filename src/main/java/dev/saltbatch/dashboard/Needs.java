package dev.saltbatch.dashboard;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.machine.LeftMachines;
import dev.saltbatch.query.BatchFilter;
import dev.saltbatch.rollout.RolloutFilter;
import dev.saltbatch.rollout.RolloutQueries;
import dev.saltbatch.rollout.RolloutView;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.schedule.Schedules;
import dev.saltbatch.security.Account;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Works out the top of the first page: what waits for a person, what has gone wrong, and what is about to run. */
@Component
class Needs {
    private static final Duration BACK = Duration.ofDays(7);
    private static final Duration AHEAD = Duration.ofHours(24);
    private static final int MOST_SHOWN = 10;
    private static final Set<RolloutState> FAILED =
            Set.of(RolloutState.FAILED, RolloutState.ROLLED_BACK, RolloutState.ROLLBACK_FAILED);

    /** Only the groups that have anything, the most pressing first. Some are as they were at {@code readAt}. */
    public record Shown(List<Group> groups, Instant readAt) {}

    /** {@code rest} is the address of a list that has the {@code more} that are not shown. */
    public record Group(String title, String css, List<Item> items, int more, String rest) {
        static Group of(String title, String css, List<Item> first, int all, String rest) {
            List<Item> shown = first.stream().limit(MOST_SHOWN).toList();
            return new Group(title, css, shown, all - shown.size(), rest);
        }
    }

    /** A rollout, or else a schedule. It has a time {@code at}, a {@code text} or the machines that it has {@code left}. */
    public record Item(
            @Nullable ShownRollout rollout,
            @Nullable String schedule,
            @Nullable Instant at,
            @Nullable String text,
            LeftMachines.@Nullable Left left) {
        static Item of(RolloutView rollout) {
            return new Item(new ShownRollout(rollout), null, null, Reason.textOf(rollout.reason()), null);
        }
    }

    private final RolloutQueries rollouts;
    private final Schedules schedules;
    private final LeftMachines machines;

    /** The groups that are the same for every reader. They may take many rows, so they are kept for twenty times as long as they took. */
    private final Mono<Shown> shared;

    Needs(RolloutQueries rollouts, Schedules schedules, LeftMachines machines, InstantSource clock) {
        this.rollouts = rollouts;
        this.schedules = schedules;
        this.machines = machines;
        this.shared = Mono.defer(() -> readShared(clock.instant()))
                .elapsed()
                .cache(read -> Duration.ofMillis(20 * read.getT1()), error -> Duration.ZERO, () -> Duration.ZERO)
                .map(read -> read.getT2());
    }

    Mono<Shown> of(Account caller) {
        Predicate<RolloutView> mayApprove = rollout ->
                rollout.awaitsApproval() && rollout.whyNotApprover(caller).isEmpty();
        return Mono.zip(
                inStates(RolloutState.PAUSED),
                shared,
                (paused, others) -> new Shown(
                        Stream.concat(
                                        Stream.of(
                                                paused(
                                                        "For your approval",
                                                        paused.stream().filter(mayApprove)),
                                                paused("Paused", paused.stream().filter(mayApprove.negate()))),
                                        others.groups().stream())
                                .filter(group -> !group.items().isEmpty())
                                .toList(),
                        others.readAt()));
    }

    private Mono<Shown> readShared(Instant now) {
        return machines.since(now.minus(BACK))
                .flatMapMany(left -> Flux.concat(
                        left(
                                "May be left drained",
                                "failed",
                                left.stream().filter(LeftMachines.Left::drained).toList()),
                        heldByPools(),
                        failed(now.minus(BACK)),
                        missed(now.minus(BACK)),
                        left(
                                "Left behind",
                                "down",
                                left.stream().filter(some -> !some.drained()).toList()),
                        soon(now.plus(AHEAD))))
                .collectList()
                .map(groups -> new Shown(groups, now));
    }

    /** The limit on unfinished batches bounds these. */
    private Mono<List<RolloutView>> inStates(RolloutState... states) {
        return rollouts.list(
                new RolloutFilter(BatchFilter.ALL, Set.of(states), null, null, Map.of(), null),
                null,
                Integer.MAX_VALUE);
    }

    private static Group paused(String title, Stream<RolloutView> rollouts) {
        List<Item> items = rollouts.map(Item::of).toList();
        return Group.of(title, "paused", items, items.size(), "/?state=paused");
    }

    /** Those whose wait has lasted long enough to be in their history. */
    private Mono<Group> heldByPools() {
        return inStates(RolloutState.RUNNING, RolloutState.ROLLING_BACK)
                .map(all -> all.stream()
                        .filter(rollout -> rollout.unfinished().stream()
                                .map(batch -> batch.status().checkpoint().pools())
                                .anyMatch(pools -> pools != null && pools.isTold()))
                        .map(Item::of)
                        .toList())
                .map(items -> Group.of("Held by a pool", "paused", items, items.size(), "/pools"));
    }

    private Mono<Group> failed(Instant since) {
        return rollouts.endedAs(FAILED, since)
                .flatMap(ids -> rollouts.getAll(ids.stream().limit(MOST_SHOWN).toList())
                        .map(first -> Group.of(
                                "Failed in the last 7 days",
                                "failed",
                                first.stream().map(Item::of).toList(),
                                ids.size(),
                                "/?part=Ended")));
    }

    private Mono<Group> missed(Instant since) {
        return schedules
                .missedSince(since)
                .map(all -> all.stream()
                        .map(firing -> new Item(null, firing.schedule(), firing.at(), firing.text(), null))
                        .toList())
                .map(items -> Group.of("Schedules that launched nothing", "failed", items, items.size(), "/schedules"));
    }

    private Mono<Group> left(String title, String css, List<LeftMachines.Left> all) {
        Map<Jid, LeftMachines.Left> first =
                all.stream().limit(MOST_SHOWN).collect(Collectors.toMap(LeftMachines.Left::rollout, left -> left));
        return rollouts.getAll(List.copyOf(first.keySet()))
                .map(found -> found.stream()
                        .map(rollout -> new Item(new ShownRollout(rollout), null, null, null, first.get(rollout.id())))
                        .toList())
                .map(items -> Group.of(title, css, items, all.size(), "/?part=Ended"));
    }

    private Mono<Group> soon(Instant until) {
        return Mono.zip(
                inStates(RolloutState.SCHEDULED, RolloutState.RUNNING),
                schedules.firingBefore(until),
                (waiting, firings) -> {
                    List<Item> items = Stream.concat(
                                    waiting.stream()
                                            .flatMap(rollout -> startOf(rollout)
                                                    .filter(until::isAfter)
                                                    .map(at ->
                                                            new Item(new ShownRollout(rollout), null, at, null, null))
                                                    .stream()),
                                    firings.stream()
                                            .map(next -> new Item(null, next.schedule(), next.at(), null, null)))
                            .sorted(Comparator.comparing(item -> requireNonNull(item.at())))
                            .toList();
                    return Group.of(
                            "In the next 24 hours",
                            "scheduled",
                            items,
                            items.size(),
                            firings.size() > MOST_SHOWN ? "/schedules" : "/?state=scheduled");
                });
    }

    /** When it starts or goes on, if it waits for a time. */
    private static Optional<Instant> startOf(RolloutView rollout) {
        Reason reason = rollout.reason();
        return reason == null
                ? Optional.empty()
                : switch (reason.code()) {
                    case NOT_BEFORE -> TimesInText.first(reason.text());
                    case OUTSIDE_WINDOW ->
                        Optional.ofNullable(rollout.latest().status().nextOpening());
                    default -> Optional.empty();
                };
    }
}
