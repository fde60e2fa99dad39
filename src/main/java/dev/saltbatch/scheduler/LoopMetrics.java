package dev.saltbatch.scheduler;

import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.state.Changes;
import dev.saltbatch.salt.StreamMonitor;
import java.time.Duration;

/** Is told what happens on one master, for the metrics. No method blocks, and any thread may call one. */
public interface LoopMetrics extends StreamMonitor.Metrics {

    /** Gives each master its meter. */
    interface Source {
        LoopMetrics of(String master);
    }

    default void owning(boolean owns) {}

    default void published(Publish.Purpose purpose, boolean accepted) {}

    default void cacheRead(boolean answered) {}

    /** From the arrival of a return to the sending of the job publish that it made possible. */
    default void refilled(Duration latency) {}

    default void committed(Changes changes) {}
}
