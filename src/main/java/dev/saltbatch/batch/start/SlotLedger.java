package dev.saltbatch.batch.start;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.StoredBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The slots that all batches hold on one master, and the executors that they use. A batch uses its executors while it holds any slot,
 * since a restart between a drain and its undoing does as much harm as one during either. The exception is a parked batch: its minions
 * have slots, but all wait before their first real job, and it leaves them and its executors to others. Only a parked batch waits with a slot, and only for one that is not, so no two can
 * deadlock.
 */
public final class SlotLedger {
    private final int maxRunning;
    private final Map<Jid, Set<MinionId>> byBatch = new HashMap<>();
    private final Map<MinionId, List<Jid>> byMinion = new HashMap<>();
    private final Map<Jid, Set<MinionId>> executorsInUse = new HashMap<>();
    private final Map<MinionId, List<Jid>> byExecutor = new HashMap<>();
    private final Set<Jid> parked = new HashSet<>();

    /** The batches that wait because of an executor, each with the question whether it still must. */
    private final Map<Jid, Supplier<@Nullable Reason>> awaitedExecutors = new LinkedHashMap<>();

    private final Map<MinionId, Set<Jid>> awaited = new HashMap<>();
    private final Map<Jid, List<MinionId>> freed = new LinkedHashMap<>();

    /** Minions that have become free, and are offered to the batches that wait for them, one batch at a time. */
    private final Deque<MinionId> offered = new ArrayDeque<>();

    /** The batches that wait for room under {@code max-running}, longest first. */
    private final Set<Jid> line = new LinkedHashSet<>();

    private int running;

    public SlotLedger(int maxRunning) {
        this.maxRunning = maxRunning;
    }

    public void take(Jid batch, MinionId minion, Set<MinionId> executors) {
        if (executorsInUse.putIfAbsent(batch, executors) == null) {
            executors.forEach(executor -> byExecutor
                    .computeIfAbsent(executor, key -> new ArrayList<>(1))
                    .add(batch));
        }
        byBatch.computeIfAbsent(batch, key -> new HashSet<>()).add(minion);
        byMinion.computeIfAbsent(minion, key -> new ArrayList<>(1)).add(batch);
        running++;
        line.remove(batch);
    }

    public void free(Jid batch, MinionId minion) {
        removeFrom(byBatch, batch, minion);
        removeFrom(byMinion, minion, batch);
        running--;
        offer(minion);
        if (!byBatch.containsKey(batch)) {
            parked.remove(batch);
            for (MinionId executor : requireNonNull(executorsInUse.remove(batch))) {
                removeFrom(byExecutor, executor, batch);
                offer(executor);
            }
        }
    }

    public void park(Jid batch) {
        parked.add(batch);
        requireNonNull(executorsInUse.get(batch)).forEach(this::offer);
        requireNonNull(byBatch.get(batch)).forEach(this::offer);
    }

    /** The batch says anew what it waits for. */
    public void unpark(Jid batch) {
        parked.remove(batch);
        awaitedExecutors.remove(batch);
    }

    public boolean isParked(Jid batch) {
        return parked.contains(batch);
    }

    private void offer(MinionId minion) {
        if (awaited.containsKey(minion)) {
            offered.add(minion);
        }
    }

    private static <K, V> void removeFrom(Map<K, ? extends Collection<V>> map, K key, V value) {
        Collection<V> values = requireNonNull(map.get(key));
        values.remove(value);
        if (values.isEmpty()) {
            map.remove(key);
        }
    }

    /** For a batch that is taken up again: its stored rows say what it holds. */
    public void freeAll(Jid batch) {
        List.copyOf(byBatch.getOrDefault(batch, Set.of())).forEach(minion -> free(batch, minion));
    }

    /** For a batch that cannot be run: its running minions count all the same. */
    public void holdAsStored(StoredBatch batch) {
        freeAll(batch.jid());
        Set<MinionId> executors = batch.spec().executors();
        batch.minions().stream()
                .filter(minion -> minion.state() == MinionState.RUNNING)
                .forEach(minion -> take(batch.jid(), minion.id(), executors));
    }

    public List<Jid> holdersOf(MinionId minion) {
        return List.copyOf(byMinion.getOrDefault(minion, List.of()));
    }

    /** Returns a batch that holds the minion or uses it as an executor, if any; {@code batch} is then woken when that changes. */
    public @Nullable Jid awaitIfHeld(MinionId minion, Jid batch) {
        Jid other = anotherUsing(minion, batch).orElse(null);
        if (other != null) {
            awaited.computeIfAbsent(minion, key -> new LinkedHashSet<>()).add(batch);
        }
        return other;
    }

    private Optional<Jid> anotherUsing(MinionId minion, Jid batch) {
        return anotherAtWork(byMinion, minion, batch).or(() -> anotherAtWork(byExecutor, minion, batch));
    }

