package dev.saltbatch.request;

import static dev.saltbatch.request.BatchRequest.NO_TIME;
import static dev.saltbatch.request.Field.KeptBy.ALL;
import static dev.saltbatch.request.Field.KeptBy.RERUN;
import static dev.saltbatch.request.Param.SETTING;
import static dev.saltbatch.request.Param.UNGUESSED;

import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Functions;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Step;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hibernate.validator.constraints.Range;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;

/** How a job is limited and judged. A step takes the limits that it does not give from the request. */
record JobRequest(
        @DurationMin(millis = 10, message = NO_TIME)
        @Field(keptBy = ALL, param = SETTING, doc = "A job that lasts longer is stopped.")
        @Restricts
        @Nullable
        Duration jobTimeout,

        @Range(min = 0, max = 1000)
        @Field(keptBy = ALL, param = SETTING, doc = "How often to run again after a failed return.")
        @Nullable
        Integer retries,

        @Field(keptBy = ALL, param = SETTING, doc = "Wait before running again. Unless given, 5.") @Nullable
        Duration retryDelay,

        @Schema(anyOf = {Boolean.class, String.class})
        @Field(keptBy = RERUN, param = SETTING, doc = "Succeed once it is back: true, machine or process.")
        @Restricts
        Value restarts,

        @DurationMin(millis = 10, message = NO_TIME)
        @Field(keptBy = ALL, param = SETTING, doc = "How long a restart may take. Unless given, 900.")
        @Nullable
        Duration restartTimeout,

        @Field(keptBy = ALL, param = UNGUESSED, doc = "With retcode, Salt's retcode alone decides.") @Nullable
        Judge judge,

        @Field(keptBy = RERUN, param = SETTING, doc = "What the return must equal, or a map must hold.")
        @Restricts(takesBlank = true)
        @Nullable
        Object expect) {
    static final Duration USUAL_RESTART = Duration.ofMinutes(15);

    enum Judge {
        AUTO,
        RETCODE
    }

    /** {@code step} is the object that these fields stand in, and {@code request} has the request's own. */
    Step resolve(Fields step, JobRequest request, @Nullable String name, Call call, int rules) {
        Step.Restart restart =
                restartOf(call, rules != BatchSpec.FIRST_RULES && !step.has("run_on") && Functions.isPlainReboot(call));
        if (restart == null) {
            step.refuse("has no effect without restarts. Set that to true.", "restart_timeout");
        } else {
            step.refuse(
                    "does not go with restarts, since the return may never come. Check the outcome in a later step.",
                    "expect");
            if (restarts.isGiven()) {
                step.refuse(
                        "does not go with restarts: a restart cannot be stopped. Give restart_timeout.", "job_timeout");
            }
        }
        return new Step(
                call,
                restart != null
                        ? null
                        : inherit(request, JobRequest::jobTimeout).orElse(null),
                inherit(request, JobRequest::retries).orElse(0),
                inherit(request, JobRequest::retryDelay).orElse(Duration.ofSeconds(5)),
                restart == null
                        ? null
                        : inherit(request, JobRequest::restartTimeout).orElse(USUAL_RESTART),
                name,
                inherit(request, JobRequest::judge).orElse(Judge.AUTO) == Judge.RETCODE,
                Place.plain(1),
                expect,
                rules == BatchSpec.FIRST_RULES ? null : restart);
    }

    private <T> Optional<T> inherit(JobRequest request, Function<JobRequest, @Nullable T> field) {
        return Stream.of(this, request)
                .flatMap(job -> Stream.ofNullable(field.apply(job)))
                .findFirst();
    }

    private Step.@Nullable Restart restartOf(Call call, boolean byDefault) {
        return switch (Objects.toString(restarts.json(), String.valueOf(byDefault))
                .strip()
                .toLowerCase(Locale.ROOT)) {
            case "false" -> null;
            case "true" -> Functions.reboots(call) ? Step.Restart.MACHINE : Step.Restart.PROCESS;
            case "machine" -> Step.Restart.MACHINE;
            case "process" -> Step.Restart.PROCESS;
            default -> throw restarts.unfit("will not do. Give true, false, machine or process.");
        };
    }
}
