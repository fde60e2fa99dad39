package dev.saltbatch.batch;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A Salt function with its arguments.
 *
 * @param compound whether Salt is given a list of functions, with one list in {@code arg} for each
 */
public record Call(List<String> functions, boolean compound, List<?> arg, Map<String, ?> kwarg) {
    public static final String PING = "test.ping";
    public static final String FIND_JOB = "saltutil.find_job";

    static final String TERM_JOB = "saltutil.term_job";
    static final String KILL_JOB = "saltutil.kill_job";

    public static Call of(String function, Object... arg) {
        return new Call(List.of(function), false, List.of(arg), Map.of());
    }

    /** The value of Salt's {@code fun}. */
    public Object fun() {
        return compound ? functions : functions.get(0);
    }

    /** The salt-api call that publishes it. It is built from named parts only, so no {@code batch} key can reach Salt. */
    public Map<String, Object> lowstateFor(Target target) {
        var lowstate = new LinkedHashMap<String, Object>();
        lowstate.put("client", "local_async");
        lowstate.put("tgt", target.tgt());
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
