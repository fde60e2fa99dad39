package dev.saltbatch.batch.spec;

import dev.saltbatch.batch.model.MinionId;
import org.jspecify.annotations.Nullable;

/**
 * Where a job stands among a request's steps. One step of the request can be several jobs: its conditions, and one for each
 * of its executors. They share its part and its number.
 *
 * @param number counted from 1 within the part; 0 for a check
 * @param runOn the executor; for a condition, the first one of its step
 * @param runOnLimit the most jobs of the batch at a time on that executor
 */
public record Place(
        Part part, int number, Kind kind, @Nullable MinionId runOn, int runOnLimit) {
    /** The request's field that the step is in. */
    public enum Part {
        STEPS,
        RESCUE,
        ALWAYS
    }

    /** What the job is for. */
    public enum Kind {
        /** Comes before the first step: shows that the minion is up, and reads a grain that a step needs. */
        CHECK,
        ONLYIF,
        UNLESS,
        JOB
    }

    public static Place plain(int number) {
        return new Place(Part.STEPS, number, Kind.JOB, null, 0);
    }

    /** The minion that runs the job, if that is not the target minion. */
    public @Nullable MinionId executor() {
        return kind == Kind.JOB ? runOn : null;
    }

    public boolean isSameStep(Place other) {
        return part == other.part && number == other.number;
    }

    /** Whether it is the job of one of {@code steps}, and no check, condition or clean-up. */
    public boolean isWork() {
        return part == Part.STEPS && kind == Kind.JOB;
    }

    public boolean isCondition() {
        return kind == Kind.ONLYIF || kind == Kind.UNLESS;
    }
}
