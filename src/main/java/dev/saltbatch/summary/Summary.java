package dev.saltbatch.summary;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.salt.format.ReturnDigest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of a batch's summary. Each group has all its minions, in the order of their names.
 *
 * @param resultCount how many groups of results there are on all pages; {@code stateCount} likewise
 */
public record Summary(List<Result> results, int resultCount, List<State> states, int stateCount, List<Job> jobs) {
    /** One of a step's jobs, and how many minions are in it or ended it in each way. Those at its conditions count as running. */
    public record Job(StepTitle title, int running, int succeeded, int failed, int timedOut, int passedOver) {}

    /**
     * Minions that ended in the same way.
     *
     * @param reason none if they have none, or not the same
     * @param cause the line of a failed return that says most
     * @param returnJson the first minion's; none for viewers, and if it is {@code tooLarge} for the page
     */
    public record Result(
            MinionState state,
            @Nullable Integer step,
            Reason.@Nullable Code code,
            @Nullable String reason,
            List<MinionId> minions,
            @Nullable Integer retcode,
            @Nullable String cause,
            @Nullable String returnJson,
            boolean tooLarge,
            boolean rescued) {}

    /** The minions on which a state of that step had the same outcome and the same comment. */
    public record State(int step, ReturnDigest.NotableState state, List<MinionId> minions) {
        /** Names it in a request for its minions. */
        public String key() {
            return step + "-" + Long.toHexString(state.digestWithComment());
        }
    }
}
