package dev.saltbatch.request;

import dev.saltbatch.batch.model.Reason;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One phase on one master, as it was fixed at the submission. It is stored as JSON, and holds no arguments.
 *
 * @param number counted from 1, in the order in which they would run one at a time
 * @param place that of its {@link PhaseRequest}
 * @param turn the place of the master in whose turn it runs, from 0
 * @param once whether it names its own master, and so runs only in the first turn
 * @param rollsBack whether its failure starts the rollback
 * @param ownApproval whether it waits for a second person when its turn has come
 */
public record Phase(
        int number,
        int place,
        @Nullable String name,
        String master,
        int turn,
        boolean once,
        String fun,
        @Nullable String calendar,
        boolean dryRun,
        boolean hasSubset,
        boolean hasRollback,
        boolean rollsBack,
        boolean ownApproval,
        @Nullable Duration waitForDown) {

    /** As in "phase app on master eu". */
    public String title() {
        return titleOf(name, master);
    }

    public static String titleOf(@Nullable String name, String master) {
        return (name == null ? "the work" : "phase " + name) + " on master " + master;
    }

    /** Says whom those sentences are about. */
    public String says(String sentences) {
        return (name == null ? "Master " : "Phase " + name + " on master ") + master + ": " + sentences;
    }

    public Reason says(Reason reason) {
        return reason.code().because(says(reason.text()));
    }
}
