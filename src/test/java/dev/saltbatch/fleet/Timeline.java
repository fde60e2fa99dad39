package dev.saltbatch.fleet;

import java.time.InstantSource;

/** Time and a single thread for the simulated fleet: real ones behind HTTP, pretended ones in the simulation. */
public interface Timeline extends InstantSource {
    void after(long millis, Runnable action);
}
