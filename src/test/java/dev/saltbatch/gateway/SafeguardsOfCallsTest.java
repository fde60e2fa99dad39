package dev.saltbatch.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.GatewayTerms;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Scratch;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.query.StoredBatches;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The gateway's rules and limits, in a running service. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SafeguardsOfCallsTest {
    private static final String FREEZE = "/api/v1/masters/default/freeze";

    private final int port = Scratch.port();
    private final Http gateway = new Http("http://127.0.0.1:" + port);

    @AutoClose
    private final SimulatedSaltApi salt = new SimulatedSaltApi(List.of("a", "b", "c"));

    @AutoClose
    private final ServiceInJvm service = new ServiceInJvm(
            TestDatabase.create(), Json.merged(salt.settings("default"), settings("""
            port: %d
            hold-limit: 2
            action-limit: 3
            threshold: 9
            rules:
              - {fun: 'risky.*', user: 'ops-*', request: {name: of ops}}
              - fun: 'risky.*'
                request:
                  batch: [1, 100%%]
                  max-failures: 0
              - {fun: 'grains.*', request: {calendar: later, reserve: 5m}}
              - {fun: 'nightly.*', request: {calendar: later}}
              - {fun: 'guarded.*', request: {approval: true}}
              - {fun: 'state.*', request: {calendar: later, batch: [3, 9], stage_wait: 1h}}
              - {fun: 'watched.*', request: {batch: [1, 9], stage_wait: 1h, batch_wait: 1h}}
            """.formatted(port))));

    private final Api api = service.api();

    static Map<String, String> settings(String gateway) {
        Path file = Scratch.write(Scratch.folder().resolve("gateway.yaml"), "saltbatch.gateway:\n" + gateway.indent(2));
        return Map.of("spring.config.import", "file:" + file);
    }

    @BeforeAll
    void storeACalendarThatIsClosedAndLetRiskyJobsFail() {
        String day = LocalDate.now(ZoneOffset.UTC)
                .plusDays(3)
                .getDayOfWeek()
                .name()
                .substring(0, 3)
                .toLowerCase(Locale.ROOT);
        api.send(
                        "PUT",
                        "/api/v1/calendars/later",
                        Json.fields("zone: 'UTC', allow: [{days: ['" + day + "'], from: '01:00', to: '02:00'}]"))
                .expect(200);
        salt.with(master -> master.work = (job, minion) ->
                SimulatedMaster.Work.taking(0, "done", job.fun().toString().startsWith("risky") ? 1 : 0));
    }

    private Http.Answer call(String fields) {
        return gateway.post(
                "/run",
                List.of(Json.merged(
                        Json.fields(
                                "client: 'local_batch', username: 'admin', eauth: 'file', tgt: ['a', 'b', 'c'], tgt_type: 'list', batch: '200', batch_delay: 0, password: '"
                                        + SimulatedSaltApi.PASSWORD + "'"),
                        Json.fields(fields))));
    }

    static String refusal(int status, Http.Answer answer) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        return answer.body();
    }

    private JsonNode finished(String fields) {
        return api.finished(call("client: 'local_async', " + fields)
                .expect(200)
                .at("/return/0/jid")
                .asString());
    }

    @Test
    void theFirstRuleThatMatchesGivesACanaryAndABudgetAndTheCallersFieldsWin() {
        assertThat(finished("fun: 'risky.one'").at("/counts/failed").asInt()).isOne();
        assertThat(finished("fun: 'risky.two', max_failures: 5")
                        .at("/counts/failed")
                        .asInt())
                .isEqualTo(3);
        assertThat(finished("fun: 'risky.three', batch: [2, 1]")
                        .at("/counts/failed")
                        .asInt())
                .isEqualTo(2);

        JsonNode ofOps = finished("fun: 'risky.four', username: 'ops-1'");
        assertThat(ofOps.get("name").asString()).isEqualTo("of ops");
        assertThat(ofOps.at("/counts/failed").asInt()).isEqualTo(3);
    }

    @Test
    void aFreezeACalendarAndAPoolHoldNoCallThatOnlyReads() {
        api.send(
                        "PUT",
                        "/api/v1/pools/strict",
                        Json.fields(
                                "tgt: ['a', 'b', 'x', 'y'], max_unavailable: 1, except_functions: ['other.function']"))
                .expect(200);
        api.send("PUT", FREEZE, Map.of("comment", "Audit")).expect(200);
        try {
            for (String read : List.of("fun: 'grains.items'", "fun: 'match.glob', calendar: 'later'")) {
                assertThat(call(read).expect(200).get("return")).as(read).hasSize(3);
            }

            assertThat(refusal(503, call("fun: 'frozen.change'"))).contains("Nothing has run", "Audit");
        } finally {
            api.send("DELETE", FREEZE, null);
            api.send("DELETE", "/api/v1/pools/strict", null);
        }
        assertThat(refusal(503, call("fun: 'nightly.change'"))).contains("Calendar later is closed");
        assertThat(api.get(Api.BATCHES + "?fun=*.change").expect(200).get("items"))
                .hasSize(2)
                .allMatch(batch -> Api.outcome(batch).equals("failed/hold_limit")
                        && batch.at("/counts/succeeded").asInt() == 0);
    }

    @Test
    void aRulesWaitsKeepACallerThatWaitsOnlyUpToTheLimit() {
        assertThat(call("fun: 'watched.change'").expect(200).get("return")).hasSize(1);
    }

    @Test
    void aDryRunIsNotHeldAndItsRealRunHasAllOfTheRule() {
        String dry = finished("fun: 'state.apply', kwarg: {test: true}, batch: 1")
                .get("jid")
                .asString();
        api.ended(dry);

        String real = api.post(
                        Api.ROLLOUTS + "/" + dry + "/for-real",
                        Json.fields("credentials: {username: 'admin', eauth: 'file', password: 'any'}"))
                .expect(202)
                .get("id")
                .asString();

        api.awaitValue(real, "/reason_code", "outside_window");
        assertThat(service.bean(StoredBatches.class).spec(new Jid(real)).gatewayTerms())
                .isEqualTo(new GatewayTerms(false, null, null, true));
        api.steer(real, "cancel");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dry_run: true",
                "approval: true",
                "max_failures: 0",
                "max_failure: 0",
                "calendar: 'later'",
                "limit_to: ['a']"
            })
    void aSafeguardInACallWithoutBatchIsRefused(String safeguard) {
        for (String client : List.of("local", "local_async")) {
            assertThat(refusal(400, call("client: '" + client + "', batch: null, fun: 'unguarded.call', " + safeguard)))
                    .contains(safeguard.replaceFirst(":.*", ":"));
        }
        assertThat(salt.callsOf("unguarded.call")).isEmpty();
    }

    @Test
    void aRulesApprovalWaitsForASecondPersonInTheRetryToo() {
        var ran = new CopyOnWriteArrayList<String>();
        salt.with(master -> {
            var usual = master.work;
            master.work = (job, minion) -> {
                if (job.fun().equals("guarded.job")) {
                    ran.add(minion);
                }
                return usual.apply(job, minion);
            };
        });
        String first = call("client: 'local_async', fun: 'guarded.job', tgt: ['a']")
                .expect(200)
                .at("/return/0/jid")
                .asString();
        api.awaitValue(first, "/reason_code", "awaiting_approval");
        assertThat(ran).isEmpty();

        api.steer(first, "approve").expect(200);
        api.ended(first);
        String retry = api.post(
                        Api.BATCHES + "/" + first + "/retry",
                        Json.fields(
                                "states: ['succeeded'], credentials: {username: 'admin', eauth: 'file', password: 'any'}"))
                .expect(202)
                .get("jid")
                .asString();

        api.awaitValue(retry, "/reason_code", "awaiting_approval");
        assertThat(ran).containsExactly("a");
        api.steer(retry, "cancel");
    }

    @Test
    void anActionThatUyuniHasGivenUpStartsNoMinionNotEvenInARetry() {
        JsonNode batch = finished("fun: 'nightly.action', metadata: {'suma-action-id': 4711}");

        assertThat(Api.outcome(batch)).isEqualTo("failed/not_after");
        var retry = api.post(
                Api.BATCHES + "/" + batch.get("jid").asString() + "/retry",
                Json.fields("calendar: null, credentials: {username: 'admin', eauth: 'file', password: 'any'}"));
        assertThat(refusal(409, retry)).contains("Schedule the action again in Uyuni");
    }

    @ParameterizedTest
    @CsvSource({
        "max_failure, max_failures",
        "maxFailures, max_failures",
        "max-failures, max_failures",
        "max_fail, max_failures",
        "fail_hard, failhard",
        "calender, calendar",
        "aproval, approval",
        "kwargs, kwarg",
        "gate, gates",
        "batch_size, batch",
        "bacth, batch"
    })
    void aNearMissIsRefused(String typed, String meant) {
        String size = meant.equals("batch") ? "batch: null, " : "";

        assertThat(refusal(400, call("client: 'local_async', fun: 'mistyped.call', " + size + "'" + typed + "': 1")))
                .contains(typed + ": is no field", "&quot;" + meant + "&quot;");
        assertThat(salt.callsOf("mistyped.call")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "client",
                "username",
                "password",
                "eauth",
                "token",
                "jid",
                "raw",
                "full_return",
                "expr_form",
                "batch_safe_limit",
                "batch_safe_size",
                "batch_presence_ping_gather_job_timeout",
                "cli",
                "sub",
                "user",
                "listen",
                "verbose",
                "show_jid",
                "progress",
                "yield_pub_data",
                "expect_minions",
                "http_response",
                "match",
                "pillar",
                "saltenv",
                "start_event",
                "key",
                "return",
                "ticket"
            })
    void saltsOwnKeysAndStrangeOnesAreNone(String key) {
        Map<String, Object> call = Json.fields("client: 'local_async', tgt: '*', fun: 'a.b', " + key + ": 1");

        assertThatNoException().isThrownBy(() -> {
            IgnoredKeys.refuseSlips(call);
            IgnoredKeys.refuseSafeguards(call);
        });
    }
}
