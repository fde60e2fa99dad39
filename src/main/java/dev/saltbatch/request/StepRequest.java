package dev.saltbatch.request;

import static dev.saltbatch.request.Param.CONDITION;
import static dev.saltbatch.request.Param.LABEL;
import static dev.saltbatch.request.Param.SETTING;
import static dev.saltbatch.request.Param.TARGET;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.spec.Place;
import dev.saltbatch.batch.spec.Step;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** One step of a request. It comes to a job for each of its conditions, and one for each of its executors. */
@Schema(name = "Step", requiredProperties = "fun")
record StepRequest(
        Fields sent,
        @JsonUnwrapped @Valid CallRequest call,
        @JsonUnwrapped @Valid JobRequest job,
        @Field(param = LABEL) @Nullable String name,

        @Schema(oneOf = {String.class, String[].class}) @Field(param = TARGET) @Restricts
        Value runOn,

        @Range(min = 1, max = MOST_ON_EXECUTOR) @Field(param = SETTING) @Restricts @Nullable
        Integer runOnLimit,

        @Schema(oneOf = {String.class, Map.class}) @Field(param = CONDITION) @Restricts
        Value onlyif,

        @Schema(oneOf = {String.class, Map.class}) @Field(param = CONDITION) @Restricts
        Value unless) {
    private static final int MOST_EXECUTORS = 20;
    private static final int MOST_ON_EXECUTOR = 1000;

    List<Step> jobs(BatchRequest request, Place.Part part, int number, int rules) {
        if ("failed".equals(name)) {
            throw sent.get("name").unfit("has a meaning of its own in from_step. Choose another.");
        }
        List<MinionId> executors = executors();
        int limit = runOnLimit != null
                ? runOnLimit
                : request.runOnLimit().integer(1, MOST_ON_EXECUTOR).orElse(1);
        Call work = executors.isEmpty()
                ? call.resolve()
                : call.withPlaceholders(sent).queueing();
        Step step = job.resolve(sent, request.job(), name, work, rules);
        if (step.restarts() && !executors.isEmpty()) {
            throw job.restarts().bad("does not go with run_on. A step can only restart its own minion.");
        }
        var jobs = new ArrayList<Step>();
        new EnumMap<>(Map.of(Place.Kind.ONLYIF, onlyif, Place.Kind.UNLESS, unless)).forEach((kind, given) -> {
            if (given.isGiven()) {
                jobs.add(Step.of(Conditions.callOf(given), step.jobTimeout(), name, Conditions.isCommand(given))
                        .at(new Place(part, number, kind, executors.isEmpty() ? null : executors.get(0), 0)));
            }
        });
        if (executors.isEmpty()) {
            jobs.add(step.at(new Place(part, number, Place.Kind.JOB, null, 0)));
        }

        executors.forEach(executor -> jobs.add(step.at(new Place(part, number, Place.Kind.JOB, executor, limit))));
        return jobs;
    }

    private List<MinionId> executors() {
        if (!runOn.isGiven()) {
            sent.refuse("has no effect without run_on. Give that too.", "run_on_limit");
            return List.of();
        }
        List<MinionId> executors = runOn.names();
        if (executors.size() > MOST_EXECUTORS
                || executors.stream().anyMatch(id -> id.value().matches("(?s).*([*?\\[]|\\$\\{).*"))) {
            throw runOn.bad("give the ids of 1 to " + MOST_EXECUTORS + " minions, and no pattern or placeholder.");
        }
        return executors;
    }
}
