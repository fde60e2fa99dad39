package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dseeds=N} sets how many seeds run, and {@code -DfirstSeed=N} where they begin. */
class SimulationTest {
    @RegisterExtension
    static final QuietLoops QUIET = new QuietLoops();

    private static Optional<String> breach(long seed, Simulation.Sabotage sabotage) {
        return new Simulation(seed, sabotage, BatchScenario::new).breach();
    }

    @Test
    void thePromisesHoldUnderEveryFault() {
        long first = Long.getLong("firstSeed", 1);
        long seeds = Long.getLong("seeds", 2000);

        List<String> breaches = LongStream.range(first, first + seeds)
                .mapToObj(seed -> breach(seed, null))
                .flatMap(Optional::stream)
                .limit(5)
                .toList();

        assertThat(breaches).isEmpty();
        System.out.println("The promises held for " + seeds + " seeds from " + first + ".");
    }

    @ParameterizedTest
    @EnumSource(Simulation.Sabotage.class)
    void aBrokenRuleIsCaught(Simulation.Sabotage sabotage) {
        Optional<String> caught = LongStream.rangeClosed(1, 2000)
                .mapToObj(seed -> breach(seed, sabotage))
                .flatMap(Optional::stream)
                .findFirst();

        assertThat(caught).get().asString().contains("is broken");
        System.out.println(sabotage + " is caught. " + caught.get().replaceFirst("(?s) Batch .*", ""));
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        for (long seed = 1; seed <= 100; seed++) {
            var first = new Simulation(seed, null, BatchScenario::new);
            var second = new Simulation(seed, null, BatchScenario::new);
            first.run();
            second.run();

            assertThat(second).hasToString(first.toString());
        }
    }
}
