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
    private static final int MOST_READ = 200;
    private static final int MOST_SHOWN = 10;
    private static final Set<RolloutState> FAILED =
            Set.of(RolloutState.FAILED, RolloutState.ROLLED_BACK, RolloutState.ROLLBACK_FAILED);

    /** {@code rest} is the address of a list that has the {@code more} that are not shown. */
    public record Group(String title, String css, List<Item> items, int more, String rest) {
        static Group of(String title, String css, List<Item> first, int all, String rest) {
            List<Item> shown = first.stream().limit(MOST_SHOWN).toList();
            return new Group(title, css, shown, all - shown.size(), rest);
        }
    }

    /** A rollout with the machines that it has {@code left}, or else a {@code schedule}. One that is to run has the time {@code at}. */
    public record Item(
            @Nullable ShownRollout rollout,
            LeftMachines.@Nullable Left left,
            @Nullable String schedule,
            @Nullable Instant at) {
        static Item of(RolloutView rollout) {
            return new Item(new ShownRollout(rollout), null, null, null);
        }
    }

    private final RolloutQueries rollouts;
    private final Schedules schedules;
    private final InstantSource clock;

    /** It may read many minions, so all readers share it for twenty times as long as it took. */
    private final Mono<List<LeftMachines.Left>> leftMachines;

    Needs(RolloutQueries rollouts, Schedules schedules, LeftMachines machines, InstantSource clock) {
        this.rollouts = rollouts;
        this.schedules = schedules;
        this.clock = clock;
        this.leftMachines = Mono.defer(() -> machines.since(clock.instant().minus(BACK)))
                .elapsed()
                .cache(read -> Duration.ofMillis(20 * read.getT1()), error -> Duration.ZERO, () -> Duration.ZERO)
                .map(read -> read.getT2());
    }

    /** The groups that have anything, the most pressing first. */
    Mono<List<Group>> of(Account caller) {
        return leftMachines
                .flatMapMany(left -> Flux.concat(
                        paused(caller),
                        machines(
                                "May be left drained",
                                "failed",
                                left.stream().filter(LeftMachines.Left::drained).toList()),
                        failed(),
                        machines(
                                "Left behind",
                                "down",
                                left.stream().filter(some -> !some.drained()).toList()),
                        soon()))
                .filter(group -> !group.items().isEmpty())
                .collectList();
    }

    private Mono<List<RolloutView>> inStates(RolloutState... states) {
        return rollouts.list(
                new RolloutFilter(BatchFilter.ALL, Set.of(states), null, null, Map.of(), null), null, MOST_READ);
    }

    private Flux<Group> paused(Account caller) {
        Predicate<RolloutView> mayApprove = rollout -> rollout.latest().status().awaitsApproval()
                && rollout.latest().whyNotApprover(caller).isEmpty();
        return inStates(RolloutState.PAUSED)
                .flatMapMany(all -> Flux.just(
                        pausedGroup("For your approval", all.stream().filter(mayApprove)),
                        pausedGroup("Paused", all.stream().filter(mayApprove.negate()))));
    }

    private static Group pausedGroup(String title, Stream<RolloutView> rollouts) {
        List<Item> items = rollouts.map(Item::of).toList();
        return Group.of(title, "paused", items, items.size(), "/?state=paused");
    }

    private Mono<Group> failed() {
        return rollouts.endedAs(FAILED, clock.instant().minus(BACK))
                .flatMap(ids -> rollouts.getAll(ids.stream().limit(MOST_SHOWN).toList())
                        .map(first -> Group.of(
                                "Failed in the last 7 days",
                                "failed",
                                first.stream().map(Item::of).toList(),
                                ids.size(),
                                "/?part=Ended")));
    }

    private Mono<Group> machines(String title, String css, List<LeftMachines.Left> all) {
        Map<Jid, LeftMachines.Left> first =
                all.stream().limit(MOST_SHOWN).collect(Collectors.toMap(LeftMachines.Left::rollout, left -> left));
        return rollouts.getAll(List.copyOf(first.keySet()))
                .map(found -> found.stream()
                        .map(rollout -> new Item(new ShownRollout(rollout), first.get(rollout.id()), null, null))
                        .toList())
                .map(items -> Group.of(title, css, items, all.size(), "/?part=Ended"));
    }

    private Mono<Group> soon() {
        Instant until = clock.instant().plus(AHEAD);
        return Mono.zip(
                inStates(RolloutState.SCHEDULED, RolloutState.RUNNING),
                schedules.firingBefore(until),
                (waiting, firings) -> {
                    List<Item> items = Stream.concat(
                                    waiting.stream()
                                            .flatMap(rollout -> startOf(rollout)
                                                    .filter(until::isAfter)
                                                    .map(at -> new Item(new ShownRollout(rollout), null, null, at))
                                                    .stream()),
                                    firings.stream().map(next -> new Item(null, null, next.schedule(), next.at())))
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
