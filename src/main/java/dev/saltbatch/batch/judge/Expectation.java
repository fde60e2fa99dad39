package dev.saltbatch.batch.judge;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.JobReturn;
import dev.saltbatch.batch.model.Reason;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds a return against a step's {@code expect}. */
record Expectation(Object expected) {

    /** It names no value, since viewers read it. */
    @Nullable
    Reason failureOf(JobReturn returned) {
        if (returned.value() instanceof Map<?, ?> fields
                && fields.containsKey("cache_error")) { // its retcode is not the script's
            return Reason.Code.JOB_FAILED.because(ReportedFailures.NO_SCRIPT);
        }
        if (holds(expected, returned.value())) {
            return null;
        }
        String kind = kindOf(returned.value());
        return Reason.Code.UNEXPECTED.because("The return is not what expect asks for."
                + (kind.equals(kindOf(expected))
                        ? ""
                        : " It is " + kind + ", and expect is " + kindOf(expected) + "."));
    }

    /** Whether it names the very thing that would otherwise say that the job failed: a no, an exit code or an HTTP status. */
    boolean namesTheOutcome(Call call) {
        String function = call.toString();
        return expected.equals(false)
                || (expected instanceof Number && function.startsWith("cmd.") && function.endsWith("retcode"))
                || (expected instanceof Map<?, ?> entries
                        && (entries.containsKey("retcode")
                                || (function.startsWith("http.") && entries.containsKey("status"))));
    }

    private static boolean holds(@Nullable Object wanted, @Nullable Object value) {
        if (wanted instanceof Map<?, ?> entries) {
            return value instanceof Map<?, ?> map
                    && entries.entrySet().stream()
                            .allMatch(entry -> map.containsKey(entry.getKey())
                                    && holds(entry.getValue(), map.get(entry.getKey())));
        }
        if (wanted instanceof List<?> items) {
            return value instanceof List<?> list
                    && list.size() == items.size()
                    && IntStream.range(0, items.size()).allMatch(at -> holds(items.get(at), list.get(at)));
        }
        return (wanted instanceof Number && value instanceof Number)
                ? new BigDecimal(wanted.toString()).compareTo(new BigDecimal(value.toString())) == 0
                : Objects.equals(wanted, value);
    }

    private static String kindOf(@Nullable Object value) {
        if (value instanceof Map || value instanceof List) {
            return value instanceof Map ? "a map" : "a list";
        }
        return value == null
                ? "null"
                : value instanceof Number ? "a number" : value instanceof Boolean ? "a boolean" : "a text";
    }
}
