package dev.saltbatch.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.spec.BatchSpec;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Certificate;
import dev.saltbatch.lab.Fuzzer;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.Shell;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.salt.SaltMaster;
import dev.saltbatch.salt.format.JsonValues;
import dev.saltbatch.salt.format.ParseLimit;
import dev.saltbatch.salt.format.TooMuch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What does not need real Salt to be shown: TLS, the threshold, and how calls are read. */
class GatewayTest {
    private static final SaltMaster MASTER =
            new SaltMaster("default", MasterProfile.USUAL, Duration.ZERO, Duration.ZERO, List.of());

    private static BatchedCall call(String fields) {
        return BatchedCall.of(
                Json.fields("client: 'local_async', tgt: ['a', 'b'], tgt_type: 'list', fun: 'cmd.run', batch: 5, "
                        + fields),
                MASTER);
    }

    private static BatchSpec specOf(BatchedCall call) {
        return BatchRequest.read(call.fields()).resolve(MasterProfile.USUAL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            1  | batch: 5               | false
            3  | batch: 1               | true
            2  | batch: 5               | false
            -1 | batch: 3               | true
            -1 | batch: 2               | false
            9  | max_failures: 0        | false
            9  | batch: [1, 5]          | false
            9  | client: 'local_batch'  | false
            9  | tgt: '*', tgt_type: 'glob' | false
            """)
    void onlySmallPlainAsyncListsAreBelowTheThreshold(int threshold, String fields, boolean below) {
        assertThat(call(fields).isBelow(threshold, specOf(call(fields)))).isEqualTo(below);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            kwarg: {queue: true}                        | false
            fun: 'state.apply'                          | false
            fun: 'state.apply', kwarg: {queue: false}   | false
            fun: 'state.apply', kwarg: {queue: true}    | true
            fun: 'state.sls', arg: ['x', 'queue=True']  | true
            exclusive: true                             | true
            """)
    void onlyQueuedStateRunsAreExclusive(String fields, boolean exclusive) {
        assertThat(specOf(call(fields)).controls().exclusive()).isEqualTo(exclusive);
    }

    @Test
    void nullIsTakenForSaltsOwnKeysButLiftsNoneOfOurLimits() {
        assertThat(specOf(call("arg: null, kwarg: null, subset: null, failhard: null, name: null")))
                .isEqualTo(specOf(call("arg: []")));
        assertThatThrownBy(() -> specOf(call("limit_to: null"))).hasMessageStartingWith("limit_to: is empty");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        masters         | ['eu', 'us']
        masters_at_once | 2
        phases          | [{name: 'app'}]""")
    void whatOnlyARolloutCanDoIsRefusedAndNotIgnored(String field, String value) {
        assertThatThrownBy(() -> call("client: 'local_batch', tgt: '*', fun: 'a.b', " + field + ": " + value))
                .hasMessageContainingAll(field, "/api/v1/rollouts");
    }

    @Test
    void aRebootEndsWithItsReturnAsInSalt() {
        assertThat(specOf(call("fun: 'system.reboot'")).steps()).singleElement().matches(step -> !step.restarts());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            batch: null                        | 15
            timeout: 2, gather_job_timeout: 3  | 5
            timeout: 2, batch_presence_ping_timeout: 4, batch_presence_ping_gather_job_timeout: 3 | 7
            """)
    void localBatchWaitsForBothPresenceTimeouts(String fields, int seconds) {
        BatchSpec spec = specOf(call("client: 'local_batch', password: 'hunter2', " + fields));

        assertThat(spec.timeouts().presence()).hasSeconds(seconds);
        assertThat(spec.pacing().delay()).isZero();
    }

    @Test
    void aDamagedBodyIsReadOrLeftAlone() {
        var read = new AtomicInteger();
        Fuzzer.run(
                List.of(
                        "[{\"client\": \"local_batch\", \"arg\": [1], \"tgt\": \"*\"}]",
                        "client=local_batch&tgt=*&fun=a.b&batch=1&arg=1&arg=%5Ba%5D&kwarg=%7B%7D",
                        "{\"client\": \"local_async\", \"batch\": \"200%\", \"tgt\": [\"a\", \"or\", \"b\"], \"tgt_type\": \"compound\", \"fun\": \"a.b\", \"failhard\": 1, \"kwarg\": []}",
                        "- &c {client: local_batch, tgt: \"x?\", fun: a.b, timeout: 1:30, arg: [0x1f, 1.5e+3]}\n- <<: *c\n  raw: true\n"),
                body -> {
                    for (String type : List.of("application/json", "text/yaml", "application/x-www-form-urlencoded")) {
                        try {
                            for (var lowstate : Lowstates.read(
                                            type, body, new ParseLimit(1000, 100, 100_000, values -> {}))
                                    .orElse(List.of())) {
                                read.incrementAndGet();
                                if (BatchedCall.isOne(lowstate)
                                        && JsonValues.whyNotCarried(lowstate).isEmpty()) {
                                    specOf(BatchedCall.of(lowstate, MASTER));
                                }
                            }
                        } catch (TooMuch | BadRequest refused) {
                            assertThat(refused.getMessage()).hasSizeLessThan(500);
                        }
                    }
                });
        assertThat(read).hasPositiveValue();
    }

    @Test
    void overTlsASmallCallReachesSaltWithoutItsBatchKeysAndALargerOneIsPingedOnce() {
        Certificate certificate = Certificate.issue("ip:127.0.0.1");
        int port = Scratch.port();
        try (var salt = new SimulatedSaltApi(List.of("a", "b"));
                var service = new ServiceInJvm(
                        TestDatabase.create(),
                        Json.merged(
                                salt.settings("default"),
                                Map.of(
                                        "saltbatch.gateway.port",
                                        Integer.toString(port),
                                        "saltbatch.gateway.threshold",
                                        "2",
                                        "saltbatch.gateway.ssl-bundle",
                                        "gateway",
                                        "spring.ssl.bundle.jks.gateway.keystore.location",
                                        "file:" + certificate.keyStore(),
                                        "spring.ssl.bundle.jks.gateway.keystore.password",
                                        Certificate.PASSWORD)))) {
            BiFunction<String, String, JsonNode> post = (token, fields) -> Json.strict(Shell.check(
                            "curl",
                            "-sS",
                            "--noproxy",
                            "*",
                            "--cacert",
                            certificate.pem(),
                            "-H",
                            "Content-Type: application/json",
                            "-H",
                            "X-Auth-Token: " + token,
                            "https://127.0.0.1:" + port + (token.isEmpty() ? "/login" : "/"),
                            "-d",
                            Json.write(List.of(Json.fields(fields)))))
                    .at("/return/0");
            String token = post.apply("", "password: '" + SimulatedSaltApi.PASSWORD + "'")
                    .get("token")
                    .asString();
            String call = "client: 'local_async', tgt_type: 'list', batch: 1, batch_delay: 0, ";
            service.api()
                    .finished(service.api()
                            .submit("tgt: 'a', fun: 'warm.up', batch: 1")); // the stream is open after this
            salt.calls.clear();

            assertThat(post.apply(token, call + "tgt: ['a'], fun: 'small.call'").get("minions"))
                    .hasSize(1);
            service.api()
                    .finished(post.apply(token, call + "tgt: ['a', 'b'], fun: 'larger.call'")
                            .get("jid")
                            .asString());

            assertThat(salt.callsOf("small.call"))
                    .singleElement()
                    .matches(sent -> !sent.toString().contains("batch"));
            assertThat(salt.callsOf("test.ping")).hasSize(1);
            assertThat(service.api().get(Api.BATCHES).body())
                    .contains("larger.call")
                    .doesNotContain("small.call");
        }
    }
}
