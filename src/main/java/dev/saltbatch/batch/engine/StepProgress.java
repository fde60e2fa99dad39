package dev.saltbatch.batch.engine;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.judge.ConditionJudge;
import dev.saltbatch.batch.judge.StepJudge;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.state.Attempt;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.time.Timers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ends a minion's attempt, records it, and moves the minion on: to another attempt, the next step, or its end. */
final class StepProgress {
    private static final Reason TRIMMED = Reason.Code.RETURN_TRIMMED.because(
            "Salt cut a part of the return out. Raise max_event_size on the master and the minion to get it whole. If it was read from the job cache, cache_jobs on the minion helps too.");

    /** After that a condition's answer stands, so that one which always uses up the window cannot keep the batch from ending. */
    private static final int MOST_ASKED_AGAIN = 5;

    private final BatchContext context;
    private final SlotAllocator allocator;
    private final ProbeMonitor probeMonitor;
    private final StepFlow flow;
    private final StepJudge stepJudge;
    private final Timers<Minion> retries = new Timers<>();

    StepProgress(BatchContext context, SlotAllocator allocator, ProbeMonitor probeMonitor) {
        this.context = context;
        this.allocator = allocator;
        this.probeMonitor = probeMonitor;
        this.flow = new StepFlow(context, allocator);
        this.stepJudge = new StepJudge(context.spec, context.origin);
        context.minions.unsent().stream()
                .filter(minion -> minion.slotUse() == SlotUse.RESTING)
                .forEach(minion -> retries.set(minion, minion.since()));
    }

    void returned(Minion minion, JobReturn returned) {
        Step step = context.stepOf(minion);
        Reason failure = judge(minion, returned);
        Watch watch = probeMonitor.find(minion);
        if (failure == null && step.restarts() && (watch == null || !watch.restarted)) {
            record(minion, MinionState.RUNNING, null, returned); // only a new process shows that it is back
        } else if (failure == null && context.placeOf(minion).isCondition()) {
            answered(minion, returned);
        } else if (failure == null) {
            succeeded(minion, returned);
        } else if (watch != null && watch.mayBeSignalled) { // our own signal made it fail
            record(minion, MinionState.TIMED_OUT, StopReasons.of(watch), returned);
            end(minion, MinionState.TIMED_OUT, ofStep(minion, StopReasons.of(watch)));
        } else {
            record(minion, MinionState.FAILED, failure, returned);
            failed(minion, step, failure);
        }
    }

    private @Nullable Reason judge(Minion minion, JobReturn returned) {
        minion.takeReturn(returned.retcode());
        return judge(minion.id(), minion.step(), returned);
    }

    private @Nullable Reason judge(MinionId minion, int job, JobReturn returned) {
        Reason failure = stepJudge.failureOf(minion, job, returned, context.steering.tuning());
        return failure != null && returned.trimmed() ? failure.and(TRIMMED.text()) : failure;
    }

    /** Passes the step over if its condition says so, and records that for each of its jobs. */
    private void answered(Minion minion, JobReturn returned) {
        Place place = context.placeOf(minion);
        boolean answer =
                ConditionJudge.answerTo(context.spec, minion.step(), returned).orElseThrow();
        record(minion, MinionState.SUCCEEDED, null, returned);
        int next = minion.step() + 1;
        var passedOver = new ArrayList<Integer>();
        Reason why = Reason.Code.PASSED_OVER.because(
                "Passed over, because " + Text.word(place.kind()) + " is " + answer + ".");
        for (;
                answer != (place.kind() == Place.Kind.ONLYIF)
                        && next <= context.spec.steps().size()
                        && context.spec.placeOf(next).isSameStep(place);
                next++) {
            if (context.spec.placeOf(next).kind() == Place.Kind.JOB) {
                passedOver.add(next);
                context.pending.record(new Attempt(
                        minion.id(),
                        next,
                        1,
                        requireNonNull(minion.jid()),
                        MinionState.SKIPPED,
                        why,
                        null,
                        false,
                        context.now(),
                        context.now(),
                        null));
            }
        }
        probeMonitor.release(minion);
        if (passedOver.isEmpty()) {
            flow.goOn(minion, next, null);
        } else {
            minion.passOver(passedOver);
            flow.goOn(minion, next, Reason.Code.PASSED_OVER.because("Its last step was passed over."));
        }
    }

