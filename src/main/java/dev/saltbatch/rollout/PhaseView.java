package dev.saltbatch.rollout;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.Phase;
import dev.saltbatch.rollout.rules.PhaseStatus;
import dev.saltbatch.rollout.rules.RolloutState;
import dev.saltbatch.rollout.rules.RolloutStatus;
import dev.saltbatch.rollout.rules.Round;
import dev.saltbatch.rollout.rules.ShownState;
import dev.saltbatch.rollout.standing.Standing;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One phase on one master, as callers see it.
 *
 * @param batches oldest first
 * @param preview the ping that has shown the approver its minions
 */
public record PhaseView(
        Phase phase,
        PhaseStatus status,
        List<BatchView> batches,
        @Nullable BatchView preview,
        Map<Standing, Integer> counts) {

    /** The states that only a phase has. */
    public enum Idle {
        /** It has no batch yet. */
        PENDING,
        /** {@code limit_to} has left it no minion. */
        SKIPPED
    }

    /** All the phases of a rollout, in their order, with what they share. */
    public record All(List<PhaseView> phases, int mastersAtOnce, boolean approval, Round round) {
        /** In their turns, and then those that only a phase names. */
        public List<String> masters() {
            return phases.stream()
                    .map(PhaseView::phase)
                    .sorted(Comparator.comparing(Phase::once))
                    .map(Phase::master)
                    .distinct()
                    .toList();
        }

        /** Empty for a request that has only {@code masters}. */
        public List<String> names() {
            return phases.stream()
                    .map(PhaseView::phase)
                    .sorted(Comparator.comparingInt(Phase::place))
                    .map(Phase::name)
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList();
        }

        ShownState shown(RolloutState stored, @Nullable Reason why, int notes) {
            return ShownState.ofPhases(
                    stored,
                    why,
                    notes,
                    round,
                    phases.stream()
                            .flatMap(one -> one.unfinished(one.batches.stream()))
                            .toList(),
                    phases.stream()
                            .filter(one -> one.status.turn() == PhaseStatus.Turn.OWED)
                            .flatMap(one -> one.unfinished(Stream.ofNullable(one.preview)))
                            .toList());
        }
    }

    private Stream<ShownState.AtWork> unfinished(Stream<BatchView> some) {
        return some.filter(batch -> batch.status().finishedAt() == null)
                .map(batch -> new ShownState.AtWork(phase, batch.jid(), batch.status()));
    }

    public @Nullable BatchView latest() {
        return batches.isEmpty() ? null : batches.get(batches.size() - 1);
    }

    /** Those that its minions' standings come from. Until it begins, the minions that the approver has seen are pending. */
    List<BatchView> counted() {
        return batches.isEmpty() ? Stream.ofNullable(preview).toList() : batches;
    }

    /** Its stored status, unless a batch has come or ended since. */
    @Nullable
    RolloutStatus decided() {
        RolloutStatus tries = status.tries();
        return tries != null && tries.counts() != null && tries.decided() == batches.size() ? tries : null;
    }

    /** A {@link RolloutState}, or one of {@link Idle}. */
    public Enum<?> state() {
        BatchView latest = latest();
        RolloutStatus decided = decided();
        if (status.passedOver() || latest == null) {
            return status.passedOver() ? Idle.SKIPPED : Idle.PENDING;
        }
        if (decided != null && status.lacksOnlyWatch() && latest.kind() != BatchKind.ROLLBACK) {
            return latest.status().state() == BatchState.CANCELLED ? RolloutState.CANCELLED : RolloutState.FAILED;
        }
        return decided != null
                ? decided.state()
                : (latest.kind() == BatchKind.ROLLBACK ? RolloutState.ROLLING_BACK : RolloutState.RUNNING)
                        .shownWith(latest.status().state());
    }

    public @Nullable Reason reason() {
        BatchView latest = latest();
        RolloutStatus decided = decided();
        if (latest == null) {
            return status.passedOver() ? requireNonNull(preview).status().reason() : status.obstacle();
        }
        if (decided == null) {
            return latest.status().reason();
        }
        return decided.state() == RolloutState.SUCCEEDED && status.obstacle() != null
                ? status.obstacle()
                : decided.reason();
    }
}
