package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.standing.Outcome;
import dev.saltbatch.rollout.standing.Standing;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The minion rows of a rollout that speak for some standings. A batch that can have none is not searched. */
record WantedRows(List<OfBatch> batches) {
    /** Rows in these states are few among many, and have a partial index. */
    private static final Set<MinionState> TROUBLED =
            EnumSet.of(MinionState.FAILED, MinionState.TIMED_OUT, MinionState.DOWN);

    /** The wanted states of a row on whose minion something has changed, and of one on which nothing has. */
    record OfBatch(Jid batch, List<MinionState> touched, List<MinionState> untouched) {
        boolean areTroubled() {
            return TROUBLED.containsAll(touched) && TROUBLED.containsAll(untouched);
        }
    }

    static WantedRows of(List<BatchView> batches, Set<Standing> standings) {
        return new WantedRows(batches.stream()
                .map(batch ->
                        new OfBatch(batch.jid(), statesIn(batch, false, standings), statesIn(batch, true, standings)))
                .filter(rows -> !rows.touched().isEmpty() || !rows.untouched().isEmpty())
                .toList());
    }

    /** A long export reads its pieces with the counts from its start. A late return may since have ended a timed-out minion. */
    private static List<MinionState> statesIn(BatchView batch, boolean untouched, Set<Standing> standings) {
        Counts counts = batch.status().counts();
        boolean mayChange = batch.status().finishedAt() == null || counts.timedOut() > 0;
        return Stream.of(MinionState.values())
                .filter(state -> mayChange || counts.of(state) > 0)
                .filter(state -> standings.stream()
                        .anyMatch(
                                standing -> standing.isSpokenForBy(new Outcome(batch.kind(), state, untouched, false))))
                .toList();
    }

    String[] column(Function<OfBatch, String> value) {
        return batches.stream().map(value).toArray(String[]::new);
    }

    /** No state's word is a part of another's. */
    static String words(List<MinionState> states) {
        return states.stream().map(Text::word).collect(Collectors.joining(" "));
    }
}
