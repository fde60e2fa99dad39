package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The order in which minions start. It is the same each time that a batch is taken up. */
public enum Order {
    NAME,
    GIVEN,
    SHUFFLE,
    /** By the time expected from earlier batches. A minion with none may be the slowest of all. */
    SLOWEST_FIRST;

    /** Compares minions of that batch, in whatever form the caller has them. */
    <M> Comparator<M> comparator(
            Jid batch, Target target, Function<M, MinionId> id, Function<M, @Nullable Duration> expected) {
        Comparator<M> byName = Comparator.comparing(id);
        return switch (this) {
            case NAME -> byName;
            case GIVEN -> Comparator.comparing(id, asListed(target.names())).thenComparing(byName);
            case SHUFFLE ->
                Comparator.comparing(id, shuffled(scatter(batch.value().hashCode())))
                        .thenComparing(byName);
            case SLOWEST_FIRST ->
                Comparator.<M>comparingLong(minion -> {
                            Duration time = expected.apply(minion);
                            return time == null ? Long.MIN_VALUE : -time.toMillis();
                        })
                        .thenComparing(byName);
        };
    }

    private static Comparator<MinionId> asListed(List<MinionId> names) {
        Map<MinionId, Integer> places = new HashMap<>();
        names.forEach(name -> places.put(name, places.size()));
        return Comparator.comparingInt(name -> places.getOrDefault(name, 0));
    }

    private static Comparator<MinionId> shuffled(long seed) {
        return Comparator.comparingLong(name -> scatter(seed + name.value().hashCode()));
    }

    private static long scatter(long seed) {
        return new SplittableRandom(seed).nextLong();
    }
}
