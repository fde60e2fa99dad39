package dev.saltbatch.batch.plan;

import dev.saltbatch.batch.model.MinionId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The pools that a batch concerns, as they are at its preview.
 *
 * @param problems a sentence for each pool whose members cannot be asked
 */
public record PoolOutlook(List<PoolGroup> groups, List<String> problems) {

    private static final int GROUPS_NAMED = 10;
    private static final int LIMITS_NAMED = 3;

    /** Without the groups that have none of these minions. */
    PoolOutlook of(List<MinionId> minions) {
        Set<MinionId> own = groups.isEmpty() ? Set.of() : Set.copyOf(minions);
        return new PoolOutlook(
                groups.stream()
                        .filter(group -> group.members().stream().anyMatch(member -> own.contains(member.id())))
                        .toList(),
                problems);
    }

    List<String> notes(boolean areIgnored) {
        var notes = new ArrayList<>(areIgnored ? List.of() : problems);
        List<PoolGroup> full = groups.stream().filter(PoolGroup::isFull).toList();
        String outcome = areIgnored ? "this batch would take it further." : "its available members would wait.";
        full.stream()
                .limit(GROUPS_NAMED)
                .forEach(group -> notes.add(group.sentence() + " It is at its limit, and " + outcome));
        if (full.size() > GROUPS_NAMED) {
            notes.add(full.size() - GROUPS_NAMED + " more groups of pools are at their limit.");
        }
        if (!groups.isEmpty() && !areIgnored) {
            notes.add(groups.stream()
                            .limit(LIMITS_NAMED)
                            .map(group -> group.title() + " lets " + group.limit() + " of " + group.size()
                                    + " work at once. ")
                            .collect(Collectors.joining())
                    + (groups.size() > LIMITS_NAMED
                            ? groups.size() - LIMITS_NAMED + " more groups have their limits. "
                            : "")
                    + "So the order and the stages may differ from these.");
        }
        return notes;
    }
}
