package dev.saltbatch.batch.start;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.pool.PoolClaim;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.spec.WindowSize;
import dev.saltbatch.batch.state.StoredBatch;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queue. It offers the first minion whose group has room, that a peer reaches, that no other batch is using and that no pool holds, unless {@code order: given} or
 * {@code group_order} forbids it to go ahead of another.
 */
public final class SlotQueue implements StartRule {
    private static final Reason GROUPS_FULL =
            Reason.Code.GROUP_LIMIT.because("Every waiting minion's group is at its limit.");
    private static final Reason IN_OTHER_BATCHES =
            Reason.Code.EXCLUSIVE.because("The next minions are at work in other batches.");

    private static final Reason FULL_OR_IN_OTHER_BATCHES = Reason.Code.GROUP_LIMIT.because(
            "The waiting minions' groups are at their limit, or they are at work in other batches.");
    static final Reason POOL_WAS_FULL =
            Reason.Code.POOL.because("Its pool had no room when its turn came. It starts once there is.");
    private static final Reason IN_GIVEN_ORDER =
            Reason.Code.GROUP_LIMIT.because("The next minion's group is at its limit, and the order is given.");

    private final class Group {
        final String name;
        final TreeSet<Minion> queue = new TreeSet<>(order);
        int setAside;
        int running;

        Group(String name) {
            this.name = name;
        }

        boolean hasRoom() {
            return !queue.isEmpty() && (limit == null || running < limit.outOf(minions.answered()));
        }
    }

    private final Jid batch;
    private final Controls controls;
    private final MinionTable minions;
    private final SlotLedger ledger;
    private final PoolClaim pools;
    private final CutOffMinions cutOff;
    private final boolean undoes;
    private final Comparator<Minion> order;
    private final @Nullable WindowSize limit;
    private final boolean inTurn;
    private final Map<String, Group> groups = new HashMap<>();
    private final TreeSet<Group> withRoom;

    /** Queued minions that wait for another batch, a pool or a peer. */
    private final Set<Minion> setAside = new LinkedHashSet<>();

    private final boolean orderBinds;

    /** Every queued minion, kept only where none may be overtaken. */
    private final @Nullable TreeSet<Minion> waiting;

    private final Map<Integer, Integer> runningByRank = new HashMap<>();
    private @Nullable Minion next;
    private @Nullable Group turn;

    SlotQueue(StoredBatch stored, MinionTable minions, SlotLedger ledger, PoolClaim pools, CutOffMinions cutOff) {
        this.cutOff = cutOff;
        this.pools = pools;
        this.undoes = stored.kind() == BatchKind.ROLLBACK;
        this.minions = minions;
        this.ledger = ledger;
        BatchSpec spec = stored.spec();
        String storedTurn = stored.status().checkpoint().turn();
        this.batch = stored.jid();
        this.controls = spec.controls();
        Controls.Groups grouping = controls.groups();
        this.order = spec.order(batch, Minion::id, Minion::expected, Minion::group);
        this.limit = grouping == null ? null : grouping.limit();
        this.inTurn = grouping != null && grouping.inTurn();
        this.orderBinds = spec.orderBinds();
        this.waiting = orderBinds || (grouping != null && grouping.order() != null) ? new TreeSet<>(order) : null;
        this.withRoom = new TreeSet<>(Comparator.comparing(group -> group.queue.first(), order));
        this.turn = storedTurn == null ? null : groups.computeIfAbsent(storedTurn, Group::new);
        for (Minion minion : minions.all()) {
            if (minion.state() == MinionState.RUNNING) {
                countRunning(minion, 1);
            } else if (minion.state() == MinionState.QUEUED) {
                if (minion.reason() != null) {
                    minion.explainWait(null); // whether another batch still has it is found out anew
                }
                add(minion);
            }
        }
    }

    /** A group's place depends on its first minion, so it leaves the sorted set while it changes. */
    private void change(Minion minion, Consumer<Group> change) {
        Group group = groupOf(minion);
        if (!group.queue.isEmpty()) {
            withRoom.remove(group);
        }
        change.accept(group);
        if (group.hasRoom()) {
            withRoom.add(group);
        }
    }

    private Group groupOf(Minion minion) {
        return groups.computeIfAbsent(requireNonNullElse(minion.group(), ""), Group::new);
    }

    private int rankOf(Group group) {
        Controls.Groups grouping = controls.groups();
        return grouping == null ? 0 : grouping.rankOf(group.name);
    }

    void add(Minion minion) {
        if (waiting != null) {
            waiting.add(minion);
        }
        change(minion, group -> group.queue.add(minion));
    }

    void remove(Minion minion) {
        if (waiting != null) {
            waiting.remove(minion);
        }
        boolean wasAside = setAside.remove(minion);
        change(minion, group -> {
            group.queue.remove(minion);
            group.setAside -= wasAside ? 1 : 0;
        });
    }

    @Override
    public void slotTaken(Minion minion) {
        countRunning(minion, 1);
    }

    @Override
    public void slotFreed(Minion minion) {
        countRunning(minion, -1);
    }

    private void countRunning(Minion minion, int change) {
        change(minion, group -> group.running += change);
        runningByRank.merge(rankOf(groupOf(minion)), change, (count, more) -> count + more == 0 ? null : count + more);
    }

    List<Minion> inOrder() {
        return minions.in(MinionState.QUEUED).stream().sorted(order).toList();
    }

