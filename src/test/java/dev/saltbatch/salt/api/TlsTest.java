package dev.saltbatch.salt.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Certificate;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class TlsTest {
    @Test
    void aMasterIsTrustedOnlyByItsCaAndUnderItsOwnName() throws Exception {
        Certificate right = Certificate.issue("ip:127.0.0.1");
        Certificate misnamed = Certificate.issue("dns:other.example");
        try (var salt = new SimulatedSaltApi(List.of("web1"), right.forServer());
                var impostor = new SimulatedSaltApi(List.of("web1"), misnamed.forServer())) {
            var settings = salt.settings("trusted");
            settings.putAll(salt.settings("unknown"));
            settings.putAll(impostor.settings("misnamed"));
            Map.of("trusted", right, "misnamed", misnamed).forEach((name, certificate) -> {
                settings.put("saltbatch.masters." + name + ".ssl-bundle", name);
                settings.put("spring.ssl.bundle.pem." + name + ".truststore.certificate", "file:" + certificate.pem());
            });
            try (var service = new ServiceInJvm(TestDatabase.create(), settings)) {
                Api api = service.api();
                Function<String, String> submit =
                        master -> api.submit("tgt: '*', fun: 'cmd.run', batch: 1, master: '" + master + "'");

                assertThat(Api.outcome(api.finished(submit.apply("trusted")))).isEqualTo("succeeded");
                for (String master : List.of("unknown", "misnamed")) {
                    JsonNode waiting = api.awaitValue(submit.apply(master), "/reason_code", "master_unreachable");
                    assertThat(waiting.get("reason").asString()).contains("TLS certificate", "ssl-bundle");
                }
                assertThat(salt.logins).hasValue(1);
                assertThat(impostor.logins).hasValue(0);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"CherryPy/18, sse", "nginx, silent websocket;sse"})
    void aWebsocketIsNotOpenedThroughSaltApisOwnTlsAndASilentOneOnlyOnce(String server, String opened)
            throws Exception {
        Certificate certificate = Certificate.loopback();
        try (var salt = new SimulatedSaltApi(List.of("web1"), certificate.forServer())) {
            salt.serverName = server;
            var settings = salt.settings("default");
            settings.put("saltbatch.masters.default.ssl-bundle", "salt");
            settings.put("spring.ssl.bundle.pem.salt.truststore.certificate", "file:" + certificate.pem());
            try (var service = new ServiceInJvm(TestDatabase.create(), settings)) {
                for (int batches = 0; batches < 2; batches++) {
                    assertThat(Api.outcome(
                                    service.api().finished(service.api().submit("tgt: '*', fun: 'a.b', batch: 1"))))
                            .isEqualTo("succeeded");
                    salt.dropTokensAndStreams();
                }
                assertThat(String.join(";", salt.streamsOpened)).matches(opened + "(;sse)+");
            }
        }
    }
}
