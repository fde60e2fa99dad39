package dev.saltbatch.rollout.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.OwedCleanup;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.FollowUp;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.rollout.standing.End;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.setup.SetupException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rollout, for the length of one transaction under its lock. Tell it who {@link #cameBack}, {@link #advance} it, let it take at
 * most one person's request, and store its {@link #decide decision}. It has one unfinished batch at a time, which is how the window,
 * and "once", hold across its batches. With phases or masters, it is one phase on one master, and {@link PhasedRollout} puts it to work.
 */
public final class Rollout implements RolloutRules {
    private final StoredRollout stored;
    private final StoredRollout.Source source;
    private final List<RolloutBatch> batches;
    private final Instant now;
    private final RolloutHistory history;
    private final WaitForDown wait;
    private final BatchChain chain;
    private final Map<Jid, Command> commands = new LinkedHashMap<>();
    private final List<Jid> rollbacksDecided = new ArrayList<>();
    private final Map<Jid, String> warnings = new LinkedHashMap<>();
    private RolloutDecision.@Nullable NextBatch next;
    private @Nullable Instant catchUpAt;
    private int decided;

    public Rollout(StoredRollout stored, Instant now) {
        this.stored = stored;
        this.now = now;
        source = stored.source();
        batches = stored.batches();
        decided = stored.status().decided();
        history = new RolloutHistory(stored.status().notes(), now);
        wait = new WaitForDown(stored, history, now);
        chain = new BatchChain(stored);
    }

    @Override
    public Rollout at(String revision) {
        RolloutStatus.requireRevision(revision, stored.id(), batches);
        return this;
    }

    @Override
    public boolean isSameRetry(Jid batch, @Nullable Jid of, RetryRequest asked) {
        return chain.isSameRetry(batch, of, asked);
    }

    public void cameBack(MinionId minion) {
        wait.cameBack(minion);
    }

    /** Does what follows by itself. If that has made a batch, the decision must be stored before a person's request is taken. */
    public boolean advance() {
        takeInEnds(ended -> {
            for (RolloutBatch batch : ended) {
                waitAfter(batch, any -> true);
                wait.keepPauseOf(batch);
            }
            ended.stream().filter(RolloutBatch::rollbackDue).forEach(this::rollBackIfTripped);
        });
        catchUp();
        return next != null;
    }

    /** A phase starts nothing by itself, and a pause is its rollout's. */
    void advanceAsPhase(Predicate<MinionId> mayBeAwaited) {
        takeInEnds(ended -> ended.forEach(batch -> waitAfter(batch, mayBeAwaited)));
    }

    private void takeInEnds(Consumer<List<RolloutBatch>> takeIn) {
        boolean isIdle = chain.unfinished().isEmpty();
        if (isIdle) {
            List<RolloutBatch> ended = batches.subList(decided, batches.size());
            decided = batches.size();
            takeIn.accept(ended);
        }
        boolean isCatchingUp = !isIdle && chain.latest().kind() == BatchKind.CATCH_UP;
        if (stored.replacedBy() != null && (wait.count() > 0 || isCatchingUp)) {
            wait.end(replaced());
        }
        wait.endIfTimeIsUp();
    }

    private Reason replaced() {
        return Reason.Code.REPLACED.because(
                "Rollout " + stored.replacedBy() + " of the same template has replaced its wait.");
    }

    private void waitAfter(RolloutBatch batch, Predicate<MinionId> mayBeAwaited) {
        if (!wait.isAskedFor() || batch.undoes()) {
            return;
        }
        if (batch.kind() == BatchKind.CATCH_UP
                && batch.wasStoppedBy(Reason.Code.CANCELLED)
                && stored.replacedBy() != null) {
            wait.end(replaced());
            return;
        }
        try {
            if (batch.kind() == BatchKind.RETRY && chain.onlyCleansUp(batch.jid())) {
                return; // a catch-up would run every step on a minion that it has found down
            }
            wait.batchEnded(
                    batch,
                    chain.runsOf(batch).stream()
                            .filter(run -> run.state() != MinionState.DOWN || mayBeAwaited.test(run.minion()))
                            .toList(),
                    batch.stop() == null ? chain.tries().notAfterOf(batch) : null);
        } catch (SetupException lostKey) {
            giveUpCatchUps(lostKey);
        }
    }

    private void rollBackIfTripped(RolloutBatch batch) {
        rollbacksDecided.add(batch.jid());
        if (next != null
                || !(batch.wasStoppedBy(Reason.Code.MAX_FAILURES) || batch.wasStoppedBy(Reason.Code.GATE_FAILED))) {
            return;
        }
        if (batch.kind() != BatchKind.FIRST && (stored.replacedBy() != null || !batch.hasRunAnybody())) {
            warnings.put(
                    batch.jid(),
                    "It was not rolled back, since "
                            + (batch.hasRunAnybody()
                                    ? "that could undo rollout " + stored.replacedBy() + " too."
                                    : "it has run on no minion."));
            return;
        }
        Reason tripped = requireNonNull(batch.stop());
        try {
            List<MinionId> minions = chain.rollback().choose(Rollback.USUAL);
            if (minions.isEmpty()) {
                throw nobodyToRollBack();
            }
            startRollback(
                    placeAfter(batch, BatchKind.ROLLBACK, batch.jid(), false),
                    minions,
                    null,
                    "on_failure is rollback. " + tripped.text());
            int left = chain.rollback().choose(Set.of(End.TIMED_OUT)).size();
            if (left > 0) {
                warnings.put(
                        batch.jid(),
                        "The rollback leaves out those that timed out (" + left
                                + "), since a job may be at work there. Check them, and roll them back with states.");
            }
        } catch (RequestRefused | SetupException | BadRequest e) {
            String warning = "It was not rolled back. " + e.getMessage();
            warnings.put(batch.jid(), warning);
            wait.end(Reason.Code.ROLLBACK_FAILED.because(tripped.text()).and(warning));
        }
    }

    void catchUp() {
        if (wait.count() == 0
                || wait.isPaused()
                || next != null
                || !chain.unfinished().isEmpty()) {
            return;
        }
        try {
            catchUp(new CatchUp(chain.tries()));
        } catch (SetupException | BadRequest e) {
            giveUpCatchUps(e);
        }
    }

    private void catchUp(CatchUp catchUp) {
        Map<Boolean, List<MinionStanding>> tooLate = chain.tries().minions().stream()
                .filter(minion -> wait.isBack(minion.id()))
                .collect(Collectors.partitioningBy(minion -> catchUp.isTooLate(minion, now)));
        wait.forget(requireNonNull(tooLate.get(true)));
        List<MinionStanding> back = requireNonNull(tooLate.get(false));
        List<MinionStanding> due = back.stream()
                .filter(minion -> !catchUp.earliestFor(minion).isAfter(now))
                .toList();
        if (due.isEmpty()) {
            catchUpAt = back.stream()
                    .map(catchUp::earliestFor)
                    .min(Comparator.naturalOrder())
                    .orElse(null);
            return;
        }
        Jid missed = catchUp.missedBy(due.get(0)).jid();
        List<MinionStanding> taken = due.stream()
                .filter(minion -> catchUp.missedBy(minion).jid().equals(missed))
                .toList();
        String why = Text.minions(taken.size()) + " came back.";
        FollowUp place = placeAfter(chain.latest(), BatchKind.CATCH_UP, null, catchUp.needsApproval());
        Jid jid = start(place, catchUp.request(taken), true, why);
        wait.forget(taken);
        history.note(RolloutDecision.Kind.CATCHING_UP, why + " The catch-up is batch " + jid + ".");
    }

    void stopWaiting(Reason why) {
        wait.end(why);
    }

    private void giveUpCatchUps(RuntimeException cause) {
        wait.end(Reason.Code.WAIT_OVER.because("No catch-up can be started. " + cause.getMessage()));
    }

    /**
     * Returns the retry, which is the one under way if that is the same. Throws {@link RequestRefused}.
     *
     * @param of the batch that the caller has named, if any; a retry of a rollback tries the rollback again
     */
    @Override
    public Jid retry(@Nullable Jid of, RetryRequest asked, String by) {
        refuseToForgive(asked.forgive());
        return retry(of, asked, by, now);
    }

    /** Makes a retry that runs nobody. */
    void watch(RetryRequest asked) {
        var changes = new LinkedHashMap<String, @Nullable Object>();
        Stream.of("subset", "calendar", "reserve", "not_after").forEach(field -> changes.put(field, null));
        changes.put("not_before", Objects.toString(asked.notBefore(), null));
        BatchRequest request = chain.tries().request(changes);
        next = new RolloutDecision.NextBatch(
                source.freshJid(),
                place(BatchKind.RETRY, stored.id(), null),
                request,
                source.check(request).as(BatchSpec.Role.ONLY_WATCHES),
                false,
                null);
    }

    private static void refuseToForgive(boolean forgives) {
        if (forgives) {
            throw new BadRequest("forgive", "has no effect on a rollout without phases or masters. Leave it out.");
        }
    }

    /** A {@code not_after} that had passed when it was {@code askedAt} no longer holds. */
    Jid retry(@Nullable Jid of, RetryRequest asked, String by, Instant askedAt) {
        for (RolloutBatch busy : chain.unfinished()) {
            if (chain.isSameRetry(busy.jid(), of, asked)) {
                return busy.jid();
            }
        }
        chain.requireIdle("retry", "Wait for it, or cancel it.");
        if (asked.cleanup()) {
            return cleanUp(asked, by, askedAt);
        }
        Tries retried = chain.triesOf(of, batches.size());
        BatchRequest request = new Retry(retried).request(asked, of, askedAt);
        boolean undoes = retried.first().undoes();
        Jid jid = start(
                place(undoes ? BatchKind.ROLLBACK : BatchKind.RETRY, requireNonNullElse(of, stored.id()), null),
                request,
                false,
                asked.comment());
        new FirstSteps(retried).warning(requireNonNull(next).spec()).ifPresent(warning -> warnings.put(jid, warning));
        if (!undoes) {
            wait.retried();
        }
        history.note(
                undoes ? RolloutDecision.Kind.ROLLING_BACK : RolloutDecision.Kind.RETRYING,
                (undoes ? "The rollback is tried again in batch " : "The retry is batch ") + jid + ".",
                by,
                asked.comment());
        return jid;
    }

    private Jid cleanUp(RetryRequest asked, String by, Instant askedAt) {
        BatchRequest request = chain.retry(null, asked, batches.size(), askedAt);
        Map<String, OwedCleanup> owed = chain.cleanups().owed();
        Jid jid = source.freshJid();
        next = new RolloutDecision.NextBatch(
                jid,
                place(BatchKind.RETRY, stored.id(), null),
                request,
                source.check(request).cleaningUp(owed),
                false,
                asked.comment());
        history.note(
                RolloutDecision.Kind.RETRYING,
                "Batch " + jid + " runs just the clean-up of " + Text.minions(owed.size()) + ".",
                by,
                asked.comment());
        return jid;
    }

    /** Returns the rollback. That is the latest one if it is under way, or has left nobody to roll back. Throws {@link RequestRefused}. */
    @Override
    public Jid rollBack(Jid of, RollbackRequest asked, String by) {
        refuseToForgive(asked.forgive());
        return rollBack(of, asked.ends(), by, asked.comment());
    }

    Jid rollBack(Jid of, Set<End> states, String by, @Nullable String comment) {
        Rollback rollback = chain.rollback();
        if (chain.unfinished().equals(List.of(chain.latest()))
                && chain.latest().undoes()
                && chain.isCoveredBy(chain.latest(), rollback.choose(states))) {
            return chain.latest().jid();
        }
        chain.requireIdle("roll back", "Cancel it, and let it end.");
        List<MinionId> minions = rollback.choose(states);
        if (minions.isEmpty() && chain.latest().undoes()) {
            return chain.latest().jid();
        }
        if (minions.isEmpty()) {
            throw nobodyToRollBack();
        }
        return startRollback(place(BatchKind.ROLLBACK, null, of), minions, by, comment);
    }

    private RequestRefused nobodyToRollBack() {
        return RequestRefused.wrongState("Rollout " + stored.id()
                + " has no minion to roll back. Unchanged minions are left alone. Timed-out minions go only when named in states."
                + (wait.count() > 0 ? " To end its wait for down minions, cancel it." : ""));
    }

    private Jid startRollback(FollowUp place, List<MinionId> minions, @Nullable String by, @Nullable String comment) {
        Jid jid = start(place, chain.rollback().request(minions), by == null, comment);
        wait.end(Reason.Code.ROLLED_BACK.because("It is rolled back."), by, null);
        history.note(
                RolloutDecision.Kind.ROLLING_BACK,
                "Batch " + jid + " rolls back " + Text.minions(minions.size()) + ".",
                by,
                comment);
        return jid;
    }

    /** For a batch that a person asks for. */
    private FollowUp place(BatchKind kind, @Nullable Jid retryOf, @Nullable Jid rollbackOf) {
        return new FollowUp(stored.id(), batches.size() + 1, kind, retryOf, rollbackOf, false, List.of(), null);
    }

    /** For a batch that follows that one by itself. */
    private FollowUp placeAfter(RolloutBatch before, BatchKind kind, @Nullable Jid rollbackOf, boolean needsApproval) {
        List<String> changedBy = before.changedBy();
        return new FollowUp(
                stored.id(),
                batches.size() + 1,
                kind,
                null,
                rollbackOf,
                changedBy.isEmpty() && !needsApproval,
                changedBy,
                null);
    }

    private Jid start(FollowUp place, BatchRequest request, boolean byItself, @Nullable String comment) {
        BatchSpec spec = source.check(request);

        next = new RolloutDecision.NextBatch(source.freshJid(), place, request, spec, byItself, comment);
        return next.jid();
    }

    /**
     * Pauses, resumes or cancels the wait. Returns the unfinished batch that is to get the command instead, if there is one. A cancel
     * ends the wait even then, since the batch may end before the command reaches it. Throws {@link RequestRefused}.
     */
    public Optional<Jid> steer(Command command) {
        boolean cancels = command.kind() == Command.Kind.CANCEL || command.kind() == Command.Kind.KILL;
        List<RolloutBatch> busy = chain.unfinished();
        if (cancels && (!busy.isEmpty() || wait.count() > 0)) {
            wait.end(
                    Reason.Code.CANCELLED.because("Cancelled by " + command.by() + "."),
                    command.by(),
                    command.comment());
            busy.forEach(batch -> commands.put(batch.jid(), command));
        } else if (busy.isEmpty()) {
            steerWait(command);
        }
        return busy.stream().map(RolloutBatch::jid).findFirst();
    }

    private void steerWait(Command command) {
        if (wait.count() > 0 && command.kind() == Command.Kind.PAUSE && !wait.isPaused()) {
            wait.pause(command);
        } else if (wait.count() > 0 && command.kind() == Command.Kind.RESUME && wait.isPaused()) {
            if (command.pauseId() != null && !command.pauseId().equals(RolloutStatus.pauseId(history.length()))) {
                throw new RequestRefused(
                        RequestRefused.Kind.NEWER_PAUSE,
                        "Rollout " + stored.id()
                                + " has changed since that pause_id, so this call did nothing. Look at it again. "
                                + wait.reason().text());
            }
            wait.resume(command);
            catchUp();
        } else {
            throw RequestRefused.wrongState("Cannot " + Text.word(command.kind()) + " rollout " + stored.id()
                    + ": its state is " + Text.word(verdict().state()) + ".");
        }
    }

    public RolloutDecision decide() {
        RolloutStatus before = stored.status();
        boolean isIdle = chain.unfinished().isEmpty();
        Drained drained = isIdle ? chain.drained() : requireNonNullElse(before.drained(), Drained.NOBODY);
        RolloutVerdict verdict = isIdle && next == null ? drained.saidFirst(verdict()) : verdict();
        Instant finishedAt = verdict.state().isFinished() ? requireNonNullElse(before.finishedAt(), now) : null;
        // A migration leaves the counts of a finished rollout to be worked out, and that is no news to anybody.
        boolean isMigrated = before.finishedAt() != null && before.counts() == null;
        if (finishedAt != null && verdict.state() != before.state() && !isMigrated) {
            history.noteEnd(before, verdict);
        }
        var status = new RolloutStatus(
                verdict.state(),
                verdict.reason(),
                verdict.state().followsBatch() ? null : chain.counts(),
                wait.toStored(),
                decided,
                history.length(),
                Stream.of(wait.dueAt(), catchUpAt)
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                finishedAt,
                drained);
        return new RolloutDecision(status, history.added(), next, commands, rollbacksDecided, warnings);
    }

    private RolloutVerdict verdict() {
        if (next != null || !chain.unfinished().isEmpty()) {
            BatchKind kind = next != null ? next.place().kind() : chain.latest().kind();
            return new RolloutVerdict(
                    kind == BatchKind.ROLLBACK ? RolloutState.ROLLING_BACK : RolloutState.RUNNING, null);
        }
        if (wait.count() > 0) {
            return new RolloutVerdict(
                    wait.isPaused() ? RolloutState.PAUSED : RolloutState.WAITING_FOR_DOWN, wait.reason());
        }
        RolloutVerdict verdict = RolloutVerdict.ofSuccess(batches, chain.counts())
                .orElseGet(() -> RolloutVerdict.of(batches, chain.tries().minions(), wait.stop()));
        boolean waitWasStopped =
                wait.isAskedFor() && wait.stop() == null && batches.stream().anyMatch(batch -> batch.stop() != null);
        return waitWasStopped && verdict.state() == RolloutState.PARTIAL
                ? new RolloutVerdict(
                        verdict.state(),
                        requireNonNull(verdict.reason())
                                .and(
                                        "Nobody is awaited, since an earlier batch was stopped. A retry of the down minions waits anew."))
                : verdict;
    }
}
