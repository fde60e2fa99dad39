package dev.saltbatch.batch.engine;

import dev.saltbatch.batch.holds.PingFindings;
import dev.saltbatch.batch.judge.Verdict;
import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.Counts;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.state.BatchStatus;
import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.batch.state.HistoryEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a batch from its ping to its end, each once. */
final class Lifecycle {
    private static final Reason PREVIEWED = Reason.Code.PREVIEW.because("This is a preview.");
    private static final Reason GIVEN_UP = Reason.Code.INTERNAL_ERROR.because(
            "The batch was cancelled, and cannot be run to its end; see the service's log. The job may still be running.");

    /** After a kill, a clean-up job is stopped too once it has run this long: any batch can be ended. */
    private static final Duration CLEANUP_AFTER_KILL = Duration.ofMinutes(5);

    private final BatchContext context;
    private final PresencePing presence;
    private final Forecast forecast;
    private final SlotAllocator allocator;
    private final StepProgress stepProgress;
    private final ProbeMonitor probeMonitor;
    private final List<Runnable> policies;
    private @Nullable Verdict verdict;
    private @Nullable Instant finishedAt;

    /** Why a minion that has its slot may not begin in what is left of the window. */
    private @Nullable Reason tooLate;

    /** Why the minions that have their slots may not begin beside another batch. */
    private @Nullable Reason otherBatchFirst;

    /** Set by the first job that has ended, since one at work may yet turn out not to have been sent. */
    private boolean begun;

    /** The {@code policies} may stop or pause the batch before each refill. */
    Lifecycle(
            BatchContext context,
            PresencePing presence,
            Forecast forecast,
            SlotAllocator allocator,
            StepProgress stepProgress,
            ProbeMonitor probeMonitor,
            List<Runnable> policies) {
        this.context = context;
        this.presence = presence;
        this.forecast = forecast;
        this.allocator = allocator;
        this.stepProgress = stepProgress;
        this.probeMonitor = probeMonitor;
        this.policies = policies;
    }

    void restore(BatchStatus stored) {
        if (stored.state().isFinished()) {
            verdict = new Verdict(stored.state(), stored.reason());
            finishedAt = stored.finishedAt();
        }
    }

    BatchState state() {
        if (verdict != null) {
            return verdict.state();
        }
        if (context.steering.isHalted()) {
            return context.steering.stop() != null ? BatchState.STOPPING : BatchState.PAUSED;
        }
        if (context.startedAt() != null) {
            return BatchState.RUNNING;
        }
        Instant notBefore = context.spec.controls().notBefore();
        return context.approval.needsMinions()
                        || ((notBefore == null || context.origin == Origin.PREVIEW || context.hasPassed(notBefore))
                                && !context.startTimes.isClosed())
                ? BatchState.PINGING
                : BatchState.SCHEDULED;
    }

