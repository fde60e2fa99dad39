package dev.saltbatch.pool;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.plan.PoolGroup;
import dev.saltbatch.batch.spec.PoolSpec;
import dev.saltbatch.batch.state.PoolCheck;
import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.batch.state.StoredPool;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what is wrong with a pool, now that its members are known. */
final class PoolWarnings {

    private static final int NAMED = 5;

    private PoolWarnings() {}

    /** Whether the owner has asked the members under this version, or has found that it cannot. */
    static boolean isChecked(StoredPool pool) {
        PoolCheck check = pool.check();
        return check != null
                && check.version() == pool.version()
                && (check.checkedAt() != null || check.problem() != null);
    }

    static Optional<String> of(StoredPool pool) {
        String name = "Pool " + pool.spec().name();
        if (!isChecked(pool)) {
            return Optional.of(name + " has not heard from its members yet. It holds them until it has.");
        }
        String problem = requireNonNull(pool.check()).problem();
        if (problem != null) {
            return Optional.of(name + " cannot be checked, so it holds every minion that may be a member. " + problem);
        }
        List<PoolMember> members =
                pool.members().stream().filter(PoolMember::counts).toList();
        if (members.isEmpty()) {
            return Optional.of(name + " matches no minion, so it protects nothing.");
        }
        return Stream.of(
                        aboutGrain(pool.spec(), members),
                        aboutLimit(pool.spec(), members),
                        aboutCheck(pool.spec(), members))
                .flatMap(Optional::stream)
                .reduce((first, second) -> first + " " + second);
    }

    private static Optional<String> aboutGrain(PoolSpec spec, List<PoolMember> members) {
        String grain = spec.groupBy();
        List<PoolMember> without =
                members.stream().filter(member -> "".equals(member.group())).toList();
        List<PoolMember> unknown =
                members.stream().filter(member -> member.group() == null).toList();
        if (grain != null && !unknown.isEmpty()) {
            return Optional.of("Pool " + spec.name() + " does not know the grain " + grain + " of " + names(unknown)
                    + ". Such a member counts as unavailable in every group, until it answers or is forgotten.");
        }
        if (grain == null || without.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                without.size() == members.size()
                        ? "No member of pool " + spec.name() + " has the grain " + grain
                                + ", so they all form one group."
                        : "In pool " + spec.name() + ", the members without the grain " + grain
                                + " form a group of their own: " + names(without) + ".");
    }

    private static Optional<String> aboutLimit(PoolSpec spec, List<PoolMember> members) {
        List<PoolGroup> groups = PoolGroup.allOf(spec, members);
        List<PoolGroup> shut =
                groups.stream().filter(group -> group.limit() == 0).toList();
        String limit = (spec.isMinimum() ? "min_available " : "max_unavailable ") + spec.share();
        if (!shut.isEmpty()) {
            return Optional.of(shut.get(0).title() + " would never let a member start: with "
                    + Text.minions(shut.get(0).size()) + ", " + limit + " leaves no room."
                    + (shut.size() > 1 ? " The same goes for " + (shut.size() - 1) + " more of its groups." : ""));
        }
        return !groups.isEmpty() && groups.stream().allMatch(group -> group.limit() >= group.size())
                ? Optional.of("Pool " + spec.name() + " protects nothing: " + limit
                        + " lets all its members be unavailable at once.")
                : Optional.empty();
    }

    private static Optional<String> aboutCheck(PoolSpec spec, List<PoolMember> members) {
        Set<PoolMember.State> ill = Set.of(PoolMember.State.UNHEALTHY, PoolMember.State.UNKNOWN);
        return members.stream().allMatch(member -> member.state().isTrouble())
                ? members.stream()
                        .filter(member -> ill.contains(member.state()))
                        .findFirst()
                        .map(member ->
                                "No member of pool " + spec.name() + " passes healthy, so check that it is right: "
                                        + member.id() + " " + member.predicate() + ".")
                : Optional.empty();
    }

    private static String names(List<PoolMember> members) {
        return members.stream().limit(NAMED).map(member -> member.id().value()).collect(Collectors.joining(", "))
                + (members.size() > NAMED ? " and " + (members.size() - NAMED) + " more" : "");
    }
}
