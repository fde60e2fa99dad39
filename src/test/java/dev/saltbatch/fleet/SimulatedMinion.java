package dev.saltbatch.fleet;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One machine of the simulated fleet. It remembers no JIDs, so nothing can lean on that safety net of Salt's. */
public final class SimulatedMinion {
    public final String id;
    public final Map<String, Object> grains = new HashMap<>();
    public boolean up = true;

    /** False from a master's crash until the minion has found its way back. */
    public boolean connected = true;

    /** When it last missed a publish, or lost an answer, through no fault of the service. */
    public Instant lastUnreachable = Instant.EPOCH;

    final Map<String, SimulatedMaster.Job> running = new HashMap<>();
    final List<Runnable> unsentReturns = new ArrayList<>();
    int pid = 1000;

    SimulatedMinion(String id) {
        this.id = id;
    }

    public boolean isRunning(String jid) {
        return running.containsKey(jid);
    }
}
