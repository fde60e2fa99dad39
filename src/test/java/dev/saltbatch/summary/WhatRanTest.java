package dev.saltbatch.summary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import dev.saltbatch.salt.format.SecretMask;
import dev.saltbatch.upgrade.Schema;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.SmartInitializingSingleton;
import tools.jackson.databind.JsonNode;

/** Reading back what ran and what came back, on real PostgreSQL and a simulated fleet. */
class WhatRanTest {
    private static final String LATER = "batch: 1, not_before: '2999-01-01T00:00:00Z', ";
    private static TestDatabase database;
    private static SimulatedSaltApi salt;
    private static ServiceInJvm service;
    private static Api api;

    @BeforeAll
    static void start() {
        database = TestDatabase.create();
        salt = new SimulatedSaltApi(
                IntStream.rangeClosed(1, 250).mapToObj(number -> "m" + number).toList());
        service = new ServiceInJvm(database, salt.settings("default"));
        api = service.api();
    }

    @AfterAll
    static void stop() {
        service.close();
        salt.close();
    }

    private static String ran(String fields, IntFunction<SimulatedMaster.Work> work) {
        salt.with(master -> master.work = (job, minion) -> work.apply(Integer.parseInt(minion.substring(1))));
        String jid = api.submit("tgt: '*', batch: '100%', batch_delay: 0, " + fields);
        api.finished(jid);
        return jid;
    }

    private static JsonNode read(String jid, String route) {
        return api.get(Api.BATCHES + "/" + jid + route).expect(200);
    }

    /** Every tenth fails for one cause and m7 for another. Minions have different numbers of states, and their own times and pids. */
    private static SimulatedMaster.Work stateRun(int number) {
        String stderr = number == 7
                ? "No space left on device"
                : "2026/12/26 08:00:%02d [emerg] %d#%d: nginx failed on m%d"
                        .formatted(number % 60, number, number, number);
        boolean fails = number % 10 == 0 || number == 7;
        var states = new HashMap<String, Object>();
        states.put(
                "cmd_|-reload_|-nginx -s reload_|-run",
                Json.fields(
                        "__sls__: 'web', __run_num__: 1, comment: 'Command run', duration: %d, start_time: '08:00:%d', result: %s, changes: {pid: %d, retcode: %d, stderr: '%s'}"
                                .formatted(number, number, !fails, number, fails ? 1 : 0, fails ? stderr : "")));
        if (fails) {
            states.put(
                    "test_|-after_|-after_|-nop",
                    Json.fields(
                            "__sls__: 'web', __run_num__: 2, result: false, changes: {}, comment: 'One or more requisite failed: web.reload'"));
        }
        if (number % 20 == 0) {
            states.put(
                    "test_|-extra_|-extra_|-nop",
                    Json.fields("__sls__: 'extra', __run_num__: 0, result: true, changes: {}, comment: 'Fine'"));
        }
        return SimulatedMaster.Work.taking(0, states, fails ? 2 : 0);
    }

