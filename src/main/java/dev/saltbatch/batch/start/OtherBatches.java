package dev.saltbatch.batch.start;

import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.StoredBatch;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps the batch's slots in the master's {@link SlotLedger}, and makes it wait for minions and executors that others use. */
final class OtherBatches implements StartRule {
    private final Jid batch;
    private final Set<MinionId> executors;
    private final boolean exclusive;
    private final MinionTable minions;
    private final SlotLedger ledger;
    private @Nullable Reason otherFirst;

    OtherBatches(StoredBatch stored, MinionTable minions, SlotLedger ledger) {
        this.minions = minions;
        this.ledger = ledger;
        this.batch = stored.jid();
        this.executors = stored.spec().executors();
        this.exclusive = stored.spec().controls().exclusive();
        ledger.holdAsStored(stored);
    }

    @Override
    public @Nullable Reason objection() {
        return otherFirst;
    }

    @Nullable
    Reason awaitExecutors() {
        return exclusive ? ledger.awaitExecutors(batch, executors) : null;
    }

    @Override
    public void slotTaken(Minion minion) {
        ledger.take(batch, minion.id(), executors);
    }

    @Override
    public void slotFreed(Minion minion) {
        ledger.free(batch, minion.id());
    }

    void unpark() {
        ledger.unpark(batch);
        otherFirst = null;
    }

    /** A batch that has drained nobody, and waits, leaves its minions and executors to others. So it asks for them again before it goes on. */
    void parkIfAllWait(Predicate<Minion> isHeld, Consumer<Minion> hold) {
        List<Minion> waiting = minions.areAllHoldersUnsent() ? minions.unsent() : List.of();
        if (waiting.isEmpty()
                || !waiting.stream().allMatch(minion -> minion.course().isOnlyChecked())) {
            return;
        }
        boolean held = waiting.stream().allMatch(isHeld);
        if (!held && (exclusive || waiting.stream().anyMatch(Minion::isHost))) {
            otherFirst = ledger.awaitFirstJobs(batch, executors);
        }
        if (held || otherFirst != null) {
            ledger.park(batch);
        }
        if (otherFirst != null) {
            waiting.forEach(hold);
        }
    }
}
