package dev.saltbatch.batch.pool;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.plan.PoolGroup;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.StoredBatch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One batch's dealings with the master's pools: the places that it holds, and the lines that it waits in. */
public final class PoolClaim {

    private static final int POOLS_NAMED = 3;

    /** What the pools say to a minion that is to start. */
    public enum Answer {
        ROOM,
        /** It waits in a line, and others may go ahead. */
        HELD,
        /** It is not known yet who is a member. That does not take long, so the order is kept. */
        NOT_YET
    }

    final Jid batch;
    private final Jid rollout;
    private final BatchSpec spec;
    private final PoolLedger ledger;
    private final Map<MinionId, PoolPlace> places = new LinkedHashMap<>();
    private final Set<PoolLine> lines = new LinkedHashSet<>();

    /** Since when it has waited for each line without being served. */
    private final Map<PoolLine, Long> tickets = new HashMap<>();

    private final List<MinionId> offered = new ArrayList<>();
    private final Map<Pool, Long> censusNeeded = new HashMap<>();
    private List<Pool> counting = List.of();
    private List<Pool> holding = List.of();

    /** The number of the next question when the batch began. */
    private long censusAsOf;

    PoolClaim(StoredBatch stored, PoolLedger ledger) {
        this.batch = stored.jid();
        this.rollout = stored.rollout();
        this.spec = stored.spec();
        this.ledger = ledger;
        poolsChanged();
    }

    void poolsChanged() {
        counting =
                ledger.pools().stream().filter(pool -> pool.spec().counts(spec)).toList();
        holding = counting.stream()
                .filter(pool ->
                        spec.controls().ignorePools() == null && pool.spec().concerns(spec))
                .toList();
        places.values().forEach(PoolPlace::askAnew);
        leaveLines();
    }

    boolean countsIn(Pool pool) {
        return counting.contains(pool);
    }

    /** Has the pools find their members while the batch pings its own. */
    public void prepare() {
        censusAsOf = censusAsOf == 0 ? ledger.calls.nextNumber() : censusAsOf;
        holding.forEach(this::wantCensus);
    }

    /** Returns the number of the oldest census of that pool which will do for this batch. */
    private long wantCensus(Pool pool) {
        long needed = censusNeeded.computeIfAbsent(pool, first -> pool.census.neededFor(censusAsOf));
        pool.census.want(needed);
        return needed;
    }

    /** Whether all members have been asked for their health since {@link #prepare}. If not, the batch is woken when they have. */
    public boolean awaitSurvey() {
        holding.forEach(pool -> pool.wantSurvey(censusAsOf));
        List<Pool> open = holding.stream()
                .filter(pool -> !pool.isSurveyedSince(censusAsOf) && pool.problem() == null)
                .toList();
        open.forEach(pool -> join(pool.line, null, false));
        return open.isEmpty();
    }

    /** Unless there is room, the batch is woken when that may have changed, and {@link #takeOffered} has the minion. */
    public Answer ask(MinionId minion) {
        for (Pool pool : holding) {
            if (!pool.spec().target().mayMatch(minion)) {
                continue;
            }
            Member member = pool.find(minion);
            long needed = wantCensus(pool);
            if (!pool.census.hasListedSince(needed)) {
                join(pool.line, minion, false);
                return pool.census.refusals.problem() == null ? Answer.NOT_YET : Answer.HELD;
            }
            if (member != null
                    && (pool.awaitsCensus(member) || !pool.census.isCompleteSince(needed) || pool.problem() != null)) {
                return join(pool.line, minion, false);
            }
        }
        List<Group> groups = groupsOf(minion);
        for (Group group : groups) {
            if (!group.hasRoomFor(requireNonNull(group.pool.find(minion)))) {
                group.pool.checks.lookAt(group);
                return join(group.line, minion, false);
            }
        }
        return places.containsKey(minion) ? Answer.ROOM : waitForTurn(minion, groups);
    }

    private Answer waitForTurn(MinionId minion, List<Group> groups) {
        long ticket =
                groups.stream().mapToLong(group -> ticketFor(group.line)).min().orElse(0);
        return groups.stream()
                .map(group -> group.line)
                .filter(line -> line.next()
                        .filter(first -> first.ticketFor(line) < ticket)
                        .isPresent())
                .findFirst()
                .map(line -> join(line, minion, true))
                .orElse(Answer.ROOM);
    }

    private List<Group> groupsOf(MinionId minion) {
        var groups = new ArrayList<Group>(0);
        for (Pool pool : holding) {
            Member member = pool.find(minion);
            if (member != null && member.group != null) {
                groups.add(pool.groupNamed(member.group));
            }
        }
        return groups;
    }

    private Answer join(PoolLine line, @Nullable MinionId minion, boolean yields) {
        lines.add(line);
        tickets.computeIfAbsent(line, first -> ledger.takeTicket());
        line.join(this, minion, yields);
        return Answer.HELD;
    }