    void advance(@Nullable Reason obstacle) {
        stopIfTimeRanOut();
        if (context.startedAt() == null && !tryToStart()) {
            context.slotLedger.stopWaking(context.jid);
            return;
        }
        stepProgress.advance();
        pingAgainIfDue();
        policies.forEach(Runnable::run);
        stopIfTooManyAreDown();
        context.gates.advance(
                this::anyToBegin, context.steering.isHalted() || context.startTimes.hold() != null, context.now());
        if (context.holdsStarts()) {
            halt();
        }
        keepReserve();
        parkIfAllWait();
        allocator.fill(Stream.of(context.steering.pause(), hold(), obstacle)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null));
        if (context.minions.count(MinionState.RUNNING) + context.minions.count(MinionState.QUEUED) > 0 || isPinging()) {
            context.gates.workRemains();
        } else if (!watchesLastStage()) {
            finish();
        }
    }

    /** Unlike {@link BatchContext#anyUnstarted}, this counts a minion whose check or condition is at work. */
    private boolean anyToBegin() {
        return context.anyUnstarted()
                || context.minions.holders().stream().anyMatch(minion -> !context.hasBegun(minion));
    }

    private boolean watchesLastStage() {
        Counts counts = context.minions.counts();
        return context.steering.stop() == null
                && !context.spec.hasFirstRules()
                && counts.succeeded() + counts.failed() + counts.timedOut() > 0
                && context.gates.watchLastStage(context.now());
    }

    /** A minion can also turn out to be down at a later ping. */
    private void stopIfTooManyAreDown() {
        PingFindings.tooManyDown(context.spec.controls(), context.minions.counts())
                .filter(reason -> context.anyUnstarted())
                .ifPresent(context.steering::stopBecause);
    }

    /** Time passes between a slot and the first real job: in checks, in a wait for an executor, or while the master is away. */
    private void keepReserve() {
        tooLate = null;
        if (context.spec.controls().calendar() == null) {
            return;
        }
        for (Minion minion : context.minions.unsent()) {
            Reason objection = context.hasBegun(minion) ? null : context.startTimes.objection(minion);
            if (objection == null) {
                continue;
            }
            if (minion.isUntouched()) {
                stepProgress.requeue(minion);
            } else if (objection.code() == Reason.Code.FITS_NO_WINDOW) {
                stepProgress.spare(minion, objection);
            } else {
                stepProgress.hold(minion);
                tooLate = objection;
            }
        }
    }

    /** A batch that has drained nobody, and waits, leaves its minions and executors to others. So it asks for them again before it goes on. */
    private void parkIfAllWait() {
        context.slotLedger.unpark(context.jid);
        otherBatchFirst = null;
        List<Minion> waiting = context.minions.areAllHoldersUnsent() ? context.minions.unsent() : List.of();
        if (waiting.isEmpty() || !waiting.stream().allMatch(context::isOnlyChecked)) {
            return;
        }
        boolean held = waiting.stream().allMatch(context::isHeld);
        if (!held && (context.spec.controls().exclusive() || waiting.stream().anyMatch(context::isHost))) {
            otherBatchFirst = context.slotLedger.awaitFirstJobs(context.jid, context.executors);
        }
        if (held || otherBatchFirst != null) {
            context.slotLedger.park(context.jid);
        }
        if (otherBatchFirst != null) {
            waiting.forEach(stepProgress::hold);
        }
    }

    /** Why no minion may begin, whether it has a slot or not. */
    private @Nullable Reason hold() {
        return Stream.of(
                        context.startTimes.hold(),
                        tooLate,
                        isPinging() ? Reason.PINGING : null,
                        context.gates.hold(context.now()),
                        otherBatchFirst)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Whether answers to a ping are awaited: the first, or the one at a window's opening. */
    boolean isPinging() {
        return context.startedAt() == null
                ? state() == BatchState.PINGING
                : context.minions.count(MinionState.PINGING) > 0;
    }

    private void pingAgainIfDue() {
        if (context.startTimes.advance()) {
            allocator.pingQueuedAgain();
            presence.restart();
        }
        if (isPinging() && presence.isComplete()) {
            presence.conclude();
        }
    }

    Stream<Instant> wakeTimes() {
        return Stream.concat(
                context.startTimes.wakeTimes(),
                Stream.of(
                                context.spec.controls().notBefore(),
                                context.spec.controls().startBy(),
                                context.notAfter())
                        .filter(Objects::nonNull));
    }

    private void stopIfTimeRanOut() {
        Instant startBy = context.spec.controls().startBy();
        if (context.origin != Origin.PREVIEW && context.hasPassed(startBy) && !hasBegun() && context.anyUnstarted()) {
            context.steering.stopBecause(
                    Reason.Code.NOT_AFTER.because("Time ran out: it had not begun by " + startBy + "."));
        }
        Instant notAfter = context.notAfter();
        if (context.origin != Origin.PREVIEW && context.hasPassed(notAfter) && context.anyUnstarted()) {
            context.steering.stopBecause(
                    Reason.Code.NOT_AFTER.because("Time ran out: no minion starts after " + notAfter + "."));
        }
    }

    /** Whether any minion has been sent a job. */
    private boolean hasBegun() {
        begun = begun
                || context.minions.all().stream()
                        .anyMatch(minion -> minion.startedAt() != null && !minion.isUntouched() && !minion.isAtWork());
        return begun || context.minions.holders().stream().anyMatch(Minion::isAtWork);
    }

    private boolean tryToStart() {
        if (state() != BatchState.PINGING && context.steering.stop() == null) {
            return false;
        }
        presence.enrolListed();
        Reason stop = context.steering.stop();
        if (stop != null) {
            context.minions.in(MinionState.PINGING).forEach(minion -> minion.skip(stop));
            allocator.skipQueued(stop);
        } else if (!presence.isComplete() || !forecast.isReady()) {
            return false;
        } else if (context.approval.needsMinions()) {
            presence.enrolUnmatched();
            context.approval.minionsKnown(context.minions.counts().targeted());
            if (context.spec.controls().subset() != null) { // drawn now, so that the approver sees it
                presence.conclude();
                allocator.keepSubset();
            }
            presence.restart();
            if (context.steering.isHalted()) {
                return false;
            }
        }
        if (stop == null) {
            presence.enrolUnmatched();
        }
        presence.conclude();
        int up = context.minions.count(MinionState.QUEUED);
        Optional<Reason> mistypedGroup = stop == null && up > 0 ? mistypedGroup() : Optional.empty();
        if (!context.approval.fixesMinions()) {
            allocator.keepSubset();
        }
        context.start(context.minions.count(MinionState.QUEUED));
        announce(Announcement.Kind.START);
        if (stop == null) {
            context.pending.note(
                    HistoryEntry.Kind.STARTED,
                    up + " of " + context.minions.counts().targeted() + " minions answered the ping."
                            + context.spec.whatIsLeftOut().map(" "::concat).orElse(""));
        }
        if (context.origin == Origin.PREVIEW) {
            allocator.skipQueued(PREVIEWED);
        }
        if (stop == null && up > 0) {
            presence.executorsDown().or(() -> mistypedGroup).ifPresent(context.steering::stopBecause);
        }
        PingFindings.tooManyDown(context.spec.controls(), context.minions.counts())
                .ifPresent(context.steering::stopBecause);
        return true;
    }

    private Optional<Reason> mistypedGroup() {
        Controls.Groups groups = context.spec.controls().groups();
        return groups == null || groups.order() == null
                ? Optional.empty()
                : PingFindings.mistypedGroup(
                        groups,
                        context.minions.all().stream()
                                .map(Minion::group)
                                .filter(Objects::nonNull)
                                .collect(Collectors.toCollection(TreeSet::new)));
    }

    /** A minion that has begun goes through all its steps, unless the jobs are killed. */
    private void halt() {
        Reason stop = context.steering.stop();
        for (Minion minion : context.steering.kills() || context.steering.isGivenUp()
                ? context.minions.holders()
                : context.minions.unsent()) {
            if (stop == null && !minion.isAtWork() && !context.hasBegun(minion)) {
                stepProgress.hold(minion);
            } else if (minion.isUntouched() && stop != null) {
                stepProgress.abandon(minion, stop);
            } else if (stop != null && context.isOnlyChecked(minion)) {
                stepProgress.spare(minion, stop);
            } else if (context.steering.isGivenUp()) {
                stepProgress.fail(minion, MinionState.TIMED_OUT, GIVEN_UP);
            } else if (context.steering.kills() && minion.isAtWork()) {
                if (!outlivesKill(minion) || context.hasPassed(minion.since().plus(CLEANUP_AFTER_KILL))) {
                    probeMonitor.stop(minion, StopReasons.KILLED);
                }
            } else if (context.steering.kills() && !outlivesKill(minion)) {
                stepProgress.abandon(minion, StopReasons.KILLED);
            } else if (stop != null && context.cannotPublish() && !minion.isAtWork()) {
                stepProgress.abandon(
                        minion,
                        stop.and(
                                "This step was not sent, for want of the encryption key or of the caller's credentials."));
            }
        }
        if (stop != null) {
            if (isPinging()) {
                context.minions.in(MinionState.PINGING).forEach(minion -> minion.skip(stop));
            }
            allocator.skipQueued(stop);
        }
    }

    /** Clean-up on another minion goes on after a kill, so that no machine is left drained. */
    private boolean outlivesKill(Minion minion) {
        return minion.ending() != null && context.placeOf(minion).runOn() != null;
    }

    private void finish() {
        long unfit = context.spec.controls().calendar() == null
                ? 0
                : context.minions.all().stream()
                        .filter(minion -> minion.hasReason(Reason.Code.FITS_NO_WINDOW))
                        .count();
        if (unfit > 0) {
            context.steering.stopBecause(Reason.Code.FITS_NO_WINDOW.because(unfit
                    + " of the minions fit no window, and did not run. Give a smaller reserve, or longer windows."));
        }
        boolean isUnchanged = context.minions.in(MinionState.SUCCEEDED).stream()
                .allMatch(minion -> Reason.UNCHANGED.equals(minion.reason()));
        verdict = Verdict.of(
                context.minions.counts(), context.steering.stop(), context.spec.limitTo() != null, isUnchanged);
        finishedAt = context.now();
        announce(Announcement.Kind.DONE);
        String why = verdict.reason() == null ? "" : " " + verdict.reason().text();
        context.pending.note(HistoryEntry.Kind.FINISHED, "Ended " + Text.word(verdict.state()) + "." + why);
    }

    private void announce(Announcement.Kind kind) {
        if (context.origin.announces()) {
            context.pending.announce(Announcements.of(kind, context));
        }
    }

    @Nullable
    Reason whyIdle() {
        return allocator.whyIdle();
    }

    BatchStatus status(@Nullable Reason trouble, int window, Checkpoint checkpoint) {
        BatchState state = state();
        Reason halt = context.steering.stop() != null ? context.steering.stop() : context.steering.pause();
        Reason reason;
        if (verdict != null) {
            reason = verdict.reason();
        } else if (halt != null) {
            reason = trouble == null || halt.code() == trouble.code() ? halt : halt.and(trouble.text());
        } else if (state == BatchState.SCHEDULED
                && context.startTimes.isClosed()
                && (context.spec.controls().notBefore() == null
                        || context.hasPassed(context.spec.controls().notBefore()))) {
            reason = context.startTimes.hold();
        } else if (state == BatchState.SCHEDULED) {
            reason = Reason.Code.NOT_BEFORE.because(
                    "It starts at " + context.spec.controls().notBefore() + ".");
        } else {
            reason = trouble != null ? trouble : whyNoneStarts();
        }
        return new BatchStatus(
                state,
                reason,
                context.startedAt() == null ? null : window,
                context.minions.counts(),
                context.startedAt(),
                finishedAt,
                checkpoint);
    }

    /** Minions may also be held when none is queued: in a new ping, or after their checks. So is the end, by the watch after the last stage. */
    private @Nullable Reason whyNoneStarts() {
        if (allocator.whyIdle() != null || context.startedAt() == null) {
            return allocator.whyIdle();
        }
        if (context.gates.isAfterLast()) {
            return context.gates.hold(context.now());
        }
        Reason hold = hold();
        return hold != null && context.anyUnstarted() ? hold : null;
    }
}
