package dev.saltbatch.scheduler;

import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.batch.time.Window;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedMinion;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;

/** One simulated master, with its peers and its settings. */
final class Site {
    Restrictions restrictions = Restrictions.NONE;
    /** Since when every reading by an owner has shown a freeze. */
    Instant knownFrozenSince = Instant.MAX;

    Restrictions readRestrictions(Instant now) {
        knownFrozenSince =
                restrictions.freeze() == null ? Instant.MAX : Collections.min(List.of(knownFrozenSince, now));
        return restrictions;
    }

    final String name;
    final SimulatedMaster master;
    final Map<String, Machine> machines = new LinkedHashMap<>();
    final SimulatedPools pools;

    /** None on a master without pools. */
    Clusters clusters;

    /** The first has {@link #master}. */
    final List<SimulatedPeer> peers = new ArrayList<>();

    /** None without peers. */
    SimulatedMaster.Layout layout;

    Instant lagsUntil = Instant.EPOCH;
    long lagMillis;
    boolean refusesRunners;
    boolean hasEarlierRuns = true;
    Set<String> refusedFunctions = Set.of();
    Duration publishSpacing = Duration.ZERO;
    int maxRunning = Integer.MAX_VALUE;
    int maxSshCalls = 1;

    boolean hasEngine;

    /** Whether its minions know {@code start_event}. */
    boolean confirmsStarts;

    Site(String name, SimulatedMaster master) {
        this.name = name;
        this.pools = new SimulatedPools(name);
        this.master = master;
        peers.add(new SimulatedPeer("first", master));
    }

    /** At times gives it a second master. Its minions and settings must be complete. */
    void drawPeer(Simulation world) {
        if (world.oneIn(3)) {
            addPeer(world.pick(List.of(SimulatedMaster.Layout.values())));
        }
    }

    void addPeer(SimulatedMaster.Layout how) {
        layout = how;
        peers.add(new SimulatedPeer("second", master.addPeer(how)));
    }

    SimulatedMinion add(Machine machine) {
        machines.put(machine.id, machine);
        return master.add(machine.id);
    }

    /** Gives it the calendar {@code nights}, and at times a freeze. */
    void drawRestrictions(Simulation world) {
        RandomGenerator random = world.random;
        var windows = new ArrayList<Window>();
        for (Instant time = world.time.instant().plusMillis(random.nextInt(6000) - 3000); windows.size() < 200; ) {
            Instant end = time.plusMillis(windows.size() < 4 ? 500 + random.nextInt(6000) : 90_000);
            windows.add(new Window(time, end));
            time = end.plusMillis(1 + random.nextInt(8000));
        }
        restrictions = new Restrictions(null, Map.of("nights", new OpeningHours(windows)));
        if (world.oneIn(5)) {
            int from = random.nextInt(world.faultPeriod() / 2);
            world.time.after(from, () -> restrictions = new Restrictions("Frozen.", restrictions.calendars()));
            world.time.after(
                    from + random.nextInt(9000), () -> restrictions = new Restrictions(null, restrictions.calendars()));
        }
    }
}
