package dev.saltbatch.rollout;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.rollout.rules.Standing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A rollout as callers see it. It holds no arguments.
 *
 * @param batches oldest first
 * @param awaited how many minions were down, and are still to get the job
 */
public record RolloutView(
        Jid id,
        RolloutState state,
        @Nullable Reason reason,
        @Nullable String pauseId,
        Map<Standing, Integer> counts,
        List<BatchView> batches,
        List<Approval> approvals,
        int awaited,
        @Nullable Instant waitsUntil,
        @Nullable Instant finishedAt) {

    /** A second person's approval of one of its batches. */
    public record Approval(
            String batch, String by, Instant at, @Nullable String comment) {}

    /** It says what was asked for, and by whom. */
    public BatchView first() {
        return batches.get(0);
    }

    public BatchView latest() {
        return batches.get(batches.size() - 1);
    }

    public String revision() {
        return RolloutStatus.revision(batches.stream().map(BatchView::status).toList());
    }

    public int count(Standing standing) {
        return counts.getOrDefault(standing, 0);
    }

    public List<String> approvedBy() {
        return approvals.stream().map(Approval::by).distinct().toList();
    }

    public List<String> approvedBy(BatchView batch) {
        return approvals.stream()
                .filter(one -> one.batch().equals(batch.jid().value()))
                .map(Approval::by)
                .distinct()
                .toList();
    }

    /** The trouble of all its batches that did not change the outcome. */
    public @Nullable String warning() {
        String all = batches.stream()
                .map(BatchView::warning)
                .filter(Objects::nonNull)
                .distinct()
                .collect(Collectors.joining(" "));
        return all.isEmpty() ? null : Text.clip(all, 4000);
    }
}
