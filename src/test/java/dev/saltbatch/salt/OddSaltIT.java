package dev.saltbatch.salt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Lab;
import dev.saltbatch.lab.LabOptions;
import dev.saltbatch.lab.Ledger;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Refusals and odd returns from a real master. It has a lab of its own, since binary data breaks every stream on it. */
class OddSaltIT {
    private static Lab lab;
    private static ServiceInJvm service;
    private static Api api;

    @BeforeAll
    static void start() {
        lab = LabOptions.minions(2).front(LabOptions.Front.TLS_PROXY).start();
        var settings = lab.settings();
        Stream.of("webops", "noping", "norunner").forEach(user -> settings.putAll(lab.settings(user, user)));
        settings.putAll(lab.settings("sse", "saltbatch"));
        settings.put("saltbatch.masters.sse.stream", "sse");
        settings.put("saltbatch.masters.default.deaf-after", "2");
        service = new ServiceInJvm(TestDatabase.create(), settings);
        api = service.api();
    }

    @AfterAll
    static void stop() {
        if (service != null) {
            service.close();
            lab.close();
        }
    }

    private static String run(String fields) {
        String jid = api.submit(
                "tgt: 'web-00', batch: 1, timeout: 1, gather_job_timeout: 1, batch_presence_ping_timeout: 60, "
                        + fields);
        api.finished(jid);
        return jid;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            default | binary  | {base64: '//4AAQ=='}
            sse     | binary  | {base64: '//4AAQ=='}
            default | nul     | 'a\\u0000b'
            default | numbers | ['NaN', 'Infinity', '-Infinity']
            """)
    void anOddReturnIsServedAsValidJson(String master, String kind, String value) {
        String jid = run("master: '" + master + "', fun: 'lab.odd', arg: '" + kind + "'");

        assertThat(api.minion(jid, "web-00").get("return")).isEqualTo(Json.tree(value));
    }

    /** The runner's answer crosses the same bus, under the same limit, so the job cache cannot give more. */
    @Test
    void aReturnOverTheEventSizeIsKeptTrimmedAndSaysSo() {
        JsonNode minion = api.minion(run(new Ledger().work("median: 0, size: 2000000")), "web-00");

        assertThat(Api.outcome(minion)).isEqualTo("succeeded/return_trimmed");
        assertThat(minion.get("reason").asString()).contains("max_event_size");
    }

    @ParameterizedTest
    @ValueSource(strings = {"webops", "noping"})
    void anAclRefusalNamesTheFunctionAndTheSetting(String user) {
        JsonNode batch = api.batch(run("master: '" + user + "', tgt: 'db-01', fun: 'cmd.run', arg: 'true'"));

        assertThat(Api.outcome(batch)).isEqualTo("failed/refused");
        assertThat(batch.get("reason").asString()).contains("test.ping", "external_auth");
    }

    @Test
    void anAccountWithoutRunnersRunsBatchesAndIsToldWhatItLacks() {
        String jid = run("master: 'norunner', fun: 'test.sleep', arg: [60], job_timeout: 1");

        assertThat(api.minion(jid, "web-00").get("reason").asString()).contains("jobs.list_job", "external_auth");
        assertThat(Patience.until(() -> api.batch(jid).get("warning"), warning -> !warning.isNull())
                        .asString())
                .contains("event.send", "external_auth");
    }

    @Test
    void aDisabledClientIsNamedAndARestartedSaltApiIsLoggedInTo() {
        Path config = lab.root().resolve("master/etc/master");
        String usual = Scratch.read(config);
        try {
            restartApi(config, usual.replace("\"local_async\",", ""));
            JsonNode batch = api.batch(run("fun: 'test.ping'"));

            assertThat(Api.outcome(batch)).isEqualTo("failed/client_disabled");
            assertThat(batch.get("reason").asString()).contains("netapi_enable_clients");
        } finally {
            restartApi(config, usual);
        }
        assertThat(Api.outcome(api.batch(run("fun: 'test.ping'")))).isEqualTo("succeeded");
    }

    private static void restartApi(Path config, String text) {
        lab.kill("api");
        Scratch.write(config, text);
        lab.start("api");
        lab.awaitAnswer("web-00");
    }
}
