package dev.saltbatch.batch.model;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Salt function with its arguments.
 *
 * @param compound whether Salt is given a list of functions, with one list in {@code arg} for each
 */
public record Call(List<String> functions, boolean compound, List<?> arg, Map<String, ?> kwarg) {
    public static final String PING = "test.ping";
    public static final String FIND_JOB = "saltutil.find_job";

    public static final String RUNNING_JOBS = "saltutil.running";
    public static final String FIND_CACHED_JOB = "saltutil.find_cached_job";
    public static final String GET_CONFIG = "config.get";
    public static final String TERM_JOB = "saltutil.term_job";
    public static final String KILL_JOB = "saltutil.kill_job";
    private static final Set<String> TAKE_TEST = Set.of(
            "state.apply", "state.highstate", "state.sls", "state.sls_id", "state.single", "state.top", "state.high");
    private static final Pattern YES = Pattern.compile("(?i)true|yes|on|1");
    private static final Pattern NO_QUEUE = Pattern.compile("(?i)\\s*(false|no|off|0|none|null|~)?\\s*");

    public static Call of(String function, Object... arg) {
        return new Call(List.of(function), false, List.of(arg), Map.of());
    }

    /** Whether a job's {@code fun}, one function or a list, can make state runs wait. */
    public static boolean isStateRun(@Nullable Object fun) {
        return fun instanceof List<?> functions
                ? functions.stream().anyMatch(Call::isStateRun)
                : String.valueOf(fun).startsWith("state.");
    }

    /** Each function of a list as a call of its own. */
    public List<Call> parts() {
        return IntStream.range(0, functions.size())
                .mapToObj(place -> new Call(List.of(functions.get(place)), false, argumentsAt(place), kwarg))
                .toList();
    }

    /** Any state run may wait behind another, because {@code state_queue} can be set on the minion. */
    public boolean mayWaitOnMinion() {
        return isStateRun(functions);
    }

    /** Whether it is a state run with {@code queue} among its arguments. */
    public boolean asksToQueue() {
        return mayWaitOnMinion() && (holdsQueue(kwarg) || holdsQueue(arg));
    }

    /** Whether every function is a state run that only tests. */
    public boolean isDryRun() {
        return IntStream.range(0, functions.size())
                .allMatch(place -> functions.get(place).equals("state.test")
                        || (TAKE_TEST.contains(functions.get(place)) && asksToTest(place)));
    }

    /** The same call with {@code test=True}, if that makes a dry run of it. */
    public Call testing() {
        if (!TAKE_TEST.containsAll(functions)) {
            return this;
        }
        if (compound) {
            List<?> each = arg.stream()
                    .map(own -> Stream.concat(((List<?>) own).stream(), Stream.of("test=True"))
                            .toList())
                    .toList();
            return new Call(functions, true, each, kwarg);
        }
        return with("test", true);
    }

    /** The same call of one function, with that keyword argument. */
    public Call with(String keyword, Object value) {
        var keywords = new LinkedHashMap<String, Object>(kwarg);
        keywords.put(keyword, value);
        return new Call(functions, false, arg, keywords);
    }

    /** The same call, which waits for another state run instead of failing beside it, unless it says otherwise itself. */
    public Call queueing() {
        if (compound
                || !TAKE_TEST.contains(functions.get(0))
                || kwarg.containsKey("queue")
                || kwarg.containsKey("concurrent")
                || arg.stream()
                        .anyMatch(item -> item instanceof String text && text.matches("(?s)(queue|concurrent)=.*"))) {
            return this;
        }
        return with("queue", true);
    }

    /** Whether the function at that place is told to test only. Not every function heeds that. */
    public boolean asksToTest(int place) {
        return functions.get(place).equals("state.test") || turnsOn(place, "test");
    }

    public boolean turnsOn(int place, String name) {
        return YES.matcher(String.valueOf(keyword(place, name))).matches();
    }

    /** A keyword argument of the function at that place, in any of its forms. Of a repeated one, Salt takes the last. */
    public @Nullable Object keyword(int place, String name) {
        Object value = null;
        for (Object argument : argumentsAt(place)) {
            if (argument instanceof String text && text.startsWith(name + "=")) {
                value = text.substring(name.length() + 1);
            } else if (argument instanceof Map<?, ?> keywords
                    && keywords.containsKey("__kwarg__")
                    && keywords.containsKey(name)) {
                value = keywords.get(name);
            }
        }
        return kwarg.containsKey(name) ? kwarg.get(name) : value;
    }

    List<?> argumentsAt(int place) {
        return compound ? (List<?>) arg.get(place) : arg;
    }

    private static boolean holdsQueue(@Nullable Object argument) {
        if (argument instanceof List<?> arguments) {
            return arguments.stream().anyMatch(Call::holdsQueue);
        }
        Object queue = argument instanceof Map<?, ?> keywords
                ? keywords.get("queue")
                : argument instanceof String text && text.startsWith("queue=")
                        ? text.substring("queue=".length())
                        : null;
        return !NO_QUEUE.matcher(String.valueOf(queue)).matches();
    }

    /** The value of Salt's {@code fun}. */
    public Object fun() {
        return compound ? functions : functions.get(0);
    }

    /** The salt-api call that publishes it. It is built from named parts only, so no {@code batch} key can reach Salt. */
    public Map<String, Object> lowstateFor(Target target) {
        var lowstate = new LinkedHashMap<String, Object>();
        lowstate.put("client", "local_async");
        lowstate.put("tgt", target.publishable().tgt());
        lowstate.put("tgt_type", target.type());
        lowstate.put("fun", fun());
        lowstate.put("arg", arg);
        if (!kwarg.isEmpty()) {
            lowstate.put("kwarg", kwarg);
        }
        return lowstate;
    }

    /** Never the arguments: they may be secret. */
    @Override
    public String toString() {
        return String.join(",", functions);
    }
}
