package dev.saltbatch.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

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
import dev.saltbatch.batch.spec.Tuning;
import dev.saltbatch.batch.spec.WindowSize;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns a request into a {@link BatchSpec}. Requests are stored as they were sent, so this also reads the store. */
public final class RequestReader {
    public static final String DEFAULT_MASTER = "default";

    /** It is repeated in every return, and must leave room for the names in the start and done events. */
    private static final int METADATA_LENGTH = 65_536;

    private static final List<String> OWN_FIELDS = List.of(
            "tgt",
            "tgt_type",
            "expr_form",
            "delimiter",
            "limit_to",
            "count_as_down",
            "batch",
            "batch_delay",
            "batch_wait",
            "batch_presence_ping_timeout",
            "timeout",
            "gather_job_timeout",
            "lost_after",
            "late_minions",
            "metadata",
            "ret",
            "ret_config",
            "ret_kwargs",
            "module_executors",
            "executor_opts",
            "master",
            "name");

    public static final List<String> FIELDS = Stream.of(
                    OWN_FIELDS, StepReader.FIELDS, StepListReader.FIELDS, RolloutReader.FIELDS, MonitoringReader.FIELDS)
            .flatMap(List::stream)
            .toList();

    private RequestReader() {}

    /** The master that the request names. */
    public static String master(Map<String, ?> request) {
        return requireNonNullElse(new Fields(request, FIELDS, "").text("master"), DEFAULT_MASTER);
    }

    public static BatchSpec read(Map<String, ?> request, MasterProfile master) {
        return read(request, master, BatchSpec.RULES);
    }

    /** Reads the request of a batch that was stored under those rules. */
    public static BatchSpec read(Map<String, ?> request, MasterProfile master, int rules) {
        var fields = new Fields(request, FIELDS, "");
        Target target = TargetReader.read(fields);
        List<WindowSize> sizes = sizes(fields);
        Controls rollout = RolloutReader.read(fields, target, sizes.subList(0, sizes.size() - 1), rules);
        var lists = new StepListReader(fields, rules);
        List<Step> named = lists.named();
        List<Step> rollback = lists.rollback(rollout.monitors().placeholders());
        DryRun dryRun =
                rules == BatchSpec.FIRST_RULES ? null : DryRun.of(fields, named).orElse(null);
        if (dryRun != null) {
            rollout = rollout.ofDryRun();
            rollback = null;
        }
        List<Step> steps = lists.withChecks(
                dryRun == null ? named : dryRun.jobs(), rollout.monitors().placeholders());
        boolean reachesHosts = rollout.reachesHosts();
        Stream.concat(steps.stream(), Stream.ofNullable(rollback).flatMap(List::stream))
                .forEach(step -> checkCall(fields, step.call(), reachesHosts && step.executor() == null, rules));
        FromStep fromStep = lists.fromStep(named);
        if (dryRun != null && fromStep != null) {
            dryRun.checkStart(fields, fromStep);
        }
        return new BatchSpec(
                fields.text("name"),
                target,
                TargetReader.someOf(fields, "limit_to"),
                TargetReader.someOf(fields, "count_as_down"),
                fields.text("delimiter"),
                steps,
                pacing(fields, sizes.get(sizes.size() - 1)),
                rollout,
                timeouts(fields, master),
                fields.choice("late_minions", "skip", List.of("skip", "join")).equals("join"),
                metadata(fields),
                saltOptions(fields),
                fromStep,
                rollback,
                rules,
                rules != BatchSpec.FIRST_RULES && leansOnVerdicts(fields, named.get(0), rollout),
                dryRun == null || dryRun.leftOut().isEmpty() ? null : dryRun.leftOut());
    }

    private static void checkCall(Fields fields, Call call, boolean overSsh, int rules) {
        if (overSsh && call.compound()) {
            throw fields.bad("fun", "salt-ssh takes no list of functions. Give each as a step.");
        }
        if (rules != BatchSpec.FIRST_RULES && Functions.ignoresTest(call, overSsh)) {
            throw fields.bad(
                    "fun",
                    call + " ignores test=True" + (overSsh ? " over salt-ssh" : "")
                            + ", and would run for real. Test with state.apply or state.single, or leave test out.");
        }
    }

