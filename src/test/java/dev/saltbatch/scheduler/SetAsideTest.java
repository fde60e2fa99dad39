package dev.saltbatch.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** A batch whose request cannot be read, because the service has been restarted with another encryption key. */
class SetAsideTest {
    @Test
    void itsRunningMinionsCountForOthersAndItCanBeCancelled() {
        TestDatabase database = TestDatabase.create();
        try (var salt = new SimulatedSaltApi(List.of("m1", "m2", "m3"))) {
            List<String> starts = new CopyOnWriteArrayList<>();
            salt.with(master -> master.work = (job, minion) -> {
                starts.add(minion + " " + job.fun());
                return SimulatedMaster.Work.taking(job.fun().equals("long.job") ? 3_600_000 : 0, true, 0);
            });
            var settings = Json.merged(salt.settings("default"), Map.of("saltbatch.masters.default.max-running", "2"));
            String sealed;
            try (var service = new ServiceInJvm(database, settings)) {
                sealed = service.api().submit("tgt: '*', batch: 2, steps: [{fun: 'long.job'}, {fun: 'next.step'}]");
                Patience.until(() -> starts.size() == 2);
            }
            settings.put("saltbatch.encryption-key", Base64.getEncoder().encodeToString(new byte[32]));
            try (var service = new ServiceInJvm(database, settings)) {
                Api api = service.api();
                api.awaitValue(sealed, "/reason_code", "internal_error");
                String same = api.submit("tgt: 'm1', batch: 1, fun: 'short.job'");
                String other = api.submit("tgt: 'm3', batch: 1, fun: 'short.job'");
                api.awaitValue(same, "/reason_code", "exclusive");
                api.awaitValue(other, "/reason_code", "max_running");

                api.steer(sealed, "cancel");
                api.awaitValue(sealed, "/state", "stopping");
                salt.with(master -> master.fire(new SimulatedMaster.Returned(
                        master.cache.get(sealed).recorded, "m2", new SimulatedMaster.Result(true, 0))));
                assertThat(Api.outcome(api.finished(other))).isEqualTo("succeeded");
                assertThat(api.states(sealed)).isEqualTo(Map.of("m1", "running", "m2", "failed", "m3", "skipped"));

                api.steer(sealed, "cancel?kill=true");
                assertThat(Api.outcome(api.finished(sealed))).isEqualTo("cancelled/cancelled");
                assertThat(api.steer(sealed, "retry").expect(409).get("detail").asString())
                        .contains("other-encryption-keys");
                assertThat(Api.outcome(api.finished(same))).isEqualTo("succeeded");
                assertThat(starts)
                        .containsExactlyInAnyOrder("m1 long.job", "m2 long.job", "m3 short.job", "m1 short.job");
            }
        }
    }
}
