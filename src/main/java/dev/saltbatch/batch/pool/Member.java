package dev.saltbatch.batch.pool;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.PoolMember;
import dev.saltbatch.batch.state.PoolMember.State;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is known of one member. Each change goes through {@link Pool#change}, which keeps its row and its group up to date. */
final class Member {

    /** A cluster's check may fail on sound members for a moment, as during an election. After this long, it is the member. */
    private static final Duration LASTING = Duration.ofSeconds(5);

    /** An answer and a next question that are further apart do not show that it was ill in between. */
    private static final Duration BETWEEN_ANSWERS = Duration.ofSeconds(30);

    final MinionId id;

    @Nullable
    String group;

    boolean confirmed;

    /** The number of the question that {@link #health} is the answer to; 0 if there is none. */
    long answeredAsOf;

    /** The last question for its health, even if its time is up. */
    HealthChecks.@Nullable Question question;

    /** When it was last pinged, while it is down. */
    Instant pingedAt = Instant.EPOCH;

    private State health;
    private boolean forgotten;
    private @Nullable Integer exitCode;
    private @Nullable Jid lastWork;
    private PoolMember.@Nullable Failure failure;
    private Instant illSince = Instant.EPOCH;
    private Instant answeredAt = Instant.EPOCH;
    private boolean isIllForLong;
    private boolean isSeenAlive;
    private PoolMember row;

    Member(PoolMember stored) {
        row = stored;
        id = stored.id();
        group = stored.group();
        confirmed = stored.confirmed();
        forgotten = !stored.counts();
        health = switch (stored.state()) {
            case AT_WORK, FAILED -> State.UNCHECKED;
            case FORGOTTEN -> State.DOWN;
            default -> stored.state();
        };
        exitCode = stored.exitCode();
        lastWork = stored.batch();
        failure = stored.failure();
    }

    PoolMember row() {
        return row;
    }

    /** {@code holder} is a batch in which it has a slot. Returns whether the row has changed. */
    boolean updateRow(@Nullable Jid holder, boolean hasCheck, Instant now) {
        State state = holder != null
                ? State.AT_WORK
                : forgotten
                        ? State.FORGOTTEN
                        : failure != null && !hasCheck && health != State.DOWN ? State.FAILED : health;
        PoolMember before = row;
        row = new PoolMember(
                id,
                group,
                confirmed,
                state,
                state == before.state() ? before.since() : now,
                exitCode,
                holder != null ? holder : lastWork,
                failure);
        return !row.equals(before);
    }

    /** {@code answer} is empty if it was neither yes nor no. Only a check of the pool's own outweighs a failure. */
    void answered(
            HealthChecks.Question asked,
            Optional<Boolean> answer,
            @Nullable Integer code,
            boolean hasCheck,
            Instant now) {
        boolean passes = answer.orElse(false);
        if (passes || !isIll() || asked.at.isAfter(answeredAt.plus(BETWEEN_ANSWERS))) {
            illSince = now;
        }
        isIllForLong = !passes && !asked.at.isBefore(illSince.plus(LASTING));
        health = passes ? State.AVAILABLE : answer.isPresent() ? State.UNHEALTHY : State.UNKNOWN;
        exitCode = passes ? null : code;
        answeredAsOf = asked.number;
        answeredAt = now;
        isSeenAlive = false;
        failure = passes && hasCheck ? null : failure;
        lastWork = passes && failure == null ? null : lastWork;
    }

    private boolean isIll() {
        return health == State.UNHEALTHY || health == State.UNKNOWN;
    }

    void stayedSilent() {
        setHealth(State.DOWN);
    }

    /** It has answered as a member. */
    void showedUp() {
        confirmed = true;
        forgotten = false;
        wasSeenAlive();
    }

    /** One that was down stays so until it has answered for its health, which is worth asking now. */
    void wasSeenAlive() {
        isSeenAlive = health == State.DOWN;
    }

    boolean isSeenAlive() {
        return isSeenAlive;
    }

    /** Nothing that it has said so far counts any more. */
    void needsCheck() {
        question = null;
        setHealth(State.UNCHECKED);
    }

    private void setHealth(State state) {
        health = state;
        isSeenAlive = false;
        exitCode = null;
        isIllForLong = false;
        answeredAsOf = 0;
    }

    /** Of later successes, only a retry or a rollback is known to have mended what failed. */
    void worked(Jid batch, Jid rollout, MinionState outcome, Instant now) {
        needsCheck();
        lastWork = batch;
        forgotten &= outcome == MinionState.TIMED_OUT; // otherwise it has answered
        if (outcome != MinionState.SUCCEEDED) {
            failure = new PoolMember.Failure(batch, rollout, now);
        } else if (failure != null && failure.rollout().equals(rollout)) {
            failure = null;
        }
    }

    /** A failure after that time is not the one that was meant. */
    void clear(Instant at) {
        if (failure != null && !failure.at().isAfter(at)) {
            failure = null;
            lastWork = null;
        }
    }

    void forget() {
        if (row.state() == State.DOWN) {
            forgotten = true;
            failure = null;
            lastWork = null;
        }
    }

    State health() {
        return health;
    }

    boolean isAtWork() {
        return row.state() == State.AT_WORK;
    }

    boolean isAwaited() {
        return question != null && question.awaited.contains(this);
    }

    boolean hasPassedSince(long number) {
        return row.state() == State.AVAILABLE && group != null && answeredAsOf >= number;
    }

    boolean isIllForLong() {
        return isIllForLong;
    }

    boolean isForgotten() {
        return forgotten;
    }

    boolean hasFailed() {
        return failure != null;
    }

    /** Whether a batch has worked on it since it was last shown to be well. */
    boolean isNotBack() {
        return lastWork != null;
    }
}
