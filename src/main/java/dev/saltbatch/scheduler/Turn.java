package dev.saltbatch.scheduler;

import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.batch.state.PoolChanges;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decisions that are committed together. Until they are, none is acted on. */
record Turn(
        List<LiveBatches.Decided> decided,
        List<PoolChanges> pools,
        List<OwnerStore.Pending> commands,
        List<OwnerStore.Announced> announced,
        @Nullable String cursor) {

    /** Whether it only records progress, and so may be committed later, together with the next turns. */
    boolean isQuiet() {
        return commands.isEmpty()
                && announced.isEmpty()
                && decided.stream().allMatch(one -> one.decision().isQuiet());
    }

    Turn with(List<LiveBatches.Decided> earlier, List<PoolChanges> ofPools) {
        return new Turn(
                Stream.concat(earlier.stream(), decided.stream()).toList(), ofPools, commands, announced, cursor);
    }

    private Map<LiveBatches.Live, List<LiveBatches.Decided>> byBatch() {
        return decided.stream()
                .collect(Collectors.groupingBy(LiveBatches.Decided::live, LinkedHashMap::new, Collectors.toList()));
    }

    OwnerStore.Commit toCommit() {
        List<Changes> changes = byBatch().values().stream()
                .map(ofBatch ->
                        ofBatch.stream().map(one -> one.decision().changes()).toList())
                .map(Changes::together)
                .filter(together -> !together.isEmpty())
                .toList();
        return new OwnerStore.Commit(
                changes, pools, commands.stream().map(OwnerStore.Pending::id).toList(), announced, cursor);
    }

    /** Whether it concerns more than one batch, or a batch and the outbox or the pools. */
    boolean isMixed() {
        return byBatch().size() + Math.min(1, announced.size() + pools.size()) > 1;
    }

    /** The same, as one turn for each batch, after one for the rest. */
    List<Turn> split() {
        var turns = new ArrayList<>(List.of(new Turn(List.of(), pools, List.of(), announced, null)));
        byBatch().forEach((live, ofBatch) -> {
            var own = commands.stream().filter(command -> command.batch().equals(live.jid));
            turns.add(new Turn(ofBatch, List.of(), own.toList(), List.of(), null));
        });

        return turns;
    }
}
