package dev.saltbatch.rollout.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.request.Phase;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What users see of a rollout. It follows from its own row and its batches', so their progress writes nothing to it. */
public record ShownState(
        RolloutState state,
        @Nullable Reason reason,
        @Nullable String pauseId,
        boolean awaitsApproval) {
    private static final int MOST_REASONS = 5;
    /** These say only that a batch is busy. */
    private static final Set<Reason.Code> ROUTINE = EnumSet.of(
            Reason.Code.WINDOW_FULL,
            Reason.Code.BATCH_DELAY,
            Reason.Code.PUBLISHING,
            Reason.Code.PINGING,
            Reason.Code.HELD);

    /** A phase's unfinished batch, or its unfinished preview. */
    public record AtWork(Phase phase, Jid jid, BatchStatus status) {
        Stream<Reason> reason() {
            return Stream.ofNullable(status.reason()).map(phase::says);
        }
    }

    static boolean isPausedItself(BatchStatus batch) {
        return batch.state() == BatchState.PAUSED
                && requireNonNull(batch.checkpoint().controls().pause()).code() != Reason.Code.HELD;
    }

    /** {@code stored}, {@code why} and {@code notes} are those of the rollout's row. */
    public static ShownState ofPhases(
            RolloutState stored,
            @Nullable Reason why,
            int notes,
            Round round,
            List<AtWork> batches,
            List<AtWork> previews) {
        if (round.stop() != null && !round.undoes() && !stored.isFinished() && stored != RolloutState.PAUSED) {
            return new ShownState(RolloutState.STOPPING, round.stop(), null, false);
        }
        List<AtWork> paused =
                batches.stream().filter(batch -> isPausedItself(batch.status())).toList();
        boolean awaitsApproval =
                paused.stream().anyMatch(batch -> batch.status().awaitsApproval());
        boolean isFirstApproval = awaitsApproval && !round.approved();
        if (isFirstApproval && !previews.isEmpty()) {
            Reason pinging = Reason.Code.PINGING.because(
                    "The later phases are pinged, so that the approver sees their minions.");
            return stored == RolloutState.PAUSED
                    ? new ShownState(stored, why, pauseId(notes, paused), false)
                    : new ShownState(RolloutState.PINGING, whyWaiting(previews).orElse(pinging), null, false);
        }
        if (stored == RolloutState.PAUSED || !paused.isEmpty()) {
            Stream<Reason> holds = isFirstApproval
                    ? Stream.of(
                            Reason.Code.AWAITING_APPROVAL.because((round.undoes() ? "Its rollback waits" : "It waits")
                                    + " for a second person's approval, which covers all its phases and masters."))
                    : paused.stream()
                            .sorted(Comparator.comparing(
                                    batch -> !batch.status().awaitsApproval()))
                            .flatMap(AtWork::reason);
            List<Reason> all = Stream.concat(holds, Stream.ofNullable(stored == RolloutState.PAUSED ? why : null))
                    .toList();
            return new ShownState(RolloutState.PAUSED, together(all), pauseId(notes, paused), awaitsApproval);
        }
        if (batches.isEmpty()) {
            return new ShownState(stored, why, null, false);
        }
        Reason reason = whyWaiting(batches)
                .or(() -> batches.stream()
                        .filter(batch -> batch.status().state() != BatchState.PAUSED)
                        .flatMap(AtWork::reason)
                        .findFirst())
                .orElse(null);
        Set<BatchState> states =
                batches.stream().map(batch -> batch.status().state()).collect(Collectors.toSet());
        boolean isAlike = states.size() == 1 && !states.contains(BatchState.PAUSED);
        return new ShownState(
                round.undoes()
                        ? RolloutState.ROLLING_BACK
                        : isAlike
                                ? RolloutState.RUNNING.shownWith(
                                        batches.get(0).status().state())
                                : RolloutState.RUNNING,
                reason,
                null,
                false);
    }

    private static Optional<Reason> whyWaiting(List<AtWork> batches) {
        return Optional.of(batches.stream()
                        .flatMap(AtWork::reason)
                        .filter(reason -> !ROUTINE.contains(reason.code()))
                        .toList())
                .filter(reasons -> !reasons.isEmpty())
                .map(ShownState::together);
    }

    /** With the code of the first. */
    static Reason together(List<Reason> reasons) {
        String text = reasons.stream().limit(MOST_REASONS).map(Reason::text).collect(Collectors.joining(" "));
        return reasons.get(0)
                .code()
                .because(text
                        + (reasons.size() > MOST_REASONS
                                ? " The same or the like holds for " + (reasons.size() - MOST_REASONS) + " more."
                                : ""));
    }

    /** It changes with all that a resume or an approval would decide. */
    private static String pauseId(int notes, List<AtWork> paused) {
        String holds = paused.stream()
                .map(batch -> batch.jid() + "/" + batch.status().pauseId())
                .collect(Collectors.joining(","));
        return notes + "-"
                + UUID.nameUUIDFromBytes(holds.getBytes(UTF_8)).toString().substring(0, 13);
    }
}
