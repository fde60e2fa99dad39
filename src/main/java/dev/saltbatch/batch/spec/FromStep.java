package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.MinionId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The step at which minions begin, by its number. One past the last means that only {@code always} is left.
 *
 * @param byMinion for those that do not begin at {@code usual}
 * @param cleanups set if the batch runs nothing but what these minions are owed; no request can ask for that
 */
public record FromStep(
        int usual, Map<String, Integer> byMinion, @Nullable Map<String, OwedCleanup> cleanups) {
    public int of(MinionId minion) {
        return byMinion.getOrDefault(minion.value(), usual);
    }
}
