package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Phase;
import dev.saltbatch.request.RequestReader;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.standing.End;
import dev.saltbatch.setup.SetupException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * A rollout with phases or masters, for the length of one transaction under its lock. Tell it its {@link #news}, {@link #advance} it,
 * let it take at most one person's request, and store its {@link #decide decision}. A phase's turn is taken in the decision that holds
 * its batch, so each starts once.
 */
public final class PhasedRollout implements RolloutRules {
    /** A phase's batch that is still to come in this round. {@code preview} has pinged for it. */
    public record Upcoming(
            Phase phase,
            BatchKind kind,
            BatchRequest request,
            BatchSpec spec,
            @Nullable Jid preview) {}

    private final StoredPhases stored;
    private final Instant now;
    private final RolloutHistory history;
    private final Map<Integer, PhaseProgress> byNumber = new LinkedHashMap<>();
    private final List<PhaseProgress> phases;
    private final PhaseOrder order;
    private final PhaseBatches batches;
    private final PhaseControls controls;
    private boolean hasEnded;

    public PhasedRollout(StoredPhases stored, Instant now) {
        this.stored = stored;
        this.now = now;
        history = new RolloutHistory(stored.status().notes(), now);
        stored.phases()
                .forEach(one -> byNumber.put(
                        one.phase().number(),
                        new PhaseProgress(one, stored.source().of(one.batches()), history, now)));
        phases = List.copyOf(byNumber.values());
        order = new PhaseOrder(phases.stream().map(one -> one.phase).toList(), stored.mastersAtOnce());
        batches = new PhaseBatches(stored, phases, order, history);
        controls = new PhaseControls(stored, phases, history);
        hasEnded = stored.status().finishedAt() != null;
    }

    /** Something has happened in a batch of that phase, or a minion that it waits for is {@code back}. */
    public void news(int phase, @Nullable MinionId back) {
        requireNonNull(byNumber.get(phase)).hasNews(back);
    }

    /** Does what follows by itself. If that has made a batch, the decision must be stored before a person's request is taken. */
    public boolean advance() {
        controls.takeInBatches();
        for (PhaseProgress phase : phases) {
            boolean waited = phase.isWaiting()
                    || phase.undecided().stream().anyMatch(batch -> batch.kind() == BatchKind.CATCH_UP);
            Supplier<Set<MinionId>> behind = SingletonSupplier.of(() -> batches.behindAt(phase));
            phase.advance(minion -> !behind.get().contains(minion));
            if (waited && phase.stored.replacedBy() != null && phases.stream().noneMatch(this::carriesTheRound)) {
                controls.stop(
                        Reason.Code.REPLACED.because(
                                "Rollout " + phase.stored.replacedBy() + " of the same template has replaced it."),
                        false);
            }
        }
        goOn();
        return !batches.batches().isEmpty();
    }

    /** Gives a rollout that has just been stored its first batches. Throws {@link BadRequest}. */
    public void begin() {
        startRound();
    }

    private Round round() {
        return controls.round();
    }

    private void goOn() {
        if (hasEnded) {
            return;
        }
        try {
            do {
                stopAtObstacle(PhaseStatus.Turn.TAKEN);
                controls.carryOut();
            } while (beginRollbackIfDue() || startNext());
        } catch (BadRequest | RequestRefused | SetupException e) {
            controls.stop(
                    (round().undoes() ? Reason.Code.ROLLBACK_FAILED : Reason.Code.REFUSED)
                            .because("Its next batch cannot be made. " + e.getMessage()),
                    false);
        }
        if (phases.stream().noneMatch(phase -> phase.isAtWork() || phase.isWaiting()) && round().pause() == null) {
            stopAtObstacle(PhaseStatus.Turn.NONE);
        }
        controls.carryOut();
        hasEnded = isOver();
    }

    private boolean isOver() {
        boolean anyOwed = round().stop() == null && phases.stream().anyMatch(phase -> phase.has(PhaseStatus.Turn.OWED));
        return !anyOwed
                && !round().rollsBack()
                && phases.stream().noneMatch(phase -> phase.isAtWork() || phase.isWaiting());
    }

    private @Nullable Reason obstacleOf(PhaseProgress phase) {
        if (phase.has(PhaseStatus.Turn.OWED) || carriesTheRound(phase) || round().onlyCleansUp()) {
            return null;
        }
        if (!round().undoes()) {
            return phase.obstacle();
        }
        return phase.has(PhaseStatus.Turn.NONE)
                        && round().asked().body().containsKey("forgive")
                        && round().asked().rollback().forgive()
                ? null
                : phase.obstacleToRollback();
    }

    /** A catch-up does not: the round has gone past its phase, or waits for it in any case. */
    private boolean carriesTheRound(PhaseProgress phase) {
        return phase.isAtWork()
                && phase.unfinished()
                        .filter(batch -> batch.kind() == BatchKind.CATCH_UP)
                        .isEmpty()
                && !batches.catchesUp(phase);
    }

    /** A phase that this round has run stops it at once. One that it has left alone does when nothing else is left to do. */
    private void stopAtObstacle(PhaseStatus.Turn turn) {
        for (PhaseProgress phase : phases) {
            Reason obstacle = round().stop() == null
                            && phase.has(turn)
                            && !phase.isAtWork()
                            && !phase.isWaiting()
                            && !controls.awaitsForgiveness(phase)
                    ? obstacleOf(phase)
                    : null;
            if (obstacle != null) {
                controls.stop(
                        phase.phase.says(obstacle),
                        turn == PhaseStatus.Turn.TAKEN && !phase.hasRunAnybody() && controls.mayRollBack(phase));
            }
        }
    }

    /** Returns whether a phase has had its turn. Minions that are back come first. */
    private boolean startNext() {
        if (controls.holdsBack()) {
            return false;
        }
        for (PhaseProgress phase : phases) {
            if (!phase.status().waiting().back().isEmpty() && !phase.isAtWork() && hasRoom()) {
                batches.catchUp(phase);
            }
        }
        Predicate<PhaseProgress> keepsTurn =
                phase -> phase.has(PhaseStatus.Turn.OWED) || carriesTheRound(phase) || obstacleOf(phase) != null;
        boolean anyHasFailed = phases.stream()
                .anyMatch(phase ->
                        !round().undoes() && !phase.isWaiting() && !phase.isAtWork() && obstacleOf(phase) != null);
        boolean anyTurn = false;
        for (Phase next : order.next(
                round().undoes(),
                phase -> keepsTurn.test(progressOf(phase)),
                phase -> keepsTurn
                        .or(PhaseProgress::isAtWork)
                        .or(PhaseProgress::isWaiting)
                        .test(progressOf(phase)))) {
            PhaseProgress phase = progressOf(next);
            if (hasRoom() && phase.has(PhaseStatus.Turn.OWED) && (phase.hasBegun() || !anyHasFailed)) {
                batches.start(phase, round());
                anyTurn = true;
                if (!phase.isAtWork()) {
                    break; // it got no batch, which may stop the rollout
                }
            }
        }
        return anyTurn;
    }

    private PhaseProgress progressOf(Phase phase) {
        return requireNonNull(byNumber.get(phase.number()));
    }

    private boolean hasRoom() {
        return phases.stream().filter(PhaseProgress::isAtWork).count()
                < (round().approved() ? stored.mastersAtOnce() : 1);
    }

    /** It waits for the batches that were stopped, and for a resume. */
    private boolean beginRollbackIfDue() {
        if (!round().rollsBack() || phases.stream().anyMatch(PhaseProgress::isAtWork)) {
            return false;
        }
        Reason failure = requireNonNull(round().stop());
        if (phases.stream().noneMatch(PhaseProgress::needsUndoing)) {
            controls.dropRollback("Nothing that a rollback could undo has been changed.");
        } else if (round().pause() == null) {
            beginRound(new Round.Asked(
                    BatchKind.ROLLBACK,
                    null,
                    now,
                    Map.of(),
                    null,
                    stored.batches().size(),
                    "on_failure is rollback. " + failure.text()));
            return true;
        }
        return false;
    }

    private void beginRound(Round.Asked asked) {
        boolean undoes = asked.kind() == BatchKind.ROLLBACK;
        if (undoes) {
            phases.forEach(phase -> phase.stopWaiting(Reason.Code.ROLLED_BACK.because("It is rolled back.")));
        } else if (asked.retry().forgive()) {
            phases.forEach(PhaseProgress::forgive);
        }
        controls.begin(round().followedBy(asked, !stored.approval() || asked.by() == null));
        hasEnded = false;
        phases.forEach(phase -> phase.setTurn(PhaseStatus.Turn.NONE));
        history.note(
                undoes ? RolloutDecision.Kind.ROLLING_BACK : RolloutDecision.Kind.RETRYING,
                undoes
                        ? "The phases are rolled back, the last one first."
                        : "It goes on with what is left of its phases."
                                + (asked.retry().forgive() ? " The failures so far are forgiven." : ""),
                asked.by(),
                asked.comment());
        // A machine that is known to be broken must not stop each further retry before that gets to the rest.
        boolean sparesForgiven = !undoes
                && !asked.retry().cleanup()
                && !asked.retry().forgive()
                && asked.retry().states() == null
                && asked.retry().like() == null
                && phases.stream().anyMatch(phase -> !phase.hasBegun() || phase.obstacle() != null);
        phases.stream()
                .filter(phase -> !(sparesForgiven && phase.isForgiven()) && batches.isOwed(phase, round()))
                .forEach(phase -> phase.setTurn(PhaseStatus.Turn.OWED));
    }

    /** For a round that a person asks for. A batch that cannot be made refuses the request. */
    private Optional<Jid> startRound() {
        while (startNext()) {
            stopAtObstacle(PhaseStatus.Turn.TAKEN);
        }
        if (!round().approved() && !round().undoes()) {
            phases.stream()
                    .filter(phase -> phase.has(PhaseStatus.Turn.OWED) && !phase.hasBegun())
                    .forEach(phase -> batches.preview(phase, round()));
        }
        return batches.batches().stream()
                .filter(batch -> !batch.byItself())
                .map(RolloutDecision.NextBatch::jid)
                .findFirst();
    }

    @Override
    public PhasedRollout at(String revision) {
        RolloutStatus.requireRevision(revision, stored.id(), stored.batches());
        return this;
    }

    /** Only the latest round is on record, so any request is taken for that of an earlier one. */
    @Override
    public boolean isSameRetry(Jid batch, @Nullable Jid of, RetryRequest asked) {
        int place = stored.batches().stream().map(RolloutBatch::jid).toList().indexOf(batch);
        Round.Asked latest = round().asked();
        return place > 0
                && (place < latest.after()
                        || undoes(of)
                        || (latest.kind() == BatchKind.RETRY
                                && latest.body().equals(Round.Asked.bodyOf(asked.sent()))));
    }

    private boolean undoes(@Nullable Jid named) {
        return stored.batches().stream().anyMatch(batch -> batch.jid().equals(named) && batch.undoes());
    }

    /** A retry of a rollback goes on with the rollback. */
    @Override
    public Jid retry(@Nullable Jid of, RetryRequest asked, String by) {
        asked.checkCleanup();
        if (of != null && undoes(of) && !asked.cleanup()) {
            return rollBack(of, retriedRollback(of, asked), by);
        }
        if (isBusy()
                && round().stop() == null
                && round().asked().kind() == BatchKind.RETRY
                && isSameRetry(firstOfRound(), of, asked)) {
            return firstOfRound();
        }
        requireIdle("retry", "Wait for it, or cancel it.");
        beginRound(new Round.Asked(
                BatchKind.RETRY,
                by,
                now,
                Round.Asked.bodyOf(asked.sent()),
                of,
                stored.batches().size(),
                asked.comment()));
        if (asked.fromStep() != null
                && !asked.fromStep().equals("failed")
                && phases.stream()
                                .filter(phase -> phase.has(PhaseStatus.Turn.OWED) && phase.hasBegun())
                                .map(phase -> phase.phase.place())
                                .distinct()
                                .count()
                        != 1) {
            throw new BadRequest(
                    "from_step",
                    "a step's name or number needs a retry of exactly one of the phases. Give from_step: failed, or leave it out.");
        }
        return startRound().orElseThrow(() -> nothingTo(asked.cleanup() ? "clean up" : "retry", ""));
    }

    private RollbackRequest retriedRollback(Jid of, RetryRequest asked) {
        if (!round().undoes()) {
            throw RequestRefused.wrongState("The change has been retried since rollback " + of
                    + ". To undo it again, roll back rollout " + stored.id() + ".");
        }
        Stream.of("like", "from_step", "not_before", "not_after", "calendar")
                .filter(asked.sent()::has)
                .findFirst()
                .ifPresent(field -> {
                    throw new BadRequest(
                            field,
                            "does not go with the rollback of a rollout that has phases or masters. Leave it out.");
                });
        return RequestReader.read(asked.sent().json(), RollbackRequest.class);
    }

    @Override
    public Jid rollBack(Jid of, RollbackRequest asked, String by) {
        if (phases.stream().noneMatch(phase -> phase.phase.hasRollback())) {
            throw RequestRefused.wrongState("Cannot roll back rollout " + stored.id() + ": "
                    + (phases.stream().allMatch(phase -> phase.phase.dryRun())
                            ? "it is a dry run, and changes nothing."
                            : "its request has no rollback steps."));
        }
        Map<String, Object> body = Round.Asked.bodyOf(asked.sent());
        boolean isSame = round().undoes()
                && (body.isEmpty() || body.equals(round().asked().body()));
        boolean isUnderWay = isBusy() && round().stop() == null;
        if (round().undoes()
                && stored.batches().size() > round().asked().after()
                && (isBusy() ? isSame && isUnderWay : phases.stream().noneMatch(PhaseProgress::needsUndoing))) {
            return firstOfRound();
        }
        requireIdle("roll back", "Cancel it, and let it end.");
        beginRound(new Round.Asked(
                BatchKind.ROLLBACK, by, now, body, of, stored.batches().size(), asked.comment()));
        return startRound()
                .orElseThrow(
                        () -> nothingTo(
                                "roll back",
                                "To take timed-out minions, name them in states. To undo the earlier phases all the same, give forgive."));
    }

    private Jid firstOfRound() {
        return stored.batches().get(round().asked().after()).jid();
    }

    /** A rollout that only waits for down minions is not. */
    private boolean isBusy() {
        return !hasEnded && (round().pause() != null || phases.stream().anyMatch(PhaseProgress::isAtWork));
    }

    private void requireIdle(String verb, String remedy) {
        if (isBusy()) {
            throw RequestRefused.wrongState(
                    "Cannot " + verb + " rollout " + stored.id() + " now: it has not ended; its state is "
                            + Text.word(controls.shown().state()) + ". " + remedy);
        }
    }

    private RequestRefused nothingTo(String verb, String remedy) {
        String why = phases.stream()
                .flatMap(phase -> Stream.ofNullable(obstacleOf(phase))
                        .map(obstacle -> (" " + phase.phase.says(obstacle.text()) + " " + remedy).stripTrailing()))
                .findFirst()
                .orElse(
                        phases.stream().anyMatch(PhaseProgress::isWaiting)
                                ? " To end its wait for down minions, cancel it."
                                : "");
        return RequestRefused.wrongState(
                "Rollout " + stored.id() + " has no minion to " + verb + (why.isEmpty() ? "." : " now." + why));
    }

    /** Pauses, resumes, cancels, approves or refuses. Returns what its batches are told. Throws {@link RequestRefused}. */
    public List<PhasesDecision.Sent> steer(Command command) {
        if (hasEnded) {
            throw RequestRefused.wrongState("Cannot " + Text.word(command.kind()) + " rollout " + stored.id()
                    + ": its state is " + Text.word(verdict().state()) + ".");
        }
        List<PhasesDecision.Sent> sent = controls.obey(command);
        goOn();
        return sent;
    }

    /** The batches that this round has still to make, in their order. Throws {@link BadRequest} if one could not be made. */
    public List<Upcoming> upcoming() {
        var upcoming = new ArrayList<Upcoming>();
        phases.stream()
                .filter(phase -> phase.has(PhaseStatus.Turn.OWED) && batches.isOwed(phase, round()))
                .forEach(phase -> upcoming.add(batches.upcoming(phase, round())));
        if (round().undoes()) {
            Collections.reverse(upcoming);
        }
        return upcoming;
    }

    /** How many minions a retry or a rollback would take, for each state that it may name. */
    public Map<End, Integer> choices(boolean undoes, @Nullable Jid of, @Nullable String like) {
        var counts = new EnumMap<End, Integer>(End.class);
        for (PhaseProgress phase : phases) {
            boolean isNamed = phase.stored.batches().stream()
                    .anyMatch(batch -> batch.jid().equals(of));
            if (undoes
                    ? phase.needsUndoing()
                    : phase.hasBegun() && !phase.status().passedOver() && (like == null || isNamed)) {
                var chain = new BatchChain(phase.asRollout());
                (undoes ? chain.rollbackChoices() : chain.retryChoices(like == null ? null : of, like))
                        .forEach((end, count) -> counts.merge(end, count, Integer::sum));
            }
        }
        return counts;
    }

    private RolloutVerdict verdict() {
        return hasEnded ? new PhasesVerdict(stored, phases).of(round()) : controls.unfinished();
    }

    public PhasesDecision decide() {
        Drained drained =
                Drained.together(phases.stream().map(PhaseProgress::drained).toList());
        RolloutVerdict verdict = isBusy() ? verdict() : drained.saidFirst(verdict());
        RolloutStatus before = stored.status();
        if (hasEnded && verdict.state() != before.state()) {
            history.noteEnd(before, verdict);
        }
        List<RolloutStatus> all = phases.stream()
                .map(phase -> phase.status().tries())
                .filter(Objects::nonNull)
                .toList();
        var waiting = new RolloutStatus.Waiting(
                all.stream()
                        .filter(one -> one.waiting().count() > 0)
                        .map(one -> one.waiting().until())
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null),
                all.stream()
                        .flatMap(one -> one.waiting().awaited().stream())
                        .collect(Collectors.toCollection(TreeSet::new)),
                all.stream()
                        .flatMap(one -> one.waiting().back().stream())
                        .collect(Collectors.toCollection(TreeSet::new)),
                null,
                null);
        var status = new RolloutStatus(
                verdict.state(),
                verdict.reason(),
                null,
                waiting,
                stored.batches().size(),
                history.length(),
                all.stream()
                        .map(RolloutStatus::dueAt)
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                hasEnded ? requireNonNullElse(before.finishedAt(), now) : null,
                drained);
        var changed = new LinkedHashMap<Phase, PhaseStatus>();
        phases.stream()
                .filter(phase -> !phase.status().equals(phase.stored.status()))
                .forEach(phase -> changed.put(phase.phase, phase.status()));
        return new PhasesDecision(
                new RolloutDecision(status, history.added(), null, Map.of(), List.of(), batches.warnings()),
                hasEnded ? round().pausedFor(null) : round(),
                changed,
                batches.batches(),
                batches.previews(),
                controls.commands());
    }
}
