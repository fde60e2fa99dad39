package dev.saltbatch.batch.model;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToIntFunction;

/** How many minions are in each state. */
public record Counts(
        int pinging, int queued, int running, int succeeded, int failed, int timedOut, int down, int skipped) {
    public static final Counts NONE = from(state -> 0);

    public static Counts from(ToIntFunction<MinionState> count) {
        return new Counts(
                count.applyAsInt(MinionState.PINGING),
                count.applyAsInt(MinionState.QUEUED),
                count.applyAsInt(MinionState.RUNNING),
                count.applyAsInt(MinionState.SUCCEEDED),
                count.applyAsInt(MinionState.FAILED),
                count.applyAsInt(MinionState.TIMED_OUT),
                count.applyAsInt(MinionState.DOWN),
                count.applyAsInt(MinionState.SKIPPED));
    }

    public int of(MinionState state) {
        return switch (state) {
            case PINGING -> pinging;
            case QUEUED -> queued;
            case RUNNING -> running;
            case SUCCEEDED -> succeeded;
            case FAILED -> failed;
            case TIMED_OUT -> timedOut;
            case DOWN -> down;
            case SKIPPED -> skipped;
        };
    }

    /** As JSON shows them. */
    public Map<String, Integer> byName() {
        var counts = new LinkedHashMap<String, Integer>();
        counts.put("targeted", targeted());
        for (MinionState state : MinionState.values()) {
            counts.put(Text.word(state), of(state));
        }
        return counts;
    }

    public int targeted() {
        return pinging + queued + running + succeeded + failed + timedOut + down + skipped;
    }
}