    @Test
    void oneCauseIsOneGroupAndCanBeRetriedByItself() {
        String jid = ran("fun: 'state.apply'", WhatRanTest::stateRun);
        JsonNode summary = read(jid, "/summary");

        assertThat(summary.get("results"))
                .extracting(
                        group -> group.get("count") + " " + group.get("state").asString() + " "
                                + group.get("cause").asString("-"))
                .containsExactly(
                        "224 succeeded -",
                        "25 failed reload: ‹time› [emerg] ‹pid›: nginx failed on ‹minion›",
                        "1 failed reload: No space left on device");
        assertThat(summary.get("states"))
                .extracting(state ->
                        state.get("sls").asString() + " " + state.get("id").asString() + " "
                                + state.get("outcome").asString() + " " + state.get("count"))
                .containsExactly(
                        "web reload failed 25", "web reload failed 1", "web reload changed 224", "web after failed 26");
        for (String group : List.of("/results/0", "/states/2")) {
            assertThat(Json.texts(summary.at(group + "/minions"))).hasSize(100).startsWith("m1", "m2", "m3");
            assertThat(summary.at(group + "/truncated").asBoolean()).isTrue();
            String rest = summary.at(group + "/more_minions").asString() + "&limit=200";
            assertThat(Json.texts(api.get(rest + "&cursor="
                                    + api.get(rest).expect(200).get("next").asString())
                            .expect(200)
                            .get("items")))
                    .hasSize(24)
                    .endsWith("m249");
        }
        assertThat(read(
                                jid,
                                "/summary?limit=2&cursor="
                                        + read(jid, "/summary?limit=2")
                                                .get("next")
                                                .asString())
                        .at("/results/0/minions"))
                .isEqualTo(Json.tree("['m7']"));
        assertThat(new Api(api.url(), Api.VIEWER)
                        .get(Api.BATCHES + "/" + jid + "/summary")
                        .body())
                .contains("\"count\":25")
                .doesNotContain("nginx", "reload", "space");

        JsonNode retry = api.post(
                        Api.BATCHES + "/" + jid + "/retry?wait=finished",
                        Json.fields("like: 'm7', comment: 'Disk cleaned'"))
                .expect(202);
        assertThat(retry.get("tgt")).isEqualTo(Json.tree("['m7']"));
        assertThat(read(retry.get("jid").asString(), "/history")
                        .at("/items/0/comment")
                        .asString())
                .isEqualTo("Disk cleaned");

        api.states(jid)
                .keySet()
                .forEach(minion -> database.jdbc()
                        .sql(
                                "UPDATE attempt SET returned = ?, (sealed_return, return_bytes, sealed_outline, digest, outline_digest) = (NULL, NULL, NULL, NULL, NULL) WHERE batch = ? AND minion = ? AND retcode IS NOT NULL")
                        .params(api.minion(jid, minion).path("return").toString(), jid, minion)
                        .update());
        database.jdbc()
                .sql("DELETE FROM flyway_schema_history WHERE version = '10'")
                .update();
        Schema.flyway(Flyway.configure().outOfOrder(true), database.dataSource())
                .migrate();
        assertThat(read(jid, "/summary"))
                .as("of a batch that was stored without digests")
                .isEqualTo(summary);
    }

    @Test
    void equalReturnsAreFoldedAndAValueThatNamesItsMinionIsNot() {
        String jid = ran(
                "fun: 'test.version'",
                number -> SimulatedMaster.Work.taking(
                        0, number > 248 ? "m" + number : number > 60 ? "3008.4" : "3006.9", 0));

        assertThat(read(jid, "/summary").get("results"))
                .extracting(
                        group -> group.get("count") + " " + group.get("return").asString())
                .containsExactly("188 3008.4", "60 3006.9", "1 m249", "1 m250");
    }

    @Test
    void everyRowOfTheCsvHasEveryCell() {
        String jid = ran("tgt: ['m1', 'typo'], fun: 'a.b'", number -> SimulatedMaster.Work.taking(0, "x", 0));

        assertThat(api.with("Accept", "text/csv")
                        .get(Api.BATCHES + "/" + jid + "/results")
                        .body()
                        .replaceAll("\"20[^\"]*\"", "T")
                        .lines()
                        .skip(1))
                .containsExactly(
                        "\"m1\",\"succeeded\",,,0,T,T,\"x\"",
                        "\"typo\",\"down\",\"unknown_minion\",\"The master has no accepted key of this name.\",,,,");
    }

    @Test
    void oneStepsResultsHaveItsReturnsAndAccountForThoseThatDidNotRunIt() {
        salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(
                0,
                job.fun().equals("is.needed") ? minion.equals("m1") : "=" + job.fun() + " " + minion,
                job.fun().equals("a.patch") && minion.equals("m2") ? 1 : 0));
        String jid = api.submit(
                "tgt: ['m1', 'm2', 'm3', 'typo'], batch: 3, batch_delay: 0, steps: [{name: 'patch', fun: 'a.patch'},"
                        + " {fun: 'a.boot', onlyif: {fun: 'is.needed'}}, {name: '1', fun: 'a.undrain', run_on: ['m8', 'm9']}], rescue: [{fun: 'a.mend'}]");
        api.finished(jid);
        String path = Api.BATCHES + "/" + jid + "/results?step=";
        Function<String, List<String>> lines = step -> api.get(path + step)
                .body()
                .lines()
                .map(Json::strict)
                .map(line -> (line.get("id").asString() + " " + Api.outcome(line) + " "
                                + line.path("return").asString(""))
                        .strip())
                .toList();

