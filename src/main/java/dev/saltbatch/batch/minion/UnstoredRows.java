package dev.saltbatch.batch.minion;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.time.BatchTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The minions that have changed since they were last stored. A large fleet's rows are held back for a while in its first ping, so that each
 * is written once, with its answer. Then they are stored in pieces, between which the master's other batches have their turns. Nothing is
 * lost if the service stops meanwhile, since the next owner pings anew.
 */
public final class UnstoredRows {
    public static final int PIECE = 2000;
    private static final Duration HELD_PER_MINION = Duration.ofNanos(60_000);

    private final BatchTime time;
    private final Map<MinionState, Integer> storedCounts = new EnumMap<>(MinionState.class);

    /** With the state that its row has, if it has one. */
    private Map<Minion, Optional<MinionState>> changed = new LinkedHashMap<>();

    private @Nullable Instant heldUntil;

    UnstoredRows(Counts stored, BatchTime time) {
        this.time = time;
        Stream.of(MinionState.values()).forEach(state -> storedCounts.put(state, stored.of(state)));
        time.wakeAt(
                () -> Stream.ofNullable(time.hasPassed(heldUntil) ? time.now().plusMillis(1) : heldUntil));
    }

    void add(Minion minion, @Nullable MinionState previous) {
        changed.putIfAbsent(minion, Optional.ofNullable(previous));
    }

    /** Says that the ping is over. Returns whether pieces have yet to be stored before the batch starts. */
    public boolean storePieces() {
        heldUntil = time.now();
        return changed.size() > PIECE;
    }

    public List<MinionRecord> take(boolean isInFirstPing) {
        if (!isInFirstPing || changed.size() <= PIECE) {
            heldUntil = null;
            return takeFirst(changed.size());
        }
        heldUntil = requireNonNullElse(heldUntil, time.now().plus(HELD_PER_MINION.multipliedBy(changed.size())));
        return takeFirst(time.hasPassed(heldUntil) ? PIECE : 0);
    }

    private List<MinionRecord> takeFirst(int count) {
        var records = new ArrayList<MinionRecord>(count);
        for (var rows = changed.entrySet().iterator(); records.size() < count; rows.remove()) {
            var row = rows.next();
            row.getValue().ifPresent(state -> storedCounts.merge(state, -1, Integer::sum));
            storedCounts.merge(row.getKey().state(), 1, Integer::sum);
            records.add(row.getKey().toRecord());
        }
        if (count > 0 && changed.isEmpty()) {
            changed = new LinkedHashMap<>(); // its table would keep its largest size
        }
        return records;
    }

    /** Of the rows, once those that have been taken are written. */
    public Counts storedCounts() {
        return Counts.from(state -> storedCounts.getOrDefault(state, 0));
    }
}
