package dev.saltbatch.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.StepTitle;
import dev.saltbatch.batch.state.MinionRecord;
import dev.saltbatch.query.AttemptView;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.query.MinionDetails;
import dev.saltbatch.query.MinionResult;
import dev.saltbatch.query.MinionView;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A minion as the API lists it. */
@Schema(name = "Minion")
record MinionJson(
        String id,
        String state,
        @Nullable String group,
        @Nullable Integer step,
        @Nullable String stepName,
        @Nullable String part,
        boolean rescued,
        @Nullable String reason,
        @Nullable String reasonCode,
        @Nullable Integer retcode,
        boolean late,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt) {

    static MinionJson of(BatchView batch, MinionView minion) {
        Reason reason = batch.reasonOf(minion);
        StepTitle title = minion.step() == null ? null : batch.step(minion.step());
        return new MinionJson(
                minion.id().value(),
                Text.word(minion.state()),
                minion.group(),
                title == null ? null : title.place().number(),
                title == null ? null : title.name(),
                title == null ? null : Text.word(title.place().part()),
                minion.rescued(),
                Reason.textOf(reason),
                Reason.codeOf(reason),
                minion.retcode(),
                minion.late(),
                minion.startedAt(),
                minion.finishedAt());
    }

    /** A line of the results. One step's have {@code run_on} if an executor ran it. */
    record Result(
            @JsonUnwrapped MinionJson minion,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String runOn,

            @JsonProperty("return") @JsonRawValue @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String returned) {
        static Result of(BatchView batch, MinionResult result) {
            AttemptView attempt = result.attempt();
            return new Result(
                    MinionJson.of(batch, result.minion()), null, attempt == null ? null : attempt.returnJson());
        }

        Result withoutReturn() {
            return new Result(minion, runOn, null);
        }
    }

    /** A minion with its attempts. {@code return} is left out if none came, and for viewers. */
    @Schema(name = "MinionDetail")
    record Detail(
            @JsonUnwrapped MinionJson minion,

            @JsonProperty("return")
            @JsonRawValue
            @JsonInclude(JsonInclude.Include.NON_NULL)
            @Schema(implementation = Object.class)
            @Nullable
            String returned,

            List<AttemptJson> attempts) {

        static Detail of(BatchView batch, MinionDetails details, boolean withReturns) {
            MinionView minion = details.minion();
            List<AttemptView> ended = details.attempts();
            var attempts = new ArrayList<AttemptJson>();
            ended.forEach(attempt -> attempts.add(AttemptJson.of(batch.step(attempt.step()), attempt, withReturns)));
            String latest = MinionResult.deciding(minion, ended)
                    .map(AttemptView::returnJson)
                    .orElse(null);
            MinionRecord.Work work = details.work();
            if (work != null
                    && work.jid() != null
                    && minion.state() == MinionState.RUNNING
                    && ended.stream().noneMatch(attempt -> attempt.jid().equals(work.jid()))) {
                attempts.add(AttemptJson.of(batch.step(work.step()), work));
            }
            return new Detail(MinionJson.of(batch, minion), withReturns ? latest : null, attempts);
        }
    }

    @Schema(name = "Attempt")
    record AttemptJson(
            @JsonUnwrapped StepJson step,
            String kind,
            int attempt,
            String jid,
            String state,
            @Nullable String reason,
            @Nullable String reasonCode,
            @Nullable Integer retcode,

            @JsonProperty("return")
            @JsonRawValue
            @JsonInclude(JsonInclude.Include.NON_NULL)
            @Schema(implementation = Object.class)
            @Nullable
            String returned,

            boolean late,
            Instant startedAt,
            @Nullable Instant finishedAt) {

        static AttemptJson of(StepTitle title, AttemptView attempt, boolean withReturn) {
            return new AttemptJson(
                    StepJson.of(title),
                    Text.word(title.place().kind()),
                    attempt.attempt(),
                    attempt.jid().value(),
                    Text.word(attempt.state()),
                    Reason.textOf(attempt.reason()),
                    Reason.codeOf(attempt.reason()),
                    attempt.retcode(),
                    withReturn ? attempt.returnJson() : null,
                    attempt.late(),
                    attempt.startedAt(),
                    attempt.state() == MinionState.RUNNING ? null : attempt.finishedAt());
        }

        static AttemptJson of(StepTitle title, MinionRecord.Work work) {
            String jid = requireNonNull(work.jid()).value();
            return new AttemptJson(
                    StepJson.of(title),
                    Text.word(title.place().kind()),
                    work.attempt(),
                    jid,
                    "running",
                    null,
                    null,
                    null,
                    null,
                    false,
                    work.since(),
                    null);
        }
    }
}
