package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The minions that a rollout may have left drained.
 *
 * @param minions the first of them
 * @param hasCleanup whether a retry with {@code cleanup} would run anything
 */
public record Drained(List<MinionId> minions, boolean hasCleanup) {
    public static final Drained NOBODY = new Drained(List.of(), false);

    private static final int MOST_KEPT = 100;
    private static final int MOST_NAMED = 5;

    static Drained of(Stream<MinionId> minions, boolean hasCleanup) {
        return new Drained(minions.distinct().limit(MOST_KEPT).toList(), hasCleanup);
    }

    static Drained together(List<Drained> all) {
        return of(
                all.stream().flatMap(some -> some.minions.stream()),
                all.stream().anyMatch(Drained::hasCleanup));
    }

    /** The verdict, which now begins with these minions. */
    RolloutVerdict saidFirst(RolloutVerdict verdict) {
        Reason reason = verdict.reason();
        if (minions.isEmpty() || reason == null) {
            return verdict;
        }

        String remedy = hasCleanup
                ? "A retry with cleanup runs just the clean-up that is not known to have run. "
                : "Check that by hand. ";
        return new RolloutVerdict(
                verdict.state(), reason.code().because(names() + " may still be drained. " + remedy + reason.text()));
    }

    /** The same while a later batch is at work. That may have put them back, which is known only when it has ended. */
    public @Nullable Reason saidBefore(@Nullable Reason ofWork) {
        return minions.isEmpty() || ofWork == null
                ? ofWork
                : ofWork.code().because("An earlier batch may have left " + names() + " drained. " + ofWork.text());
    }

    private String names() {
        return minions.stream().limit(MOST_NAMED).map(MinionId::value).collect(Collectors.joining(", "))
                + (minions.size() > MOST_NAMED ? " and others" : "");
    }
}
