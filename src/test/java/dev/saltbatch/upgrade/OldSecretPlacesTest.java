package dev.saltbatch.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OldSecretPlacesTest {
    @Test
    void aTextThatCanBeReadInTwoWaysStaysMaskedWhole() {
        assertThat(Stream.of("in ada:pw.", "in ada:p:w.", "another text")
                        .map(filled ->
                                OldSecretPlaces.rangesIn("in ${params.user}:${params.word}.", filled, "word"::equals)))
                .containsExactly(List.of("7-9"), List.of(), List.of());
    }

    @Test
    void aRetryAndARollbackOfAnEarlierLaunchStoreNoSecret() {
        TestDatabase database = TestDatabase.create();
        try (var salt = new SimulatedSaltApi(List.of("m1"))) {
            salt.with(master -> master.work = (job, minion) ->
                    SimulatedMaster.Work.taking(0, job.arg().toString().replace("echo", "said"), 1));
            String jid;
            try (var service = new ServiceInJvm(database, salt.settings("default"))) {
                Api api = service.api();
                api.send("PUT", "/api/v1/templates/t", Json.fields("""
                        parameters: {word: {type: 'string', pattern: '.+', secret: true}},
                        request: {tgt: 'm1', batch: 1, fun: 'cmd.run', arg: ['echo do ${params.word}'], rollback: [{fun: 'cmd.run', arg: ['echo undo ${params.word}!']}]}""")).expect(200);
                jid = api.post("/api/v1/templates/t/launch", Json.fields("parameters: {word: 'hunter2'}"))
                        .expect(202)
                        .get("jid")
                        .asString();
                api.ended(jid);
                api.steer(jid, "rollback").expect(202);
                api.ended(jid);
            }
            assertThat(database.jdbc()
                            .sql(
                                    "UPDATE batch SET whole_secrets = true, launch = regexp_replace(launch, ',\"\\d+-\\d+\"', '', 'g') WHERE launch ~ '\\d-\\d'")
                            .update())
                    .isEqualTo(2);

            try (var service = new ServiceInJvm(database, salt.settings("default"))) {
                Api api = service.api();
                String rollback = api.rollout(jid).at("/batches/1/jid").asString();
                assertThat(api.get(Api.BATCHES + "/" + rollback + "/request").body())
                        .contains("echo undo ********!");
                String retry = api.post(Api.BATCHES + "/" + jid + "/retry", Map.of())
                        .expect(202)
                        .get("jid")
                        .asString();
                api.finished(retry);

                assertThat(api.minion(retry, "m1").get("return").asString()).isEqualTo("[said do ********]");
                assertThat(database.count("batch WHERE whole_secrets")).isZero();
            }
        }
    }
}
