package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.MinionState;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Seeded stories. The fixture checks the promises after every input; here, each batch must also end, justly. */
class RandomStoriesTest {
    @Test
    void thePromisesHoldWhateverHappens() {
        for (long seed = 1; seed <= 1000; seed++) {
            try {
                tell(new Random(seed));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + ": " + e.getMessage(), e);
            }
        }
    }

    private static void tell(Random random) {
        var batch = givenBatch("batch: '%s', batch_delay: %d, batch_wait: %d, timeout: %d"
                        .formatted(
                                random.nextBoolean() ? 1 + random.nextInt(5) : (1 + random.nextInt(100)) + "%",
                                random.nextInt(3),
                                random.nextInt(3),
                                random.nextInt(10)))
                .on(1 + random.nextInt(12))
                .started();
        batch.repliesComeLast = random.nextBoolean();
        Set<String> died = new HashSet<>();
        for (int line = 0; line < 40; line++) {
            List<String> working = List.copyOf(batch.working.keySet());
            String minion = working.isEmpty() ? null : working.get(random.nextInt(working.size()));
            switch (random.nextInt(minion == null ? 5 : 10)) {
                case 0 -> batch.serviceRestarts();
                case 1 -> batch.streamLags();
                case 2 -> batch.streamCatchesUp();
                case 3 -> {
                    batch.streamCloses();
                    batch.secondsPass(random.nextInt(200));
                    batch.streamOpens();
                }
                case 4 -> batch.secondsPass(random.nextInt(100));
                case 5 -> batch.finishesUnheard(minion, true, 0);
                case 6 -> {
                    died.add(minion);
                    batch.dies(minion);
                }
                default -> batch.returns(minion, true, random.nextInt(2));
            }
            assertThat(died).as("promise 7").containsAll(batch.in(MinionState.TIMED_OUT));
        }
        batch.streamCatchesUp();
        for (int minutes = 0; minutes < 30 && !batch.rows.status.state().isFinished(); minutes++) {
            batch.succeedsOn(batch.working.keySet().toArray(String[]::new));
            batch.secondsPass(60);
        }
        assertThat(batch.rows.status.finishedAt()).as("promise 6").isNotNull();
        assertThat(batch.starts).containsExactlyInAnyOrderElementsOf(batch.keys);
        assertThat(batch.in(MinionState.TIMED_OUT)).containsExactlyInAnyOrderElementsOf(died);
    }
}
