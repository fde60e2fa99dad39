package dev.saltbatch.batch.judge;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.Reason;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says whether Salt, or a state, has called a return a failure. */
public final class ReturnJudge {
    /** The functions that run states. Others, such as {@code state.show_states}, return lists when all is well. */
    private static final Set<String> STATE_RUNS = Set.of(
            "state.apply",
            "state.highstate",
            "state.sls",
            "state.sls_id",
            "state.single",
            "state.top",
            "state.test",
            "state.high",
            "state.low",
            "state.template",
            "state.template_str",
            "state.pkg",
            "state.run_request");

    private ReturnJudge() {}

    public static @Nullable Reason failureOf(Call call, JobReturn returned) {
        for (int place = 0; place < call.functions().size(); place++) {
            Reason failure =
                    runsStates(call.functions().get(place)) ? failureOfStateRun(partOf(call, place, returned)) : null;
            if (failure != null) {
                return failure;
            }
        }
        return returned.retcode() != 0 || returned.success()
                ? failureByRetcode(returned)
                : Reason.Code.JOB_FAILED.because("The job reported that it did not succeed.");
    }

    /** Whether it is a state run that claims success with a mere text. */
    public static boolean lacksStates(Call call, JobReturn returned) {
        return STATE_RUNS.contains(call.fun())
                && returned.value() instanceof String
                && !returned.trimmed()
                && returned.retcode() == 0;
    }

    /** For {@code judge: retcode}. Salt gives 0 to a state run whose failures {@code onfail} has handled. */
    static @Nullable Reason failureByRetcode(JobReturn returned) {
        return returned.retcode() == 0
                ? null
                : Reason.Code.JOB_FAILED.because("The job returned retcode " + returned.retcode() + ".");
    }

    /** A list of functions returns a map by function or, with {@code multifunc_ordered}, a list. */
    static @Nullable Object partOf(Call call, int place, JobReturn returned) {
        Object whole = returned.value();
        if (!call.compound()) {
            return whole;
        }
        if (whole instanceof List<?> inOrder) {
            return place < inOrder.size() ? inOrder.get(place) : null;
        }
        return whole instanceof Map<?, ?> byFunction
                ? byFunction.get(call.functions().get(place))
                : whole;
    }

    static boolean runsStates(String function) {
        return STATE_RUNS.contains(function);
    }

    static @Nullable Reason failureOfStateRun(@Nullable Object value) {
        if (value instanceof List<?> errors && !errors.isEmpty()) {
            return Reason.Code.STATE_ERRORS.because("The states could not be run; the return lists the errors.");
        }
        if (!(value instanceof Map<?, ?> states)) {
            return null;
        }
        Collection<?> results = isFalse(states) ? List.of(states) : states.values(); // state.low returns one result
        long failed = results.stream().filter(ReturnJudge::isFalse).count();
        return failed == 0
                ? null
                : Reason.Code.STATES_FAILED.because(failed + " of " + results.size() + " states failed.");
    }

    private static boolean isFalse(@Nullable Object state) {
        return state instanceof Map<?, ?> fields && Objects.equals(fields.get("result"), false);
    }
}
