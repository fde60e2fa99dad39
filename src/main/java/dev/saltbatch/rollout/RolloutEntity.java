package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.rollout.rules.Standing;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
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
    private String state;
    private Reason.@Nullable Code reasonCode;
    private @Nullable String reason;
    private @Nullable String counts;
    private int notes;
    private @Nullable Instant waitsUntil;
    private @Nullable Instant finishedAt;

    @Formula("cardinality(awaited) + cardinality(back)")
    private int waitsFor;

    protected RolloutEntity() {}

    String id() {
        return id;
    }

    RolloutView toView(
            List<BatchView> batches, List<RolloutView.Approval> approvals, Supplier<Map<Standing, Integer>> count) {
        RolloutState stored = Text.constant(RolloutState.class, state);
        BatchStatus latest = batches.get(batches.size() - 1).status();
        Reason why = reasonCode == null ? null : reasonCode.because(requireNonNull(reason));
        String pauseId = stored == RolloutState.PAUSED ? RolloutStatus.pauseId(notes) : null;
        boolean followsBatch = stored.followsBatch() && latest.finishedAt() == null;
        return new RolloutView(
                new Jid(id),
                stored.shownWith(latest.state()),
                followsBatch ? latest.reason() : why,
                followsBatch ? latest.pauseId() : pauseId,
                requireNonNullElseGet(StoredCounts.read(counts), count),
                batches,
                approvals,
                waitsFor,
                waitsFor == 0 ? null : waitsUntil,
                finishedAt);
    }
}
