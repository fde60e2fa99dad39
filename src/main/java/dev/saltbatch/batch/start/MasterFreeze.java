package dev.saltbatch.batch.start;

import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.Restrictions;
import org.jspecify.annotations.Nullable;

/** No minion starts while the master is frozen, except for a call through the gateway that only reads. */
public final class MasterFreeze implements StartRule {
    private final boolean applies;
    private @Nullable Reason reason;

    MasterFreeze(boolean applies) {
        this.applies = applies;
    }

    /** Returns whether that has lifted a freeze. */
    public boolean obey(Restrictions current) {
        boolean wasFrozen = reason != null;
        reason = !applies || current.freeze() == null ? null : Reason.Code.FROZEN.because(current.freeze());
        return wasFrozen && reason == null;
    }

    @Override
    public @Nullable Reason objection() {
        return reason;
    }
}
