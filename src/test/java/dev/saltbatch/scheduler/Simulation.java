package dev.saltbatch.scheduler;

import dev.saltbatch.batch.time.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/**
 * One seed's run: the real rules, loop and lease keeper on two replicas, against simulated masters, a simulated
 * database and a virtual clock. Faults strike, then all heal, and every batch must end.
 */
final class Simulation {
    private static final Duration TO_END = Duration.ofMinutes(20);

    /** A rule broken on purpose, to show that the simulation notices. */
    enum Sabotage {
        PUBLISH_BEFORE_COMMIT,
        NO_EPOCH_CHECK,
        DEADLINE_IGNORES_STREAM
    }

    final Sabotage sabotage;
    final RandomGenerator random;
    final VirtualTime time = new VirtualTime();
    final Map<String, Site> sites = new TreeMap<>();
    final List<SimulatedReplica> replicas = new ArrayList<>();
    final SimulatedDatabase database = new SimulatedDatabase(this);
    final Referee referee = new Referee(this);
    final ControlsReferee controls = new ControlsReferee(this);
    final Faults faults;

    /** While production is unwell. */
    final Window outage;

    private final Scenario scenario;
    private int processes;

    Simulation(long seed, Sabotage sabotage) {
        this.sabotage = sabotage;
        this.random = new SplittableRandom(seed);
        this.faults = new Faults(this);
        this.scenario = new Scenario(this);
        Instant unwell = time.instant().plusMillis(random.nextInt(15_000));
        this.outage = new Window(unwell, unwell.plusMillis(random.nextInt(40_000)));
    }

    void run() {
        for (String name : random.nextInt(4) == 0 ? List.of("east", "west") : List.of("default")) {
            sites.put(name, scenario.site(name));
        }
        replicas.add(new SimulatedReplica(this, ++processes));
        replicas.add(new SimulatedReplica(this, ++processes));
        scenario.plan();
        faults.plan();
        while (!faults.healed) {
            time.runNext();
        }
        Instant deadline = time.instant().plus(TO_END);
        while (!referee.allHaveEnded() || !replicas.stream().allMatch(Simulation::holdsNoBatch)) {
            time.runNext();
            if (time.instant().isAfter(deadline)) {
                throw new AssertionError("Promise 6 is broken: no end, or memory not freed. " + this);
            }
        }
    }

    private static boolean holdsNoBatch(SimulatedReplica replica) {
        return replica.owners.stream().allMatch(owner -> owner.loop.holdsNoBatch());
    }

    void replace(SimulatedReplica dead) {
        time.after(
                500 + random.nextInt(8000),
                () -> replicas.set(replicas.indexOf(dead), new SimulatedReplica(this, ++processes)));
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Override
    public String toString() {
        return database.batches.values().stream()
                .map(batch -> batch.rows().status + " " + batch.rows().minions.values())
                .collect(Collectors.joining("\n", "At " + time.instant() + ":\n", ""));
    }
}
