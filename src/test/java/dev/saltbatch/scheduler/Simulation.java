package dev.saltbatch.scheduler;

import dev.saltbatch.batch.time.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One seed's run: the real rules, loop and lease keeper on two replicas, against simulated masters, a simulated
 * database and a virtual clock. Faults strike, then all heal, and every batch and rollout must end.
 */
final class Simulation {
    private static final Duration TO_END = Duration.ofMinutes(20);

    /** A rule broken on purpose, to show that the simulation notices. */
    enum Sabotage {
        PUBLISH_BEFORE_COMMIT,
        NO_EPOCH_CHECK,
        DEADLINE_IGNORES_STREAM,
        POOLS_ARE_NOT_READ,
        HEALTH_IS_NOT_HEEDED
    }

    final Sabotage sabotage;
    final RandomGenerator random;
    final VirtualTime time = new VirtualTime();
    final Map<String, Site> sites = new TreeMap<>();
    final List<SimulatedReplica> replicas = new ArrayList<>();
    final SimulatedDatabase database = new SimulatedDatabase(this);
    final SimulatedRollouts rollouts = new SimulatedRollouts(this);
    final SimulatedPhases phases = new SimulatedPhases(this);
    final Referee referee = new Referee(this);
    final ControlsReferee controls = new ControlsReferee(this);
    final Faults faults;

    /** While production is unwell. */
    final Window outage;

    private final long seed;
    private final Scenario scenario;
    private int processes;

    Simulation(long seed, Sabotage sabotage, Function<Simulation, Scenario> scenario) {
        this.seed = seed;
        this.sabotage = sabotage;
        this.random = new SplittableRandom(seed);
        this.faults = new Faults(this);
        this.scenario = scenario.apply(this);
        Instant unwell = time.instant().plusMillis(random.nextInt(15_000));
        this.outage = new Window(unwell, unwell.plusMillis(random.nextInt(40_000)));
    }

    /** Runs it, and returns what a referee has found. */
    Optional<String> breach() {
        try {
            run();
            return Optional.empty();
        } catch (AssertionError e) {
            return Optional.of("Seed " + seed + ": " + e.getMessage());
        } catch (RuntimeException e) {
            throw new AssertionError("Seed " + seed + " threw.", e);
        }
    }

    /** Sets up the masters and the replicas, with nothing asked of them and no fault to come. */
    void start() {
        scenario.sites().forEach(site -> sites.put(site.name, site));
        replicas.add(new SimulatedReplica(this, ++processes));
        replicas.add(new SimulatedReplica(this, ++processes));
    }

    void run() {
        start();
        scenario.plan();
        faults.plan();
        time.runUntil(faults.healedAt);
        Instant deadline = time.instant().plus(TO_END);
        while (!isOver()) {
            time.runUntil(time.instant().plusSeconds(1));
            if (time.instant().isAfter(deadline)) {
                throw new AssertionError("Promise 6 is broken: no end, or memory not freed. " + this);
            }
        }
    }

    private boolean isOver() {
        return rollouts.allHaveEnded()
                && phases.hasEnded()
                && scenario.isOver()
                && referee.allHaveEnded()
                && replicas.stream().allMatch(Simulation::holdsNoBatch);
    }

    private static boolean holdsNoBatch(SimulatedReplica replica) {
        return replica.owners.stream().allMatch(owner -> owner.loop.holdsNoBatch());
    }

    void replace(SimulatedReplica dead) {
        time.after(
                500 + random.nextInt(8000),
                () -> replicas.set(replicas.indexOf(dead), new SimulatedReplica(this, ++processes)));
    }

    int faultPeriod() {
        return scenario.faultPeriod();
    }

    boolean oneIn(int cases) {
        return random.nextInt(cases) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Override
    public String toString() {
        return Stream.concat(
                        rollouts.all().stream().map(RolloutRows::toString),
                        database.batches.values().stream()
                                .map(batch -> batch.rows().status + " "
                                        + batch.rows().minions.values()))
                .collect(Collectors.joining(
                        "\n",
                        "At " + time.instant() + ":\n" + phases,
                        sites.values().stream().map(site -> "\n" + site.pools).collect(Collectors.joining())));
    }
}
