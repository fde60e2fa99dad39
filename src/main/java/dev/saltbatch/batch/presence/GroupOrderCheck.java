package dev.saltbatch.batch.presence;

import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.Controls;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a {@code group_order} that does not fit the groups which the ping has shown. */
public final class GroupOrderCheck {
    private GroupOrderCheck() {}

    /**
     * Groups that {@code group_order} does not name go first, so a slip of the finger would put the primary before its replicas.
     * A named group may well be absent, as in a retry. So only a name that is nearly that of a group counts as a mistake.
     */
    public static Optional<Reason> mistypedGroup(Controls.@Nullable Groups groups, MinionTable minions) {
        if (groups == null || groups.order() == null) {
            return Optional.empty();
        }
        List<String> order = groups.order();
        Set<String> found = minions.all().stream()
                .map(Minion::group)
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(TreeSet::new));
        if (found.isEmpty()) {
            return Optional.of(Reason.Code.NO_MATCH.because("No minion has the grain " + groups.grain()
                    + ", so group_order could not be kept. No minion is started."));
        }
        return order.stream()
                .filter(named -> !found.contains(named))
                .flatMap(
                        named -> found.stream()
                                .filter(group -> !order.contains(group) && isSlip(named, group))
                                .map(
                                        group -> Reason.Code.NO_MATCH.because(
                                                "group_order names " + named + ", but the minions' group is " + group
                                                        + ", which would go first. Correct the name, or name both. No minion is started.")))
                .findFirst();
    }

    /** Another letter case, one letter more, less or wrong, two letters swapped, or a grain that is a list. Racks r1 and r12 are not alike. */
    private static boolean isSlip(String named, String group) {
        String one = named.toLowerCase(Locale.ROOT);
        String other = group.toLowerCase(Locale.ROOT);
        return one.equals(other)
                || isOneLetterOff(one, other)
                || slipsOf(one).anyMatch(other::equals)
                || slipsOf(other).anyMatch(one::equals)
                || (other.startsWith("[")
                        && List.of(other.split("[\\[\\], ]+", -1)).contains(one));
    }

    /** Inside a word, since rack-a and rack-b are not alike. */
    private static boolean isOneLetterOff(String one, String other) {
        int at = Arrays.mismatch(one.toCharArray(), other.toCharArray());
        return one.length() == other.length()
                && at >= 1
                && at < one.length() - 1
                && one.substring(at + 1).equals(other.substring(at + 1))
                && (one.substring(at - 1, at + 2) + other.charAt(at)).chars().allMatch(Character::isLetter);
    }

    private static Stream<String> slipsOf(String name) {
        return IntStream.range(0, name.length())
                .filter(at -> Character.isLetter(name.charAt(at)))
                .boxed()
                .flatMap(at -> Stream.of(
                        new StringBuilder(name).deleteCharAt(at),
                        new StringBuilder(name).deleteCharAt(at).insert(Math.max(0, at - 1), name.charAt(at))))
                .map(StringBuilder::toString);
    }
}
