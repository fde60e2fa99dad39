package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.rollout.rules.RolloutState;
import java.util.EnumMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dseeds=N} sets how many seeds run, and {@code -DfirstSeed=N} where they begin. */
class RolloutSimulationTest {
    /** Each is caught in about one seed of a hundred, or more often. Any change to the rules draws the seeds anew. */
    private static final int MOST_SEEDS = 1500;

    @RegisterExtension
    static final QuietLoops QUIET = new QuietLoops();

    private static Simulation simulation(long seed, RolloutSabotage sabotage) {
        var simulation = new Simulation(seed, null, RolloutScenario::new);
        simulation.rollouts.sabotage = sabotage;
        return simulation;
    }

    @Test
    void whatIsSaidOfAMachineIsTrueOfIt() {
        long first = Long.getLong("firstSeed", 1);
        long seeds = Long.getLong("seeds", 400);
        var ends = new EnumMap<RolloutState, Integer>(RolloutState.class);
        var batches = new EnumMap<BatchKind, Integer>(BatchKind.class);

        List<String> breaches = LongStream.range(first, first + seeds)
                .mapToObj(seed -> {
                    Simulation simulation = simulation(seed, RolloutSabotage.NONE);
                    Optional<String> breach = simulation.breach();
                    for (RolloutRows rollout : simulation.rollouts.all()) {
                        ends.merge(rollout.status.state(), 1, Integer::sum);
                        rollout.batches.forEach(batch -> batches.merge(batch.kind(), 1, Integer::sum));
                    }
                    return breach;
                })
                .flatMap(Optional::stream)
                .limit(5)
                .toList();

        assertThat(breaches).isEmpty();
        System.out.println("The promises held for " + seeds + " seeds from " + first + ". Rollouts: " + ends
                + ". Batches: " + batches + ".");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void aWrongResultIsCaught(RolloutSabotage sabotage) {
        Optional<String> caught = LongStream.rangeClosed(1, MOST_SEEDS)
                .mapToObj(seed -> simulation(seed, sabotage).breach())
                .flatMap(Optional::stream)
                .map(breach -> breach.replaceFirst("(?s) (Rollout|Batch) .*", ""))
                .filter(Pattern.compile(sabotage.breach).asPredicate())
                .findFirst();

        assertThat(caught).as("a breach that says: %s", sabotage.breach).isPresent();
        System.out.println(sabotage + " is caught. " + caught.get());
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        for (long seed = 1; seed <= 20; seed++) {
            Simulation first = simulation(seed, RolloutSabotage.NONE);
            Simulation second = simulation(seed, RolloutSabotage.NONE);
            first.run();
            second.run();

            assertThat(second).hasToString(first.toString());
        }
    }
}
