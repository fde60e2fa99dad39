package dev.saltbatch.machine;

import dev.saltbatch.batch.model.Jid;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ConcurrentLruCache;

/**
 * A replica's memory of which machines there are, and on which an ended rollout has succeeded. Without it, finding the few
 * machines that are behind would read every row of a large fleet each time. It only narrows a search: whatever is shown of a
 * machine is read anew. A set has one bit for each machine. Its methods block.
 */
final class MachineSets {
    private static final int NAMES = 16;
    static final int MOST_ROLLOUTS = 100;

    /** The machines of some batches, and the version in which each batch was read. */
    private record Members(BitSet machines, Map<Jid, Integer> read) {}

    /** A further batch makes it another key, since that may undo a success. */
    record Successes(CountedRollout rollout, Instant since) {
        /** All times before the rollout's start are one key. */
        static Successes of(CountedRollout rollout, Instant since) {
            return new Successes(rollout, since.isBefore(rollout.start()) ? Instant.MIN : since);
        }
    }

    private final MachineRows rows;
    private final NavigableMap<Machine, Integer> numbers = new TreeMap<>();
    private final Members known = new Members(new BitSet(), new HashMap<>());
    private final ConcurrentLruCache<String, Members> byName =
            new ConcurrentLruCache<>(NAMES, name -> new Members(new BitSet(), new HashMap<>()));
    private final ConcurrentLruCache<Successes, BitSet> successes =
            new ConcurrentLruCache<>(2 * MOST_ROLLOUTS, this::read);

    MachineSets(MachineRows rows) {
        this.rows = rows;
    }

    /** It forgets no machine, so it is replaced once retention has removed most of the batches that it has read. */
    synchronized boolean isOutdated(int storedBatches) {
        return known.read().size() > 2 * storedBatches;
    }

    /** A copy of the set that holds the machines of those batches: of all, or of those of that name. It may hold some whose batches have gone. */
    synchronized BitSet machinesOf(List<BatchOutline> batches, @Nullable String name) {
        Members members = name == null ? known : byName.get(name);
        List<BatchOutline> unread = batches.stream()
                .filter(batch -> !Objects.equals(members.read().get(batch.jid()), batch.versionOfMachines()))
                .toList();
        for (int from = 0; from < unread.size(); from += MOST_ROLLOUTS) {
            List<BatchOutline> some = unread.subList(from, Math.min(unread.size(), from + MOST_ROLLOUTS));
            rows.machinesOf(some, null).forEach(machine -> members.machines().set(numberOf(machine)));
            some.forEach(batch -> members.read().put(batch.jid(), batch.versionOfMachines()));
        }
        return (BitSet) members.machines().clone();
    }

    boolean holds(Successes wanted) {
        return successes.contains(wanted);
    }

    synchronized void takeOut(BitSet machines, Successes unwanted) {
        machines.andNot(successes.get(unwanted));
    }

    private BitSet read(Successes wanted) {
        var machines = new BitSet();
        rows.statusesIn(List.of(wanted.rollout()), null).stream()
                .filter(status -> status.hasSuccessSince(wanted.since()))
                .forEach(status -> machines.set(numberOf(status.machine())));
        return machines;
    }

    private int numberOf(Machine machine) {
        return numbers.computeIfAbsent(machine, added -> numbers.size());
    }

    /** The first of that set's machines that are wanted, in their order. */
    synchronized List<Machine> first(BitSet machines, Predicate<Machine> wanted, @Nullable Machine after, int most) {
        var found = new ArrayList<Machine>();
        for (var entry : (after == null ? numbers : numbers.tailMap(after, false)).entrySet()) {
            if (machines.get(entry.getValue()) && wanted.test(entry.getKey())) {
                found.add(entry.getKey());
            }
            if (found.size() == most) {
                break;
            }
        }
        return found;
    }
}
