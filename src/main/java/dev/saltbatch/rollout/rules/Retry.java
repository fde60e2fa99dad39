package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Share;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.standing.End;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.rollout.standing.Standing;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the minions of a retry by their standing, and makes its request. */
record Retry(Tries tries) {
    /** Timed-out minions may have run, so they go only when named. */
    static final Set<End> USUAL = EnumSet.of(End.FAILED, End.DOWN, End.SKIPPED, End.ROLLED_BACK);

    /** {@code summaryOf} is the batch whose summary {@code like} refers to, if the caller has named one. */
    List<MinionStanding> choose(@Nullable Collection<End> states, @Nullable String like, @Nullable Jid summaryOf) {
        Optional<Jid> drawnIn = subsetDrawnIn();
        Stream<MinionStanding> meant = tries.minions().stream()
                .filter(minion -> drawnIn.isEmpty()
                        || minion.runIn(drawnIn.get()).filter(Retry::wasDrawn).isPresent());
        Predicate<MinionStanding> inStates =
                minion -> requireNonNullElse(states, USUAL).contains(End.of(minion));
        if (like == null) {
            return meant.filter(inStates).toList();
        }
        Jid batch = summaryOf != null ? summaryOf : lastTroubleOf(like);
        Set<MinionId> entry = new HashSet<>(tries.source().like(batch, like));
        // An entry of any state can be retried, but not on minions that a later try has mended.
        return meant.filter(minion -> entry.contains(minion.id()))
                .filter(inStates.or(
                        minion -> states == null && minion.decidingRun().batch().equals(batch)))
                .toList();
    }

    private Jid lastTroubleOf(String name) {
        return tries.minions().stream()
                .filter(minion -> minion.id().value().equals(name))
                .findFirst()
                .flatMap(minion -> minion.last(run -> !run.outcome().undoes()
                        && run.state() != MinionState.SUCCEEDED
                        && (run.outcome().hasBegun() || minion.standing() == Standing.PENDING)))
                .map(Run::batch)
                .orElse(tries.first().jid());
    }

    /** A subset is drawn in the first batch in which anybody answers. */
    private Optional<Jid> subsetDrawnIn() {
        return tries.spec().controls().subset() == null
                ? Optional.empty()
                : tries.batches().stream()
                        .filter(this::hasDrawn)
                        .map(RolloutBatch::jid)
                        .findFirst();
    }

    /** One that needs approval draws before it starts. */
    private boolean hasDrawn(RolloutBatch batch) {
        return batch.status().checkpoint().answered() > 0
                || tries.source().runs().stream()
                        .anyMatch(run ->
                                run.batch().equals(batch.jid()) && run.outcome().outsideSubset());
    }

    /** A minion that was down at the first ping had no chance of being chosen. */
    private static boolean wasDrawn(Run run) {
        return run.state() != MinionState.DOWN
                || run.hasReason(Reason.Code.LOST)
                || Reason.SILENT_SINCE_DRAWN.equals(run.reason());
    }

    /** Throws {@link RequestRefused} if it would take nobody. The batch that the caller has named gives the calendar too. */
    BatchRequest request(RetryRequest asked, @Nullable Jid summaryOf, Instant now) {
        List<MinionStanding> chosen = choose(asked.ends(), asked.like(), summaryOf);
        if (chosen.isEmpty()) {
            throw nobodyToRetry(asked);
        }
        RolloutBatch timed = summaryOf == null ? tries.first() : tries.batch(summaryOf);
        Map<String, @Nullable Object> changes = tries.changesFor(chosen, timed);
        if (subsetDrawnIn().isPresent()) {
            changes.put("subset", null);
        }
        if (runsOf(chosen).allMatch(run -> run.group() == null && run.state() != MinionState.DOWN)
                && runsOf(tries.minions()).anyMatch(run -> run.group() != null)) {
            changes.put("group_order", null); // with no grain among them, it would look mistyped
        }
        Share maxDown = tries.spec().controls().maxDown();
        if (maxDown != null) { // a share of the few that are retried would come to nothing
            changes.put(
                    "max_down", maxDown.outOf(tries.first().status().counts().targeted()));
        }
        Share budget = tries.budget();
        if (budget != null
                && budget.outOf(tries.answered()) > 0
                && tries.answered() > 0) { // likewise, and one failure could then roll all back
            changes.put("max_failures", budget.outOf(tries.answered()));
        }
        tries.setTimes(changes, timed, asked, now);
        if (asked.fromStep() != null) {
            changes.put("from_step", new FirstSteps(tries).of(chosen, asked.fromStep(), tries.request(changes)));
        }
        return tries.request(changes);
    }

    private RequestRefused nobodyToRetry(RetryRequest asked) {
        Map<String, Long> present = tries.minions().stream()
                .collect(Collectors.groupingBy(
                        minion -> Text.word(End.of(minion)), TreeMap::new, Collectors.counting()));
        String counts = present.entrySet().stream()
                .map(state -> state.getValue() + " " + state.getKey())
                .collect(Collectors.joining(", "));
        String wanted = asked.like() != null
                ? " that is like " + asked.like()
                : asked.states() != null ? " in those states" : "";
        return RequestRefused.wrongState((tries.first().undoes() ? "Rollback " : "Rollout ")
                + tries.first().jid() + " has no minion to retry" + wanted + "."
                + (counts.isEmpty() ? "" : " It has " + counts + ".")
                + (present.containsKey(Text.word(End.TIMED_OUT))
                        ? " Timed-out minions go only when named in states."
                        : ""));
    }

    private static Stream<Run> runsOf(List<MinionStanding> minions) {
        return minions.stream().flatMap(minion -> minion.runs().stream());
    }
}
