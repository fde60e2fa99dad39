package dev.saltbatch.salt.api;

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
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FunctionCheckTest {
    @Test
    void aCheckThatFailsLeavesTheJobUnsentAndNotOfUnknownFate() {
        List<String> ran = new CopyOnWriteArrayList<>();
        var failures = new AtomicInteger(2);
        // After a publish of unknown fate, the batch would wait this long.
        var longGrace = Map.of("saltbatch.masters.default.delivery-grace", "1h");
        try (var salt = new SimulatedSaltApi(List.of("m1", "m2"));
                var service =
                        new ServiceInJvm(TestDatabase.create(), Json.merged(salt.settings("default"), longGrace))) {
            salt.with(master -> master.work = (job, minion) -> {
                ran.add(minion + " " + job.fun());
                return SimulatedMaster.Work.taking(0, Map.of("a.b", true, "c.d", true), 0);
            });
            salt.fault =
                    (call, passOn) -> call.path("fun").asString("").equals("c.d\n") && failures.getAndDecrement() > 0
                            ? SimulatedSaltApi.Reply.page(502, "Bad gateway")
                            : passOn.get();

            String jid =
                    service.api().submit("tgt: '*', batch: 1, batch_delay: 0, fun: ['a.b', 'c.d'], arg: [[], ['x']]");

            assertThat(Api.outcome(service.api().finished(jid))).isEqualTo("succeeded");
            assertThat(ran).containsExactlyInAnyOrder("m1 [a.b, c.d]", "m2 [a.b, c.d]");
            assertThat(salt.callsOf("c.d\n"))
                    .hasSize(4)
                    .allMatch(call -> call.at("/arg/0").asString().equals("x"));
        }
    }
}
