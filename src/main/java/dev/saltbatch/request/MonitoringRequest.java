package dev.saltbatch.request;

import static dev.saltbatch.request.Field.KeptBy.ALL;
import static dev.saltbatch.request.Field.KeptBy.RERUN;
import static dev.saltbatch.request.GateRequest.NO_MONITOR;
import static dev.saltbatch.request.Param.FIXED;
import static dev.saltbatch.request.Param.NESTED;
import static dev.saltbatch.request.Param.QUERY;
import static dev.saltbatch.request.Param.SETTING;
import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Gate;
import dev.saltbatch.batch.spec.LabelMatcher;
import dev.saltbatch.batch.spec.Monitoring;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.validator.constraints.time.DurationMax;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;

/** The fields that say how a batch uses monitors. */
public record MonitoringRequest(
        @Size(max = 20, message = "give a list of at most 20 objects, each with monitor, and query or matchers.")
        @Field(keptBy = RERUN, param = NESTED, doc = "What must pass before a minion starts.")
        @Restricts
        @Nullable
        List<GateRequest> gates,

        @DurationMin(millis = 100, message = BAD_INTERVAL)
        @DurationMax(hours = 1, message = BAD_INTERVAL)
        @Field(keptBy = RERUN, param = SETTING, doc = "How often they are asked. Unless given, 30.")
        @Nullable
        Duration gateInterval,

        @Field(keptBy = RERUN, param = SETTING, doc = "How long they may not pass. Unless given, 900.") @Nullable
        Duration gateTimeout,

        @Field(keptBy = RERUN, param = SETTING, doc = "How long to watch after every stage.") @Restricts @Nullable
        Duration stageWait,

        @Field(keptBy = RERUN, param = SETTING, doc = "How long to watch after the last minion.") @Restricts @Nullable
        Duration waitAfter,

        @Field(keptBy = ALL, param = NESTED, doc = "The alerts to silence for each minion at work.") @Nullable
        Silence silence) {
    private static final String BAD_INTERVAL = "will not do. Give 0.1 to 3600 seconds.";

    record Silence(
            Fields sent,

            @NotNull(message = NO_MONITOR) @Field(param = FIXED)
            String monitor,

            @NotNull(message = "is missing. Give a list such as ['" + GateRequest.EXAMPLE + "'].") @Field(param = QUERY)
            List<LabelMatcher> matchers) {}

    /** A dry run has nothing to silence or to watch. */
    Monitoring resolve(Fields sent, int rules, boolean dry) {
        List<Gate> asked = Stream.ofNullable(gates)
                .flatMap(List::stream)
                .map(gate -> gate.resolve(rules != BatchSpec.FIRST_RULES))
                .toList();
        if (asked.isEmpty()) {
            sent.refuse("has no effect without gates. Give those too.", "gate_interval", "gate_timeout");
        }
        if (silence != null) {
            CallRequest.requireKnownPlaceholders(silence.sent().get("matchers"));
        }
        return new Monitoring(
                asked,
                requireNonNullElse(gateInterval, Monitoring.NONE.interval()),
                requireNonNullElse(gateTimeout, Monitoring.NONE.timeout()),
                stageWait == null || dry ? Duration.ZERO : stageWait,
                silence == null || dry ? null : new Monitoring.Silence(silence.monitor(), silence.matchers()),
                dry ? null : waitAfter);
    }
}
