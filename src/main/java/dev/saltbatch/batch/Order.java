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
    SHUFFLE;

    Comparator<MinionId> of(StoredBatch batch) {
        Comparator<MinionId> first = switch (this) {
            case NAME -> Comparator.naturalOrder();
            case GIVEN -> asListed(batch.spec().target().names());
            case SHUFFLE ->
                Comparator.comparingLong(name -> scatter(
                        scatter(batch.jid().value().hashCode()) + name.value().hashCode()));
        };
        return first.thenComparing(Comparator.naturalOrder());
    }

    private static Comparator<MinionId> asListed(List<MinionId> names) {
        Map<MinionId, Integer> places = new HashMap<>();
        names.forEach(name -> places.put(name, places.size()));
        return Comparator.comparingInt(name -> places.getOrDefault(name, 0));
    }

    private static long scatter(long seed) {
        return new SplittableRandom(seed).nextLong();
    }
}
