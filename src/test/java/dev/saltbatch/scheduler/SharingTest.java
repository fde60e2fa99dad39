package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Batches that share a master. */
class SharingTest {
    @Test
    void aBatchOfTenThousandDoesNotStarveABatchOfThree() {
        List<String> fleet = Stream.concat(
                        IntStream.range(0, 10_000).mapToObj(number -> "big" + number), Stream.of("s1", "s2", "s3"))
                .toList();
        try (var salt = new SimulatedSaltApi(fleet)) {
            List<String> starts = new CopyOnWriteArrayList<>();
            salt.with(master -> master.work = (job, minion) -> {
                starts.add(minion);
                return SimulatedMaster.Work.taking(200, true, 0);
            });
            var settings = Json.merged(salt.settings("default"), Map.of("saltbatch.masters.default.max-running", "4"));
            try (var service = new ServiceInJvm(TestDatabase.create(), settings)) {
                Api api = service.api();
                String big = api.submit(
                        "tgt: 'big*', fun: 'a.b', batch: 1000, batch_delay: 0, batch_presence_ping_timeout: 120");
                assertThat(api.awaitValue(big, "/reason_code", "max_running")
                                .at("/counts/running")
                                .asInt())
                        .isLessThanOrEqualTo(4);

                String small = api.submit("tgt: 's*', fun: 'a.b', batch: 3, batch_delay: 0");

                assertThat(Api.outcome(api.finished(small))).isEqualTo("succeeded");
                assertThat(api.batch(big).at("/counts/queued").asInt()).isPositive();
                assertThat(starts).contains("s1", "s2", "s3");
            }
        }
    }

    @Test
    void aCallerWhoWaitsForTheStartLearnsWhoIsDownThoughWorkHasBegunBefore() {
        try (var salt = new SimulatedSaltApi(List.of("m1", "m2"));
                var service = new ServiceInJvm(TestDatabase.create(), salt.settings("default"))) {
            salt.with(master -> master.minions.get("m2").up = false);

            var batch = service.api()
                    .post(
                            Api.BATCHES + "?wait=started",
                            Json.fields("tgt: '*', fun: 'a.b', batch: 2, batch_presence_ping_timeout: 3"))
                    .expect(202);

            assertThat(batch.at("/counts/down").asInt()).isOne();
        }
    }

    @Test
    void exclusiveBatchesOnTheSameMinionsCostTheSameEachHoweverManyWait() {
        TestDatabase database = TestDatabase.create();
        try (var salt = new SimulatedSaltApi(
                        IntStream.range(0, 10).mapToObj(number -> "m" + number).toList());
                var service = new ServiceInJvm(database, salt.settings("default"))) {
            salt.with(master -> master.work =
                    (job, minion) -> SimulatedMaster.Work.taking(150L + 9L * minion.charAt(1) % 90, true, 0));
            List<String> jids = Stream.generate(
                            () -> service.api().submit("tgt: '*', fun: 'a.b', batch: 10, batch_delay: 0"))
                    .limit(16)
                    .toList();
            jids.forEach(service.api()::finished);

            // A minion's row is written when it is pinged, answers, has to wait, gets a slot, is checked, is sent its
            // job, and ends.
            assertThat(database.count("event, json_array_elements(data::json -> 'minions')"))
                    .isLessThanOrEqualTo(16 * 10 * 8);
            assertThat(database.count("event")).isLessThanOrEqualTo(16 * 10 * 8);
        }
    }
}
