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
class PhaseSimulationTest {
    private static final int MOST_SEEDS = 500;

    @RegisterExtension
    static final QuietLoops QUIET = new QuietLoops();

    private static Simulation simulation(long seed, SimulatedPhases.Sabotage sabotage) {
        var simulation = new Simulation(seed, null, PhaseScenario::new);
        simulation.phases.sabotage = sabotage;
        return simulation;
    }

    @Test
    void phasesKeepTheirOrderAndWhatIsSaidOfAMachineIsTrueOfIt() {
        long first = Long.getLong("firstSeed", 1);
        long seeds = Long.getLong("seeds", 300);
        var ends = new EnumMap<RolloutState, Integer>(RolloutState.class);
        var batches = new EnumMap<BatchKind, Integer>(BatchKind.class);
        List<String> breaches = LongStream.range(first, first + seeds)
                .mapToObj(seed -> {
                    Simulation simulation = simulation(seed, SimulatedPhases.Sabotage.NONE);
                    Optional<String> breach = simulation.breach();
                    ends.merge(simulation.phases.status.state(), 1, Integer::sum);
                    simulation.phases.batches.forEach(batch -> batches.merge(batch.kind(), 1, Integer::sum));
                    return breach;
                })
                .flatMap(Optional::stream)
                .limit(5)
                .toList();

        assertThat(breaches).isEmpty();
        System.out.println("The phases held for " + seeds + " seeds from " + first + ". Rollouts: " + ends
                + ". Batches: " + batches + ".");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void aBrokenRuleIsCaught(SimulatedPhases.Sabotage sabotage) {
        Optional<String> caught = LongStream.rangeClosed(1, MOST_SEEDS)
                .mapToObj(seed -> simulation(seed, sabotage).breach())
                .flatMap(Optional::stream)
                .map(breach -> breach.replaceFirst("(?s) (Rollout|Batch) .*", ""))
                .filter(Pattern.compile(sabotage.breach).asPredicate())
                .findFirst();

        assertThat(caught).as("a breach that says: %s", sabotage.breach).isPresent();
        System.out.println(sabotage + " is caught. " + caught.get());
    }
}
