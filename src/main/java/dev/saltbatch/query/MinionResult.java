package dev.saltbatch.query;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A minion, with its attempts that have a record, in order. */
public record MinionResult(MinionView minion, List<AttemptView> attempts) {
    /** The attempt whose return is the minion's. */
    public @Nullable AttemptView attempt() {
        return deciding(minion, attempts).orElse(null);
    }

    /** Of the minion's attempts in order, the latest that is not part of a clean-up after its outcome was decided. */
    public static Optional<AttemptView> deciding(MinionView minion, List<AttemptView> attempts) {
        return attempts.stream()
                .filter(attempt -> minion.step() == null || attempt.step() <= minion.step())
                .reduce((earlier, later) -> later);
    }
}
