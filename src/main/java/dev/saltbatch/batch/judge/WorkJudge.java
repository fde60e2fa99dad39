package dev.saltbatch.batch.judge;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.Reason;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the returns that Salt calls a success, although the work did not happen. */
final class WorkJudge {
    /** What a bare false means. */
    enum False {
        /** The caller speaks salt-api, and gets Salt's verdict. */
        AS_SALT_SAYS,
        /** It is an answer, unless the function was to do something. */
        ANSWER,
        FAILURE
    }

    /** These run states inside a snapshot, and pass the results on with retcode 0. */
    private static final Pattern IN_TRANSACTION =
            Pattern.compile("transactional_update\\.(apply|sls|highstate|single)");

    private static final Reason DISABLED = Reason.Code.STATE_ERRORS.because(
            "The highstate is disabled on this minion, so nothing ran. state.enable highstate turns it on.");
    private static final Reason RETURNED_FALSE = Reason.Code.RETURNED_FALSE.because(
            "The job returned false. If that is a good answer, give expect: false or judge: retcode.");

    private WorkJudge() {}

    static @Nullable Reason failureOf(Call call, JobReturn returned, False meaning) {
        return IntStream.range(0, call.functions().size())
                .mapToObj(place -> failureOf(
                        new ReportedFailures.Part(call, place, ReturnJudge.partOf(call, place, returned)), meaning))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Reason failureOf(ReportedFailures.Part part, False meaning) {
        if (meaning == False.AS_SALT_SAYS && Objects.equals(part.value(), false)) {
            return null;
        }
        Reason ofStates = ReturnJudge.runsStates(part.function())
                        || IN_TRANSACTION.matcher(part.function()).matches()
                ? failureOfStates(part)
                : null;
        return Optional.ofNullable(ofStates)
                .or(() -> ReportedFailures.in(part).map(row -> Reason.Code.JOB_FAILED.because(row.sentence())))
                .orElse(meaning == False.FAILURE && saysNo(part) ? RETURNED_FALSE : null);
    }

    /** For a pattern, {@code service.status} answers for each service. */
    private static boolean saysNo(ReportedFailures.Part part) {
        return Objects.equals(part.value(), false)
                || (part.function().equals("service.status") && part.map().containsValue(false));
    }

    private static @Nullable Reason failureOfStates(ReportedFailures.Part part) {
        if ("False".equals(part.map().get("result"))) { // a text, which Salt takes for true
            return DISABLED;
        }
        Reason failure = ReturnJudge.failureOfStateRun(part.value());
        if (failure != null || part.call().asksToTest(part.place())) {
            return failure;
        }
        Collection<?> results = part.map().containsKey("result")
                ? List.of(part.map())
                : part.map().values();
        long idle = results.stream().filter(WorkJudge::wasOnlyTested).count();
        return idle == 0
                ? null
                : Reason.Code.ONLY_TESTED.because(
                        idle + " of " + results.size()
                                + " states were only tested, and changed nothing. Look for test: True in the minion's settings, grains or pillar, or in the states, and for mock=True.");
    }

    private static boolean wasOnlyTested(@Nullable Object state) {
        return state instanceof Map<?, ?> fields
                && ((fields.containsKey("result") && fields.get("result") == null)
                        || "Not called, mocked".equals(fields.get("comment")));
    }
}
