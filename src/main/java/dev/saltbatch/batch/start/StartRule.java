package dev.saltbatch.batch.start;

import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.Reason;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rule of the {@link StartPolicy}. It answers with its reason, or with null if it has no objection. Most rules have only one of
 * these methods.
 */
interface StartRule {
    /** Why no minion may start now. */
    default @Nullable Reason objection() {
        return null;
    }

    /** Why that minion may not start now. One that never may is skipped: see {@link #isForGood}. */
    default @Nullable Reason objectionTo(Minion minion) {
        return null;
    }

    /** Comes before the questions. A rule that waiting cannot satisfy stops or pauses the batch here, through {@link Steering}. */
    default void check() {}

    /** A rule that counts slots also counts {@link MinionTable#holders} when it is made, since a batch can be taken up half way. */
    default void slotTaken(Minion minion) {}

    /** The minion has a {@link Minion#finishedAt} unless it gave the slot back unused. */
    default void slotFreed(Minion minion) {}

    /** No further slot can be granted for now. {@code whyIdle} is the objection that left one empty, if any. */
    default void windowFilled(@Nullable Reason whyIdle) {}

    static boolean isForGood(Reason objection) {
        return objection.code() == Reason.Code.FITS_NO_WINDOW;
    }

    static StartRule of(Supplier<@Nullable Reason> objection) {
        return new StartRule() {
            @Override
            public @Nullable Reason objection() {
                return objection.get();
            }
        };
    }
}
