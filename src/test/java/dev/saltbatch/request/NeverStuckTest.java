package dev.saltbatch.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.setup.ParserThreads;
import dev.saltbatch.store.DatabaseThreads;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Mono;

/** A few bytes cannot stop the service, and no amount of other work keeps out a pause or a cancel. */
class NeverStuckTest {
    private static final String ROOT = "/api/v1";
    private static final String LATER = "tgt: '*', fun: 'a.b', batch: 1, not_before: '9999-12-31T00:00:00Z'";
    private static SimulatedSaltApi salt;
    private static ServiceInJvm service;
    private static Api api;

    @BeforeAll
    static void start() {
        salt = new SimulatedSaltApi(List.of("m1"));
        service = new ServiceInJvm(TestDatabase.create(), salt.settings("default"));
        api = service.api();
        SmallInputs.prepare(api);
    }

    @AfterAll
    static void stop() {
        service.close();
        salt.close();
    }

    @ParameterizedTest(name = "{1}: {3}")
    @MethodSource("dev.saltbatch.request.SmallInputs#all")
    void isRefusedWithItsCause(String method, String path, Object body, String cause) {
        SmallInputs.expectRefusal(api, method, path, body, cause);
    }

    @Test
    void aFarOffTimeThatAnEarlierReleaseHasStoredIsStillRead() {
        var stored = Json.fields("tgt: '*', fun: 'a.b', batch: 1, not_after: '+999999999-01-01T00:00:00Z'");

        assertThat(BatchRequest.readAccepted(stored)
                        .resolve(MasterProfile.USUAL)
                        .controls()
                        .notAfter())
                .isAfter("9999-12-31T23:59:59Z");
    }

    /** Takes that many threads, until the semaphore is released. */
    private static void occupy(int threads, Semaphore stuck, Function<Callable<Object>, Mono<?>> runner) {
        int wanted = stuck.getQueueLength() + threads;
        for (int call = 0; call < 2 * threads; call++) {
            runner.apply(() -> {
                        stuck.acquire();
                        return stuck;
                    })
                    .subscribe();
        }
        Patience.until(() -> stuck.getQueueLength() == wanted);
    }

    @Test
    void pauseCancelAndFreezeGoThroughWhileEveryOtherThreadIsTaken() {
        List<String> jids = Stream.generate(() -> api.submit(LATER)).limit(3).toList();
        Http.Form form = api.signedIn(Api.OPERATOR).openForm();
        var database = service.bean(DatabaseThreads.class);
        var stuck = new Semaphore(0);
        try {
            occupy(4, stuck, database::runOnInput);
            occupy(4, stuck, work -> ParserThreads.takeOver(work, true).flatMap(Mono::fromCallable));
            assertThat(api.batch(jids.get(0)).get("state").asString()).isEqualTo("scheduled");
            occupy(6, stuck, database::run);

            assertThat(List.of(
                            api.steer(jids.get(0), "pause"),
                            api.steer(jids.get(0), "cancel"),
                            api.post(Api.ROLLOUTS + "/" + jids.get(1) + "/pause", null),
                            api.post(Api.ROLLOUTS + "/" + jids.get(1) + "/cancel", null),
                            api.send("PUT", ROOT + "/masters/default/freeze", Map.of("comment", "Stop.")),
                            form.post("/batches/" + jids.get(2) + "/cancel", "comment=Stop.")))
                    .allSatisfy(answer ->
                            assertThat(answer.status()).as(answer.body()).isBetween(200, 303));
        } finally {
            stuck.release(1000);
        }
        assertThat(jids)
                .allSatisfy(jid -> assertThat(Api.outcome(api.finished(jid))).isEqualTo("cancelled/cancelled"));
    }
}
