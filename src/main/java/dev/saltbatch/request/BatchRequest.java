package dev.saltbatch.request;

import static dev.saltbatch.request.Field.KeptBy.ALL;
import static dev.saltbatch.request.Field.KeptBy.NONE;
import static dev.saltbatch.request.Field.KeptBy.RERUN;
import static dev.saltbatch.request.Param.FIXED;
import static dev.saltbatch.request.Param.LABEL;
import static dev.saltbatch.request.Param.NESTED;
import static dev.saltbatch.request.Param.SETTING;
import static dev.saltbatch.request.Param.UNGUESSED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Call;
import dev.saltbatch.batch.model.Functions;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.batch.spec.Controls;
import dev.saltbatch.batch.spec.FromStep;
import dev.saltbatch.batch.spec.Pacing;
import dev.saltbatch.batch.spec.Step;
import dev.saltbatch.batch.spec.Timeouts;
import dev.saltbatch.batch.spec.WindowSize;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;

/**
 * A request for a batch. Each field has been checked by itself; {@link #resolve} checks them together, and fills in the defaults.
 *
 * @param sent what is stored for retries and for repeated submissions
 */
@Schema(
        name = "BatchRequest",
        example = "{\"tgt\": \"*\", \"fun\": \"cmd.run\", \"arg\": [\"uptime\"], \"batch\": \"2\"}")
