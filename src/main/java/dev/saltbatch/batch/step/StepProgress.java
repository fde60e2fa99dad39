package dev.saltbatch.batch.step;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.judge.ConditionJudge;
import dev.saltbatch.batch.judge.StepJudge;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.minion.MinionTable;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.SlotUse;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.start.SlotAllocator;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.state.Attempt;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.batch.state.StoredBatch;
import dev.saltbatch.batch.time.BatchTime;
import dev.saltbatch.batch.time.Timers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ends a minion's attempt, records it, and moves the minion on: to another attempt, the next step, or its end. */
public final class StepProgress {
    private static final Reason TRIMMED = Reason.Code.RETURN_TRIMMED.because(
            "Salt cut a part of the return out. Raise max_event_size on the master and the minion to get it whole. If it was read from the job cache, cache_jobs on the minion helps too.");

    /** After that a condition's answer stands, so that one which always uses up the window cannot keep the batch from ending. */
    private static final int MOST_ASKED_AGAIN = 5;

    private final BatchSpec spec;
    private final MinionTable minions;
    private final Steering steering;
    private final SlotAllocator allocator;
    private final Consumer<Minion> stopWatching;
    private final PendingEffects pending;
    private final BatchTime time;
    private final StepFlow flow;
    private final StepJudge stepJudge;
    private final Timers<Minion> retries = new Timers<>();

    public StepProgress(
            StoredBatch stored,
            MinionTable minions,
            Steering steering,
            SlotAllocator allocator,
            Consumer<Minion> stopWatching,
            PendingEffects pending,
            BatchTime time) {
        this.minions = minions;
        this.steering = steering;
        this.allocator = allocator;
        this.stopWatching = stopWatching;
        this.pending = pending;
        this.time = time;
        this.spec = stored.spec();
        this.flow = new StepFlow(spec, steering, allocator, pending);
        this.stepJudge = new StepJudge(spec, stored.origin());
        time.wakeAt(() -> Stream.ofNullable(retries.next()));
        minions.unsent().stream()
                .filter(minion -> minion.slotUse() == SlotUse.RESTING)
                .forEach(minion -> retries.set(minion, minion.job().since()));
    }

    /**
     * Judges the return of the minion's current attempt.
     *
     * @param restarted whether the minion has answered as a new process since it was sent the job
     * @param signalled why the job was sent a signal, if it may have been
     */
    public void returned(Minion minion, JobReturn returned, boolean restarted, @Nullable Reason signalled) {
        Step step = minion.job().step();
        Reason failure = judge(minion, returned);

        if (failure == null && step.restarts() && !restarted) {
            record(minion, MinionState.RUNNING, null, returned); // only a new process shows that it is back
        } else if (failure == null && minion.job().place().isCondition()) {
            answered(minion, returned);
        } else if (failure == null) {
            succeeded(minion, returned);
        } else if (signalled != null) { // our own signal made it fail
            record(minion, MinionState.TIMED_OUT, signalled, returned);
            end(minion, MinionState.TIMED_OUT, ofStep(minion, signalled));
        } else {
            record(minion, MinionState.FAILED, failure, returned);
            failed(minion, step, failure);
        }
    }

    private @Nullable Reason judge(Minion minion, JobReturn returned) {
        minion.job().takeReturn(returned.retcode());
        return judge(minion.id(), minion.job().number(), returned);
    }

    private @Nullable Reason judge(MinionId minion, int job, JobReturn returned) {
        Reason failure = stepJudge.failureOf(minion, job, returned, steering.tuning());
        return failure != null && returned.trimmed() ? failure.and(TRIMMED.text()) : failure;
    }

