package dev.saltbatch.batch.minion;

import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The minions of a batch. Each reports every change of its own here, so the counts add up and no changed row is missed. */
public final class MinionTable {
    public final UnstoredRows unstored;
    final BatchSpec spec;
    final BatchTime time;
    private final Set<MinionId> executors;

    private final Map<MinionId, Minion> minions = new LinkedHashMap<>();
    private final Map<MinionState, Integer> counts = new EnumMap<>(MinionState.class);
    private final Set<Minion> holders = new LinkedHashSet<>();
    private final Set<Minion> unsent = new LinkedHashSet<>();
    private final Set<Minion> untouched = new HashSet<>();
    private final Set<Minion> failing = new HashSet<>();

    private @Nullable Instant startedAt;
    private int answered;
    private boolean hasBegunEarly;
    private boolean anyOutsideLimit;

    public MinionTable(BatchSpec spec, BatchStatus stored, List<MinionRecord> records, BatchTime time) {
        this.spec = spec;
        this.time = time;
        this.unstored = new UnstoredRows(stored.counts(), time);
        this.executors = spec.executors();
        this.startedAt = stored.startedAt();
        this.answered = stored.checkpoint().answered();
        this.hasBegunEarly = stored.checkpoint().hasBegunEarly();
        for (MinionState state : MinionState.values()) {
            counts.put(state, stored.counts().of(state));
        }
        for (MinionRecord record : records) {
            var minion = new Minion(record, this);
            minions.put(minion.id(), minion);
            index(minion);
        }
    }

    public @Nullable Minion find(MinionId id) {
        return minions.get(id);
    }

    /** Whether {@code limit_to} lets a minion count that the target names. */
    public boolean admits(MinionId id) {
        boolean admitted = spec.admits(id);
        anyOutsideLimit |= !admitted;
        return admitted;
    }

    /** Whether the target names minions, and a limit that other batches share has left none of them. */
    public boolean isPassedOver() {
        return minions.isEmpty() && anyOutsideLimit && spec.sharesLimit();
    }

    /** The minion of that name, added as pinging if it is new. */
    public Minion enrol(MinionId id) {
        return minions.computeIfAbsent(id, name -> {
            var minion = new Minion(
                    new MinionRecord(
                            name, MinionState.PINGING, null, null, null, false, null, null, null, null, null, false),
                    this);
            counts.merge(minion.state(), 1, Integer::sum);
            unstored.add(minion, null);
            return minion;
        });
    }

    void changed(Minion minion, MinionState previous) {
        if (previous != minion.state()) {
            counts.merge(previous, -1, Integer::sum);
            counts.merge(minion.state(), 1, Integer::sum);
        }
        if (hasBegunEarly && previous == MinionState.PINGING && minion.state() == MinionState.QUEUED) {
            answered++;
        }
        index(minion);
        unstored.add(minion, previous);
    }

    private void index(Minion minion) {
        keepIf(minion.state() == MinionState.RUNNING, holders, minion);
        keepIf(minion.state() == MinionState.RUNNING && !minion.isAtWork(), unsent, minion);
        keepIf(minion.isUntouched(), untouched, minion);
        keepIf(minion.course().isFailing(), failing, minion);
    }

    private static void keepIf(boolean belongs, Set<Minion> set, Minion minion) {
        if (belongs) {
            set.add(minion);
        } else {
            set.remove(minion);
        }
    }

    /** The queued minions are to run, while others may still answer the ping. */
    public void beginEarly() {
        start();
        hasBegunEarly = true;
        // With the times expected of them, so that the next owner has the same order.
        in(MinionState.PINGING).forEach(minion -> unstored.add(minion, MinionState.PINGING));
    }

    /** The ping is over, and the queued minions are to run. */
    public void start() {
        if (!hasBegunEarly) {
            startedAt = time.now();
            answered = count(MinionState.QUEUED);
        }
        hasBegunEarly = false;
    }

    /** Only until the ping is over. */
    public boolean hasBegunEarly() {
        return hasBegunEarly;
    }

    /** Whether the first ping is over. */
    public boolean areCounted() {
        return startedAt != null && !hasBegunEarly;
    }

    public @Nullable Instant startedAt() {
        return startedAt;
    }

    /** The base of every percentage. */
    public int answered() {
        return answered;
    }

    /** Whether any minion has yet to be sent its first step. One whose check or condition is at work does not count. */
    public boolean anyUnstarted() {
        return startedAt == null
                || count(MinionState.PINGING) + count(MinionState.QUEUED) + untouchedCount() > 0
                || unsent.stream().anyMatch(minion -> minion.course().isOnlyChecked());
    }

    /** The same, but such a minion counts. */
    public boolean anyToBegin() {
        return anyUnstarted()
                || holders.stream().anyMatch(minion -> !minion.course().hasBegun());
    }

    public int count(MinionState state) {
        return counts.getOrDefault(state, 0);
    }

    public int untouchedCount() {
        return untouched.size();
    }

    public int failingCount() {
        return failing.size();
    }

    public Counts counts() {
        return Counts.from(this::count);
    }

    public Collection<Minion> all() {
        return minions.values();
    }

    /** Walks the whole fleet: not for anything that happens with each return. */
    public List<Minion> in(MinionState state) {
        return minions.values().stream()
                .filter(minion -> minion.state() == state)
                .toList();
    }

    public List<Minion> holders() {
        return List.copyOf(holders);
    }

    /** The minions whose current jobs that minion runs, or may run. */
    public List<Minion> atWorkOn(MinionId worker) {
        Stream<Minion> candidates = executors.contains(worker) ? holders.stream() : Stream.ofNullable(find(worker));
        return candidates
                .filter(minion -> minion.isAtWork() && minion.job().worker().equals(worker))
                .toList();
    }

    /** Whether it has slots, and no job out in any. */
    public boolean areAllHoldersUnsent() {
        return !holders.isEmpty() && unsent.size() == holders.size();
    }

    /** The holders whose next job has not been published. */
    public List<Minion> unsent() {
        return List.copyOf(unsent);
    }
}