    /** Group by group, which needs no sorting. */
    Stream<Minion> roughlyInOrder() {
        return Stream.concat(groups.values().stream().flatMap(group -> group.queue.stream()), setAside.stream());
    }

    /** Takes back the minions that other batches have finished with, those whose pool has changed, and those that a peer has reached. */
    void refresh() {
        for (MinionId name : Stream.of(ledger.takeFreed(batch), pools.takeOffered(), cutOff.takeReached())
                .<MinionId>flatMap(Collection::stream)
                .toList()) {
            Minion minion = minions.find(name);
            if (minion != null && setAside.contains(minion)) {
                remove(minion);
                add(minion);
            }
        }
    }

    /** The minion whose turn it is, once {@link #objection} has found none. It stays queued. */
    Minion next() {
        return requireNonNull(next);
    }

    @Override
    public @Nullable Reason objection() {
        Reason objection = findNext();
        if (objection == null || objection.equals(PoolRule.FINDING_MEMBERS) || setAside.isEmpty()) {
            return objection;
        }
        next = undoes && minions.count(MinionState.RUNNING) == 0 ? brokenMember() : null;
        boolean isForSetAside = objection.equals(IN_OTHER_BATCHES) || objection.equals(FULL_OR_IN_OTHER_BATCHES);
        return next != null
                ? null
                : isForSetAside
                        ? requireNonNullElse(pools.whyHeld(), requireNonNullElse(cutOff.whyHeld(), objection))
                        : objection;
    }

    /** A rollback's order gives way to a member that holds the pool, since only its own rollback may mend it. */
    private @Nullable Minion brokenMember() {
        return pools.troubledMembers().stream()
                .map(minions::find)
                .filter(minion -> minion != null && minion.state() == MinionState.QUEUED)
                .filter(minion -> !cutOff.holds(minion)
                        && userOf(minion) == null
                        && pools.ask(minion.id()) == PoolClaim.Answer.ROOM)
                .findFirst()
                .orElse(null);
    }

    private @Nullable Jid userOf(Minion minion) {
        return controls.exclusive() || minion.isHost() ? ledger.awaitIfHeld(minion.id(), batch) : null;
    }

    private @Nullable Reason findNext() {
        next = null;
        for (Group group = nextGroup(); group != null; group = nextGroup()) {
            Minion minion = group.queue.first();
            Reason wait = whyItMustWait(minion, group);
            if (wait != null) {
                return wait;
            }
            boolean isCutOff = cutOff.holds(minion);
            Jid other = isCutOff ? null : userOf(minion);
            PoolClaim.Answer answer = other == null && !isCutOff ? pools.ask(minion.id()) : PoolClaim.Answer.HELD;
            if (answer != PoolClaim.Answer.HELD) {
                next = answer == PoolClaim.Answer.ROOM ? minion : null;
                return next == null ? PoolRule.FINDING_MEMBERS : null;
            }
            change(minion, its -> its.queue.remove(minion));
            setAside.add(minion);
            group.setAside++;
            if (minion.reason() == null) { // written once: it stays true however many other batches come first
                minion.explainWait(
                        isCutOff
                                ? CutOffMinions.WAS_CUT_OFF
                                : other == null
                                        ? POOL_WAS_FULL
                                        : Reason.Code.EXCLUSIVE.because("It was in use by batch " + other
                                                + " when its turn came. It starts once it is free and has a slot."));
            }
        }
        return whyNobody();
    }

    private @Nullable Reason whyItMustWait(Minion minion, Group group) {
        if (waiting == null) {
            return null;
        }
        Minion first = waiting.first();
        boolean earlierGroup = rankOf(groupOf(first)) < rankOf(group);
        if (earlierGroup || (orderBinds && !inTurn && !first.equals(minion))) {
            return setAside.contains(first) ? IN_OTHER_BATCHES : earlierGroup ? turnOf(groupOf(first)) : IN_GIVEN_ORDER;
        }
        if (orderBinds && inTurn && group.setAside > 0) {
            return IN_OTHER_BATCHES;
        }
        return runningByRank.keySet().stream().allMatch(rank -> rank == rankOf(group))
                ? null
                : Reason.Code.GROUP_TURN.because("Waiting for the groups that are at work to finish.");
    }

    private @Nullable Group nextGroup() {
        Group first = withRoom.isEmpty() ? null : withRoom.first();
        if (!inTurn) {
            return first;
        }
        if (turn == null
                || turn.queue.size() + turn.setAside + turn.running == 0
                || (first != null
                        && turn.running == 0
                        && rankOf(first) < rankOf(turn))) { // a minion has joined an earlier group
            turn = first;
        }
        return turn != null && turn.hasRoom() ? turn : null;
    }

    private Reason whyNobody() {
        if (turn != null && turn.queue.isEmpty() && turn.setAside == 0) {
            return turnOf(turn);
        }
        boolean elsewhere = turn == null ? setAside.size() == minions.count(MinionState.QUEUED) : turn.queue.isEmpty();
        return elsewhere ? IN_OTHER_BATCHES : setAside.isEmpty() ? GROUPS_FULL : FULL_OR_IN_OTHER_BATCHES;
    }

    private static Reason turnOf(Group group) {
        String name = group.name.isEmpty() ? "the minions without the grain" : "group " + group.name;
        return Reason.Code.GROUP_TURN.because("Waiting for " + name + " to finish.");
    }

    Comparator<Minion> order() {
        return order;
    }

    boolean orderBinds() {
        return orderBinds;
    }

    public @Nullable String turn() {
        return turn == null ? null : turn.name;
    }
}
