package dev.saltbatch.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** What the gateway adds to a call. Not part of {@code verify}: run it with {@code -Dit.test=GatewayLatency}. */
class GatewayLatency {
    private static final int WARM_UP = 30;
    private static final int ROUNDS = 60;

    @Test
    void measure() {
        int port = Scratch.port();
        try (var lab = LabOptions.minions(1).start();
                var service = new ServiceProcess(
                                Json.merged(lab.settings(), Map.of("saltbatch.gateway.port", Integer.toString(port))),
                                List.of())
                        .start()) {
            var plain = Json.merged(
                    Lab.credentials("admin"),
                    Json.fields(
                            "client: 'local_async', tgt: ['web-00'], tgt_type: 'list', fun: 'test.echo', arg: ['x']"));
            var batched = Json.merged(plain, Map.of("batch", "200"));
            var salt = new Http(lab.url());
            var gateway = new Http("http://127.0.0.1:" + port);
            var millis = new TreeMap<String, List<Double>>();
            for (int round = -WARM_UP; round < ROUNDS; round++) {
                for (String kind : List.of("salt-api", "passed through", "batched")) {
                    long start = System.nanoTime();
                    String jid = (kind.equals("salt-api") ? salt : gateway)
                            .post("/run", List.of(kind.equals("batched") ? batched : plain))
                            .expect(200)
                            .at("/return/0/jid")
                            .asString();
                    if (round >= 0) {
                        millis.computeIfAbsent(kind, key -> new ArrayList<>()).add((System.nanoTime() - start) / 1e6);
                    }
                    if (kind.equals("batched")) {
                        assertThat(Api.outcome(service.api().finished(jid))).isEqualTo("succeeded");
                    }
                    // Each call is timed on a quiet machine: Salt's work for the last one would share its cores.
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(kind.equals("batched") ? 700 : 300));
                }
            }
            millis.forEach((kind, times) -> System.out.printf(
                    "Median, %s: %.1f ms%n",
                    kind, times.stream().sorted().toList().get(ROUNDS / 2)));
        }
    }
}
