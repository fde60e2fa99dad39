package dev.saltbatch.batch.plan;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.Pacing;
import dev.saltbatch.batch.spec.PoolSpec;
import dev.saltbatch.batch.state.PoolMember;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The members of a pool that share one limit: all of them, or those with one value of its grain.
 *
 * @param name null for a pool without {@code group_by}, and empty for the members that lack the grain
 * @param members with those whose group is unknown, which are in every group
 * @param size without those, and without the forgotten ones
 */
public record PoolGroup(String pool, @Nullable String name, List<PoolMember> members, int size, int limit) {

    private static final int MEMBERS_NAMED = 5;

    public static PoolGroup of(PoolSpec spec, String name, List<PoolMember> members) {
        int size = (int) members.stream()
                .filter(member -> member.counts() && member.group() != null)
                .count();
        return new PoolGroup(spec.name(), spec.groupBy() == null ? null : name, members, size, spec.limitOf(size));
    }

    /** In the order of their names. */
    public static List<PoolGroup> allOf(PoolSpec spec, List<PoolMember> members) {
        var byName = new TreeMap<String, List<PoolMember>>();
        members.stream()
                .map(PoolMember::group)
                .filter(Objects::nonNull)
                .forEach(name -> byName.put(name, new ArrayList<>()));
        for (PoolMember member : members) {
            (member.group() == null ? byName.values() : List.of(requireNonNull(byName.get(member.group()))))
                    .forEach(group -> group.add(member));
        }
        return byName.entrySet().stream()
                .map(group -> of(spec, group.getKey(), group.getValue()))
                .toList();
    }

    /** Those in trouble come first. */
    public List<PoolMember> unavailable() {
        return members.stream()
                .filter(PoolMember::isUnavailable)
                .sorted(Comparator.comparing((PoolMember member) -> member.state() == PoolMember.State.AT_WORK)
                        .thenComparing(PoolMember::id))
                .toList();
    }

    /** Whether no available member may start. */
    public boolean isFull() {
        return unavailable().size() >= limit;
    }

    public String title() {
        return "Pool " + pool
                + (name == null ? "" : name.isEmpty() ? " (members without the grain)" : " (group " + name + ")");
    }

    /** Says its limit, and which members use that up. */
    public String sentence() {
        List<PoolMember> away = unavailable();
        String named = away.stream()
                .limit(MEMBERS_NAMED)
                .map(member -> member.id() + " " + member.predicate())
                .collect(Collectors.joining("; "));
        String more = away.size() > MEMBERS_NAMED ? "; and " + (away.size() - MEMBERS_NAMED) + " more" : "";
        return title() + " may have " + (limit == 0 ? "none" : limit) + " of " + size + " unavailable"
                + (away.isEmpty() ? "." : ": " + named + more + ".")
                + (limit == 0 ? " It needs more members that count, or another limit." : "");
    }

    /**
     * How long its limit makes a batch take. {@code remaining} has the milliseconds that each of the batch's minions still needs.
     * A full pool counts as if it had room for one.
     */
    public Duration timeFor(Map<MinionId, Long> remaining, Pacing pacing) {
        Map<Boolean, List<PoolMember>> own =
                members.stream().collect(Collectors.partitioningBy(member -> remaining.containsKey(member.id())));
        long lost = requireNonNull(own.get(false)).stream()
                .filter(member -> member.isUnavailable() && member.state() != PoolMember.State.AT_WORK)
                .count();
        var schedule = new DurationModel(pacing, false);
        requireNonNull(own.get(true))
                .forEach(member ->
                        schedule.start(requireNonNull(remaining.get(member.id())), (int) Math.max(1, limit - lost)));
        return schedule.length();
    }
}
