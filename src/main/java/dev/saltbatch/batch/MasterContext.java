package dev.saltbatch.batch;

import dev.saltbatch.batch.link.CallLedger;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.master.Routes;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.pool.PoolLedger;
import dev.saltbatch.batch.start.SlotLedger;
import dev.saltbatch.batch.state.StoredBatch;
import java.util.List;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What the batches of one master share. The random source only spreads retries. */
public record MasterContext(
        MasterProfile master,
        Supplier<Jid> freshJids,
        RandomGenerator random,
        SlotLedger slotLedger,
        PoolLedger poolLedger,
        CallLedger callLedger,
        Routes routes) {
    public MasterContext(MasterProfile master, List<String> peers, Supplier<Jid> freshJids, RandomGenerator random) {
        this(
                master,
                freshJids,
                random,
                new SlotLedger(master.maxRunning()),
                new PoolLedger(master, freshJids, random),
                new CallLedger(master.ssh().maxCalls()),
                new Routes(peers));
    }

    /** For a batch that may turn out not to run: its running minions count all the same. */
    public void holdAsStored(StoredBatch batch) {
        slotLedger.holdAsStored(batch);
        poolLedger.holdAsStored(batch);
    }

    /** A batch that can now go on because of what others did. Advancing it removes the cause. */
    public @Nullable Jid nextToWake() {
        Jid batch = slotLedger.nextToWake();
        return batch != null ? batch : poolLedger.nextToWake();
    }

    /** For a batch that is not in memory. */
    public void stopWaking(Jid batch) {
        slotLedger.stopWaking(batch);
        poolLedger.stopWaking(batch);
    }
}
