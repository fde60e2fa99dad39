package dev.saltbatch.batch;

import dev.saltbatch.batch.link.CallLedger;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.start.SlotLedger;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** What the batches of one master share. The random source only spreads retries. */
public record MasterContext(
        MasterProfile master,
        Supplier<Jid> freshJids,
        RandomGenerator random,
        SlotLedger slotLedger,
        CallLedger callLedger) {
    public MasterContext(MasterProfile master, Supplier<Jid> freshJids, RandomGenerator random) {
        this(
                master,
                freshJids,
                random,
                new SlotLedger(master.maxRunning()),
                new CallLedger(master.ssh().maxCalls()));
    }
}
