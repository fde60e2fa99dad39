package dev.saltbatch.batch;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The order in which minions start. It is the same each time that a batch is taken up. */
public enum Order {
    NAME,
    GIVEN,
    SHUFFLE,
    /** By the time expected from earlier batches. A minion with none may be the slowest of all. */
    SLOWEST_FIRST;

    Comparator<Minion> of(StoredBatch batch) {
        Comparator<Minion> byName = Comparator.comparing(minion -> minion.id);
        return switch (this) {
            case NAME -> byName;
            case GIVEN -> asListed(batch.spec().target().names()).thenComparing(byName);
            case SHUFFLE -> shuffled(scatter(batch.jid().value().hashCode())).thenComparing(byName);
            case SLOWEST_FIRST ->
                Comparator.<Minion>comparingLong(
                                minion -> minion.expected == null ? Long.MIN_VALUE : -minion.expected.toMillis())
                        .thenComparing(byName);
        };
    }

    private static Comparator<Minion> asListed(List<MinionId> names) {
        Map<MinionId, Integer> places = new HashMap<>();
        names.forEach(name -> places.put(name, places.size()));
        return Comparator.comparingInt(minion -> places.getOrDefault(minion.id, 0));
    }

    private static Comparator<Minion> shuffled(long seed) {
        return Comparator.comparingLong(
                minion -> scatter(seed + minion.id.value().hashCode()));
    }

    private static long scatter(long seed) {
        return new SplittableRandom(seed).nextLong();
    }
}