    /** Whether anything follows from a minion's verdict. Stages always have a failure budget. */
    private static boolean leansOnVerdicts(Fields fields, Step first, Controls rollout) {
        return fields.has("steps")
                || fields.has("rescue")
                || first.retries() > 0
                || first.restarts()
                || rollout.failures().most() != null;
    }

    /** Reads a change to a live batch. */
    public static Tuning tuning(Map<String, ?> request) {
        List<String> changeable = List.of("batch", "batch_delay", "batch_wait", "max_failures", "not_after");
        String remedy = "Give any of: " + String.join(", ", changeable) + ".";
        var fields = new Fields(request, FIELDS, "");
        for (String field : request.keySet()) {
            if (!changeable.contains(field)) {
                throw fields.bad(field, "cannot be changed on a live batch. " + remedy);
            }
        }
        if (fields.get("batch") instanceof List) {
            throw fields.bad("batch", "stages cannot be changed. Give one size, for the sliding window.");
        }
        var tuning = new Tuning(
                fields.size("batch"),
                fields.duration("batch_delay").orElse(null),
                fields.duration("batch_wait").orElse(null),
                fields.share("max_failures"),
                fields.instant("not_after"));
        if (tuning.asFields().isEmpty()) {
            throw new BadRequest("body", "it changes nothing. " + remedy);
        }
        return tuning;
    }

    /** The stages, if any, and last the window. */
    private static List<WindowSize> sizes(Fields fields) {
        Object batch = fields.required("batch", "Give how many minions may work at once, such as 3 or \"10%\".");
        List<?> sizes = batch instanceof List<?> list ? list : List.of(batch);
        if (sizes.isEmpty()) {
            throw fields.bad("batch", "the list is empty. Give stages and last the window, such as [1, \"25%\"].");
        }
        return sizes.stream().map(size -> fields.windowSize("batch", size)).toList();
    }

    private static Pacing pacing(Fields fields, WindowSize window) {
        return new Pacing(
                window,
                fields.duration("batch_delay").orElse(Duration.ofSeconds(1)),
                fields.duration("batch_wait").orElse(Duration.ZERO));
    }

    private static Timeouts timeouts(Fields fields, MasterProfile master) {
        Duration gather = fields.timeout("gather_job_timeout").orElse(master.gatherJobTimeout());
        return new Timeouts(
                fields.timeout("batch_presence_ping_timeout").orElse(gather),
                fields.duration("timeout").orElse(master.timeout()),
                gather,
                fields.timeout("lost_after").orElse(master.lostAfter()));
    }

    private static Map<String, ?> metadata(Fields fields) {
        Map<String, ?> metadata = fields.object("metadata");
        if (metadata.toString().getBytes(UTF_8).length > METADATA_LENGTH) {
            throw fields.bad("metadata", "is too large. Keep it under 64 KiB.");
        }
        return metadata;
    }

    private static Map<String, ?> saltOptions(Fields fields) {
        var options = new LinkedHashMap<String, Object>();
        for (String field : List.of("ret", "ret_config")) {
            String text = fields.text(field);
            if (text != null) {
                options.put(field, text);
            }
        }
        for (String field : List.of("ret_kwargs", "executor_opts")) {
            if (fields.has(field)) {
                options.put(field, fields.object(field));
            }
        }
        Object executors = fields.get("module_executors");
        if (executors instanceof String name) {
            options.put("module_executors", List.of(name));
        } else if (executors instanceof List<?> names && names.stream().allMatch(String.class::isInstance)) {
            options.put("module_executors", names);
        } else if (executors != null) {
            throw fields.badValue("module_executors", "will not do. Give a list of names, such as [\"direct_call\"].");
        }
        return options;
    }
}
