package dev.saltbatch.request;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Functions;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Step;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the job: a function, its arguments and its limits. */
final class StepReader {
    static final List<String> FIELDS = List.of(
            "fun",
            "arg",
            "kwarg",
            "job_timeout",
            "retries",
            "retry_delay",
            "restarts",
            "restart_timeout",
            "judge",
            "expect");

    static final Duration USUAL_RESTART = Duration.ofMinutes(15);

    private static final int MOST_RETRIES = 1000;
    private static final Pattern FUNCTION = Pattern.compile("[\\w-]{1,100}(\\.[\\w-]{1,100}){1,3}");

    private StepReader() {}

    /** Limits that a step does not give come from the request. */
    static Step read(Fields step, Fields request, @Nullable String name, Call call, int rules) {
        boolean implied = rules != BatchSpec.FIRST_RULES && !step.has("run_on") && Functions.isPlainReboot(call);
        Step.Restart restart = restartOf(step, call, implied);
        boolean restarts = restart != null;
        if (restarts && step.has("expect")) {
            throw step.bad(
                    "expect",
                    "does not go with restarts, since the return may never come. Check the outcome in a later step.");
        }
        if (restarts && step.has("restarts") && step.has("job_timeout")) {
            throw step.bad(
                    "job_timeout", "does not go with restarts: a restart cannot be stopped. Give restart_timeout.");
        }
        if (!restarts && step.has("restart_timeout")) {
            throw step.bad("restart_timeout", "has no effect without restarts. Set that to true.");
        }
        Function<String, Fields> source = field -> step.has(field) ? step : request;
        Duration jobTimeout = source.apply("job_timeout").timeout("job_timeout").orElse(null);
        Duration restartTimeout =
                source.apply("restart_timeout").timeout("restart_timeout").orElse(USUAL_RESTART);
        return new Step(
                call,
                restarts ? null : jobTimeout,
                source.apply("retries").integer("retries", 0, MOST_RETRIES).orElse(0),
                source.apply("retry_delay").duration("retry_delay").orElse(Duration.ofSeconds(5)),
                restarts ? restartTimeout : null,
                name,
                source.apply("judge")
                        .choice("judge", "auto", List.of("auto", "retcode"))
                        .equals("retcode"),
                null,
                step.get("expect"),
                rules == BatchSpec.FIRST_RULES ? null : restart);
    }

    private static Step.@Nullable Restart restartOf(Fields step, Call call, boolean byDefault) {
        return switch (Objects.toString(step.get("restarts"), String.valueOf(byDefault))
                .strip()
                .toLowerCase(Locale.ROOT)) {
            case "false" -> null;
            case "true" -> Functions.reboots(call) ? Step.Restart.MACHINE : Step.Restart.PROCESS;
            case "machine" -> Step.Restart.MACHINE;
            case "process" -> Step.Restart.PROCESS;
            default -> throw step.badValue("restarts", "will not do. Give true, false, machine or process.");
        };
    }

    static Call call(Fields fields) {
        Object fun = fields.required("fun", "Give a Salt function, such as \"state.apply\".");
        Object given = fields.get("arg");
        List<?> arg = given == null ? List.of() : given instanceof List<?> list ? list : List.of(given);
        Map<String, ?> kwarg = fields.object("kwarg");
        if (!(fun instanceof List<?> functions)) {
            return new Call(List.of(function(fields, fun)), false, arg, kwarg);
        }
        if (functions.isEmpty()) {
            throw fields.bad("fun", "the list names no function. Give at least one.");
        }
        if (arg.isEmpty()) {
            arg = Collections.nCopies(functions.size(), List.of());
        }
        if (!kwarg.isEmpty() || arg.size() != functions.size() || !arg.stream().allMatch(List.class::isInstance)) {
            throw fields.bad("arg", "with a list in fun, give one list of arguments for each function, and no kwarg.");
        }
        return new Call(functions.stream().map(item -> function(fields, item)).toList(), true, arg, kwarg);
    }

    /** Shows only the first word of a wrong name: people paste a whole command line here, arguments and all. */
    private static String function(Fields fields, @Nullable Object value) {
        if (value instanceof String name && FUNCTION.matcher(name.strip()).matches()) {
            return name.strip();
        }
        Object shown = value instanceof String text ? text.strip().replaceFirst("(?s)\\s.*", " …") : value;
        throw fields.bad(
                "fun",
                BadRequest.show(shown) + " is not a Salt function. Give module.function, such as"
                        + " \"state.apply\", and put its arguments in arg.");
    }
}
