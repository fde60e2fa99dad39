package dev.saltbatch.gateway;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.model.Target;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.NewFields;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.salt.format.SaltArguments;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A salt-api call that asks for a batch, as the request that it amounts to. */
record BatchedCall(Map<String, Object> lowstate, boolean waits, Map<String, Object> fields) {
    private static final String PING_TIMEOUT = "batch_presence_ping_timeout";
    private static final String PING_GATHER = "batch_presence_ping_gather_job_timeout";

    private static final Pattern OVER_ALL =
            Pattern.compile(" *%? *[1-9]\\d{2,8}(\\.\\d*)? *%| *% *[1-9]\\d{2,8}(\\.\\d*)? *");

    /** What a call can hold and still mean the same to Salt once its batch keys are gone. */
    private static final Set<String> PLAIN = Set.of(
            "tgt",
            "tgt_type",
            "fun",
            "arg",
            "kwarg",
            "metadata",
            "timeout",
            "gather_job_timeout",
            "ret",
            "ret_config",
            "ret_kwargs",
            "module_executors",
            "executor_opts",
            "batch",
            "batch_delay",
            "batch_wait",
            PING_TIMEOUT);

    static boolean isOne(Map<String, Object> lowstate) {
        Object client = lowstate.get("client");
        return "local_batch".equals(client) || ("local_async".equals(client) && asksForBatch(lowstate.get("batch")));
    }

    /** A size of 0 counts, so that it is refused and does not run everywhere at once. */
    private static boolean asksForBatch(@Nullable Object size) {
        return size != null && !size.equals("") && !size.equals(false);
    }

    /** Salt's clients send null for those of its own keys that they do not use. */
    static boolean isSalts(String key) {
        return PLAIN.contains(key) || key.equals("subset") || key.equals("failhard");
    }

    /** Throws {@link BadRequest}. */
    static BatchedCall of(Map<String, Object> lowstate, SaltMaster master) {
        new Fields(lowstate)
                .refuse(
                        "the gateway runs one batch on one master. Send this request to /api/v1/rollouts.",
                        PhasedRequest.OWN_FIELDS.toArray(String[]::new));
        IgnoredKeys.refuseSlips(lowstate);

        var request = new LinkedHashMap<>(lowstate);
        request.keySet().retainAll(BatchRequest.FIELDS);
        var ours = new LinkedHashMap<>(request);
        ours.keySet().removeIf(BatchedCall::isSalts);
        NewFields.check(new Fields(ours), BatchRequest.class);
        request.values().removeIf(Objects::isNull);
        if (!"minion".equals(request.getOrDefault("transport", "minion"))) {
            throw new BadRequest(
                    "transport",
                    "batches over salt-ssh run with the service's account, so the gateway starts none. Use the API.");
        }
        request.put("master", master.name());
        takeAsSaltDoes(request);
        request.putIfAbsent("exclusive", isQueuedStateRun(lowstate));
        if (request.containsKey("fun")) {
            request.putIfAbsent("restarts", false); // the caller waits for the job's own return
        }
        // A caller's jobs go through salt-api, also where there is an engine.
        request.putIfAbsent("batch_delay", MasterProfile.USUAL.batchDelay().toSeconds());
        boolean waits = "local_batch".equals(lowstate.get("client"));
        if (waits) {
            request.putIfAbsent("batch", "10%");
            request.put("batch_delay", 0);
            Duration presence = presenceOf(new Fields(lowstate), master.profile());
            request.put(PING_TIMEOUT, presence.toMillis() / 1000.0);
        }
        return new BatchedCall(lowstate, waits, request);
    }

    /** Whether the caller has given that field itself. */
    boolean gives(String field) {
        return lowstate.get(field) != null;
    }

    boolean givesOnlyWindow() {
        return gives("batch") && !(lowstate.get("batch") instanceof List);
    }

    /** Those of its job or its steps. */
    List<String> functions() {
        Stream<?> steps = new Fields(lowstate).get("steps").list().stream();
        return Stream.concat(Stream.of(lowstate), steps)
                .flatMap(job ->
                        job instanceof Map<?, ?> call ? new Fields(call).get("fun").list().stream() : Stream.empty())
                .map(function -> String.valueOf(function).strip())
                .toList();
    }