        assertThat(lines.apply("patch"))
                .isEqualTo(lines.apply("steps.1"))
                .containsExactly(
                        "m1 succeeded =a.patch m1",
                        "m2 failed/job_failed =a.patch m2",
                        "m3 succeeded =a.patch m3",
                        "typo down/unknown_minion");
        assertThat(lines.apply("2"))
                .containsExactly(
                        "m1 succeeded =a.boot m1", "m2 skipped", "m3 skipped/passed_over", "typo down/unknown_minion");
        assertThat(lines.apply("rescue.1")).startsWith("m1 skipped", "m2 succeeded =a.mend m2");
        assertThat(api.with("Accept", "text/csv")
                        .get(path + "1")
                        .body()
                        .replaceAll("\"20[^\"]*\"", "T")
                        .lines())
                .as("a name goes before a number, and each executor has a line")
                .startsWith(
                        "id,state,reason_code,reason,retcode,started_at,finished_at,return,run_on",
                        "\"m1\",\"succeeded\",,,0,T,T,\"'=a.undrain m8\",\"m8\"",
                        "\"m1\",\"succeeded\",,,0,T,T,\"'=a.undrain m9\",\"m9\"");
        assertThat(new Api(api.url(), Api.VIEWER).get(path + "patch").body())
                .contains("job_failed")
                .doesNotContain("=a.patch");
        assertThat(api.get(path + "pacth").expect(400).get("detail").asString())
                .endsWith("Give patch or 1 (a.patch), 2 (a.boot), 1 or 3 (a.undrain), rescue.1 (a.mend).");
    }

    @Test
    void withJudgeRetcodeAFailureThatSaltCallsHandledIsNone() {
        IntFunction<SimulatedMaster.Work> handled = number -> SimulatedMaster.Work.taking(
                0, Map.of("test_|-a_|-a_|-fail", Json.fields("result: false, comment: 'x'")), 0);

        assertThat(Api.outcome(api.batch(ran("tgt: 'm1', fun: 'state.apply'", handled))))
                .isEqualTo("failed/minions_failed");
        assertThat(Api.outcome(api.batch(ran("tgt: 'm1', fun: 'state.apply', judge: 'retcode'", handled))))
                .isEqualTo("succeeded");
    }

    @Test
    void theRequestIsReadBackWithItsSecretsMaskedByThoseWhoMaySeeReturns() {
        String jid = api.submit(
                LATER
                        + "tgt: 'x', steps: [{name: 'deploy', fun: 'state.apply', arg: ['web'], kwarg: {pillar: {version: 2, DB_Password: 'hunter2'}}}, {fun: ['a.b', 'c.d']}]");

        assertThat(read(jid, "/request").at("/steps/0/kwarg/pillar"))
                .isEqualTo(Json.tree("{version: 2, DB_Password: '********'}"));
        assertThat(api.batch(jid).get("steps"))
                .isEqualTo(
                        Json.tree(
                                "[{part: 'steps', step: 1, name: 'deploy', fun: 'state.apply', run_on: null}, {part: 'steps', step: 2, name: null, fun: 'a.b,c.d', run_on: null}]"));
        new Api(api.url(), Api.VIEWER).get(Api.BATCHES + "/" + jid + "/request").expect(403);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            password=two words                   | password=********
            mysql -u a --password=x -e 'go'      | mysql -u a --password=******** -e 'go'
            env API_TOKEN="a b"c SSH_KEY='d e' f | env API_TOKEN=******** SSH_KEY=******** f
            curl http://x/?token=abc             | curl http://x/?token=********
            pillar={db: {secret: x}, n: 1}       | pillar={"db":{"secret":"********"},"n":1}
            [ -f x ] && pass=1 ./run             | [ -f x ] && pass=******** ./run
            git clone https://ada:pw@host/x     | git clone https://ada:********@host/x
            run apiKey=a api-key=b               | run apiKey=******** api-key=********
            keyboard=us {a: 1}                   | keyboard=us {a: 1}
            """)
    void secretsInTextsAreMasked(String argument, String shown) {
        assertThat(SecretMask.over(Map.of("arg", List.of(argument)))).isEqualTo(Map.of("arg", List.of(shown)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            fun: 'state.apply', kwarg: {test: true}                             | true
            fun: 'state.sls', arg: ['a', 'test=True']                           | true
            fun: 'state.apply', arg: ['test=True'], kwarg: {test: false}        | false
            fun: 'state.apply'                                                  | false
            fun: 'cmd.run', kwarg: {test: true}                                 | false
            steps: [{fun: 'state.apply', kwarg: {test: true}}, {fun: 'cmd.run'}] | false
            """)
    void aDryRunIsMarkedAlsoIfAnOlderReleaseStoredIt(String job, boolean dry) {
        String jid = api.submit(LATER + "tgt: 'x', " + job);
        assertThat(api.batch(jid).get("dry_run").asBoolean()).isEqualTo(dry);

        database.jdbc()
                .sql("UPDATE batch SET dry_run = false, spec = NULL WHERE jid = ?")
                .param(jid)
                .update();
        service.bean("oldRequests", SmartInitializingSingleton.class).afterSingletonsInstantiated();
        assertThat(api.batch(jid).get("dry_run").asBoolean()).isEqualTo(dry);
    }

    @Test
    void batchesAreFoundByNameUserTimeAndGlob() {
        Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        String ended = ran(
                "tgt: 'm12', fun: 'found.one', name: 'Kernel (50%)'",
                number -> SimulatedMaster.Work.taking(0, true, 0));
        String waiting = api.submit(LATER + "tgt: ['m12', 'é+1'], fun: 'found.two'");
        Function<String, List<String>> found = query -> api.get(Api.BATCHES + "?fun=found.*&" + query)
                .expect(200)
                .get("items")
                .valueStream()
                .map(batch -> batch.get("jid").asString())
                .toList();

        assertThat(List.of(
                        "minion=m12",
                        "minion=m1[0-2]",
                        "created_by=PORTAL",
                        "since=" + before,
                        "until=" + LocalDate.now(ZoneOffset.UTC),
                        "since=2020-01-01&until=2999-01-01T00:00:00+01:00"))
                .allSatisfy(query -> assertThat(found.apply(query)).containsExactly(waiting, ended));
        assertThat(found.apply("name=NEL%20(50%25")).containsExactly(ended);
        assertThat(found.apply("minion=%C3%A9%2B?")).containsExactly(waiting);
        assertThat(List.of(
                        "minion=m1",
                        "minion=m[9-0]",
                        "minion=%5C*",
                        "created_by=port",
                        "until=" + before,
                        "name=k.rnel"))
                .allSatisfy(query -> assertThat(found.apply(query)).isEmpty());
    }

    @Test
    void aResumeForAnOlderPauseIsRefusedAndCommentsAreInTheHistory() {
        salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(0, true, 0));
        String jid = api.submit("tgt: 'm10*', fun: 'a.b', batch: [1, 1, 5], approve_stages: true, batch_delay: 0");
        String path = Api.BATCHES + "/" + jid;
        var first = Map.of(
                "pause_id",
                api.awaitValue(jid, "/state", "paused").get("pause_id").asString(),
                "comment",
                "Looks good");
        api.post(path + "/resume", first);
        api.awaitValue(jid, "/stage", 3);

        assertThat(api.post(path + "/resume", first).expect(409).get("detail").asString())
                .contains("Stage 2 of 3 has ended");
        api.post(path + "/resume", Map.of("pause_id", "")).expect(409);
        api.send("PATCH", path, Json.fields("batch: 2, comment: 'Slower'"));
        api.post(path + "/cancel", Json.fields("comment: 'Enough'"));
        assertThat(api.finished(jid).at("/counts/succeeded").asInt()).isEqualTo(2);
        assertThat(read(jid, "/history").get("items"))
                .filteredOn(line -> line.hasNonNull("comment"))
                .extracting(line -> line.get("comment").asString())
                .containsExactly("Looks good", "Slower", "Enough");
    }

    @Test
    void mastersSayHowTheyAreConnected() {
        JsonNode master = Patience.until(
                () -> api.get("/api/v1/masters").expect(200).at("/items/0"),
                one -> one.get("connected").asBoolean());

        assertThat(master.get("stream").asString()).isEqualTo("websocket");
        assertThat(master.get("owner").asString()).isNotBlank();
    }
}
