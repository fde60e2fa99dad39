package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.state.Command;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForecastTest {

    private static Story remembering(String fields, Map<String, Integer> seconds) {
        return givenBatch(fields)
                .on(4)
                .with(story -> story.earlierSeconds.putAll(seconds))
                .started();
    }

    private static Long secondsToEnd(Story batch) {
        Instant end = batch.rows.status.checkpoint().expectedEnd();
        return end == null
                ? null
                : Duration.between(Story.START, end).plusMillis(500).toSeconds();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thoseWithoutHistoryGoFirstAndThenTheSlowestAlsoAfterARestart(boolean answersComeFirst) {
        var batch = givenBatch("batch: 1, order: 'slowest_first'")
                .on(4)
                .with(story -> {
                    story.earlierSeconds.putAll(Map.of("m1", 5, "m2", 50, "m4", 20));
                    story.repliesComeLast = answersComeFirst;
                })
                .started();

        batch.succeedsOn("m3");
        batch.serviceRestarts();
        batch.succeedsOn("m2", "m4");

        assertThat(batch.starts).containsExactly("m3", "m2", "m4", "m1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            batch: 2                         | 40
            batch: 2, order: 'slowest_first' | 30
            batch: 2, batch_wait: 5          | 45
            batch: [1, 3]                    | 40
            batch: 3, waves: true            | 40
            batch: 1                         | 60
            """)
    void theEndIsExpectedFromEarlierTimesInTheBatchsOwnOrder(String fields, long seconds) {
        var batch = remembering(fields, Map.of("m1", 10, "m2", 10, "m3", 10, "m4", 30));

        assertThat(secondsToEnd(batch)).isEqualTo(seconds);
    }

    @Test
    void aRunThatIsSlowerThanTheLastMovesTheEnd() {
        var batch = remembering("batch: 1", Map.of("m1", 10, "m2", 10, "m3", 10, "m4", 30));

        batch.secondsPass(20);
        batch.succeedsOn("m1");

        assertThat(secondsToEnd(batch)).isEqualTo(120);
    }

    @Test
    void withoutHistoryOnlyASuccessIsAMeasureAndAPauseHasNoEnd() {
        var batch = remembering("batch: 1", Map.of());
        batch.secondsPass(2);
        batch.failsOn("m1");
        assertThat(secondsToEnd(batch)).isNull();

        batch.secondsPass(10);
        batch.succeedsOn("m2");
        assertThat(secondsToEnd(batch)).isEqualTo(32);

        batch.command(new Command(Command.Kind.PAUSE, "operator"));
        assertThat(secondsToEnd(batch)).isNull();
    }
}
