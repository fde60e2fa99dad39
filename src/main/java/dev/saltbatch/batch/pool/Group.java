package dev.saltbatch.batch.pool;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.plan.PoolGroup;
import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.batch.state.PoolMember.State;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The members of a pool that share one limit. It says whether one of them may start. */
final class Group {

    final Pool pool;
    final String name;
    final Set<Member> members = new LinkedHashSet<>();
    final PoolLine line;

    /** The places whose minions wait for the others' answers. */
    final Set<PoolPlace> asking = new LinkedHashSet<>();

    private @Nullable Count count;

    /** Worked out once after each change, since every queued member asks. */
    private record Count(int limit, Set<MinionId> unavailable, int atWork, boolean anyAvailable, int notBackOrDown) {}

    Group(Pool pool, String name) {
        this.pool = pool;
        this.name = name;
        this.line = new PoolLine(pool.ledger.withOffers, this::hold);
    }

    /** Those whose group is unknown are in each. */
    Stream<Member> all() {
        return Stream.concat(members.stream(), pool.ungrouped.stream());
    }

    PoolGroup view() {
        return PoolGroup.of(pool.spec(), name, all().map(Member::row).toList());
    }

    private PoolLine.Hold hold() {
        PoolGroup view = view();
        List<MinionId> troubled = view.unavailable().stream()
                .filter(member -> member.state().isTrouble() && member.confirmed())
                .map(PoolMember::id)
                .toList();
        return new PoolLine.Hold(view.pool(), view::sentence, troubled);
    }

    private Count count() {
        if (count == null) {
            PoolGroup view = view();
            count = new Count(
                    view.limit(),
                    view.members().stream()
                            .filter(PoolMember::isUnavailable)
                            .map(PoolMember::id)
                            .collect(Collectors.toSet()),
                    (int) all().filter(Member::isAtWork).count(),
                    all().anyMatch(member -> member.row().state() == State.AVAILABLE),
                    (int) all().filter(Group::isNotBackOrDown).count());
        }
        return count;
    }

    private static boolean isNotBackOrDown(Member member) {
        return member.isNotBack() || member.row().state() == State.DOWN;
    }

    /** {@code concernsWaiters} is false for a change that cannot let one of them start, or alter why it waits. */
    void changed(boolean concernsWaiters) {
        count = null;
        asking.forEach(place -> place.claim.wake());
        pool.checks.lookAt(this);
        if (concernsWaiters) {
            line.changed();
        }
    }

    /** Whether that member may start as far as is known, if those that have yet to answer pass. */
    boolean hasRoomFor(Member member) {
        Count known = count();
        int others = known.unavailable.size() - (known.unavailable.contains(member.id) ? 1 : 0);
        return others < known.limit || costsNothing(member, known.anyAvailable);
    }

    /** Whether the answers to the questions from that number on show that it may start. */
    boolean isShownToHaveRoomFor(Member member, long number) {
        List<Member> others = all().filter(
                        other -> !other.equals(member) && other.row().counts())
                .toList();
        long passed =
                others.stream().filter(other -> other.hasPassedSince(number)).count();
        return others.size() - passed < count().limit
                || (costsNothing(member, passed > 0) && (!pool.hasCheck() || member.answeredAsOf >= number));
    }

    /**
     * Whether the member is unavailable already. If no other passes, the check may be at fault and all may be well. Then they go no
     * faster than the limit, and none follows a member that is down or has not come back.
     */
    private boolean costsNothing(Member member, boolean anotherPasses) {
        if (!(pool.hasCheck() ? member.isIllForLong() : member.hasFailed())) {
            return false;
        }
        Count known = count();
        return anotherPasses
                || (member.health() != State.UNKNOWN
                        && known.atWork - (member.isAtWork() ? 1 : 0) < Math.max(1, known.limit)
                        && (member.isNotBack() || known.notBackOrDown == 0));
    }
}
