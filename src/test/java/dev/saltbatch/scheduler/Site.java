package dev.saltbatch.scheduler;

import dev.saltbatch.fleet.SimulatedMaster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One simulated master with its salt-api, and the faults that all replicas see there. */
final class Site {
    final String name;
    final SimulatedMaster master;
    final List<SimulatedLink.EventStream> streams = new ArrayList<>();
    Instant apiAwayUntil = Instant.EPOCH;
    Instant lagsUntil = Instant.EPOCH;
    long lagMillis;
    boolean refusesRunners;
    Set<String> refusedFunctions = Set.of();
    Duration publishSpacing = Duration.ZERO;
    int maxRunning = Integer.MAX_VALUE;

    Site(String name, SimulatedMaster master) {
        this.name = name;
        this.master = master;
        master.bus.add(event -> List.copyOf(streams).forEach(stream -> stream.carry(event)));
    }
}
