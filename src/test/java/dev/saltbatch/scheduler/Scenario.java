package dev.saltbatch.scheduler;

import dev.saltbatch.fleet.SimulatedMaster;
import java.util.List;

/** Draws what one run of the simulation is about: its masters with their fleets, and what is asked of the service. */
interface Scenario {
    /** Whether it is a batch's job, and not a probe or somebody else's state run. */
    static boolean isJob(SimulatedMaster.Job job) {
        return job.arg().size() >= 3;
    }

    List<Site> sites();

    /** Puts the requests, and what people do, on the clock. */
    default void plan() {}

    /** For how many milliseconds faults strike. */
    default int faultPeriod() {
        return 0;
    }

    /** Whether nobody has anything more to ask. */
    default boolean isOver() {
        return true;
    }
}
