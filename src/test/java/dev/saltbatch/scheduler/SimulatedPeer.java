package dev.saltbatch.scheduler;

import dev.saltbatch.batch.master.PublishQuery;
import dev.saltbatch.fleet.SimulatedMaster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** One Salt master of a site with its salt-api or engine, and the faults that all replicas see there. */
final class SimulatedPeer {
    final String name;
    final SimulatedMaster master;
    final List<SimulatedLink.EventStream> streams = new ArrayList<>();

    /** With the engine, every event since the master last started, and what came of each publish. */
    final List<SimulatedMaster.Event> journal = new ArrayList<>();

    final Map<String, PublishQuery.Answer> outcomes = new HashMap<>();
    int starts;
    Instant apiAwayUntil = Instant.EPOCH;
    boolean isGoneForGood;

    SimulatedPeer(String name, SimulatedMaster master) {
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

    /** As the engine writes it. */
    String run() {
        return starts + "_engine";
    }

    void breakStreams(BooleanSupplier silently) {
        List.copyOf(streams).forEach(stream -> stream.breakDown(silently.getAsBoolean()));
    }

    void crash() {
        master.crash();
        journal.clear();
        outcomes.clear();
        starts++;
    }
}
