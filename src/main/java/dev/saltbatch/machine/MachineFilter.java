package dev.saltbatch.machine;

import dev.saltbatch.batch.model.Glob;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which machines to list.
 *
 * @param name a part of the name of the rollouts that count, in any letter case
 * @param anyCase whether {@code id} matches in any letter case too
 */
public record MachineFilter(
        @Nullable String name,
        @Nullable Instant noSuccessSince,
        @Nullable String master,
        @Nullable Glob id,
        boolean anyCase) {

    /** A machine that those rollouts have never targeted has had no success in them, so it is listed among those that are behind. */
    boolean needsPartInNamedRollout() {
        return name != null && noSuccessSince == null;
    }

    Predicate<Machine> byMasterAndId() {
        Predicate<String> matches = id == null ? any -> true : id.matcher(anyCase);
        return machine -> (master == null || master.equals(machine.master()))
                && matches.test(machine.id().value());
    }
}