    /** Passes the step over if its condition says so, and records that for each of its jobs. */
    private void answered(Minion minion, JobReturn returned) {
        Place place = minion.job().place();
        boolean answer =
                ConditionJudge.answerTo(spec, minion.job().number(), returned).orElseThrow();
        record(minion, MinionState.SUCCEEDED, null, returned);
        int next = minion.job().number() + 1;
        var passedOver = new ArrayList<Integer>();
        Reason why = Reason.Code.PASSED_OVER.because(
                "Passed over, because " + Text.word(place.kind()) + " is " + answer + ".");
        for (;
                answer != (place.kind() == Place.Kind.ONLYIF)
                        && next <= spec.steps().size()
                        && spec.placeOf(next).isSameStep(place);
                next++) {
            if (spec.placeOf(next).kind() == Place.Kind.JOB) {
                passedOver.add(next);
                pending.record(new Attempt(
                        minion.id(),
                        next,
                        1,
                        requireNonNull(minion.job().jid()),
                        MinionState.SKIPPED,
                        why,
                        null,
                        false,
                        time.now(),
                        time.now(),
                        null));
            }
        }
        stopWatching.accept(minion);
        if (passedOver.isEmpty()) {
            flow.goOn(minion, next, null);
        } else {
            minion.course().passOver(passedOver);
            flow.goOn(minion, next, Reason.Code.PASSED_OVER.because("Its last step was passed over."));
        }
    }

    public void succeeded(Minion minion, @Nullable JobReturn returned) {
        Reason remark = returned != null && returned.trimmed() ? TRIMMED : null;
        record(minion, MinionState.SUCCEEDED, remark, returned);
        List<?> asked = minion.job().step().call().arg();
        if (minion.job().place().kind() == Place.Kind.CHECK && !asked.isEmpty()) {
            minion.course()
                    .learnGrain(
                            String.valueOf(asked.get(0)),
                            String.valueOf(requireNonNull(returned).value()));
        }
        stopWatching.accept(minion);
        flow.goOn(minion, minion.job().number() + 1, remark);
    }

    private void failed(Minion minion, Step step, Reason failure) {
        if (minion.job().attempt() > step.retries()) {
            end(minion, MinionState.FAILED, ofStep(minion, failure));
            return;
        }
        stopWatching.accept(minion);
        String text =
                "Attempt " + minion.job().attempt() + " of " + (step.retries() + 1) + " failed; it is tried again.";
        minion.job().restBeforeRetry(ofStep(minion, Reason.Code.RETRY_DELAY.because(text)));
        retries.set(minion, minion.job().since());
    }

    /** Readies the minions whose {@code retry_delay} is over. */
    public void advance() {
        retries.takeDue(time.now()).forEach(minion -> minion.job().becomeReady());
    }

