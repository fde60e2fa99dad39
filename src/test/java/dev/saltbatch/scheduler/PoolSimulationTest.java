package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The other simulations draw pools now and then. These always do. {@code -Dseeds=N} and {@code -DfirstSeed=N} work as there. */
class PoolSimulationTest {

    @RegisterExtension
    static final QuietLoops QUIET = new QuietLoops();

    private static void run(String what, long usualSeeds, Function<Simulation, Scenario> scenario) {
        long first = Long.getLong("firstSeed", 1);
        long seeds = Long.getLong("seeds", usualSeeds);
        List<String> breaches = LongStream.range(first, first + seeds)
                .mapToObj(seed -> new Simulation(seed, null, scenario).breach())
                .flatMap(Optional::stream)
                .limit(5)
                .toList();

        assertThat(breaches).isEmpty();
        System.out.println("The pools held for " + what + " in " + seeds + " seeds from " + first + ".");
    }

    @Test
    void noBatchTakesAPoolPastItsLimitAndEachEnds() {
        run("batches", 600, world -> new BatchScenario(world, true));
    }

    @Test
    void norDoesARetryACatchUpOrARollback() {
        run("rollouts", 150, world -> new RolloutScenario(world, true));
    }
}
