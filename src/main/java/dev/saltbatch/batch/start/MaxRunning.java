package dev.saltbatch.batch.start;

import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import org.jspecify.annotations.Nullable;

/** The batches of a master share its {@code max-running}. To ask is to join the line, so this is the last rule. */
record MaxRunning(Jid batch, SlotLedger ledger) implements StartRule {
    private static final Reason FULL =
            Reason.Code.MAX_RUNNING.because("The master's max-running is reached; its slots are shared among batches.");

    @Override
    public @Nullable Reason objectionTo(Minion minion) {
        return ledger.hasRoomFor(batch) ? null : FULL;
    }

    @Override
    public void windowFilled(@Nullable Reason whyIdle) {
        if (!FULL.equals(whyIdle)) {
            ledger.leaveLine(batch);
        }
    }
}
