package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.rules.Drained;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.rollout.rules.ShownState;
import dev.saltbatch.rollout.standing.Standing;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.annotations.Formula;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** What callers read of a rollout. It is written in SQL, under its lock. */
@Entity(name = "Rollout")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
@Immutable
class RolloutEntity {
    @Id
    private String id;

    private @Nullable String template;
    private boolean dryRun;
    private String state;
    private Reason.@Nullable Code reasonCode;
    private @Nullable String reason;
    private @Nullable String counts;
    private int notes;
    private String[] drained;
    private boolean cleanupOwed;
    private @Nullable Instant waitsUntil;
    private @Nullable Instant finishedAt;

    @Formula("cardinality(awaited) + cardinality(back)")
    private int waitsFor;

    @Formula("masters IS NOT NULL")
    private boolean hasPhases;

    protected RolloutEntity() {}

    String id() {
        return id;
    }

    boolean hasPhases() {
        return hasPhases;
    }

    RolloutView toView(
            List<BatchView> batches,
            PhaseView.@Nullable All phased,
            List<RolloutView.Approval> approvals,
            Supplier<Map<Standing, Integer>> count) {
        RolloutState stored = Text.constant(RolloutState.class, state);
        Reason why = reasonCode == null ? null : reasonCode.because(requireNonNull(reason));
        ShownState shown = phased != null && finishedAt == null
                ? phased.shown(stored, why, notes)
                : shownWith(stored, why, batches.get(batches.size() - 1).status());
        boolean isAtWork = finishedAt == null
                && batches.stream().anyMatch(batch -> batch.status().finishedAt() == null);
        var left = new Drained(Stream.of(drained).map(MinionId::new).toList(), cleanupOwed && !isAtWork);
        return new RolloutView(
                new Jid(id),
                shown.state(),
                isAtWork ? left.saidBefore(shown.reason()) : shown.reason(),
                shown.pauseId(),
                shown.awaitsApproval(),
                dryRun,
                phased != null
                        ? Standing.sum(phased.phases().stream().map(PhaseView::counts))
                        : requireNonNullElseGet(StoredCounts.read(counts), count),
                batches,
                phased,
                approvals,
                waitsFor,
                waitsFor == 0 ? null : waitsUntil,
                finishedAt,
                left);
    }

    private ShownState shownWith(RolloutState stored, @Nullable Reason why, BatchStatus latest) {
        return stored.followsBatch() && latest.finishedAt() == null
                ? new ShownState(
                        stored.shownWith(latest.state()), latest.reason(), latest.pauseId(), latest.awaitsApproval())
                : new ShownState(
                        stored, why, stored == RolloutState.PAUSED ? RolloutStatus.pauseId(notes) : null, false);
    }
}
