package dev.saltbatch.batch.judge;

import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Step;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the answer to {@code onlyif} or {@code unless}. */
public final class ConditionJudge {
    /** A shell's codes for a program that cannot be run, or is not found. */
    private static final Set<Long> NOT_RUN = Set.of(126L, 127L);

    /** In dash, these say no with such a code. */
    private static final Pattern LOOKS_FOR_PROGRAM = Pattern.compile("(^|[\\s;&|(])(command -[vV]|type|hash) ");

    private ConditionJudge() {}

    /** Empty if there is no answer. */
    public static Optional<Boolean> answerTo(BatchSpec spec, int job, JobReturn returned) {
        Step condition = spec.steps().get(job - 1);
        return spec.hasFirstRules()
                ? answerIn(returned, condition.byRetcode())
                : answerTo(condition, spec.placeOf(job).kind() == Place.Kind.ONLYIF, returned);
    }

    /** A mistyped {@code onlyif} must not pass the work over, and a failed HTTP request is a no. */
    public static Optional<Boolean> answerTo(Step condition, boolean isOnlyif, JobReturn returned) {
        Optional<Boolean> answer = answerIn(returned, condition.byRetcode());
        if (answer.isEmpty()) {
            return answer;
        }
        if (condition.byRetcode()) {
            boolean mistyped = isOnlyif
                    && returned.value() instanceof Number exitCode
                    && NOT_RUN.contains(exitCode.longValue())
                    && !LOOKS_FOR_PROGRAM
                            .matcher(String.valueOf(condition.call().keyword(0, "cmd")))
                            .find();
            return mistyped ? Optional.empty() : answer;
        }
        if (!answer.get()
                || ReportedFailures.in(new ReportedFailures.Part(condition.call(), 0, returned.value()))
                        .isEmpty()) {
            return answer;
        }
        return condition.call().toString().startsWith("http.") ? Optional.of(false) : Optional.empty();
    }

    /** Salt gives a retcode above 0 to a plain no as well. */
    private static Optional<Boolean> answerIn(JobReturn returned, boolean ofShellCommand) {
        Object value = returned.value();
        if (ofShellCommand) {
            return value instanceof Number exitCode ? Optional.of(exitCode.longValue() == 0) : Optional.empty();
        }
        if (value instanceof Boolean answer) {
            return Optional.of(answer);
        }
        if (returned.retcode() != 0 || !returned.success()) {
            return Optional.empty();
        }
        return Optional.of(
                value instanceof Number number
                        ? number.doubleValue() != 0
                        : value != null && !List.of("", List.of(), Map.of()).contains(value));
    }
}
