package dev.saltbatch.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.lab.Fuzzer;
import dev.saltbatch.request.BadRequest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CronFuzzTest {
    private static final Instant NOW = Instant.parse("2027-03-27T12:00:00Z");
    private static final List<String> LINES = List.of(
            "30 2 * * mon-fri",
            "*/15 1,2,3 1-7/2 jan,jul,dec 0",
            "0 0 L-3,15W,LW 2 *",
            "0 22 * * tue#2,5L",
            "* * 29 2 */7",
            "@daily");
    private static final List<String> WORDS = List.of(
            "0 7 31 32 60 9999 2147483648 -1 L L-28 L-30 L-40 31W 0W 1#5 1#6 * ? */0 */9999 5-1 sun-sun feb # , / - @ ı ٣"
                    .split(" ", -1));

    @Test
    void aLineGivesLaterTimesInOrderOrIsRefusedWithAMessage() {
        var accepted = new AtomicInteger();
        Fuzzer.run(
                5000,
                random -> Fuzzer.grow(
                        Fuzzer.reword(Fuzzer.pick(LINES, random), WORDS, random),
                        random.nextInt(4) == 0 ? 2000 : 1,
                        random),
                line -> {
                    try {
                        List<Instant> times = Schedule.read(
                                        Map.of("template", "t", "cron", line, "zone", "Europe/Berlin"))
                                .next(NOW, 5);
                        assertThat(times)
                                .hasSize(5)
                                .isSorted()
                                .doesNotHaveDuplicates()
                                .allMatch(NOW::isBefore);
                        accepted.incrementAndGet();
                    } catch (BadRequest refused) {
                        assertThat(refused.getMessage())
                                .startsWith("cron: ")
                                .hasSizeLessThan(500)
                                .matches(Text::isStorable);
                    }
                });

        assertThat(accepted).hasPositiveValue();
    }
}
