package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.request.Phase;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.rollout.standing.Standing;
import dev.saltbatch.setup.SetupException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/** Where one phase stands on its master. Its batches are a {@link Rollout} of their own, which starts nothing unless it is told to. */
final class PhaseProgress {
    private static final Set<RolloutDecision.Kind> TOLD = EnumSet.of(
            RolloutDecision.Kind.WAITING_FOR_DOWN, RolloutDecision.Kind.CATCHING_UP, RolloutDecision.Kind.WAIT_ENDED);

    final Phase phase;
    final StoredPhases.StoredPhase stored;

    private final StoredRollout.Source source;
    private final RolloutHistory history;
    private final Instant now;
    private final Supplier<List<MinionStanding>> behind;
    private final Supplier<List<MinionStanding>> minions;
    private final List<MinionId> cameBack = new ArrayList<>();
    private boolean hasNews;
    private boolean isStarting;
    private PhaseStatus.Turn turn;
    private @Nullable RolloutStatus tries;
    private @Nullable Reason obstacle;
    private int forgiven;
    private boolean passedOver;

    PhaseProgress(StoredPhases.StoredPhase stored, StoredRollout.Source source, RolloutHistory history, Instant now) {
        this.stored = stored;
        this.source = source;
        this.history = history;
        this.now = now;
        phase = stored.phase();
        behind = SingletonSupplier.of(source::behind);
        minions = SingletonSupplier.of(() -> MinionStanding.allOf(source.runs()));
        turn = stored.status().turn();
        tries = stored.status().tries();
        obstacle = stored.status().obstacle();
        forgiven = stored.status().forgiven();
        passedOver = stored.status().passedOver();
    }

    PhaseStatus status() {
        return new PhaseStatus(turn, tries, obstacle, forgiven, passedOver);
    }

    void hasNews(@Nullable MinionId back) {
        hasNews = true;
        Optional.ofNullable(back).ifPresent(cameBack::add);
    }

    /** Its unfinished batch, and one whose end has not been decided on. */
    List<RolloutBatch> undecided() {
        return stored.batches()
                .subList(tries == null ? 0 : tries.decided(), stored.batches().size());
    }

    Optional<RolloutBatch> latest() {
        return stored.batches().stream().reduce((earlier, later) -> later);
    }

    Optional<RolloutBatch> unfinished() {
        return latest().filter(batch -> !batch.hasEnded());
    }

    boolean isAtWork() {
        return isStarting || unfinished().isPresent();
    }

    /** A batch that has found no minion is no beginning. */
    boolean hasBegun() {
        return passedOver
                || isAtWork()
                || stored.batches().stream()
                        .anyMatch(batch -> batch.status().counts().targeted() > 0);
    }

    boolean isWaiting() {
        return status().waiting().count() > 0;
    }

    boolean has(PhaseStatus.Turn wanted) {
        return turn == wanted;
    }

    void setTurn(PhaseStatus.Turn next) {
        turn = next;
    }

    /** Takes in the end of its batch, late returns, and who is back. */
    void advance(Predicate<MinionId> mayBeAwaited) {
        Instant due = tries == null ? null : tries.dueAt();
        boolean isDue = hasNews
                || undecided().stream().anyMatch(RolloutBatch::hasEnded)
                || (due != null && !due.isAfter(now))
                || (isWaiting() && stored.replacedBy() != null);
        if (isDue && !stored.batches().isEmpty()) {
            apply(draft(rules -> {
                cameBack.forEach(rules::cameBack);
                rules.advanceAsPhase(mayBeAwaited);
            }));
        }
    }

    /** What its own rules would decide. Nothing is changed until that is applied. */
    RolloutDecision draft(Consumer<Rollout> request) {
        var rules = new Rollout(asRollout(), now);
        request.accept(rules);
        return rules.decide();
    }

    StoredRollout asRollout() {
        return new StoredRollout(
                requireNonNullElse(tries, RolloutStatus.BEGUN),
                stored.batches(),
                phase.waitForDown(),
                stored.replacedBy(),
                source);
    }

    void apply(RolloutDecision decision) {
        tries = decision.status();
        isStarting = decision.next() != null;
        decision.history().stream()
                .filter(line -> TOLD.contains(line.kind()))
                .forEach(line -> history.note(line.kind(), phase.says(line.text())));
        if (!isAtWork()) {
            passedOver = stored.batches().get(0).isPassedOver();
            obstacle = findObstacle();
        }
    }

    /** Its first batch is to be stored. */
    void begin() {
        tries = RolloutStatus.BEGUN;
        obstacle = null;
        isStarting = true;
    }

    /** It gets no batch, for a reason that stops the rollout or, without one, since {@code limit_to} leaves it nobody. */
    void leaveOut(@Nullable Reason why) {
        passedOver = why == null;
        obstacle = why;
    }