public record BatchRequest(
        Fields sent,
        @JsonUnwrapped @Valid TargetRequest target,

        @NotNull(message = "is missing. Give how many minions may work at once, such as 3 or \"10%\".")
        @Size(min = 1, message = "the list is empty. Give stages and last the window, such as [1, \"25%\"].")
        @Field(keptBy = RERUN, param = SETTING, doc = "A count or a share. A list gives stages first.")
        List<WindowSize> batch,

        @JsonUnwrapped @Valid ControlsRequest controls,
        @JsonUnwrapped @Valid MonitoringRequest monitoring,
        @JsonUnwrapped @Valid CallRequest call,
        @JsonUnwrapped @Valid JobRequest job,

        @Size(min = 1, max = 100, message = BAD_STEPS)
        @Field(keptBy = RERUN, param = NESTED, doc = "In place of fun: jobs in one slot.")
        @Nullable
        List<StepRequest> steps,

        @Size(min = 1, max = 100, message = BAD_STEPS)
        @Field(keptBy = RERUN, param = NESTED, doc = "Steps after a failed step.")
        @Nullable
        List<StepRequest> rescue,

        @Size(min = 1, max = 100, message = BAD_STEPS)
        @Field(keptBy = RERUN, param = NESTED, doc = "Steps after either outcome.")
        @Nullable
        List<StepRequest> always,

        @Size(min = 1, max = 100, message = BAD_STEPS)
        @Field(keptBy = RERUN, param = NESTED, doc = "Steps that undo.")
        @Nullable
        List<StepRequest> rollback,

        @Schema(implementation = Integer.class)
        @Field(keptBy = ALL, param = SETTING, doc = "Most jobs at once on an executor. Unless given, 1.")
        Value runOnLimit,

        @Schema(oneOf = {String.class, Integer.class, Map.class})
        @Field(keptBy = NONE, param = UNGUESSED, doc = "The step to begin at, or one for each minion.")
        @Restricts
        Value fromStep,

        @Field(keptBy = RERUN, param = SETTING, doc = "Run only the state runs, with test=True.") @Restricts @Nullable
        Boolean dryRun,

        @Field(keptBy = ALL, param = SETTING, doc = "Wait before a refill. Unless given, 1, or 0 through the engine.")
        @Nullable
        Duration batchDelay,

        @Field(keptBy = ALL, param = SETTING, doc = "Each freed slot rests this long. Unless given, 0.")
        @Restricts
        @Nullable
        Duration batchWait,

        @DurationMin(millis = 10, message = NO_TIME)
        @Field(keptBy = ALL, param = SETTING, doc = "Longest wait for presence answers.")
        @Nullable
        Duration batchPresencePingTimeout,

        @Field(keptBy = ALL, param = SETTING, doc = "Wait before the first probe.") @Nullable
        Duration timeout,

        @DurationMin(millis = 10, message = NO_TIME)
        @Field(keptBy = ALL, param = SETTING, doc = "Wait for a probe's answers.")
        @Nullable
        Duration gatherJobTimeout,

        @DurationMin(millis = 10, message = NO_TIME)
        @Field(keptBy = ALL, param = SETTING, doc = "A minion that is silent for this long times out.")
        @Nullable
        Duration lostAfter,

        @Field(keptBy = RERUN, param = UNGUESSED, doc = "Whether a late answer to the ping counts.") @Nullable
        LateMinions lateMinions,

        @Field(keptBy = ALL, param = LABEL, doc = "Comes back in returns, and in the start and done events.")
        Map<String, ?> metadata,

        @Field(keptBy = ALL, param = FIXED, doc = "Passed to Salt.") @Nullable
        String ret,

        @Field(keptBy = ALL, param = FIXED, doc = "Passed to Salt.") @Nullable
        String retConfig,

        @Field(keptBy = ALL, param = FIXED, doc = "Passed to Salt.")
        Map<String, ?> retKwargs,

        @Field(keptBy = ALL, param = FIXED, doc = "Passed to Salt.")
        Map<String, ?> executorOpts,

        @Schema(implementation = String[].class) @Field(keptBy = ALL, param = FIXED, doc = "Passed to Salt.")
        Value moduleExecutors,

        @Field(keptBy = ALL, param = UNGUESSED, doc = "Which master runs it.") @Restricts @Nullable
        String master,

        @Field(keptBy = RERUN, param = LABEL, doc = "A label for people.") @Nullable
        String name)
        implements Request {
    public static final String DEFAULT_MASTER = "default";
    public static final Set<String> FIELDS =
            RequestReader.fieldsOf(BatchRequest.class).keySet();

    static final String NO_TIME = "leaves no time to answer. Give 0.01 seconds or more, or leave the field out.";
    private static final String BAD_STEPS = "give a list of 1 to 100 steps, such as [{\"fun\": \"pkg.upgrade\"}].";

    /** It is repeated in every return, and must leave room for the names in the start and done events. */
    private static final int METADATA_LENGTH = 65_536;

    enum LateMinions {
        SKIP,
        JOIN
    }

    /** Throws {@link BadRequest}. */
    public static BatchRequest read(Map<?, ?> json) {
        new Fields(json)
                .refuse(
                        "a batch has one phase and one master. Send this request to /api/v1/rollouts.",
                        PhasedRequest.OWN_FIELDS.toArray(String[]::new));
        return RequestReader.read(json, BatchRequest.class);
    }

    /** One that has been accepted, or that is made from such a one. */
    public static BatchRequest readAccepted(Map<?, ?> json) {
        return RequestReader.read(new Fields(json), BatchRequest.class);
    }

    @Override
    public BatchRequest first() {
        return this;
    }

    public String masterName() {
        return requireNonNullElse(master, DEFAULT_MASTER);
    }

    public static boolean isKeptBy(Field.KeptBy taker, Object field) {
        RecordComponent component =
                requireNonNull(RequestReader.fieldsOf(BatchRequest.class).get(field));
        return component.getAnnotation(Field.class).keptBy().compareTo(taker) >= 0;
    }

    /** The request of a later batch: the fields that it keeps, with those changes. A null takes its field out. */
    public BatchRequest keptBy(Field.KeptBy taker, Map<String, ?> changes) {
        return keptBy(sent, taker, changes);
    }

    /** The same from a stored request. What is not kept is not read, so a field that an older release let through is no obstacle. */
    public static BatchRequest keptBy(Fields sent, Field.KeptBy taker, Map<String, ?> changes) {
        var json = new LinkedHashMap<Object, @Nullable Object>(sent.json());
        json.keySet().removeIf(field -> !isKeptBy(taker, field));
        new Fields(changes).only(FIELDS);
        changes.forEach((field, value) -> json.compute(field, (same, old) -> value));
        return readAccepted(json);
    }

    @Override
    public BatchRequest with(String field, Object value) {
        return keptBy(Field.KeptBy.NONE, Map.of(field, value));
    }

    /** Throws {@link BadRequest}. */
    public BatchSpec resolve(MasterProfile profile) {
        return resolve(profile, BatchSpec.RULES);
    }

    /** The same for a batch that was stored under those rules. */
    public BatchSpec resolve(MasterProfile profile, int rules) {
        Target minions = target.resolve();
        Controls asked = controls.resolve(this, minions, rules, false);
        var lists = new StepLists(this, rules);
        List<Step> named = lists.named();
        List<Step> undoing = lists.rollback(asked.monitoring().placeholders());
        DryRun dry =
                rules == BatchSpec.FIRST_RULES ? null : DryRun.of(this, named).orElse(null);
        if (dry != null) {
            asked = controls.resolve(this, minions, rules, true);
            undoing = null;
        }
        List<Step> jobs = StepLists.withChecks(
                dry == null ? named : dry.jobs(), asked.monitoring().placeholders(), fromStep.isGiven());
        boolean reachesHosts = asked.reachesHosts();
        Stream.concat(jobs.stream(), Stream.ofNullable(undoing).flatMap(List::stream))
                .forEach(step -> check(step.call(), reachesHosts && step.executor() == null, rules));
        FromStep start = lists.fromStep(named);
        if (dry != null && start != null) {
            dry.checkStart(start);
        }
        if (metadata.toString().getBytes(UTF_8).length > METADATA_LENGTH) {
            throw sent.bad("metadata", "is too large. Keep it under 64 KiB.");
        }
        return new BatchSpec(
                name,
                minions,
                target.limitTo().isGiven() ? new HashSet<>(target.limitTo().names()) : null,
                target.countAsDown().isGiven()
                        ? new HashSet<>(target.countAsDown().names())
                        : null,
                target.delimiter(),
                jobs,
                new Pacing(
                        batch.get(batch.size() - 1),
                        requireNonNullElse(
                                batchDelay,
                                (rules == BatchSpec.FIRST_RULES ? MasterProfile.USUAL : profile).batchDelay()),
                        requireNonNullElse(batchWait, Duration.ZERO)),
                asked,
                timeouts(profile),
                lateMinions == LateMinions.JOIN,
                metadata,
                saltOptions(),
                start,
                undoing,
                rules,
                rules != BatchSpec.FIRST_RULES && leansOnVerdicts(named.get(0), asked),
                dry == null || dry.leftOut().isEmpty() ? null : dry.leftOut(),
                null,
                null);
    }

    private void check(Call job, boolean overSsh, int rules) {
        if (overSsh && job.compound()) {
            throw call.fun().bad("salt-ssh takes no list of functions. Give each as a step.");
        }
        if (rules != BatchSpec.FIRST_RULES && job.parts().stream().anyMatch(CallRequest::hasLostCommand)) {
            throw call.arg()
                    .bad(
                            job
                                    + " would get no command, since Salt reads NAME=value as a keyword. Give the command under the keyword cmd, as in cmd='LANG=C date'.");
        }
        if (rules != BatchSpec.FIRST_RULES && Functions.ignoresTest(job, overSsh)) {
            throw call.fun()
                    .bad(job + " ignores test=True" + (overSsh ? " over salt-ssh" : "")
                            + ", and would run for real. Test with state.apply or state.single, or leave test out.");
        }
    }

    /** Whether anything follows from a minion's verdict. Stages always have a failure budget. */
    private boolean leansOnVerdicts(Step first, Controls asked) {
        return steps != null
                || rescue != null
                || first.retries() > 0
                || first.restarts()
                || asked.failures().most() != null;
    }

    private Timeouts timeouts(MasterProfile profile) {
        Duration gather = requireNonNullElse(gatherJobTimeout, profile.gatherJobTimeout());
        return new Timeouts(
                requireNonNullElse(batchPresencePingTimeout, gather),
                requireNonNullElse(timeout, profile.timeout()),
                gather,
                requireNonNullElse(lostAfter, profile.lostAfter()));
    }

    private Map<String, ?> saltOptions() {
        if (!moduleExecutors.list().stream().allMatch(String.class::isInstance)) {
            throw moduleExecutors.unfit("will not do. Give a list of names, such as [\"direct_call\"].");
        }
        var options = new LinkedHashMap<String, @Nullable Object>();
        options.put("ret", ret);
        options.put("ret_config", retConfig);
        options.put("ret_kwargs", retKwargs);
        options.put("executor_opts", executorOpts);
        options.put("module_executors", moduleExecutors.list());
        options.entrySet().removeIf(option -> option.getValue() == null || !sent.has(option.getKey()));
        return options;
    }

    /** Never the fields, which may be secret. */
    @Override
    public String toString() {
        return "a request";
    }
}
