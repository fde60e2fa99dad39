package dev.saltbatch.gateway;

import static dev.saltbatch.gateway.SafeguardsOfCallsTest.refusal;
import static dev.saltbatch.gateway.SafeguardsOfCallsTest.settings;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TcpProxy;
import dev.saltbatch.lab.TestDatabase;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GatewayOutageTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOutageLetsTheCallerGoAndTheBatchGoOn(boolean ofTheDatabase) throws Exception {
        TestDatabase database = TestDatabase.create();
        int otherPort = Scratch.port();
        try (var master = new SimulatedSaltApi(List.of("a"));
                var link = new TcpProxy(
                        ofTheDatabase
                                ? database.port()
                                : URI.create(master.url()).getPort());
                var own = new ServiceInJvm(
                        ofTheDatabase ? database.via(link.port()) : database,
                        Json.merged(
                                Json.merged(
                                        master.settings("default"), settings("port: " + otherPort + "\nhold-limit: 1")),
                                ofTheDatabase
                                        ? Map.<String, String>of()
                                        : Map.of(
                                                "saltbatch.masters.default.url", "http://127.0.0.1:" + link.port())))) {
            var started = new CountDownLatch(1);
            master.with(salt -> salt.work = (job, minion) -> {
                started.countDown();
                return SimulatedMaster.Work.taking(12_000, "done", 0);
            });
            var answer = CompletableFuture.supplyAsync(() -> new Http("http://127.0.0.1:" + otherPort)
                    .post(
                            "/run",
                            List.of(Json.fields(
                                    "client: 'local_batch', username: 'admin', eauth: 'file', tgt: 'a', fun: 'long.job', password: '"
                                            + SimulatedSaltApi.PASSWORD + "'"))));
            Patience.until(() -> started.getCount() == 0 || answer.isDone());

            link.block();
            link.cut();
            String refusal = refusal(504, answer.get(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS));
            link.unblock();

            String jid = refusal.replaceFirst("(?s).*Batch (\\d+).*", "$1");
            Patience.until(() -> own.api().get(Api.BATCHES + "/" + jid).body().contains("\"state\":\"succeeded\""));
        }
    }
}
