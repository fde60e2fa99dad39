package dev.saltbatch.fleet;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One machine of the simulated fleet. It drops a ping or a probe whose JID it has seen, but never a job, so
 * that nothing can lean on that safety net of Salt's. */
public final class SimulatedMinion {
    public final String id;
    public final Map<String, Object> grains = new HashMap<>();
    /** False for a minion whose grains the master lacks. */
    public boolean grainsAreCached = true;

    public boolean up = true;

    /** The masters that it has no connection to: after a crash until it has found its way back, or because it uses another. */
    final Set<SimulatedMaster> unconnected = new HashSet<>();

    /** When it last missed a publish, or lost an answer, through no fault of the service. */
    public Instant lastUnreachable = Instant.EPOCH;

    /** When it last came back from being dead or in blackout. */
    public Instant lastBroken = Instant.EPOCH;

    public Instant downSince = Instant.EPOCH;
    public Instant lastStart = Instant.EPOCH;
    public Instant lastBoot = Instant.EPOCH.plusSeconds(1);

    /** {@code multiprocessing: False}: a signal to a job kills the minion. */
    public boolean threaded;

    /** {@code cache_jobs}. */
    public boolean keepsReturns;

    /** {@code minion_blackout}: it answers everything with an error. */
    public boolean blackout;

    /** The state runs that wait behind another. Salt does not list them, and keeps them on disk. */
    final Deque<SimulatedMaster.Job> queued = new ArrayDeque<>();

    private final Set<String> seenJids = new LinkedHashSet<>();
    final Map<String, SimulatedMaster.Result> kept = new HashMap<>();
    final Map<String, SimulatedMaster.Job> running = new LinkedHashMap<>();
    final List<Runnable> unsentReturns = new ArrayList<>();
    public int pid = 1000;

    SimulatedMinion(String id) {
        this.id = id;
    }

    /** Returns whether the JID is new to it. It remembers the last 100. */
    boolean learns(String jid) {
        boolean isNew = seenJids.add(jid);
        if (seenJids.size() > 100) {
            seenJids.remove(seenJids.iterator().next());
        }
        return isNew;
    }

    void forgetJids() {
        seenJids.clear();
    }

    public boolean wasBrokenSince(Instant time) {
        return !up || blackout || !lastBroken.isBefore(time);
    }

    public boolean isQueued(String jid) {
        return queued.stream().anyMatch(job -> job.jid().equals(jid));
    }

    boolean runsStates() {
        return running.values().stream().anyMatch(SimulatedMaster.Job::isStateRun);
    }

    public boolean isRunning(String jid) {
        return running.containsKey(jid);
    }

    /** A host of the salt-ssh roster, which no publish reaches. */
    public boolean isHost;
}
