package dev.saltbatch.batch.step;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.decision.PendingEffects;
import dev.saltbatch.batch.minion.Minion;
import dev.saltbatch.batch.model.CleanupAlarm;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.OwedCleanup;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.start.SlotAllocator;
import dev.saltbatch.batch.start.Steering;
import dev.saltbatch.batch.state.Ending;
import dev.saltbatch.batch.state.HistoryEntry;
import org.jspecify.annotations.Nullable;

/** Says which job a minion comes to next: through its steps, then {@code rescue} after a failure, then {@code always}, to its end. */
record StepFlow(BatchSpec spec, Steering steering, SlotAllocator allocator, PendingEffects pending) {
    private static final String LEFT_OUT =
            "The clean-up steps on the minion itself were left out, since a job may still be at work there.";

    /** The current job has succeeded, and those before {@code next} are done with. */
    void goOn(Minion minion, int next, @Nullable Reason remark) {
        Place.Part part = minion.job().place().part();
        if (minion.course().ending() != null) {
            noteDone(minion, next);
        }
        if (begin(minion, part, next)) {
            return;
        }
        OwedCleanup owed = spec.cleanupOf(minion.id());
        if (part == Place.Part.STEPS && owed != null) {
            resumeCleanup(minion, owed);
        } else if (part == Place.Part.STEPS) {
            stepsEnded(minion, MinionState.SUCCEEDED, remark);
        } else if (part == Place.Part.RESCUE) {
            minion.course().noteInCleanup(Ending::afterRescue);
            always(minion);
        } else {
            finish(minion, MinionState.FAILED);
        }
    }

    /** Of the current step, the jobs before {@code next} are owed no longer. One that is passed over for want of an earlier one still is. */
    private void noteDone(Minion minion, int next) {
        int last = spec.steps().size();
        Place current = minion.job().place();
        boolean isPassedOver =
                minion.course().stepsRun().passedOver().contains(minion.job().number());
        if (isPassedOver && requireNonNull(minion.course().ending()).leftOut()) {
            return;
        }
        minion.course()
                .noteInCleanup(ending -> ending.after(
                        back -> last - back < next && spec.placeOf(last - back).isSameStep(current)));
    }

    /** The minion ends as its steps had ended in the earlier run. */
    private void resumeCleanup(Minion minion, OwedCleanup owed) {
        allocator.stepsEnded(minion);
        minion.course().beginCleanup(owed.state(), owed.reason(), owed);
        cleanUp(minion, true);
    }

    /** The current job has failed or timed out for good, or cannot be sent. */
    void failed(Minion minion, MinionState state, Reason reason) {
        Place place = minion.job().place();
        if (place.kind() == Place.Kind.CHECK) {
            OwedCleanup owed =
                    spec.cleanupOf(minion.id()); // as a mere failure, a job that may have run would be retried
            allocator.stepsEnded(minion);
            allocator.release(
                    minion, owed != null && owed.state() == MinionState.TIMED_OUT ? owed.state() : state, reason);
            return;
        }
        if (minion.course().ending() == null) {
            stepsEnded(minion, state, reason);
            return;
        }
        minion.course().noteInCleanup(ending -> ending.afterFailure(reason.text(), state == MinionState.TIMED_OUT));
        if (place.part() == Place.Part.RESCUE && maySend()) {
            always(minion);
        } else {
            finish(minion, state);
        }
    }

    private void stepsEnded(Minion minion, MinionState state, @Nullable Reason remark) {
        boolean fails = state != MinionState.SUCCEEDED;
        Reason reason = fails || minion.course().stepsRun().mayHaveChanged() ? remark : Reason.UNCHANGED;
        allocator.stepsEnded(minion);
        if (!spec.cleansUp() || (!fails && spec.placeOf(spec.steps().size()).part() != Place.Part.ALWAYS)) {
            allocator.release(minion, state, reason);
            return;
        }
        minion.course().beginCleanup(state, reason, null);
        if (fails) {
            steering.somethingNewToDecide();
        }
        cleanUp(minion, fails);
    }

    private void cleanUp(Minion minion, boolean rescues) {
        if (!maySend()) {
            minion.course().noteInCleanup(ending -> ending.afterFailure("No clean-up step could be sent.", true));
            finish(minion, MinionState.FAILED);
        } else if (!rescues || !begin(minion, Place.Part.RESCUE, 1)) {
            always(minion);
        }
    }

    private boolean maySend() {
        return !steering.isGivenUp()
                && !steering.isRestored()
                && !(steering.stop() != null && steering.cannotPublish());
    }

    private void always(Minion minion) {
        if (!begin(minion, Place.Part.ALWAYS, 1)) {
            finish(minion, MinionState.FAILED);
        }
    }

    /** Begins the first job of that part from {@code first} on that the minion is to run. Returns whether there is one. */
    private boolean begin(Minion minion, Place.Part part, int first) {
        OwedCleanup owed = part == Place.Part.STEPS ? null : spec.cleanupOf(minion.id());
        int fromStep = part == Place.Part.STEPS ? spec.firstStepOf(minion.id()) : 1;
        for (int job = first; job <= spec.steps().size(); job++) {
            Place place = spec.placeOf(job);
            if (place.part() != part
                    || (place.kind() != Place.Kind.CHECK && place.number() < fromStep)
                    || (owed != null && !owed.needs(spec, job))) {
                continue;
            }
            Ending ending = minion.course().ending();
            if (ending != null && place.runOn() == null && (ending.onlyElsewhere() || steering.kills())) {
                minion.course().noteInCleanup(Ending::leavingOut);
            } else {
                minion.course().beginJob(job);
                return true;
            }
        }
        return false;
    }

    /** {@code ifSpoiled} is the state of a minion whose steps succeeded and whose clean-up did not. */
    private void finish(Minion minion, MinionState ifSpoiled) {
        Ending ending = requireNonNull(minion.course().ending());
        boolean succeeded = ending.state() == MinionState.SUCCEEDED;
        String trouble = ending.trouble() != null ? ending.trouble() : succeeded && ending.leftOut() ? LEFT_OUT : null;
        if (!succeeded || trouble == null) {
            minion.course().recallEnding();
        }
        if (trouble == null) {
            Reason reason = ending.reason();
            allocator.release(
                    minion,
                    ending.state(),
                    reason == null || succeeded
                            ? reason
                            : ending.leftOut()
                                    ? reason.and(LEFT_OUT)
                                    : ending.rescued()
                                            ? reason.and("It was rescued.")
                                            : spec.onlyCleansUp() ? reason.and("Its clean-up has run since.") : reason);
            if (!ending.owedCleanup().isEmpty()) {
                pending.warn(CleanupAlarm.leftOut(minion.id()));
            }
            return;
        }
        String before = succeeded ? "Its steps succeeded." : "Before that: " + Reason.textOf(ending.reason());
        allocator.release(
                minion,
                succeeded ? ifSpoiled : ending.state(),
                Reason.Code.CLEANUP_FAILED.because(
                        "Its clean-up failed, so check the machine. " + trouble + " " + before));
        String alarm = CleanupAlarm.spoiled(minion.id());
        pending.warn(alarm);
        pending.note(HistoryEntry.Kind.CLEANUP_FAILED, alarm + " " + trouble);
    }
}
