package dev.saltbatch.batch.state;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A member's row.
 *
 * @param group its value of the pool's grain, or an empty text if it has none; null while that is not known
 * @param confirmed whether it has itself answered as a member, as opposed to being listed by the master
 * @param exitCode that of a shell command in {@code healthy} which did not pass
 * @param batch the batch in which it has a slot, or else the last that worked on it, until it is shown to be back
 */
public record PoolMember(
        MinionId id,
        @Nullable String group,
        boolean confirmed,
        State state,
        Instant since,
        @Nullable Integer exitCode,
        @Nullable Jid batch,
        @Nullable Failure failure) {

    /** Only an available member lets others start. */
    public enum State {
        AVAILABLE,
        AT_WORK,
        /** It has not answered {@code healthy} since it joined, came back or gave up its slot. */
        UNCHECKED,
        DOWN,
        UNHEALTHY,
        /** It answered {@code healthy} with an error. */
        UNKNOWN,
        FAILED,
        /** It does not count until it answers again. */
        FORGOTTEN;

        /** Whether it takes more than the end of a job to make the member available. */
        public boolean isTrouble() {
            return this == DOWN || this == UNHEALTHY || this == UNKNOWN || this == FAILED;
        }
    }

    /** The batch in which it failed or timed out. */
    public record Failure(Jid batch, Jid rollout, Instant at) {}

    public boolean counts() {
        return state != State.FORGOTTEN;
    }

    /** Whether it is known to be unavailable. One whose group is unknown could be missing from any. */
    public boolean isUnavailable() {
        return counts() && (group == null || state == State.AT_WORK || state.isTrouble());
    }

    /** The rest of a sentence that begins with its name. */
    public String predicate() {
        String code = exitCode == null ? "" : " (exit code " + exitCode + ")";
        String after = batch == null ? "" : " after batch " + batch;
        String predicate = switch (state) {
            case AVAILABLE -> "is available";
            case AT_WORK -> "is at work in batch " + batch;
            case UNCHECKED -> "has yet to be checked" + after;
            case DOWN -> "does not answer" + after;
            case UNHEALTHY -> "is not healthy" + code + after;
            case UNKNOWN -> "answers the health check with an error" + code + after;
            case FAILED -> "failed in batch " + requireNonNull(failure).batch() + " and has not been cleared";
            case FORGOTTEN -> "is forgotten, and does not count";
        };
        return group == null && counts() ? predicate + ", and could be in any group" : predicate;
    }
}