    /** The caller's own fields win over the rule's. A rule's stages go before the caller's window, and no rule slows a caller that waits. */
    Map<String, Object> fieldsUnder(Map<String, Object> rule) {
        var request = new LinkedHashMap<>(fields);
        boolean givesBudget = gives("max_failures") || Boolean.TRUE.equals(fields.get("failhard"));
        rule.forEach((field, value) -> {
            boolean isOverruled =
                    (givesBudget && List.of("max_failures", "failhard").contains(field))
                            || (waits && List.of("batch_delay", "batch_wait").contains(field));
            if (!gives(field) && !isOverruled) {
                request.put(field, value);
            }
        });

        if (givesOnlyWindow() && rule.get("batch") instanceof List<?> sizes) {
            request.put(
                    "batch",
                    Stream.concat(sizes.stream().limit(sizes.size() - 1), Stream.of(fields.get("batch")))
                            .toList());
        }
        return request;
    }

    /** Rewrites the forms that Salt takes and the API does not. */
    private static void takeAsSaltDoes(Map<String, Object> request) {
        request.computeIfPresent("failhard", (key, flag) -> isTrue(flag));
        request.computeIfPresent("kwarg", (key, keywords) -> isTrue(keywords) ? keywords : null);
        request.computeIfPresent(
                "batch",
                (key, size) ->
                        size instanceof String share && OVER_ALL.matcher(share).matches() ? "100%" : size);
        if (String.valueOf(request.get("tgt_type")).startsWith("compound")
                && request.get("tgt") instanceof List<?> words) {
            if (!words.stream().allMatch(word -> word instanceof String text && text.matches("\\S+"))) {
                throw new BadRequest(
                        "tgt", "each word of a compound target must be a text without spaces. Write ? for a space.");
            }
            request.put("tgt", words.stream().map(String::valueOf).collect(Collectors.joining(" ")));
        }
    }

    /** As in Python, except that a form's {@code false} is false. */
    static boolean isTrue(@Nullable Object value) {
        return value instanceof Number number
                ? number.doubleValue() != 0
                : value != null
                        && !List.of(false, "", List.of(), Map.of()).contains(value)
                        && !(value instanceof String text && text.strip().equalsIgnoreCase("false"));
    }

    /** Uyuni sends an empty list for a system group without minions. */
    boolean listsNobody() {
        Object tgt = lowstate.get("tgt");
        return List.of().equals(tgt) || ("".equals(tgt) && Target.LIST.equals(lowstate.get("tgt_type")));
    }

    /** A batch's JID orders it among the others, and must be one that no minion has seen. */
    void refuseOwnJid() {
        if (isTrue(lowstate.get("jid"))) {
            throw new BadRequest(
                    "jid", "a batch cannot run under a JID of yours. Leave it out, and take the one in the reply.");
        }
    }

    private static Duration presenceOf(Fields call, MasterProfile master) {
        Duration first = call.get(PING_TIMEOUT)
                .duration()
                .or(() -> call.get("timeout").duration())
                .orElse(master.timeout());
        return first.plus(call.get(PING_GATHER)
                .duration()
                .or(() -> call.get("gather_job_timeout").duration())
                .orElse(master.gatherJobTimeout()));
    }

    /** Salt queues a state run only behind older JIDs, and a batch's JID soon is the older one. */
    private static boolean isQueuedStateRun(Map<String, Object> lowstate) {
        Stream<?> arguments = Stream.concat(
                new Fields(lowstate).get("arg").list().stream(), Stream.ofNullable(lowstate.get("kwarg")));
        return String.valueOf(lowstate.get("fun")).contains("state.") && arguments.anyMatch(BatchedCall::asksToQueue);
    }

    private static boolean asksToQueue(@Nullable Object argument) {
        Object queue = argument instanceof Map<?, ?> keywords
                ? keywords.get("queue")
                : argument instanceof String text && text.startsWith("queue=")
                        ? SaltArguments.value(text.substring("queue=".length()))
                        : null;
        return queue != null && !queue.equals(false) && !queue.equals(0);
    }

    /** A call with a control of a batch in it is always batched: Salt would ignore the control. So is a list of functions, of which Salt would check only one. */
    boolean isBelow(int threshold, BatchSpec spec) {
        int listed = spec.target().names().size();
        return !waits
                && spec.target().isList()
                && spec.steps().get(0).call().functions().size() == 1
                && spec.controls().stages().isEmpty()
                && lowstate.keySet().stream()
                        .filter(BatchRequest.FIELDS::contains)
                        .allMatch(PLAIN::contains)
                && listed < (threshold < 0 ? spec.pacing().window().outOf(listed) : threshold);
    }

    Map<String, Object> unbatched() {
        var plain = new LinkedHashMap<>(lowstate);
        plain.keySet().removeIf(key -> key.equals("batch") || key.startsWith("batch_"));
        plain.put("client", "local_async");
        return plain;
    }

    boolean isRaw() {
        return isTrue(lowstate.get("raw"));
    }

    /** Never the call: it holds a password. */
    @Override
    public String toString() {
        return "a batched call";
    }
}
