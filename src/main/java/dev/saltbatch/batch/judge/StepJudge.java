package dev.saltbatch.batch.judge;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Placeholders;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.spec.Tuning;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says whether the return of one of a batch's jobs is a failure, by the rule for that kind of job. */
public final class StepJudge {
    private static final String RULE =
            " cannot stand in a step's arguments. It must be letters, digits and . _ : @ -, and begin with a letter or a digit.";

    private final BatchSpec spec;
    private final Origin origin;
    private final boolean usesId;

    public StepJudge(BatchSpec spec, Origin origin) {
        this.origin = origin;
        this.spec = spec;
        this.usesId = spec.putsIdIntoArguments();
    }

    /** {@code tuning} may have given the batch a failure budget since it began. */
    public @Nullable Reason failureOf(MinionId minion, int job, JobReturn returned, Tuning tuning) {
        Step step = spec.steps().get(job - 1);
        Place place = spec.placeOf(job);
        if (place.isCondition()) {
            return ConditionJudge.answerTo(spec, job, returned).isPresent()
                    ? null
                    : Reason.Code.CONDITION_FAILED.because(
                            step.byRetcode() && returned.value() instanceof Number
                                    ? "Its program was not found, or cannot be run. To ask for a program, use command -v."
                                    : "It could not be asked; the return has the error.");
        }
        if (place.kind() == Place.Kind.CHECK) {
            Reason failure = ReturnJudge.failureOf(step.call(), returned);
            return failure == null ? unsafeValue(minion, step.call(), returned.value()) : failure;
        }
        if (step.expect() == null) {
            return failureOf(step, returned, meaningOfFalse(tuning));
        }
        var expectation = new Expectation(step.expect());
        Reason unmet = expectation.failureOf(returned);
        return expectation.namesTheOutcome(step.call())
                ? unmet
                : Optional.ofNullable(failureOf(step, returned, WorkJudge.False.ANSWER))
                        .orElse(unmet);
    }

    private WorkJudge.False meaningOfFalse(Tuning tuning) {
        if (origin.isGateway()) {
            return WorkJudge.False.AS_SALT_SAYS;
        }
        return spec.falseFails() || tuning.maxFailures() != null ? WorkJudge.False.FAILURE : WorkJudge.False.ANSWER;
    }

    private @Nullable Reason failureOf(Step step, JobReturn returned, WorkJudge.False meaning) {
        if (step.byRetcode()) {
            return ReturnJudge.failureByRetcode(returned);
        }
        Reason failure = ReturnJudge.failureOf(step.call(), returned);
        return failure != null || spec.hasFirstRules() ? failure : WorkJudge.failureOf(step.call(), returned, meaning);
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