    void stopWaiting(Reason why) {
        if (isWaiting()) {
            apply(draft(rules -> rules.stopWaiting(why)));
        }
    }

    void forgive() {
        if (Standing.count(counts(), Standing.FAILURES) > 0) {
            forgiven = Standing.count(counts(), Standing.FAILURES);
            obstacle = findObstacle();
        }
    }

    /** Empty while it is at work, and before. */
    Map<Standing, Integer> counts() {
        return tries == null || tries.counts() == null ? Map.of() : tries.counts();
    }

    Drained drained() {
        return tries == null || tries.drained() == null ? Drained.NOBODY : tries.drained();
    }

    boolean hasRunAnybody() {
        return stored.batches().stream().anyMatch(RolloutBatch::hasRunAnybody);
    }

    /** Those that the change has still to reach. */
    List<MinionStanding> behind() {
        return Standing.count(counts(), Standing.BEHIND) == 0 ? List.of() : behind.get();
    }

    List<MinionStanding> minions() {
        return minions.get();
    }

    /** Also of those outside a subset. */
    List<MinionId> everyName() {
        return source.runs().stream().map(Run::minion).toList();
    }

    @Nullable
    Reason obstacle() {
        return obstacle;
    }

    /** Minions that were down hold nothing back, and neither do the failures that {@code max_failures} allows. */
    private @Nullable Reason findObstacle() {
        int failures = Standing.count(counts(), Standing.FAILURES);
        if (passedOver) {
            return null;
        }
        if (failures > forgiven && failures > forgiven + allowedFailures()) {
            return Reason.Code.MINIONS_FAILED.because(
                    Text.minions(failures)
                            + " failed or timed out, which is more than max_failures allows. To retry timed-out minions, name them in states. To go on without those that failed, give forgive.");
        }
        long skipped = behind().stream().filter(minion -> !minion.wasDown()).count();
        if (skipped > 0) {
            return Reason.Code.MINIONS_LEFT.because("The change has still to reach " + Text.minions(skipped) + ".");
        }
        if (failures + Standing.count(counts(), Set.of(Standing.DONE, Standing.UNCHANGED)) > 0) {
            return owesWatch() ? PhaseStatus.UNWATCHED : null;
        }
        return behind().isEmpty()
                ? requireNonNullElse(
                        latest().orElseThrow().status().reason(),
                        Reason.Code.NO_MATCH.because("The target matched no minion."))
                : Reason.Code.NOBODY_ANSWERED.because("No targeted minion answered.");
    }

    /** No stop lets the next phase past the gates or {@code wait_after}. */
    boolean owesWatch() {
        return stored.batches().stream()
                .filter(batch -> !batch.undoes() && (batch.leavesWatchOwed() || batch.hasBegunWatch()))
                .reduce((earlier, later) -> later)
                .filter(RolloutBatch::leavesWatchOwed)
                .isPresent();
    }

    /** Whether it is through only because somebody has forgiven its failures. */
    boolean isForgiven() {
        return forgiven > 0 && obstacle == null;
    }

    private int allowedFailures() {
        var change = new Tries(
                stored.batches().stream().filter(batch -> !batch.undoes()).toList(), List.of(), source);
        int resumed = change.batches().stream()
                .mapToInt(batch -> batch.status().checkpoint().budget().forgiven())
                .sum();
        try {
            return resumed + requireNonNull(change.budget()).outOf(change.answered());
        } catch (SetupException lostKey) {
            return resumed;
        }
    }

    /** On how many minions it may have left a part of its change. */
    int changed() {
        if (phase.dryRun()) {
            return 0;
        }
        return Standing.count(counts(), Standing.FAILURES) == 0
                ? counts().getOrDefault(Standing.DONE, 0)
                : (int) minions().stream().filter(MinionStanding::mayBeChanged).count();
    }

    boolean needsUndoing() {
        return phase.hasRollback() && changed() > 0;
    }

    /** Why the phases before it may not be undone under it. */
    @Nullable
    Reason obstacleToRollback() {
        if (!needsUndoing()) {
            return null;
        }
        Reason own = requireNonNull(tries).reason();
        if (own != null
                && latest().orElseThrow().undoes()
                && (own.code() == Reason.Code.ROLLBACK_FAILED || own.code() == Reason.Code.MINIONS_LEFT)) {
            return own.code().because(own.text().replaceFirst(" Before that: .*", ""));
        }
        int unknown = counts().getOrDefault(Standing.UNKNOWN, 0);
        return unknown > 0
                ? Reason.Code.ROLLBACK_FAILED.because(
                        "Timed-out minions (" + unknown + ") go only when they are named in states.")
                : Reason.Code.MINIONS_LEFT.because("The change may still be on " + Text.minions(changed())
                        + ", which this rollback does not take.");
    }
}
