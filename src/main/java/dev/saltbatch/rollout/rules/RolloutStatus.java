package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.standing.Standing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of a rollout that changes.
 *
 * @param counts none while a batch is unfinished, since they change with it
 * @param decided how many of its batches' ends have been decided on
 * @param notes how many lines its history has
 * @param dueAt when there is something to decide even if no news comes
 * @param drained nobody while a batch is unfinished
 */
public record RolloutStatus(
        RolloutState state,
        @Nullable Reason reason,
        @Nullable Map<Standing, Integer> counts,
        Waiting waiting,
        int decided,
        int notes,
        @Nullable Instant dueAt,
        @Nullable Instant finishedAt,
        @Nullable Drained drained) {

    public static final RolloutStatus BEGUN = new RolloutStatus(
            RolloutState.RUNNING,
            null,
            null,
            new Waiting(null, Set.of(), Set.of(), null, null),
            0,
            0,
            null,
            null,
            Drained.NOBODY);

    /**
     * Where {@code wait_for_down} stands.
     *
     * @param awaited those that the master's owner listens for
     * @param back those that have answered since, and are not in a catch-up yet
     * @param pause why no catch-up starts until a resume
     * @param stop why nobody is waited for any more, until a person asks for a retry
     */
    public record Waiting(
            @Nullable Instant until,
            Set<MinionId> awaited,
            Set<MinionId> back,
            @Nullable String pause,
            @Nullable Reason stop) {
        public int count() {
            return awaited.size() + back.size();
        }
    }

    /** Changes with each new batch and each return, and so whenever a retry or a rollback would take other minions than before. */
    public static String revision(List<BatchStatus> batches) {
        return batches.size() + "-"
                + batches.stream()
                        .mapToInt(batch ->
                                batch.counts().succeeded() + batch.counts().failed())
                        .sum();
    }

    static void requireRevision(String seen, Jid rollout, List<RolloutBatch> batches) {
        if (!seen.equals(revision(batches.stream().map(RolloutBatch::status).toList()))) {
            throw new RequestRefused(
                    RequestRefused.Kind.NEWER_PAUSE, "Rollout " + rollout + " has changed since it was shown.");
        }
    }

    /** Names the pause of a rollout that has no unfinished batch. */
    public static String pauseId(int notes) {
        return "wait-" + notes;
    }
}
