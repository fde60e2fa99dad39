package dev.saltbatch.definition;

import dev.saltbatch.salt.format.SecretMask;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds for the items of an edited list the stored ones that they were made from, so that a secret follows its step when steps are moved, added or removed. */
final class MaskedItems {
    /** Each edited item with a mask is compared with each other one. With more than this, none is paired. */
    private static final int MOST_EDITED = 200;

    private record Pair(int given, int shown, long likeness) {
        boolean competesWith(Pair other) {
            return !equals(other) && likeness == other.likeness && (given == other.given || shown == other.shown);
        }
    }

    private MaskedItems() {}

    /** For each place in {@code given} that has a mask, its place in {@code shown}. None is used twice, and an item that is in doubt has none. */
    static Map<Integer, Integer> pair(List<?> given, List<?> shown) {
        boolean sameLength = given.size() == shown.size();
        var places = new HashMap<Integer, Integer>();
        masked(given)
                .filter(at -> sameLength && Objects.equals(given.get(at), shown.get(at)))
                .forEach(at -> places.put(at, at));
        List<Integer> edited =
                masked(given).filter(at -> !places.containsKey(at)).toList();
        List<Integer> unpaired =
                masked(shown).filter(at -> !places.containsKey(at)).toList();
        if (Math.max(edited.size(), unpaired.size()) > MOST_EDITED) {
            return places;
        }
        var pairs = new ArrayList<Pair>();
        edited.forEach(at -> unpaired.forEach(
                from -> // staying in its place only breaks a tie
                pairs.add(new Pair(
                        at,
                        from,
                        2 * likenessOfItems(given.get(at), shown.get(from))
                                + (sameLength && at.equals(from) ? 1 : 0)))));
        while (!pairs.isEmpty()) {
            Pair best = Collections.max(pairs, Comparator.comparingLong(Pair::likeness));
            if (pairs.stream().noneMatch(best::competesWith)) {
                places.put(best.given(), best.shown());
            }
            pairs.removeIf(pair -> pair.given() == best.given() || pair.shown() == best.shown());
        }
        return places;
    }

    private static Stream<Integer> masked(List<?> items) {
        return IntStream.range(0, items.size())
                .filter(at -> String.valueOf(items.get(at)).contains(SecretMask.MASK))
                .boxed();
    }

    /** A phase is known by its name, even if another has its steps now. */
    private static long likenessOfItems(@Nullable Object one, @Nullable Object other) {
        boolean sameName = one instanceof Map<?, ?> map
                && other instanceof Map<?, ?> others
                && map.get("name") instanceof String name
                && name.equals(others.get("name"));
        return likeness(one, other) + (sameName ? 1L << 40 : 0);
    }

    /** How many values they have in the same places. A step's name outweighs all others. */
    private static long likeness(@Nullable Object one, @Nullable Object other) {
        if (one instanceof Map<?, ?> map && other instanceof Map<?, ?> others) {
            return map.entrySet().stream()
                    .mapToLong(entry -> likeness(entry.getValue(), others.get(entry.getKey()))
                            * (entry.getKey().equals("name") && map.containsKey("fun") ? 1_000_000 : 1))
                    .sum();
        }
        if (one instanceof List<?> list && other instanceof List<?> others) {
            return IntStream.range(0, Math.min(list.size(), others.size()))
                    .mapToLong(at -> likeness(list.get(at), others.get(at)))
                    .sum();
        }
        return one != null && one.equals(other) ? 1 : 0;
    }
}