    void succeeded(Minion minion, @Nullable JobReturn returned) {
        Reason remark = returned != null && returned.trimmed() ? TRIMMED : null;
        record(minion, MinionState.SUCCEEDED, remark, returned);
        List<?> asked = context.stepOf(minion).call().arg();
        if (context.placeOf(minion).kind() == Place.Kind.CHECK && !asked.isEmpty()) {
            minion.learnGrain(
                    String.valueOf(asked.get(0)),
                    String.valueOf(requireNonNull(returned).value()));
        }
        probeMonitor.release(minion);
        flow.goOn(minion, minion.step() + 1, remark);
    }

    private void failed(Minion minion, Step step, Reason failure) {
        if (minion.attempt() > step.retries()) {
            end(minion, MinionState.FAILED, ofStep(minion, failure));
            return;
        }
        probeMonitor.release(minion);
        String text = "Attempt " + minion.attempt() + " of " + (step.retries() + 1) + " failed; it is tried again.";
        minion.restBeforeRetry(
                context.now().plus(step.retryDelay()), ofStep(minion, Reason.Code.RETRY_DELAY.because(text)));
        retries.set(minion, minion.since());
    }

    /** The minion has answered the question that came before its job. */
    void checked(Minion minion) {
        probeMonitor.release(minion);
        context.trust.vouchFor(context.workerOf(minion));
        minion.becomeReady();
    }

    /** A restart without a return is a success only if a failure could not have gone unnoticed. */
    private void conclude(Watch watch) {
        Minion minion = watch.minion;
        if (watch.trimmed != null) {
            returned(minion, watch.trimmed);
        } else if (watch.restarted && watch.jobGone && (watch.cacheKeepsReturns || minion.heardThroughout())) {
            succeeded(minion, null);
        } else {
            timedOut(minion, requireNonNull(watch.suspicion));
        }
    }

    /** Ends the attempts about which nothing more can be found out, and readies the minions whose {@code retry_delay} is over. */
    void advance() {
        probeMonitor.takeConcluded().forEach(this::conclude);
        retries.takeDue(context.now()).forEach(Minion::becomeReady);
    }

    Stream<Instant> wakeTimes() {
        return Stream.ofNullable(retries.next());
    }

    /** Corrects the minion's state, and nothing else. One whose work is still incomplete stays timed out. */
    void returnedLate(Minion minion, JobReturn returned) {

        Reason failure = judge(minion, returned);
        if (context.spec.cleansUp()) { // its clean-up has gone by the time-out, so that stands
            record(minion, lateState(minion.step(), failure), failure, returned);
            minion.correctByLateReturn(
                    MinionState.TIMED_OUT,
                    requireNonNull(minion.reason())
                            .and("The job has returned since, and " + (failure == null ? "succeeded." : "failed.")));
        } else if (failure != null) {
            record(minion, MinionState.FAILED, failure, returned);
            minion.correctByLateReturn(MinionState.FAILED, ofStep(minion, failure));
        } else if (context.stepOf(minion).restarts()) {
            record(minion, MinionState.TIMED_OUT, minion.reason(), returned);

        } else if (isAtLastStep(minion)) {
            record(minion, MinionState.SUCCEEDED, null, returned);
            minion.correctByLateReturn(MinionState.SUCCEEDED, returned.trimmed() ? TRIMMED : null);
        } else {
            record(minion, MinionState.SUCCEEDED, null, returned);
            Reason reason =
                    requireNonNull(minion.reason()).and("The step succeeded after all; the later steps did not run.");
            minion.correctByLateReturn(MinionState.TIMED_OUT, reason);
        }
    }

    /** The job that timed out returns while the minion's clean-up runs. That is stored, and changes nothing. */
    void returnedDuringCleanup(Minion minion, JobReturn returned) {
        MinionRecord.Work work = requireNonNull(minion.ending()).work();
        Reason failure = judge(minion.id(), work.step(), returned);
        minion.noteInCleanup(ending -> ending.afterLateReturn(returned.retcode()));
        context.pending.record(new Attempt(
                minion.id(),
                work.step(),
                work.attempt(),
                requireNonNull(work.jid()),
                lateState(work.step(), failure),
                failure,
                returned,
                true,
                work.since(),
                context.now(),
                context.spec.steps().get(work.step() - 1).executor()));
    }

    void timedOut(Minion minion, Reason reason) {
        if (reason.code() == Reason.Code.LOST) {
            stopIfExecutorIsLost(minion);
        }
        record(minion, MinionState.TIMED_OUT, reason, null);
        end(minion, MinionState.TIMED_OUT, ofStep(minion, reason));
    }