    private boolean isAtWork(Map<MinionId, List<Jid>> batches, MinionId minion) {
        return !parked.containsAll(batches.getOrDefault(minion, List.of()));
    }

    private Optional<Jid> anotherAtWork(Map<MinionId, List<Jid>> batches, MinionId minion, Jid batch) {
        return batches.getOrDefault(minion, List.of()).stream()
                .filter(other -> !other.equals(batch) && !isParked(other))
                .findFirst();
    }

    /** Returns why the batch may not use its executors for a further minion, if so; it is then woken when that changes. */
    public @Nullable Reason awaitExecutors(Jid batch, Set<MinionId> executors) {
        return await(
                batch,
                () -> whyExecutorsAreBusy(batch, executors)
                        .or(() -> whyMakeWay(batch, executors))
                        .orElse(null));
    }

    /** The same for a batch whose minions have slots and have not begun. While it was parked, others may have taken up either role. */
    public @Nullable Reason awaitFirstJobs(Jid batch, Set<MinionId> executors) {
        return await(
                batch,
                () -> whyExecutorsAreBusy(batch, executors)
                        .or(() -> whyMinionsAreBusy(batch))
                        .orElse(null));
    }

    private @Nullable Reason await(Jid batch, Supplier<@Nullable Reason> question) {
        Reason busy = question.get();
        if (busy != null) {
            awaitedExecutors.put(batch, question);
        }
        return busy;
    }

    private Optional<Reason> whyExecutorsAreBusy(Jid batch, Set<MinionId> executors) {
        return executors.stream()
                .flatMap(executor -> anotherAtWork(byMinion, executor, batch).stream()
                        .map(holder -> Reason.Code.EXCLUSIVE.because(
                                "The executor " + executor + " is at work in batch " + holder + ".")))
                .findFirst();
    }

    private Optional<Reason> whyMinionsAreBusy(Jid batch) {
        return byBatch.getOrDefault(batch, Set.of()).stream()
                .flatMap(minion -> anotherUsing(minion, batch).stream()
                        .map(other -> Reason.Code.EXCLUSIVE.because(minion + " is in use by batch " + other + ".")))
                .findFirst();
    }

    /** An executor's only user makes way for a batch that waits for it. Otherwise that one would wait for the whole batch. */
    private Optional<Reason> whyMakeWay(Jid batch, Set<MinionId> executors) {
        return executors.stream()
                .filter(executor -> anotherAtWork(byExecutor, executor, batch).isEmpty())
                .flatMap(executor -> waitersFor(executor)
                        .map(waiter -> Reason.Code.EXCLUSIVE.because("Making way for batch " + waiter
                                + ", which waits to work on the executor " + executor + ".")))
                .findFirst();
    }

    private Stream<Jid> waitersFor(MinionId minion) {
        return Stream.concat(
                awaited.getOrDefault(minion, Set.of()).stream(),
                holdersOf(minion).stream().filter(holder -> isParked(holder) && awaitedExecutors.containsKey(holder)));
    }

    public List<MinionId> takeFreed(Jid batch) {
        return requireNonNullElse(freed.remove(batch), List.of());
    }

    /** Whether the batch may take a slot now. If not, it is in line for one. */
    public boolean hasRoomFor(Jid batch) {
        line.add(batch);
        return batch.equals(firstInLine());
    }

    /** Room goes to the batch that holds the fewest slots, so a large batch cannot starve a small one. */
    private @Nullable Jid firstInLine() {
        return running >= maxRunning || line.isEmpty()
                ? null
                : Collections.min(
                        line,
                        Comparator.comparingInt(
                                batch -> byBatch.getOrDefault(batch, Set.of()).size()));
    }

    public void leaveLine(Jid batch) {
        line.remove(batch);
    }

    /** For a batch that is not in memory. Its minions keep their slots. */
    public void stopWaking(Jid batch) {
        line.remove(batch);
        freed.remove(batch);
        awaitedExecutors.remove(batch);
    }

    /** A batch that can now go on because of what others did. Advancing it removes the cause. */
    public @Nullable Jid nextToWake() {
        while (freed.isEmpty() && !offered.isEmpty()) {
            MinionId minion = offered.element();
            Set<Jid> waiters = awaited.get(minion);
            if (waiters == null || isAtWork(byMinion, minion) || isAtWork(byExecutor, minion)) {
                offered.remove();
            } else {
                Jid longestWaiting = waiters.iterator().next();
                removeFrom(awaited, minion, longestWaiting);
                freed.put(longestWaiting, List.of(minion));
            }
        }
        if (!freed.isEmpty()) {
            return freed.keySet().iterator().next();
        }
        for (Map.Entry<Jid, Supplier<@Nullable Reason>> waiter : awaitedExecutors.entrySet()) {
            if (waiter.getValue().get() == null) {
                Jid batch = waiter.getKey();
                awaitedExecutors.remove(batch);
                return batch;
            }
        }
        return firstInLine();
    }
}
