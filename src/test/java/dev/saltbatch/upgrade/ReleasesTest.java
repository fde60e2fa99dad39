package dev.saltbatch.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.backup.Backups;
import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Manual;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.io.File;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What each release stored, every later one opens and finishes; unless it is a backup, and then it runs nothing. */
class ReleasesTest {
    private static final String SECOND_OPERATOR = "second-operator-41d7";

    private final TestDatabase database = TestDatabase.create();
    private final SimulatedSaltApi salt = ReleasedData.fleet();
    private final List<String> starts = new CopyOnWriteArrayList<>();
    private final Map<String, String> jids = new HashMap<>();

    static Stream<Path> dumps() {
        return Stream.of(ReleasedData.DUMPS.toFile().listFiles())
                .filter(file -> file.getName().endsWith(".sql"))
                .map(File::toPath)
                .sorted();
    }

    static Stream<Path> dumpsWithTemplates() {
        return dumps().filter(dump -> !dump.endsWith("0.1.sql"));
    }

    static Stream<Path> dumpsWithRollouts() {
        return dumpsWithTemplates().filter(dump -> !dump.endsWith("0.2.sql"));
    }

    /** They have the first rules, and no fence. */
    static Stream<Path> dumpsUpToSchema8() {
        return dumps().limit(2);
    }

    static Stream<Path> backups() {
        return Manual.filesUnder(ReleasedData.DUMPS.toString()).stream()
                .filter(file -> file.toString().endsWith(".zip"));
    }

    @AfterEach
    void stop() {
        salt.close();
    }

    /** Since the dump, the running batch has reached {@code ran}, by the master's job cache. */
    private void load(Path dump, String... ran) throws SQLException {
        ReleasedData.load(dump, database);
        database.jdbc().sql("SELECT name, jid FROM batch").query(row -> {
            jids.put(row.getString(1), row.getString(2));
        });
        salt.with(master -> {
            var entry = new SimulatedMaster.Entry();
            entry.recorded = new SimulatedMaster.Job(
                    jids.get("running"), List.of(ran[ran.length - 1]), "slow.job", List.of(), Map.of(), null);
            Stream.of(ran).forEach(minion -> entry.results.put(minion, new SimulatedMaster.Result("by " + minion, 0)));
            master.cache.put(jids.get("running"), entry);
            master.work = (job, minion) -> {
                starts.add(job.fun() + " " + minion + job.arg());
                return SimulatedMaster.Work.taking(0, true, 0);
            };
        });
    }

    private void declareNothingLost() {
        database.jdbc().sql("DELETE FROM home").update();
    }

    private ServiceInJvm start(String restored) {
        return new ServiceInJvm(
                database,
                Json.merged(
                        salt.settings("default"),
                        Map.of(
                                "saltbatch.retention",
                                "forever",
                                "saltbatch.restored",
                                restored,
                                "saltbatch.tokens.second.secret",
                                SECOND_OPERATOR,
                                "saltbatch.tokens.second.role",
                                "operator")));
    }

    @ParameterizedTest
    @MethodSource("dumps")
    void aReleasesDatabaseOpensAndItsBatchesFinish(Path dump) throws SQLException {
        load(dump, "m1", "m2");
        declareNothingLost();
        try (var service = start("")) {
            Api api = service.api();
            assertThat(api.batch(jids.get("finished")).at("/metadata/ticket").asString())
                    .isEqualTo("OPS-1");
            assertThat(api.minion(jids.get("finished"), "m4").get("attempts").findValuesAsString("return"))
                    .containsExactly("by m4", "by m4");
            api.steer(jids.get("paused"), "resume");
            api.steer(jids.get("scheduled"), "cancel");

            assertThat(Stream.of("running", "paused", "scheduled")
                            .map(name -> Api.outcome(api.finished(jids.get(name)))))
                    .containsExactly("succeeded", "succeeded", "cancelled/cancelled");
            assertThat(api.batch(jids.get("paused")).get("window").asInt()).isEqualTo(2);
            api.finished(api.steer(jids.get("finished"), "retry")
                    .expect(202)
                    .get("jid")
                    .asString());
            assertThat(starts)
                    .containsExactlyInAnyOrder(
                            "slow.job m3[argument]",
                            "slow.job m4[argument]",
                            "bad.job m4[argument]",
                            "first.step m2[]",
                            "first.step m3[]",
                            "first.step m4[]",
                            "second.step m2[]",
                            "second.step m3[]",
                            "second.step m4[]");
        }
    }

    @ParameterizedTest
    @MethodSource("dumpsUpToSchema8")
    void anUnfinishedBatchEndsByItsOwnRulesAndItsRetryByTodays(Path dump) throws SQLException {
        load(dump, "m1", "m2");
        declareNothingLost();
        salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(0, false, 0));