    /** Corrects the minion's state, and nothing else. One whose work is still incomplete stays timed out. */
    public void returnedLate(Minion minion, JobReturn returned) {

        Reason failure = judge(minion, returned);
        if (spec.cleansUp()) { // its clean-up has gone by the time-out, so that stands
            record(minion, lateState(minion.job().number(), failure), failure, returned);
            minion.correctByLateReturn(
                    MinionState.TIMED_OUT,
                    requireNonNull(minion.reason())
                            .and("The job has returned since, and " + (failure == null ? "succeeded." : "failed.")));
        } else if (failure != null) {
            record(minion, MinionState.FAILED, failure, returned);
            minion.correctByLateReturn(MinionState.FAILED, ofStep(minion, failure));
        } else if (minion.job().step().restarts()) {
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
    public void returnedDuringCleanup(Minion minion, JobReturn returned) {
        MinionRecord.Work work = requireNonNull(minion.course().ending()).work();
        Reason failure = judge(minion.id(), work.step(), returned);
        minion.course().noteInCleanup(ending -> ending.afterLateReturn(returned.retcode()));
        pending.record(new Attempt(
                minion.id(),
                work.step(),
                work.attempt(),
                requireNonNull(work.jid()),
                lateState(work.step(), failure),
                failure,
                returned,
                true,
                work.since(),
                time.now(),
                spec.steps().get(work.step() - 1).executor()));
    }

    public void timedOut(Minion minion, Reason reason) {
        if (reason.code() == Reason.Code.LOST) {
            stopIfExecutorIsLost(minion);
        }
        record(minion, MinionState.TIMED_OUT, reason, null);
        end(minion, MinionState.TIMED_OUT, ofStep(minion, reason));
    }

    /** Ends a minion that holds no slot as if it had been sent the first step and not been heard from in time. */
    public void presumeSent(Minion minion, Jid as, Reason reason, @Nullable JobReturn returned) {
        minion.presumeSent(as, reason);
        if (returned == null) {
            record(minion, MinionState.TIMED_OUT, reason, null);
        } else {
            returnedLate(minion, returned);
        }
    }

    /** Its next job cannot reach it. */
    public void unreachable(Minion minion, Reason reason) {
        if (minion.job().step().executor() != null) {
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
    public void abandon(Minion minion, Reason reason) {
        withoutNextJob(minion, MinionState.SKIPPED, MinionState.FAILED, reason);
    }

    /** A minion that has been sent something is half done, and counts as a failure. */
    private void withoutNextJob(Minion minion, MinionState ifUntouched, MinionState otherwise, Reason reason) {
        if (minion.isUntouched()) {
            stopWatching.accept(minion);
            allocator.withdraw(minion, ifUntouched, reason);
        } else {
            fail(minion, otherwise, reason);
        }
    }

    /** Ends a minion without an attempt at its step. */
    public void fail(Minion minion, MinionState state, Reason reason) {
        end(minion, state, ofStep(minion, reason));
    }

    /** Skips a minion that has only been checked. */
    public void spare(Minion minion, Reason reason) {
        stopWatching.accept(minion);
        allocator.stepsEnded(minion);
        allocator.release(minion, MinionState.SKIPPED, reason);
    }

    public void requeue(Minion minion) {
        stopWatching.accept(minion);
        allocator.withdraw(minion, MinionState.QUEUED, null);
    }

    /** Makes a minion wait that has not begun. What its step's conditions said will be stale by then, so they are asked again. */
    public void hold(Minion minion) {
        if (minion.isUntouched()) {
            requeue(minion);
            return;
        }
        int first = minion.job().number();
        while (first > 1 && spec.placeOf(first - 1).isSameStep(minion.job().place())) {
            first--;
        }
        if (spec.placeOf(first).isCondition()
                && first < minion.job().number()
                && minion.course().askedAgain() < MOST_ASKED_AGAIN) {
            stopWatching.accept(minion);
            minion.course().askAgain(first);
        }
    }

    private boolean isAtLastStep(Minion minion) {
        return minion.job().number() == spec.steps().size();
    }

    private Reason ofStep(Minion minion, Reason reason) {
        return spec.steps().size() == 1
                ? reason
                : reason.code()
                        .because(spec.titleOf(minion.job().number()).label() + ", "
                                + spec.titleOf(minion.job().number()) + ": " + reason.text());
    }

    private void end(Minion minion, MinionState state, Reason reason) {
        retries.clear(minion);
        stopWatching.accept(minion);
        flow.failed(minion, state, reason);
    }

    private void record(Minion minion, MinionState state, @Nullable Reason reason, @Nullable JobReturn returned) {
        pending.record(new Attempt(
                minion.id(),
                minion.job().number(),
                minion.job().attempt(),
                requireNonNull(minion.job().jid()),
                state,
                reason,
                returned,
                minion.job().isLate(),
                minion.job().since(),
                time.now(),
                minion.job().step().executor()));
    }

    /** A return does not show that a minion has restarted. */
    private MinionState lateState(int job, @Nullable Reason failure) {
        return failure != null
                ? MinionState.FAILED
                : spec.steps().get(job - 1).restarts() ? MinionState.TIMED_OUT : MinionState.SUCCEEDED;
    }

    /** Without a failure budget, every further minion would be sent to it in vain. */
    private void stopIfExecutorIsLost(Minion minion) {
        MinionId executor = minion.job().step().executor();
        if (executor != null && spec.controls().failures().most() == null && minions.anyUnstarted()) {
            steering.stopBecause(Reason.Code.EXECUTOR_DOWN.because(
                    "The executor " + executor + " has stopped answering. No further minion is started."));
        }
    }
}
