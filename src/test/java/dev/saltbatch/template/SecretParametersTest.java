package dev.saltbatch.template;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.salt.format.SecretMask;
import dev.saltbatch.schedule.ScheduleFirings;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Where the value of a secret parameter goes, and where it does not. */
class SecretParametersTest {
    private static final String SECRET = "hunter2-xyz";
    private static final TestDatabase DATABASE = TestDatabase.create();

    @AutoClose
    private static SimulatedSaltApi salt;

    @AutoClose
    private static ServiceInJvm service;

    private static Api api;

    @BeforeAll
    static void start() {
        salt = new SimulatedSaltApi(List.of("private-db1", "web1"));
        salt.with(master -> master.work = (job, minion) -> {
            String command = job.fun().equals("old.settings")
                    ? "-password = " + SECRET
                    : job.arg().toString();
            var state = Map.of(
                    "result", false, "comment", "Ran " + command, "changes", Map.of("stderr", "Denied: " + command));
            return SimulatedMaster.Work.taking(
                    0, job.isStateRun() ? Map.of("cmd_|-a_|-" + command + "_|-run", state) : command, 0);
        });
        service = new ServiceInJvm(
                DATABASE,
                Json.merged(
                        salt.settings("default"),
                        Map.of("saltbatch.tokens.bob.secret", "bob", "saltbatch.tokens.bob.role", "operator")));
        api = service.api();
    }

    private static Http.Answer put(String path, String fields) {
        return api.send("PUT", "/api/v1/" + path, Json.fields(fields));
    }

    private static String read(String jid, String... parts) {
        return Stream.of(parts)
                .map(part -> api.get(Api.BATCHES + "/" + jid + part).body())
                .collect(Collectors.joining());
    }

    @Test
    void onlyItsOwnTextIsMaskedAndNoReturnHoldsIt() {
        put("templates/db", """
                parameters: {user: {enum: ['ada']}, word: {type: 'string', pattern: '[a-z0-9-]+', secret: true}},
                request: {tgt: 'web1', batch: 1, fun: 'state.single', arg: ['login ${params.user}:${params.word} && echo ${params.word}'],
                          rollback: [{fun: 'cmd.run', arg: ['logout ${params.word} now']}]}""").expect(200);
        String first = api.post(
                        "/api/v1/templates/db/launch", Json.fields("parameters: {user: 'ada', word: '" + SECRET + "'}"))
                .expect(202)
                .get("jid")
                .asString();
        api.ended(first);
        String retry = api.steer(first, "retry").expect(202).get("jid").asString();
        api.ended(first);
        String rollback = api.steer(first, "rollback").expect(202).get("jid").asString();
        api.ended(first);

        Map.of(
                        first,
                        "login ada:******** && echo ********",
                        retry,
                        "login ada:******** && echo ********",
                        rollback,
                        "logout ******** now")
                .forEach((jid, shown) -> {
                    for (String part : List.of("/request", "/results", "/summary", "/minions/web1")) {
                        assertThat(read(jid, part)).as(part).contains(shown).doesNotContain(SECRET);
                    }
                });
        assertThat(api.get("/api/v1/minions/web1/history").body())
                .contains("Ran [login ada:********")
                .doesNotContain(SECRET);
        assertThat(salt.callsOf("cmd.run").toString()).contains("logout " + SECRET + " now");
        String shownRequest = api.get(Api.BATCHES + "/" + first + "/request").body();
        assertThat(api.send("PUT", "/api/v1/templates/copy", "{\"request\": " + shownRequest + "}")
                        .expect(400)
                        .toString())
                .contains("Put its value back");
    }

    @Test
    void aRollbackDoesNotStoreTheSecretOfTheStepsThatItUndoes() {
        put("templates/undone", """
                parameters: {word: {type: 'string', secret: true}},
                request: {tgt: 'web1', batch: 1, fun: 'a.b', kwarg: {with: '${params.word}'}, rollback: [{fun: 'old.settings'}]}""").expect(200);
        String first = api.post("/api/v1/templates/undone/launch", Json.fields("parameters: {word: '" + SECRET + "'}"))
                .expect(202)
                .get("jid")
                .asString();
        api.ended(first);

        String rollback = api.steer(first, "rollback").expect(202).get("jid").asString();
        api.ended(first);

        assertThat(api.minion(rollback, "web1").get("return").asString()).isEqualTo("-password = ********");
    }

    @Test
    void aLaunchDoesNotStoreTheSecretThatItReplaces() {
        put(
                        "templates/rotated",
                        "parameters: {word: {type: 'string', secret: true}}, request: {tgt: 'web1', batch: 1, fun: 'old.settings', kwarg: {with: '${params.word}'}}")
                .expect(200);

        List<String> returns = Stream.of(SECRET, "ssw", "the-next-one")
                .map(word -> api.post(
                                "/api/v1/templates/rotated/launch?wait=finished",
                                Json.fields("parameters: {word: '" + word + "'}"))
                        .expect(202)
                        .get("jid")
                        .asString())
                .map(jid -> api.minion(jid, "web1").get("return").asString())
                .toList();

        assertThat(returns)
                .containsExactly("-password = ********", "-pa********ord = ********", "-password = ********");
    }