    long ticketFor(PoolLine line) {
        return tickets.getOrDefault(line, Long.MAX_VALUE);
    }

    /** The batch is to ask again about the minions that waited in that line. It keeps its ticket. */
    void offer(PoolLine line) {
        lines.remove(line);
        offered.addAll(line.leave(this));
    }

    /** For a batch that could not start a minion anyway. */
    public void leaveLines() {
        List.copyOf(lines).forEach(this::offer);
    }

    public List<MinionId> takeOffered() {
        List<MinionId> taken = List.copyOf(offered);
        offered.clear();
        return taken;
    }

    void wake() {
        ledger.wake(batch);
    }

    public void take(MinionId minion) {
        places.put(minion, new PoolPlace(this, minion, ledger.calls));
        goToTheEnd(minion);
        changeMembers(minion, (pool, member) -> {});
    }

    /** It has had its turn in that minion's groups. */
    private void goToTheEnd(MinionId minion) {
        for (Group group : groupsOf(minion)) {
            tickets.computeIfPresent(group.line, (line, old) -> lines.contains(line) ? ledger.takeTicket() : null);
        }
    }

    public boolean hasPlace(MinionId minion) {
        return places.containsKey(minion);
    }

    /** Whether the job of a minion that has its place may be sent now. */
    public boolean isCleared(MinionId minion) {
        return holding.isEmpty() || requireNonNull(places.get(minion)).isCleared(groupsOf(minion));
    }

    public boolean isAsking() {
        return places.values().stream().anyMatch(PoolPlace::isAsking);
    }

    private Optional<PoolPlace> longestAsking() {
        return holding.isEmpty()
                ? Optional.empty()
                : places.values().stream().filter(PoolPlace::isAsking).min(Comparator.comparing(PoolPlace::slowAt));
    }

    public Optional<Instant> slowAnswersShownAt() {
        return longestAsking().map(PoolPlace::slowAt);
    }

    public @Nullable Reason whySlow() {
        return longestAsking()
                .filter(place -> ledger.calls.hasPassed(place.slowAt()))
                .map(PoolPlace::whyAsking)
                .orElse(null);
    }

    /** Gives up the place of a minion on which nothing has changed. */
    public void giveBack(MinionId minion) {
        if (dropPlace(minion)) {
            changeMembers(minion, (pool, member) -> {});
        }
    }

    /** Gives up the place of a minion that was worked on. It is not back before it has been shown to be. */
    public void worked(MinionId minion, MinionState outcome) {
        dropPlace(minion);
        goToTheEnd(minion);
        changeMembers(minion, (pool, member) -> {
            pool.checks.dropQuestionOf(member);
            pool.census.grainsMayHaveChanged();
            member.worked(batch, rollout, outcome, ledger.calls.now());
        });
    }

    private boolean dropPlace(MinionId minion) {
        PoolPlace place = places.remove(minion);
        if (place != null) {
            place.askAnew();
        }
        return place != null;
    }

    void giveAllBack() {
        List.copyOf(places.keySet()).forEach(this::giveBack);
    }

    public boolean hasPlaces() {
        return !places.isEmpty();
    }

    private void changeMembers(MinionId minion, BiConsumer<Pool, Member> change) {
        for (Pool pool : counting) {
            Member member = pool.find(minion);
            if (member != null) {
                pool.change(member, () -> change.accept(pool, member));
            }
        }
    }

    /** Whether any pool can hold one of its minions. */
    public boolean isBound() {
        return !holding.isEmpty();
    }

    /** Why no minion may start, member or not. */
    public @Nullable Reason obstacle() {
        return spec.dryRun() || spec.controls().ignorePools() != null ? null : ledger.obstacle();
    }

    /** Those with members in trouble come first. */
    private List<PoolLine.Hold> holds() {
        return lines.stream()
                .map(line -> line.hold.get())
                .sorted(Comparator.comparing(hold -> hold.troubled().isEmpty()))
                .toList();
    }

    /** Names the pools that it waits for, and the members that hold them. None if it waits for no pool. */
    public @Nullable Reason whyHeld() {
        List<PoolLine.Hold> holds = holds();
        String named = holds.stream()
                .limit(POOLS_NAMED)
                .map(hold -> hold.sentence().get())
                .collect(Collectors.joining(" "));
        return holds.isEmpty()
                ? null
                : Reason.Code.POOL.because(named
                        + (holds.size() > POOLS_NAMED
                                ? " " + (holds.size() - POOLS_NAMED) + " more groups are full."
                                : ""));
    }

    public List<String> poolsAwaited() {
        return holds().stream().map(PoolLine.Hold::pool).distinct().toList();
    }

    /** The members that hold it otherwise than by being at work. */
    public List<MinionId> troubledMembers() {
        return holds().stream()
                .flatMap(hold -> hold.troubled().stream())
                .distinct()
                .toList();
    }

    /** The groups of the pools that can hold it, as they are now. */
    public List<PoolGroup> groups() {
        return holding.stream().flatMap(Pool::views).toList();
    }
}
