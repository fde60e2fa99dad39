package dev.saltbatch.batch.state;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.ProcessIdentity;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.spec.OwedCleanup;
import dev.saltbatch.batch.spec.Transport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A minion's row.
 *
 * @param group its value of the {@code group_by} grain
 * @param work the attempt that it is at, or ended with; none before it first takes a slot
 * @param expected its time in earlier batches
 * @param untouched whether it has ended without anything having changed on it
 */
public record MinionRecord(
        MinionId id,
        MinionState state,
        @Nullable String group,
        @Nullable Reason reason,
        @Nullable Integer retcode,
        boolean late,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        @Nullable Work work,
        @Nullable Duration expected,
        @Nullable Course course,
        boolean untouched) {

    public boolean rescued() {
        return course != null && course.ending() != null && course.ending().rescued();
    }

    /**
     * What a minion carries from step to step.
     *
     * @param grains those that {@code run_on} steps need
     * @param ending set once its clean-up has begun
     * @param transport set for a salt-ssh host among minions
     * @param passedOver the jobs that a condition has passed over
     * @param askedAgain how often a wait has made a condition's answer stale
     */
    public record Course(
            Map<String, String> grains,
            @Nullable Ending ending,
            @Nullable Transport transport,
            List<Integer> passedOver,
            int askedAgain) {
        public @Nullable OwedCleanup owedCleanup() {
            return ending == null ? null : ending.owedCleanup();
        }
    }

    /**
     * One attempt at one step, both counted from 1.
     *
     * @param jid set once the attempt may have been published
     * @param seenRunning whether a probe has found the job on the minion
     * @param before for a step that restarts the minion: the process that is to be replaced
     * @param delivery only while the minion holds its slot
     */
    public record Work(
            SlotUse slotUse,
            int step,
            int attempt,
            @Nullable Jid jid,
            int slice,
            Instant since,
            boolean seenRunning,
            @Nullable ProcessIdentity before,
            @Nullable Delivery delivery) {}

    public boolean hasReason(Reason.Code code) {
        return reason != null && reason.code() == code;
    }
}
