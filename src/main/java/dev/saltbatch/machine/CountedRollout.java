package dev.saltbatch.machine;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A rollout whose runs count for the list of machines. Its batches are oldest first. */
record CountedRollout(List<BatchOutline> batches) {

    /** The one that ended last comes first. Each rollout's batches must be in their order. */
    static List<CountedRollout> allOf(List<BatchOutline> batches) {
        return batches.stream().collect(Collectors.groupingBy(BatchOutline::rollout)).values().stream()
                .map(CountedRollout::new)
                .sorted(Comparator.comparing(CountedRollout::end).reversed())
                .toList();
    }

    Jid id() {
        return batches.get(0).rollout();
    }

    @Nullable
    String name() {
        return batches.get(0).name();
    }

    BatchOutline batch(Jid batch) {
        return batches.stream()
                .filter(one -> one.jid().equals(batch))
                .findFirst()
                .orElseThrow();
    }

    int size() {
        return batches.get(0).targeted();
    }

    Instant start() {
        return batches.stream()
                .map(BatchOutline::start)
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** {@link Instant#MAX} while a batch is at work. */
    Instant end() {
        return batches.stream()
                .map(batch -> requireNonNullElse(batch.finishedAt(), Instant.MAX))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }
}