    /** Ends a minion that holds no slot as if it had been sent the first step and not been heard from in time. */
    void presumeSent(Minion minion, Reason reason, @Nullable JobReturn returned) {
        minion.presumeSent(context.jid, reason, context.now());
        if (returned == null) {
            record(minion, MinionState.TIMED_OUT, reason, null);
        } else {
            returnedLate(minion, returned);
        }
    }

    /** Its next job cannot reach it. */
    void unreachable(Minion minion, Reason reason) {
        if (context.stepOf(minion).executor() != null) {
            stopIfExecutorIsLost(minion);
            fail(
                    minion,
                    MinionState.FAILED,
                    Reason.Code.EXECUTOR_DOWN.because("The executor cannot be reached. " + reason.text()));
        } else {
            withoutNextJob(minion, MinionState.DOWN, MinionState.TIMED_OUT, reason);
        }
    }

    /** Its next job is not to be sent. */
    void abandon(Minion minion, Reason reason) {
        withoutNextJob(minion, MinionState.SKIPPED, MinionState.FAILED, reason);
    }

    /** A minion that has been sent something is half done, and counts as a failure. */
    private void withoutNextJob(Minion minion, MinionState ifUntouched, MinionState otherwise, Reason reason) {
        if (minion.isUntouched()) {
            probeMonitor.release(minion);
            allocator.withdraw(minion, ifUntouched, reason);
        } else {
            fail(minion, otherwise, reason);
        }
    }

    /** Ends a minion without an attempt at its step. */
    void fail(Minion minion, MinionState state, Reason reason) {
        end(minion, state, ofStep(minion, reason));
    }

    /** Skips a minion that has only been checked. */
    void spare(Minion minion, Reason reason) {
        probeMonitor.release(minion);
        allocator.stepsEnded(minion);
        allocator.release(minion, MinionState.SKIPPED, reason);
    }

    void requeue(Minion minion) {
        probeMonitor.release(minion);
        allocator.withdraw(minion, MinionState.QUEUED, null);
    }

    /** Makes a minion wait that has not begun. What its step's conditions said will be stale by then, so they are asked again. */
    void hold(Minion minion) {
        if (minion.isUntouched()) {
            requeue(minion);
            return;
        }
        int first = minion.step();
        while (first > 1 && context.spec.placeOf(first - 1).isSameStep(context.placeOf(minion))) {
            first--;
        }
        if (context.spec.placeOf(first).isCondition()
                && first < minion.step()
                && minion.askedAgain() < MOST_ASKED_AGAIN) {
            probeMonitor.release(minion);
            minion.askAgain(first, context.now());
        }
    }

    private boolean isAtLastStep(Minion minion) {
        return minion.step() == context.spec.steps().size();
    }

    private Reason ofStep(Minion minion, Reason reason) {
        return context.spec.steps().size() == 1
                ? reason
                : reason.code()
                        .because(context.spec.titleOf(minion.step()).label() + ", "
                                + context.spec.titleOf(minion.step()) + ": " + reason.text());
    }

    private void end(Minion minion, MinionState state, Reason reason) {
        retries.clear(minion);
        probeMonitor.release(minion);
        flow.failed(minion, state, reason);
    }

    private void record(Minion minion, MinionState state, @Nullable Reason reason, @Nullable JobReturn returned) {
        context.pending.record(new Attempt(
                minion.id(),
                minion.step(),
                minion.attempt(),
                requireNonNull(minion.jid()),
                state,
                reason,
                returned,
                minion.late(),
                minion.since(),
                context.now(),
                context.stepOf(minion).executor()));
    }

    /** A return does not show that a minion has restarted. */
    private MinionState lateState(int job, @Nullable Reason failure) {
        return failure != null
                ? MinionState.FAILED
                : context.spec.steps().get(job - 1).restarts() ? MinionState.TIMED_OUT : MinionState.SUCCEEDED;
    }

    /** Without a failure budget, every further minion would be sent to it in vain. */
    private void stopIfExecutorIsLost(Minion minion) {
        MinionId executor = context.stepOf(minion).executor();
        if (executor != null && context.spec.controls().failures().most() == null && context.anyUnstarted()) {
            context.steering.stopBecause(Reason.Code.EXECUTOR_DOWN.because(
                    "The executor " + executor + " has stopped answering. No further minion is started."));
        }
    }
}
