package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.lab.Json;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowTest {
    @Test
    void aSlowMinionHoldsOnlyItsOwnSlot() {
        var batch = givenBatch("batch: 2").on("db1", "web10", "web2", "web1").started();
        assertThat(batch.running()).containsExactly("db1", "web1");

        batch.succeedsOn("web1");
        assertThat(batch.running()).containsExactly("db1", "web2");

        batch.succeedsOn("web2", "web10", "db1");
        assertThat(batch.outcome()).isEqualTo("succeeded");
    }

    @Test
    void everySliceGoesOutUnderTheBatchsJidWithItsOptions() {
        var batch = givenBatch("batch: 1, metadata: {a: 1}, ret: 'mysql', ret_config: 'alt', ret_kwargs: {db: 'x'},"
                        + "module_executors: 'splay', executor_opts: {splaytime: 3}")
                .on(2)
                .started();
        batch.succeedsOn("m1");

        assertThat(batch.sent(Publish.Purpose.JOB)).hasSize(2).allSatisfy(slice -> {
            assertThat(slice.jid()).isEqualTo(Story.JID);
            assertThat(slice.options())
                    .isEqualTo(Json.fields("metadata: {a: 1}, ret: 'mysql', ret_config: 'alt',"
                            + "ret_kwargs: {db: 'x'}, module_executors: ['splay'], executor_opts: {splaytime: 3}"));
        });
        assertThat(batch.sent(Publish.Purpose.PING))
                .singleElement()
                .matches(ping -> ping.options().isEmpty());
    }

    @ParameterizedTest
    @CsvSource({"29%, 100, 29", "10%, 19, 1", "1%, 5, 1", "2.5%, 200, 5", "%50, 7, 3", "100%, 7, 7"})
    void aPercentageIsExactRoundedDownAndAtLeastOne(String size, int answering, int window) {
        var batch = givenBatch("batch: '" + size + "'")
                .on(answering)
                .withDeadKeys("gone1", "gone2")
                .started();
        batch.secondsPass(10);

        assertThat(batch.running()).hasSize(window);
    }

    @Test
    void theDelayGathersReturnsIntoOnePublish() {
        var batch = givenBatch("batch: 3, batch_delay: 1").on(6).started();
        batch.succeedsOn("m1");
        batch.secondsPass(0.9);
        batch.succeedsOn("m2");
        assertThat(batch.outcome()).isEqualTo("running/batch_delay");

        batch.secondsPass(0.1);

        assertThat(batch.slices()).containsExactly("[m1, m2, m3]", "[m4, m5]");
    }

    @Test
    void eachFreedSlotRestsByItselfAlsoAcrossARestart() {
        var batch = givenBatch("batch: 2, batch_wait: 10").on(4).started();
        batch.succeedsOn("m1");
        batch.secondsPass(4);
        batch.succeedsOn("m2");
        batch.serviceRestarts();
        assertThat(batch.outcome()).isEqualTo("running/batch_wait");

        batch.secondsPass(6);
        assertThat(batch.running()).containsExactly("m3");
        batch.secondsPass(4);
        assertThat(batch.running()).containsExactly("m3", "m4");
    }

    @Test
    void longListsGoOutInPieces() {
        List<String> names =
                IntStream.rangeClosed(1, 2100).mapToObj(number -> "m" + number).toList();
        var batch =
                givenBatch("batch: '100%', tgt: " + Json.write(names)).on(2100).started();
        batch.secondsPass(0.1);

        for (Publish.Purpose purpose : List.of(Publish.Purpose.PING, Publish.Purpose.JOB)) {
            assertThat(batch.sent(purpose))
                    .extracting(piece -> piece.target().names().size())
                    .containsExactly(1000, 1000, 100);
        }
    }

    @Test
    void cancellingLetsRunningMinionsFinishAndSkipsTheRest() {
        var batch = givenBatch("batch: 1").on(3).started();

        batch.command(new Command(Command.Kind.CANCEL, "portal"));
        assertThat(batch.outcome()).isEqualTo("stopping/cancelled");
        batch.succeedsOn("m1");

        assertThat(batch.outcome()).isEqualTo("cancelled/cancelled");
        assertThat(batch.event(Announcement.Kind.DONE))
                .containsEntry("done_minions", List.of("m1"))
                .containsEntry("skipped_minions", List.of("m2", "m3"));
    }

    @Test
    void aWindowOverOneSliceFillsSliceBySliceAndProbesGrowWithRounds() {
        var batch = givenBatch("batch: 1100").on(1200).started();
        assertThat(batch.sent(Publish.Purpose.JOB))
                .extracting(slice -> slice.target().names().size())
                .containsExactly(1000, 100);

        batch.secondsPass(6);

        assertThat(batch.sent(Publish.Purpose.PROBE)).hasSize(2);
    }
}
