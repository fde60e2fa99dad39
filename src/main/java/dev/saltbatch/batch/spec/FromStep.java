package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.MinionId;
import java.util.Map;

/**
 * The step at which minions begin, by its number. One past the last means that only {@code always} is left.
 *
 * @param byMinion for those that do not begin at {@code usual}
 */
public record FromStep(int usual, Map<String, Integer> byMinion) {
    public int of(MinionId minion) {
        return byMinion.getOrDefault(minion.value(), usual);
    }
}
