package dev.saltbatch.scheduler;

import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.fleet.SimulatedMaster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** One simulated master with its salt-api, and the faults that all replicas see there. */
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
    final List<SimulatedLink.EventStream> streams = new ArrayList<>();
    Instant apiAwayUntil = Instant.EPOCH;
    Instant lagsUntil = Instant.EPOCH;
    long lagMillis;
    boolean refusesRunners;
    Set<String> refusedFunctions = Set.of();
    Duration publishSpacing = Duration.ZERO;
    int maxRunning = Integer.MAX_VALUE;
    int maxSshCalls = 1;

    /** With the engine, every event since the master last started, and how often it has. */
    boolean hasEngine;

    final List<SimulatedMaster.Event> journal = new ArrayList<>();
    int starts;

    Site(String name, SimulatedMaster master) {
        this.name = name;
        this.master = master;
        master.bus.add(event -> {
            journal.add(event);
            List.copyOf(streams).forEach(stream -> {
                stream.carry(event);
                stream.position();
            });
        });
    }
}
