package dev.saltbatch.salt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Bus;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Lists of functions against real ACLs: through salt-api, through the engine and through the gateway. Files show what has run. */
class FunctionListsIT {
    @AutoClose
    private static Lab lab;

    @AutoClose
    private static ServiceInJvm service;

    private static Http gateway;

    private final Path folder = Scratch.folder();

    @BeforeAll
    static void start() {
        lab = LabOptions.minions(2)
                .front(LabOptions.Front.ENGINE)
                .withLeastRights(Map.of("web-*", List.of("cmd.run$")))
                .start();
        int port = Scratch.port();
        var settings = Json.merged(lab.settings("default", "least"), lab.settings("engine", "least"));
        settings.remove("saltbatch.masters.default.engine-url");
        settings.putAll(Map.of(
                "saltbatch.gateway.port",
                Integer.toString(port),
                "saltbatch.gateway.threshold",
                "5",
                "saltbatch.monitors.alerts.type",
                "alertmanager",
                "saltbatch.monitors.alerts.url",
                "http://127.0.0.1:" + Scratch.port()));
        service = new ServiceInJvm(TestDatabase.create(), settings);
        gateway = new Http("http://127.0.0.1:" + port);
    }

    /** Each run adds a line to the file of the minion's name. */
    private String job(String minion, String function) {
        return "tgt: ['%s'], tgt_type: 'list', batch: 1, batch_presence_ping_timeout: 60, fun: ['test.ping', '%s'], arg: [[], ['echo ran >> %s']]"
                .formatted(minion, function, folder.resolve(minion));
    }

    private void assertThatOnlyTheAllowedOneRanOnce() {
        assertThat(folder.toFile().list()).containsExactly("web-00");
        assertThat(Scratch.read(folder.resolve("web-00"))).isEqualTo("ran\n");
    }

    @Test
    void saltItselfRunsTheWholeList() {
        lab.call(Json.merged(
                Lab.credentials("pinger"),
                Json.fields("client: 'local', timeout: 60, "
                        + job("web-00", "cmd.run").replace("batch: 1, ", ""))));

        assertThatOnlyTheAllowedOneRanOnce();
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "engine"})
    void theServicesAccountNeedsEachFunctionOnEachMinion(String master) {
        Api api = service.api();
        try (var bus = new Bus(lab)) {
            Map.of("db-01", "cmd.run", "web-00", "cmd.shell").forEach((minion, function) -> {
                JsonNode batch = api.finished(api.submit("master: '" + master + "', " + job(minion, function)));
                assertThat(Api.outcome(batch)).isEqualTo("failed/refused");
                assertThat(batch.get("reason").asString()).contains("run " + function + " here");
            });
            String allowed = api.submit("master: '" + master + "', " + job("web-00", "cmd.run"));

            assertThat(Api.outcome(api.finished(allowed))).isEqualTo("succeeded");
            assertThatOnlyTheAllowedOneRanOnce();
            bus.awaitDone(allowed);
            assertThat(bus.tagged("salt/job/.*/ret/.*"))
                    .as("the minions drop the checks")
                    .isNotEmpty()
                    .noneMatch(event -> event.get("fun").toString().contains("\\n"));
        }
    }

    private static Http.Answer call(String user, String fields) {
        return gateway.post(
                "/run", List.of(Json.merged(Lab.credentials(user), Json.fields("client: 'local_async', " + fields))));
    }

    private static String outcomeOf(Http.Answer answer) {
        return Api.outcome(
                service.api().finished(answer.expect(200).at("/return/0/jid").asString()));
    }

    @Test
    void aGatewayCallerNeedsEachFunctionTooAndSilencesOnlyItsMinion() {
        assertThat(call("pinger", job("db-01", "cmd.run")).status()).isEqualTo(401);
        assertThat(outcomeOf(call("least", job("db-01", "cmd.run")))).isEqualTo("failed/refused");
        assertThat(call(
                                "admin",
                                job("db-01", "cmd.run")
                                        + ", silence: {monitor: 'alerts', matchers: ['alertname=~\".+\"']}")
                        .status())
                .isEqualTo(403);
        assertThat(outcomeOf(call("least", job("web-00", "cmd.run")))).isEqualTo("succeeded");

        assertThatOnlyTheAllowedOneRanOnce();
    }
}
