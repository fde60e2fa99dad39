package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.Tuning;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the rules must remember across a restart and nobody queries. It is stored as JSON under these names.
 *
 * @param pingJid the latest presence ping that the master took
 * @param answered the base of every percentage
 * @param begunEarly true while minions run and the first ping has not ended
 * @param notes how many history entries exist
 * @param turn with {@code groups_in_turn}, the group whose turn it is
 * @param expectedEnd only for readers; none unless it is running, with something to go by
 */
public record Checkpoint(
        @Nullable String pingJid,
        int answered,
        @Nullable Boolean begunEarly,
        int notes,
        Slices slices,
        Steered controls,
        Stage stage,
        Budget budget,
        @Nullable String turn,
        @Nullable Instant expectedEnd,
        @Nullable Openings openings,
        @Nullable Gates gates,
        @Nullable Approval approval,
        @Nullable Pools pools) {

    public boolean hasBegunEarly() {
        return Boolean.TRUE.equals(begunEarly);
    }

    /**
     * Where a batch stands that pools hold, or have held.
     *
     * @param awaited only for readers: the pools that minions wait for
     * @param heldSince set while it waits for a pool with none of its minions at work
     * @param isTold whether the history tells of this wait
     */
    public record Pools(List<String> awaited, @Nullable Instant heldSince, boolean isTold, boolean wasEverTold) {}

    /**
     * Set once a batch with {@code approval} knows its minions. No other joins it after that.
     *
     * @param changedBy the identities of those who have changed it since it was last approved, who may not approve that
     */
    public record Approval(List<String> changedBy) {}

    /**
     * Where a batch with gates or {@code stage_wait} stands.
     *
     * @param readings only for readers: the last of each gate
     * @param watchUntil set from the end of a stage until the gates have passed at or after this time
     * @param afterLast whether the last minion has ended, and the watch after it has begun
     */
    public record Gates(
            List<GateReading> readings, @Nullable Instant watchUntil, boolean afterLast) {}

    /**
     * Where a batch with a calendar stands.
     *
     * @param pingedAt when its waiting minions were last pinged
     * @param closed whether the history says that the window has closed
     * @param next only for readers: when it may next start a minion, while it may not
     */
    public record Openings(
            @Nullable Instant pingedAt,
            boolean closed,
            @Nullable Instant next) {}

    static Checkpoint first(@Nullable Jid ping, boolean approved) {
        return new Checkpoint(
                Objects.toString(ping, null),
                0,
                null,
                0,
                new Slices(0, 0, Map.of(), null),
                new Steered(null, false, null, List.of(), Tuning.NONE, 0),
                new Stage(1, 1, 0),
                new Budget(0, null),
                null,
                null,
                null,
                null,
                approved ? new Approval(List.of()) : null,
                null);
    }

    /**
     * The job's publishes.
     *
     * @param open the first slice on the bus that the master is not known to have taken, or 0
     * @param jids the JID of each later attempt, under {@code step.attempt}
     * @param last the latest slice on the bus, while one is open
     */
    public record Slices(
            int count,
            int open,
            Map<String, String> jids,
            @Nullable Integer last) {}

    /**
     * Where operators and policies have set the batch.
     *
     * @param stop why no further minion starts
     * @param kill whether running jobs are stopped too
     * @param pause the first of the holds that keep minions from starting until a resume
     */
    public record Steered(
            @Nullable Reason stop,
            boolean kill,
            @Nullable Reason pause,
            List<Reason> furtherHolds,
            Tuning tuning,
            int holdChanges) {
        /** Names what a resume would decide. It changes with the holds, and with each failure. */
        public String pauseId(Counts counts) {
            return holdChanges + "-" + counts.failed() + "-" + counts.timedOut();
        }
    }

    /**
     * The current stage, from 1. The last is the sliding window.
     *
     * @param started how many minions have taken a slot in it
     */
    public record Stage(int number, int of, int started) {}

    /**
     * The failure budget.
     *
     * @param forgiven the failures that a resume has written off
     * @param left how many more may fail without tripping it; none without a budget
     */
    public record Budget(int forgiven, @Nullable Integer left) {}
}
