package dev.saltbatch.batch.engine;

import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.MinionRecord;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The minions of a batch. Each reports every change of its own here, so the counts add up and no changed row is missed. */
final class MinionTable {
    private final Map<MinionId, Minion> minions = new LinkedHashMap<>();
    private final Map<MinionState, Integer> counts = new EnumMap<>(MinionState.class);
    private final Set<Minion> holders = new LinkedHashSet<>();
    private final Set<Minion> unsent = new LinkedHashSet<>();
    private final Set<Minion> untouched = new HashSet<>();
    private final Set<Minion> failing = new HashSet<>();
    private Set<Minion> changed = new LinkedHashSet<>();

    MinionTable(Counts stored, List<MinionRecord> records) {
        for (MinionState state : MinionState.values()) {
            counts.put(state, stored.of(state));
        }
        for (MinionRecord record : records) {
            var minion = new Minion(record, this);
            minions.put(minion.id(), minion);
            index(minion);
        }
    }

    @Nullable
    Minion find(MinionId id) {
        return minions.get(id);
    }

    /** The minion of that name, added as pinging if it is new. */
    Minion enrol(MinionId id) {
        return minions.computeIfAbsent(id, name -> {
            var minion = new Minion(name, this);
            counts.merge(minion.state(), 1, Integer::sum);
            changed.add(minion);
            return minion;
        });
    }

    void changed(Minion minion, MinionState previous) {
        if (previous != minion.state()) {
            counts.merge(previous, -1, Integer::sum);
            counts.merge(minion.state(), 1, Integer::sum);
        }
        index(minion);
        changed.add(minion);
    }

    private void index(Minion minion) {
        keepIf(minion.state() == MinionState.RUNNING, holders, minion);
        keepIf(minion.state() == MinionState.RUNNING && !minion.isAtWork(), unsent, minion);
        keepIf(minion.isUntouched(), untouched, minion);
        keepIf(minion.isFailing(), failing, minion);
    }

    private static void keepIf(boolean belongs, Set<Minion> set, Minion minion) {
        if (belongs) {
            set.add(minion);
        } else {
            set.remove(minion);
        }
    }

    int count(MinionState state) {
        return counts.getOrDefault(state, 0);
    }

    int untouchedCount() {
        return untouched.size();
    }

    int failingCount() {
        return failing.size();
    }

    Counts counts() {
        return Counts.from(this::count);
    }

    Collection<Minion> all() {
        return minions.values();
    }

    /** Walks the whole fleet: not for anything that happens with each return. */
    List<Minion> in(MinionState state) {
        return minions.values().stream()
                .filter(minion -> minion.state() == state)
                .toList();
    }

    List<Minion> holders() {
        return List.copyOf(holders);
    }

    /** Whether it has slots, and no job out in any. */
    boolean areAllHoldersUnsent() {
        return !holders.isEmpty() && unsent.size() == holders.size();
    }

    /** The holders whose next job has not been published. */
    List<Minion> unsent() {
        return List.copyOf(unsent);
    }

    List<MinionRecord> takeChanged() {
        if (changed.isEmpty()) {
            return List.of();
        }
        List<MinionRecord> records = changed.stream().map(Minion::toRecord).toList();
        changed = new LinkedHashSet<>(); // clearing would cost its largest size every time
        return records;
    }
}
