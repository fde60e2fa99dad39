package dev.saltbatch.batch.judge;

import dev.saltbatch.batch.model.JobReturn;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the answer to {@code onlyif} or {@code unless}. */
public final class ConditionJudge {
    private ConditionJudge() {}

    /** Empty if the return is an error and not an answer. Salt gives a retcode above 0 to a plain no as well. */
    public static Optional<Boolean> answerIn(JobReturn returned, boolean ofShellCommand) {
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
