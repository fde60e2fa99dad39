package dev.saltbatch.batch.pool;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.PublishResult;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the group of members that have been dead ever since the pool was declared. The master has kept their grains, and its reply to a
 * publish for one value of the grain lists them. A minion whose grains it lacks is listed for every value or for none, and so stays without a group.
 */
final class GroupLookup {

    /** Salt reads the value as a pattern, and compares a list or a map otherwise than by its text. */
    private static final Pattern PLAIN = Pattern.compile("(?U)[\\w .,@/+=-]*");

    /** Whoever is listed for this value is listed for want of grains. */
    private static final String NOBODYS = "saltbatch-no-such-value";

    private final Pool pool;
    private final PoolCalls calls;

    /** The groups that each member is listed for so far. A new map stands for a new lookup. */
    private Map<Member, List<String>> found = new LinkedHashMap<>();

    private Set<String> groupsTried = Set.of();
    private int repliesAwaited;

    GroupLookup(Pool pool, PoolCalls calls) {
        this.pool = pool;
        this.calls = calls;
    }

    /** It is done again when a further group, or a further such member, shows up. */
    void begin(Set<MinionId> listed) {
        String grain = pool.spec().groupBy();
        List<Member> sought = pool.members().stream()
                .filter(member -> !member.confirmed
                        && member.group == null
                        && member.row().counts()
                        && listed.contains(member.id))
                .toList();
        Set<String> groups = pool.members().stream()
                .filter(member -> member.confirmed)
                .map(member -> requireNonNullElse(member.group, ""))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toCollection(TreeSet::new));
        if (grain == null
                || calls.master.syndic()
                || sought.isEmpty()
                || groups.isEmpty()
                || !groups.stream().allMatch(PLAIN.asMatchPredicate())
                || (found.keySet().containsAll(sought) && groupsTried.containsAll(groups))) {
            return;
        }
        groups.add(NOBODYS);
        var current = new LinkedHashMap<Member, List<String>>();
        sought.forEach(member -> current.put(member, new ArrayList<>()));
        found = current;
        groupsTried = groups;
        repliesAwaited = groups.size();
        groups.forEach(group -> calls.publish(
                Target.matching("grain", grain + ":" + group),
                Call.of(Call.PING),
                result -> replied(current, group, result)));
    }

    @SuppressWarnings("ReferenceEquality") // it tells one lookup from another
    private void replied(Map<Member, List<String>> lookup, String group, PublishResult result) {
        if (lookup != found) {
            return;
        }
        if (!(result instanceof PublishResult.Accepted accepted)) {
            abandon();
            return;
        }
        accepted.minions().stream()
                .map(pool::find)
                .map(found::get)
                .filter(Objects::nonNull)
                .forEach(groups -> groups.add(group));
        if (--repliesAwaited == 0) {
            found.forEach((member, groups) ->
                    place(member, groups.size() == 1 && !groups.contains(NOBODYS) ? groups.get(0) : null));
        }
    }

    private void place(Member member, @Nullable String group) {
        if (!member.confirmed) {
            pool.change(member, () -> member.group = group);
        }
    }

    void abandon() {
        found = new LinkedHashMap<>();
        repliesAwaited = 0;
    }

    boolean isDone() {
        return repliesAwaited == 0;
    }
}
