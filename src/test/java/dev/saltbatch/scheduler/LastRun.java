package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.MinionRecord;
import java.util.Collection;

/**
 * The last batch of a rollout in which a machine began, as people can read it from the batches' own pages.
 *
 * @param batch none if it has never begun
 * @param endedAs the word by which a retry or a rollback names it; none if no batch has had the machine
 */
record LastRun(RolloutRows.Batch batch, String endedAs) {
    static LastRun of(RolloutRows rollout, String machine) {
        var last = new LastRun(null, null);
        for (RolloutRows.Batch batch : rollout.batches) {
            MinionRecord row = batch.rowOf(machine);
            if (row != null) {
                last = switch (row.state()) {
                    case SUCCEEDED ->
                        new LastRun(batch, batch.kind() == BatchKind.ROLLBACK ? "rolled_back" : "succeeded");
                    case RUNNING, FAILED, TIMED_OUT -> new LastRun(batch, Text.word(row.state()));
                    case PINGING, QUEUED, DOWN, SKIPPED ->
                        last.batch == null ? new LastRun(null, Text.word(row.state())) : last;
                };
            }
        }
        return last;
    }

    boolean isOneOf(Collection<String> words) {
        return endedAs != null && words.contains(endedAs);
    }

    boolean is(String word) {
        return word.equals(endedAs);
    }

    boolean undid() {
        return batch != null && batch.kind() == BatchKind.ROLLBACK;
    }
}