    @Test
    void aLauncherCannotHideTheTemplatesCommandByChoosingItAsTheSecret() {
        put("templates/choice", """
                parameters: {word: {type: 'string', pattern: '[a-z]+', secret: true}},
                request: {tgt: 'web1', batch: 1, approval: true, fun: 'a.b', arg: ['login ${params.word}; reboot'], kwarg: {password: 'hunter2'}}""").expect(200);
        String jid = api.post("/api/v1/templates/choice/launch", Json.fields("parameters: {word: 'reboot'}"))
                .expect(202)
                .get("jid")
                .asString();
        api.awaitValue(jid, "/reason_code", "awaiting_approval");

        assertThat(api.signedIn("bob")
                        .get("/batches/" + jid + "/confirm/approve")
                        .body())
                .contains("login ********; reboot")
                .doesNotContain("********; ********", "hunter2");
    }

    @Test
    void theApproverReadsWhatWillRunAlsoWithAStepForEachMinion() {
        String jid = api.submit("""
                tgt: '*', batch: 1, approval: true, from_step: {'private-db1': 2, web1: 1},
                steps: [{fun: 'cmd.run', arg: ['true; pass=halt-all; $pass']}, {fun: 'cmd.run', run_on: 'web1', arg: ['echo ok; pass=$(hostname)']}]""");
        api.awaitValue(jid, "/reason_code", "awaiting_approval");

        JsonNode preview = api.get(Api.BATCHES + "/" + jid + "/preview").expect(200);

        assertThat(preview.at("/minion_steps/0/id").asString()).isEqualTo("private-db1");
        assertThat(preview.at("/minion_steps/0/steps"))
                .singleElement()
                .asString()
                .contains("pass=$(hostname)");
        assertThat(read(jid, "/request")).contains("\"private-db1\":2", "pass=halt-all; $pass", "pass=$(hostname)");
        assertThat(api.signedIn("bob")
                        .get("/batches/" + jid + "/confirm/approve")
                        .body())
                .contains("pass=halt-all; $pass", "pass=$(hostname)")
                .doesNotContain(SecretMask.MASK);
    }

    private static void putTemplate(String name, boolean secret, String place) {
        put(
                        "templates/" + name,
                        "parameters: {word: {type: 'string', secret: " + secret
                                + "}}, request: {tgt: 'web1', batch: 1, fun: 'a.b', " + place
                                + ": {with: '${params.word}'}}")
                .expect(200);
    }

    private static JsonNode putSchedule(String name, String template, String word) {
        return put(
                        "schedules/" + name,
                        "template: '" + template + "', cron: '0 0 1 1 *', zone: 'UTC', parameters: {word: '" + word
                                + "'}")
                .expect(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"recorded", "released"})
    void whatAScheduleStoredAsASecretStaysOne(String name) {
        putTemplate(name, true, "kwarg");
        putSchedule(name, name, SECRET);
        DATABASE.jdbc()
                .sql("UPDATE schedule SET secrets = NULL WHERE name = 'released'")
                .update();
        String path = "/api/v1/schedules/" + name;

        putTemplate(name, false, "kwarg");
        assertThat(api.get(path).body()).contains(SecretMask.MASK).doesNotContain(SECRET);
        putTemplate(name + "-other", false, "kwarg");
        JsonNode moved = putSchedule(name, name + "-other", SecretMask.MASK);
        assertThat(moved.at("/parameters/word").asString()).isEqualTo(SecretMask.MASK);

        service.bean(ScheduleFirings.class)
                .fire(Instant.parse(moved.at("/next/0").asString()));
        String run = api.get(path).json().at("/history/0/batch").asString();
        api.finished(run);
        assertThat(read(run, "/request")).contains(SecretMask.MASK).doesNotContain(SECRET);
        assertThat(salt.callsOf("a.b"))
                .filteredOn(call -> call.get("jid").asString().equals(run))
                .singleElement()
                .asString()
                .contains(SECRET);

        putTemplate(name + "-other", false, "metadata");
        assertThat(api.get(path).json().get("warning").asString()).contains("it was stored as a secret");
        assertThat(putSchedule(name, name + "-other", "open")
                        .at("/parameters/word")
                        .asString())
                .isEqualTo("open");
    }

    @Test
    void aMaskedDefaultIsNotShownByTakingSecretOff() {
        String template =
                "parameters: {word: {type: 'string', secret: %s, default: '%s'}}, request: {tgt: 'web1', batch: 1, fun: 'a.b', kwarg: {with: '${params.word}'}}";
        put("templates/default", template.formatted(true, SECRET)).expect(200);

        assertThat(put("templates/default", template.formatted(false, SecretMask.MASK))
                        .expect(400)
                        .toString())
                .contains("parameters.word.default: it was stored as a secret")
                .doesNotContain(SECRET);
    }
}
