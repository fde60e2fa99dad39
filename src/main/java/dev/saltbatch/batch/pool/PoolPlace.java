package dev.saltbatch.batch.pool;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/**
 * A minion's place in all the pools that it is a member of. It is taken in all or in none, so pools that overlap cannot deadlock. It
 * comes with the slot, and the minion's job is sent once the other members have passed a check that was asked after that.
 */
final class PoolPlace {

    /** If the job has not left by then, the others are asked again. */
    private static final Duration PASS_LASTS = Duration.ofSeconds(5);

    /** After this, the batch says whose answers it waits for. */
    private static final Duration SLOW = Duration.ofSeconds(2);

    private static final int MEMBERS_NAMED = 5;

    final PoolClaim claim;
    final MinionId minion;
    private final PoolCalls calls;
    private List<Group> askingIn = List.of();
    private long asOf;
    private Instant askedAt = Instant.EPOCH;
    private Instant passedAt = Instant.EPOCH;

    PoolPlace(PoolClaim claim, MinionId minion, PoolCalls calls) {
        this.claim = claim;
        this.minion = minion;
        this.calls = calls;
    }

    /** Only answers to the questions from this number on count. */
    long asOf() {
        return asOf;
    }

    /** Whether the job may be sent now. If not, the other members of those groups are asked, and the batch is woken as they answer. */
    boolean isCleared(List<Group> groups) {
        if (!calls.hasPassed(passedAt.plus(PASS_LASTS))) {
            return true;
        }
        // A member that is still busy with an earlier question makes it two waits. Answers that took longer have lain
        // in a queue.
        Duration longest = groups.stream()
                .map(group -> group.pool.checks.longestWait().multipliedBy(2))
                .reduce(Duration.ZERO, BinaryOperator.maxBy(Comparator.naturalOrder()));
        if (!groups.equals(askingIn) || calls.hasPassed(askedAt.plus(longest))) {
            askAnew();
            askingIn = groups;
            asOf = calls.nextNumber();
            askedAt = calls.now();
            groups.forEach(group -> {
                group.asking.add(this);
                group.pool.checks.lookAt(group);
            });
        }
        if (!groups.stream().allMatch(this::isShownIn)) {
            return false;
        }
        askAnew();
        passedAt = groups.isEmpty() ? passedAt : calls.now();
        return true;
    }

    /** Forgets the questions so far, and their answers. */
    void askAnew() {
        askingIn.forEach(group -> group.asking.remove(this));
        askingIn = List.of();
        passedAt = Instant.EPOCH;
    }

    Instant slowAt() {
        return askedAt.plus(SLOW);
    }

    Reason whyAsking() {
        Group group =
                askingIn.stream().filter(one -> !isShownIn(one)).findFirst().orElse(askingIn.get(0));
        String awaited = group.all()
                .filter(member -> member.isAwaited()
                        || (member.row().counts() && !member.row().isUnavailable() && !member.hasPassedSince(asOf)))
                .limit(MEMBERS_NAMED)
                .map(member -> member.id.value())
                .collect(Collectors.joining(", "));
        return Reason.Code.POOL.because(
                "Before " + minion + " starts, pool " + group.pool.spec().name() + " waits for the health check"
                        + (awaited.isEmpty() ? "s." : " of " + awaited + "."));
    }

    private boolean isShownIn(Group group) {
        Member member = group.pool.find(minion);
        return member != null && group.isShownToHaveRoomFor(member, asOf);
    }

    boolean isAsking() {
        return !askingIn.isEmpty();
    }
}
