package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.Rollout;
import dev.saltbatch.batch.spec.WindowSize;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queue. It offers the first minion whose group has room and that no other batch is using. */
final class SlotQueue {
    private static final Reason GROUPS_FULL =
            Reason.Code.GROUP_LIMIT.because("Every waiting minion's group is at its limit.");
    private static final Reason IN_OTHER_BATCHES =
            Reason.Code.EXCLUSIVE.because("The next minions are at work in other batches.");

    private final class Group {
        final String name;
        final TreeSet<Minion> queue = new TreeSet<>(order);
        int busyElsewhere;
        int running;

        Group(String name) {
            this.name = name;
        }

        boolean hasRoom() {
            return !queue.isEmpty() && (limit == null || running < limit.outOf(context.answered()));
        }
    }

    private final BatchContext context;
    private final Comparator<Minion> order;
    private final @Nullable WindowSize limit;
    private final boolean inTurn;
    private final Map<String, Group> groups = new HashMap<>();
    private final TreeSet<Group> withRoom;
    private final Set<Minion> busyElsewhere = new HashSet<>();
    private @Nullable Group turn;

    SlotQueue(BatchContext context, Comparator<Minion> order, @Nullable String storedTurn) {
        Rollout.Groups grouping = context.spec.rollout().groups();
        this.context = context;
        this.order = order;
        this.limit = grouping == null ? null : grouping.limit();
        this.inTurn = grouping != null && grouping.inTurn();
        this.withRoom = new TreeSet<>(Comparator.comparing(group -> group.queue.first(), order));
        this.turn = storedTurn == null ? null : groups.computeIfAbsent(storedTurn, Group::new);
    }

    /** A group's place depends on its first minion, so it leaves the sorted set while it changes. */
    private void change(Minion minion, Consumer<Group> change) {
        Group group = groups.computeIfAbsent(requireNonNullElse(minion.group(), ""), Group::new);
        if (!group.queue.isEmpty()) {
            withRoom.remove(group);
        }
        change.accept(group);
        if (group.hasRoom()) {
            withRoom.add(group);
        }
    }

    void add(Minion minion) {
        change(minion, group -> group.queue.add(minion));
    }

    void remove(Minion minion) {
        boolean wasBusy = busyElsewhere.remove(minion);
        change(minion, group -> {
            group.queue.remove(minion);
            group.busyElsewhere -= wasBusy ? 1 : 0;
        });
    }

    void countRunning(Minion minion, int change) {
        change(minion, group -> group.running += change);
    }

    List<Minion> inOrder() {
        return context.minions.in(MinionState.QUEUED).stream().sorted(order).toList();
    }

    /** Group by group, which needs no sorting. */
    Stream<Minion> roughlyInOrder() {
        return Stream.concat(groups.values().stream().flatMap(group -> group.queue.stream()), busyElsewhere.stream());
    }

    /** Takes back the minions that other batches have finished with. */
    void refresh() {
        for (MinionId name : context.slotLedger.takeFreed(context.jid)) {
            Minion minion = context.minions.find(name);
            if (minion != null && busyElsewhere.contains(minion)) {
                remove(minion);
                add(minion);
            }
        }
    }

    /** The minion that would start next. It stays queued. */
    @Nullable
    Minion next() {
        for (Group group = nextGroup(); group != null; group = nextGroup()) {
            Minion minion = group.queue.first();
            Jid other = context.spec.rollout().exclusive() || context.isHost(minion)
                    ? context.slotLedger.awaitIfHeld(minion.id(), context.jid)
                    : null;
            if (other == null) {
                return minion;
            }
            remove(minion);
            busyElsewhere.add(minion);
            group.busyElsewhere++;
            if (minion.reason() == null) { // written once: it stays true however many other batches come first
                minion.explainWait(Reason.Code.EXCLUSIVE.because("It was at work in batch " + other
                        + " when its turn came. It starts once it is free and has a slot."));
            }
        }
        return null;
    }

    private @Nullable Group nextGroup() {
        Group first = withRoom.isEmpty() ? null : withRoom.first();
        if (!inTurn) {
            return first;
        }
        if (turn == null || turn.queue.size() + turn.busyElsewhere + turn.running == 0) {
            turn = first;
        }
        return turn != null && turn.hasRoom() ? turn : null;
    }

    /** Why {@link #next} offers nobody although minions are queued. */
    Reason whyNobody() {
        if (turn != null && turn.queue.isEmpty() && turn.busyElsewhere == 0) {
            String name = turn.name.isEmpty() ? "the minions without the grain" : "group " + turn.name;
            return Reason.Code.GROUP_TURN.because("Waiting for " + name + " to finish.");
        }
        boolean elsewhere =
                turn == null ? busyElsewhere.size() == context.minions.count(MinionState.QUEUED) : turn.queue.isEmpty();
        return elsewhere
                ? IN_OTHER_BATCHES
                : busyElsewhere.isEmpty()
                        ? GROUPS_FULL
                        : Reason.Code.GROUP_LIMIT.because(
                                "The waiting minions' groups are at their limit, or they are at work in other batches.");
    }

    @Nullable
    String turn() {
        return turn == null ? null : turn.name;
    }
}
