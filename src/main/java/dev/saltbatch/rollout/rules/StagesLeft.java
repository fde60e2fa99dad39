package dev.saltbatch.rollout.rules;

import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Standing;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a catch-up takes up the rollout's stages, so that minions which come back a few at a time go through them as a fleet would.
 *
 * @param sizes the stages that are left, as counts; the first is what remains of the present one
 * @param beginsAStage whether the stage before them has been filled, and nobody has gone past it
 */
record StagesLeft(List<Integer> sizes, boolean beginsAStage) {
    static StagesLeft of(Tries tries) {
        List<Integer> all = tries.spec().controls().stages().stream()
                .map(size -> size.outOf(tries.answered()))
                .toList();
        if (tries.minions().stream().noneMatch(minion -> minion.standing() == Standing.DONE)) {
            return new StagesLeft(all, false);
        }
        int present = all.size()
                - tries.batches().stream()
                        .mapToInt(batch -> notEntered(batch, all.size()))
                        .min()
                        .orElseThrow();
        if (present == all.size()) {
            return new StagesLeft(List.of(), false);
        }
        long room = all.subList(0, present + 1).stream().mapToLong(size -> size).sum()
                - tries.minions().stream().filter(MinionStanding::mayBeChanged).count();
        List<Integer> later = all.subList(present + 1, all.size());
        return room > 0
                ? new StagesLeft(
                        Stream.concat(Stream.of((int) room), later.stream()).toList(), false)
                : new StagesLeft(later, true);
    }

    /** How many stages, the sliding window among them, came after the last in which it started a minion. Its number rises before that is approved. */
    private static int notEntered(RolloutBatch batch, int most) {
        Checkpoint.Stage stage = batch.status().checkpoint().stage();
        int entered = stage.started() > 0 ? stage.number() : stage.number() - 1;
        return entered == 0 ? most : Math.min(most, stage.of() - entered);
    }
}