        try (var service = start("")) {
            Api api = service.api();
            String jid = jids.get("paused");
            api.steer(jid, "resume");
            assertThat(Api.outcome(api.finished(jid))).isEqualTo("succeeded");

            String retry = api.post(Api.BATCHES + "/" + jid + "/retry", Json.fields("states: ['succeeded']"))
                    .expect(202)
                    .get("jid")
                    .asString();
            api.awaitOutcome(retry, "m1", "failed/returned_false");
        }
    }

    @ParameterizedTest
    @MethodSource("dumpsWithTemplates")
    void aReleasesTemplatesCalendarsAndWaitingApprovalsOpen(Path dump) throws SQLException {
        load(dump, "m1", "m2");
        declareNothingLost();
        try (var service = start("")) {
            Api api = service.api();
            new Api(api.url(), SECOND_OPERATOR)
                    .steer(jids.get("delegated"), "approve")
                    .expect(200);

            assertThat(Api.outcome(api.finished(jids.get("delegated")))).isEqualTo("succeeded");
            assertThat(starts)
                    .containsSubsequence("pool.drain m3[m1]", "pkg.patch m1[7]", "pool.enable m3[m1]")
                    .doesNotHaveDuplicates();
            assertThat(api.get("/api/v1/schedules/monthly")
                            .expect(200)
                            .at("/parameters/version")
                            .asInt())
                    .isOne();
            api.post("/api/v1/templates/patch/preview", Json.fields("parameters: {version: 8}"))
                    .expect(200);
            api.send("DELETE", "/api/v1/calendars/nights", null).expect(409);
            api.steer(jids.get("nightly"), "cancel");
            assertThat(Api.outcome(api.finished(jids.get("nightly")))).isEqualTo("cancelled/cancelled");
        }
    }

    @ParameterizedTest
    @MethodSource("dumpsWithRollouts")
    void aReleasesPoolsAndRolloutsOpenAndItsNextPhaseRuns(Path dump) throws SQLException {
        load(dump, "m1", "m2");
        declareNothingLost();

        try (var service = start("")) {
            Api api = service.api();
            String phased = rolloutNamed(api, "phased").get("id").asString();
            new Api(api.url(), SECOND_OPERATOR)
                    .post(Api.ROLLOUTS + "/" + phased + "/approve", Map.of())
                    .expect(200);

            assertThat(api.ended(phased).get("state").asString()).isEqualTo("succeeded");
            assertThat(starts).containsOnlyOnce("app.deploy m1[]").doesNotContain("schema.migrate m1[]");
            assertThat(rolloutNamed(api, "undone").at("/counts/rolled_back").asInt())
                    .isOne();
            assertThat(api.get("/api/v1/pools/cluster")
                            .expect(200)
                            .get("members")
                            .findValuesAsString("id"))
                    .containsExactly("m3", "m4");
            assertThat(api.get("/api/v1/masters/default/freezes").body()).contains("Audit");
        }
    }

    private static JsonNode rolloutNamed(Api api, String name) {
        return api.get(Api.ROLLOUTS + "?name=" + name).expect(200).at("/items/0");
    }

    @ParameterizedTest
    @MethodSource("backups")
    void aReleasesBackupIsRestoredWholeAndRunsNothing(Path backup) {
        Backups.run(Backups.Action.RESTORE, backup.toAbsolutePath(), List.of(), database.arguments());

        try (var service = start("")) {
            Api api = service.api();
            String finished = rolloutNamed(api, "finished").get("id").asString();

            assertThat(api.minion(finished, "m4").get("attempts").findValuesAsString("return"))
                    .containsExactly("by m4", "by m4");
            assertThat(Stream.of("paused", "scheduled", "delegated", "phased")
                            .map(name -> rolloutNamed(api, name).get("id").asString()))
                    .allMatch(id -> api.ended(id).get("state").asString().equals("failed"));
            assertThat(rolloutNamed(api, "undone").get("state").asString()).isEqualTo("rolled_back");
            assertThat(api.get("/api/v1/export").expect(200).findValuesAsString("kind"))
                    .containsExactlyInAnyOrder("calendar", "template", "schedule", "pool");
            assertThat(Stream.of("first.step", "late.job", "pkg.patch", "app.deploy")
                            .flatMap(fun -> salt.callsOf(fun).stream()))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"dump", "files, with a label", "files, and nobody says so"})
    void aRestoredDatabaseRunsNoJobASecondTime(String backup) throws SQLException {
        load(dumps().findFirst().orElseThrow(), "m1", "m2", "m3");
        if (backup.startsWith("files")) {
            database.jdbc()
                    .sql(
                            "UPDATE home SET place = system_identifier || '/' || 'batch'::regclass::oid FROM pg_control_system()")
                    .update();
        }
        String running = jids.get("running");
        try (var service = start(backup.endsWith("label") ? "today" : "")) {
            Api api = service.api();

            assertThat(Api.outcome(api.finished(running))).isEqualTo("failed/restored");
            assertThat(api.states(running))
                    .isEqualTo(Json.fields("m1: 'succeeded', m2: 'succeeded', m3: 'succeeded', m4: 'timed_out'"));
            assertThat(api.minion(running, "m3").get("return").asString()).isEqualTo("by m3");
            api.steer(running, "retry").expect(409);
            if (!backup.endsWith("so")) {
                assertThat(Stream.of("paused", "scheduled"))
                        .allMatch(name ->
                                Api.outcome(api.finished(jids.get(name))).equals("failed/restored"));
            }
            assertThat(starts).isEmpty();
            jids.put("later", api.submit("tgt: '*', fun: 'a.b', batch: 1, not_before: '2999-01-01T00:00:00Z'"));
        }
        if (backup.endsWith("label")) {
            try (var service = start("today")) {
                service.api().steer(jids.get("later"), "cancel");
                assertThat(Api.outcome(service.api().finished(jids.get("later"))))
                        .isEqualTo("cancelled/cancelled");
            }
        }
    }
}
