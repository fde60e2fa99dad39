package dev.saltbatch.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.salt.format.ReturnDigest;
import dev.saltbatch.summary.Summary;
import io.swagger.v3.oas.annotations.media.Schema;
import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page of a summary, as the API shows it. The totals count the groups on all pages. */
@Schema(name = "Summary")
record SummaryJson(
        List<Result> results,
        int resultsTotal,
        List<State> states,
        int statesTotal,
        List<Job> steps,
        boolean truncated,
        @Nullable String next) {
    private static final int NAMES = 100;

    @Schema(name = "StepCounts")
    record Job(@JsonUnwrapped StepJson step, int running, int succeeded, int failed, int timedOut, int passedOver) {}

    @Schema(name = "ResultGroup")
    record Result(
            int count,
            String state,
            @Nullable Integer step,
            boolean rescued,
            @Nullable String reason,
            @Nullable String reasonCode,
            @Nullable Integer retcode,
            @Nullable String cause,
            List<String> minions,
            boolean truncated,
            @Nullable String moreMinions,

            @JsonProperty("return")
            @JsonRawValue
            @JsonInclude(JsonInclude.Include.NON_NULL)
            @Schema(implementation = Object.class)
            @Nullable
            String returned,

            boolean returnTooLarge) {
        static Result of(BatchView batch, Summary.Result group) {
            List<MinionId> all = group.minions();
            return new Result(
                    all.size(),
                    Text.word(group.state()),
                    group.step() == null
                            ? null
                            : batch.step(group.step()).place().number(),
                    group.rescued(),
                    group.reason(),
                    group.code() == null ? null : Text.word(group.code()),
                    group.retcode(),
                    group.cause(),
                    first(all),
                    all.size() > NAMES,
                    addressOf(batch, all, "like", all.get(0).value()),
                    group.returnJson(),
                    group.tooLarge());
        }
    }

    @Schema(name = "StateGroup")
    record State(
            int step,
            @Nullable String sls,
            String id,
            String outcome,
            String comment,
            @Nullable String stderr,
            boolean byRequisite,
            int count,
            List<String> minions,
            boolean truncated,
            @Nullable String moreMinions) {
        static State of(BatchView batch, Summary.State group) {
            ReturnDigest.NotableState state = group.state();
            List<MinionId> all = group.minions();
            return new State(
                    batch.step(group.step()).place().number(),
                    state.sls().isEmpty() ? null : state.sls(),
                    state.id(),
                    state.outcome(),
                    state.comment(),
                    state.stderr().isEmpty() ? null : state.stderr(),
                    state.byRequisite(),
                    all.size(),
                    first(all),
                    all.size() > NAMES,
                    addressOf(batch, all, "state_key", group.key()));
        }
    }

    /** The page ends after {@code end} groups of each list. */
    static SummaryJson of(BatchView batch, Summary summary, int end) {
        boolean more = Math.max(summary.resultCount(), summary.stateCount()) > end;
        return new SummaryJson(
                summary.results().stream().map(group -> Result.of(batch, group)).toList(),
                summary.resultCount(),
                summary.states().stream().map(group -> State.of(batch, group)).toList(),
                summary.stateCount(),
                summary.jobs().stream()
                        .map(job -> new Job(
                                StepJson.of(job.title()),
                                job.running(),
                                job.succeeded(),
                                job.failed(),
                                job.timedOut(),
                                job.passedOver()))
                        .toList(),
                more,
                more ? Page.cursorOf(Integer.toString(end)) : null);
    }

    private static List<String> first(List<MinionId> all) {
        return all.stream().limit(NAMES).map(MinionId::value).toList();
    }

    private static @Nullable String addressOf(BatchView batch, List<MinionId> all, String parameter, String value) {
        return all.size() <= NAMES
                ? null
                : BatchController.PATH + "/" + batch.jid() + "/summary/minions?" + parameter + "="
                        + URLEncoder.encode(value, UTF_8);
    }
}
