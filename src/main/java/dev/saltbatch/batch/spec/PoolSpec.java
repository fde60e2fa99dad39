package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Target;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pool as it was declared, with every default filled in.
 *
 * @param groupBy each value of this grain is a pool of its own
 * @param share how many members may be unavailable, or with {@code isMinimum} how many must stay available
 * @param healthy none if the answer to a ping will do
 * @param exceptFunctions each may end in {@code *}
 */
public record PoolSpec(
        String name,
        Target target,
        @Nullable String groupBy,
        Share share,
        boolean isMinimum,
        @Nullable Step healthy,
        Duration healthyTimeout,
        List<String> exceptFunctions) {

    /** How many of that many members may be unavailable. A share is rounded to the safe side. */
    public int limitOf(int members) {
        return isMinimum ? Math.max(0, members - share.roundedUpOutOf(members)) : share.outOf(members);
    }

    /** Whether that batch's minions are unavailable while they have their slots. */
    public boolean counts(BatchSpec batch) {
        return !batch.dryRun()
                && !batch.gatewayTerms().onlyReads()
                && !batch.steps().stream().allMatch(this::excepts);
    }

    /** False only if it surely counts none of that batch's minions. */
    public boolean concerns(BatchSpec batch) {
        return counts(batch) && target.mayOverlap(batch.target());
    }

    private boolean excepts(Step step) {
        return step.place().kind() == Place.Kind.CHECK
                || (!step.restarts() && step.call().functions().stream().allMatch(this::excepts));
    }

    private boolean excepts(String function) {
        return exceptFunctions.stream()
                .anyMatch(pattern -> pattern.endsWith("*")
                        ? function.startsWith(pattern.substring(0, pattern.length() - 1))
                        : function.equals(pattern));
    }

    /** The question for who the members are. */
    public Call census() {
        return groupBy == null ? Call.of(Call.PING) : Call.of("grains.get", groupBy);
    }

    public Call healthCheck() {
        return healthy == null ? Call.of(Call.PING) : healthy.call();
    }

    /** Never the check, which may be secret. */
    @Override
    public String toString() {
        return name;
    }
}
