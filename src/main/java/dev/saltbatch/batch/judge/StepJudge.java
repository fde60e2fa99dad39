package dev.saltbatch.batch.judge;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Placeholders;
import dev.saltbatch.batch.spec.Step;
import org.jspecify.annotations.Nullable;

/** Says whether the return of one of a batch's jobs is a failure, by the rule for that kind of job. */
public final class StepJudge {
    private static final String RULE =
            " cannot stand in a step's arguments. It must be letters, digits and . _ : @ -, and begin with a letter or a digit.";

    private final BatchSpec spec;
    private final boolean usesId;

    public StepJudge(BatchSpec spec) {
        this.spec = spec;
        this.usesId = spec.putsIdIntoArguments();
    }

    public @Nullable Reason failureOf(MinionId minion, int job, JobReturn returned) {
        Step step = spec.steps().get(job - 1);
        Place place = spec.placeOf(job);
        if (place.isCondition()) {
            return ConditionJudge.answerIn(returned, step.byRetcode()).isPresent()
                    ? null
                    : Reason.Code.CONDITION_FAILED.because("It could not be asked; the return has the error.");
        }
        Reason failure = step.byRetcode()
                ? ReturnJudge.failureByRetcode(returned)
                : ReturnJudge.failureOf(step.call(), returned);
        return failure == null && place.kind() == Place.Kind.CHECK
                ? unsafeValue(minion, step.call(), returned.value())
                : failure;
    }

    private @Nullable Reason unsafeValue(MinionId minion, Call check, @Nullable Object value) {
        if (usesId && !Placeholders.isSafe(minion.value())) {
            return Reason.Code.UNSAFE_VALUE.because("Its id" + RULE);
        }
        boolean scalar = value instanceof String || value instanceof Number || value instanceof Boolean;
        return check.arg().isEmpty() || (scalar && Placeholders.isSafe(String.valueOf(value)))
                ? null
                : Reason.Code.UNSAFE_VALUE.because("Its grain " + check.arg().get(0) + " is missing, or" + RULE);
    }
}
