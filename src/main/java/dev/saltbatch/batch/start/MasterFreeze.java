package dev.saltbatch.batch.start;

import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.Restrictions;
import org.jspecify.annotations.Nullable;

/** No minion starts while the master is frozen. */
public final class MasterFreeze implements StartRule {
    private @Nullable Reason reason;

    /** Returns whether that has lifted a freeze. */
    public boolean obey(Restrictions current) {
        boolean wasFrozen = reason != null;
        reason = current.freeze() == null ? null : Reason.Code.FROZEN.because(current.freeze());
        return wasFrozen && reason == null;
    }

    @Override
    public @Nullable Reason objection() {
        return reason;
    }
}
