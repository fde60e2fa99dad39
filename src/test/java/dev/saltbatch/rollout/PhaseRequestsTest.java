package dev.saltbatch.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.schedule.ScheduleFirings;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What may be asked with phases and masters, by whom, and together with what. */
class PhaseRequestsTest extends TwoRegions {
    private static final String STATES = QUICK
            + "masters: ['eu', 'us'], fun: 'state.apply', phases: [{name: 'migrate', master: 'eu', tgt: 'db*', subset: 1, arg: ['schema']}, {name: 'app', tgt: 'web*', arg: ['app']}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            masters: ['eu', 'mars']                                     | masters[1]            | "mars" is not set up
            masters: ['eu', 'us', 'eu']                                 | masters[2]            | "eu" is named twice
            masters: []                                                 | masters               | 1 to 100 names
            masters: null                                               | masters               | is empty
            masters: ['eu'], master: 'us'                               | master                | does not go with masters
            master: 'eu', masters_at_once: 2                            | masters_at_once       | no effect without masters
            masters: ['eu'], masters_at_once: 0                         | masters_at_once       | from 1 to 100
            masters: ['eu'], on_failure: 'rollback'                     | on_failure            | needs the steps that undo
            masters: ['eu'], phases: [{name: 'a', master: 'us'}]        | masters               | each of the phases names its own master
            master: 'eu', phases: []                                    | phases                | 1 to 100 requests
            master: 'eu', phases: ['a']                                 | phases[0]             | is not a phase
            master: 'eu', phases: [{name: 'a'}, {}]                     | phases[1].name        | is missing
            master: 'eu', phases: [{name: 'a'}, {name: 'a'}]            | phases[1].name        | "a" is also an earlier phase's
            master: 'eu', phases: [{name: 'a'}, {name: 'b', bach: 1}]   | phases[1].bach        | Did you mean "batch"? This is in phase "b".
            master: 'eu', phases: [{name: 'a'}, {name: 'b', batch: 0}]  | phases[1].batch       | This is in phase "b".
            master: 'eu', phases: [{name: 'a', master: 'mars'}]         | phases[0].master      | "mars" is not set up
            master: 'eu', phases: [{name: 'a', calendar: 'never'}]      | phases[0].calendar    | This is in phase "a".
            master: 'eu', phases: [{name: 'a', steps: [{fun: 'x'}]}]    | phases[0].steps[0].fun | is not a Salt function
            master: 'eu', phases: [{name: 'a', max_failures: null}]     | phases[0].max_failures | is empty
            master: 'eu', phases: [{name: 'a', dry_run: true}]          | phases[0].dry_run     | Give it beside phases
            master: 'eu', phases: [{name: 'a', phases: []}]             | phases[0].phases      | belongs to the whole request
            master: 'eu', phases: [{name: 'a', subset: 1, wait_for_down: 5}] | phases[0].wait_for_down | does not go with subset
            master: 'eu', order: 'given', phases: [{name: 'a'}]         | order                 | This is in phase "a".
            master: 'eu', dry_run: true, phases: [{name: 'a'}]          | dry_run               | leaves none of the phases
            master: 'eu', phases: [{name: 'a', fun: 'state.apply', arg: ['test=True']}, {name: 'b'}] | dry_run | Phase a has test=True, but phase b would run for real
        master: 'eu', fun: 'state.apply', kwarg: {test: true}, phases: [{name: 'a', kwarg: {mods: 'x'}}] | phases[0].kwarg | phase a would run for real
            """)
    void aMistakeIsRefusedWithItsPlaceBeforeAnythingIsStored(String fields, String field, String problem) {
        int stored = database.count("rollout");
        for (String route : List.of("", "/preview")) {
            JsonNode refusal = api.post(
                            Api.ROLLOUTS + route, Json.fields(QUICK + "tgt: '*', fun: 'app.deploy', " + fields))
                    .expect(400);
            assertThat(refusal.get("field").asString()).isEqualTo(field);
            assertThat(refusal.get("detail").asString()).contains(problem);
        }
        assertThat(database.count("rollout")).isEqualTo(stored);
    }

    @Test
    void aHundredPhasesRunInTheirOrderAndMoreAreRefused() {
        IntFunction<String> phases = count -> IntStream.range(0, count)
                .mapToObj(at -> "{name: 'p" + at + "', fun: 'app.f" + at + "'}")
                .collect(Collectors.joining(", ", QUICK + "master: 'eu', tgt: 'lb1', phases: [", "]"));

        assertThat(api.post(Api.ROLLOUTS, Json.fields(phases.apply(101)))
                        .expect(400)
                        .get("detail")
                        .asString())
                .contains("1 to 100");
        assertThat(Api.outcome(api.ended(submit(phases.apply(100))))).isEqualTo("succeeded");
        assertThat(RAN)
                .isEqualTo(IntStream.range(0, 100)
                        .mapToObj(at -> "eu lb1 app.f" + at)
                        .toList());
        String masters = IntStream.range(0, 41)
                .mapToObj(at -> "'m" + at + "'")
                .collect(Collectors.joining(", ", "masters: [", "]"));
        assertThat(api.post(Api.ROLLOUTS, Json.fields(phases.apply(100).replace("master: 'eu'", masters)))
                        .expect(400)
                        .get("detail")
                        .asString())
                .contains("more than 4000 batches");
    }

    @Test
    void theRoutesOfBatchesRefuseThemAndAKeyStartsOneRollout() {
        Map<String, Object> release = Json.fields(RELEASE + "metadata: {ticket: 'OPS-7'}");
        for (String route : List.of("", "/preview")) {
            assertThat(api.post(Api.BATCHES + route, release)
                            .expect(400)
                            .get("detail")
                            .asString())
                    .contains("/api/v1/rollouts");
        }
        Http keyed = api.with("Idempotency-Key", "build-7");

        assertThat(keyed.post(Api.ROLLOUTS + "?wait=finished", release)
                        .expect(202)
                        .get("id"))
                .isEqualTo(keyed.post(Api.ROLLOUTS, release).expect(202).get("id"));
        keyed.post(Api.ROLLOUTS, Json.fields(RELEASE.replace("lb*", "lb1") + "metadata: {ticket: 'OPS-7'}"))
                .expect(422);
        assertThat(RAN).isEqualTo(ALL_OF_IT);
    }

    @Test
    void whoeverAsksNeedsTheRightsForEveryPhaseAndMaster() {
        BROKEN.add("eu web1 app.deploy");
        String id = submit(RELEASE);
        api.ended(id);

        for (Api limited : List.of(as("europe"), as("apps"))) {
            for (String route : List.of("", "/preview")) {
                limited.post(Api.ROLLOUTS + route, Json.fields(RELEASE + "approval: true"))
                        .expect(403);
            }
            for (String route : List.of(Api.ROLLOUTS, Api.BATCHES)) {
                limited.post(route + "/" + id + "/retry", null).expect(403);
                limited.post(route + "/" + id + "/rollback", null).expect(403);
            }
            limited.get(Api.ROLLOUTS + "/" + id + "/request").expect(403);
        }
        assertThat(RAN).hasSize(2);
    }

    @Test
    void theRightsToOneBatchPauseTheWholeButLetNothingGoOn() {
        SLOW.add("eu db1 db.migrate");
        String id = submit(RELEASE);
        awaitJob("eu db1 db.migrate");
        Api europe = as("europe");

        europe.steer(id, "pause").expect(200);

        europe.steer(id, "resume").expect(403);
        europe.post(Api.BATCHES + "/" + id + "/change", Json.fields("max_failures: 9"))
                .expect(403);
        tell(api, id, "cancel", "");
        finish("eu db1 db.migrate");
        api.ended(id);
    }

    @Test
    void aPhaseThatIsLeftOutNeedsItsRightsToo() {
        String dryRun = QUICK
                + "master: 'eu', dry_run: true, tgt: 'lb1', phases: [{name: 'a', fun: 'state.apply'}, {name: 'b', master: 'us', fun: 'a.b'}]";
        String id = submit(dryRun);
        api.ended(id);

        as("europe").post(Api.ROLLOUTS, Json.fields(dryRun)).expect(403);
        as("europe").get(Api.ROLLOUTS + "/" + id + "/request").expect(403);
    }

    @Test
    void aStagesPauseShowsNoSecretWhereNoSecondPersonIsNeeded() {
        String id = submit(
                "master: 'eu', tgt: 'web*', batch: [1, 1], approve_stages: true, phases: [{name: 'a', fun: 'cmd.run', arg: ['mysql --password=hunter2']}]");
        api.awaitRollout(id, "/reason_code", "awaiting_approval");

        assertThat(ada.get(Api.ROLLOUTS + "/" + id + "/request").expect(200).toString())
                .contains("********")
                .doesNotContain("hunter2");
        tell(api, id, "cancel", "");
        api.ended(id);
    }

    @Test
    void noRetryGoesOnToAMasterThatANewerLaunchHasReached() {
        api.send(
                        "PUT",
                        ROOT + "/templates/versions",
                        Json.fields(
                                "parameters: {v: {type: 'integer'}, on: {type: 'array', items: {enum: ['eu', 'us']}}}, request: {"
                                        + QUICK
                                        + "masters: '${params.on}', tgt: 'lb1', fun: 'app.deploy', arg: ['${params.v}']}"))
                .expect(200);
        UnaryOperator<String> launch = values -> api.post(
                        ROOT + "/templates/versions/launch?wait=finished", Json.fields("parameters: {" + values + "}"))
                .expect(202)
                .get("id")
                .asString();
        BROKEN.add("eu lb1 app.deploy");
        String older = launch.apply("v: 1, on: ['eu', 'us']");
        String newer = launch.apply("v: 2, on: ['us']");

        assertThat(tell(api, older, "retry", "").expect(409).get("detail").asString())
                .contains(newer, "lb1");
    }

    @Test
    void aPhaseThatADryRunLeavesOutReachesNoMachineThatItHasNotTested() {
        BROKEN.add("eu web1 state.apply");
        SALT.get("eu").with(master -> master.kill(master.add("web3")));
        String id = submit(
                QUICK
                        + "lost_after: 5, master: 'eu', tgt: 'web*', dry_run: true, phases: [{name: 'stop', fun: 'app.stop'}, {name: 'deploy', fun: 'state.apply'}]");
        api.ended(id);
        assertThat(tell(api, id, "for-real", "").expect(409).get("detail").asString())
                .contains("has not tested web2", "phase stop");
        BROKEN.clear();
        after(id, "retry", "");
        setUp("eu", "web3", true);
        RAN.clear();

        tell(api, id, "for-real?wait=finished", "").expect(202);

        assertThat(RAN)
                .containsExactly("eu web1 app.stop", "eu web2 app.stop", "eu web1 state.apply", "eu web2 state.apply");
    }

    @Test
    void thePreviewHasEveryPhaseAndTheTimeOfTheWhole() {
        String watched = RELEASE.replace("name: 'app',", "name: 'watched', wait_after: 600,")
                .replace("name: 'release',", "name: 'timed',");
        JsonNode inTurn = api.post(Api.ROLLOUTS + "/preview", Json.fields(watched + "masters_at_once: 1"))
                .expect(200);
        JsonNode together = api.post(
                        Api.ROLLOUTS + "/preview", Json.fields(watched.replace("lb*", "gone*") + "masters_at_once: 2"))
                .expect(200);

        assertThat(inTurn.get("phases")
                        .valueStream()
                        .map(phase -> words(phase, "name", "master", "has_rollback") + phase.get("order")))
                .containsExactly(
                        "migrate eu true[\"db1\"]",
                        "watched eu true[\"web1\",\"web2\"]",
                        "reload eu false[\"lb1\"]",
                        "watched us true[\"web1\",\"web2\"]",
                        "reload us false[\"lb1\"]");
        assertThat(inTurn.get("expected_seconds").asDouble()).isBetween(1200.0, 1260.0);
        assertThat(together.get("expected_seconds").asDouble()).isBetween(600.0, 660.0);
        assertThat(together.get("notes").toString()).contains("The rollout would stop at phase reload on master us.");
        assertThat(RAN).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void limitToPassesOverThePhasesThatItLeavesEmptyAndNoMistypedNameGoesUnseen(boolean approval) {
        String id = submit(RELEASE + "limit_to: ['web2', 'wbe1'], approval: " + approval);
        if (approval) {
            api.awaitRollout(id, "/reason_code", "awaiting_approval");
            assertThat(ada.get(Api.ROLLOUTS + "/" + id + "/preview")
                            .expect(200)
                            .get("notes")
                            .toString())
                    .contains("wbe1 is named in limit_to");
            assertThat(RAN).isEmpty();
            tell(ada, id, "approve", "");
        }
        JsonNode rollout = api.ended(id);

        assertThat(RAN).containsExactly("eu web2 app.deploy", "us web2 app.deploy");
        assertThat(Api.outcome(rollout) + " " + rollout.get("reason").asString())
                .startsWith("partial/not_in_target")
                .endsWith("wbe1.");
        assertThat(rollout.get("phases").findValuesAsString("state"))
                .containsExactly("skipped", "succeeded", "skipped", "succeeded", "skipped");
        assertThat(Api.outcome(api.ended(submit(RELEASE.replace("db*", "typo*") + "limit_to: ['web2']"))))
                .isEqualTo("failed/no_match");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            , {name: 'reload', tgt: 'lb*', fun: 'lb.reload'}], dry_run: true | 2
            ], kwarg: {test: true}                                           | 0
            """)
    void aDryRunChangesNothingAndIsRepeatedForRealOnTheMinionsThatItTested(String rest, int reloads) {
        SALT.values().forEach(salt -> salt.calls.clear());
        JsonNode dry = api.ended(submit(STATES + rest));
        Supplier<List<Boolean>> tests = () -> SALT.values().stream()
                .flatMap(salt -> salt.callsOf("state.apply").stream())
                .map(call -> call.toString().contains("\"test\":true"))
                .toList();

        assertThat(words(dry, "state", "dry_run")).isEqualTo("succeeded true");
        assertThat(tests.get()).hasSize(5).containsOnly(true);
        assertThat(RAN).hasSize(5);
        List<String> tested = List.copyOf(RAN);
        RAN.clear();
        SALT.values().forEach(salt -> {
            salt.calls.clear();
            salt.with(master -> List.of("db0", "web0").forEach(master::add));
        });

        JsonNode real = tell(api, dry.get("id").asString(), "for-real?wait=finished", "")
                .expect(202);
        assertThat(words(real, "state", "dry_run")).isEqualTo("succeeded false");
        assertThat(tests.get()).hasSize(5).containsOnly(false);
        assertThat(RAN).hasSize(5 + reloads).containsSubsequence(tested);
        assertThat(tell(ada, dry.get("id").asString(), "for-real", "")
                        .expect(200)
                        .get("id"))
                .isEqualTo(real.get("id"));
    }

    @Test
    void aLauncherLaunchesATemplateWithPhasesAndItsSecretsStayHiddenInEveryPhase() {
        api.send("PUT", ROOT + "/templates/release", Json.fields("""
                parameters: {key: {type: 'string', secret: true}, tier: {enum: ['web', 'lb']}, regions: {type: 'array', items: {enum: ['eu', 'us']}, default: ['eu']}},
                request: {batch: 2, batch_delay: 0, masters: '${params.regions}', phases: [
                  {name: 'first', tgt: 'db1', fun: 'db.migrate', arg: ['hunter2-again']},
                  {name: 'second', tgt: '${params.tier}*', fun: 'app.deploy', kwarg: {value: '${params.key}'}, rollback: [{fun: 'app.undo', kwarg: {value: '${params.key}'}}]}]}
                """)).expect(200);
        Map<String, Object> values = Json.fields("parameters: {key: 'hunter2', tier: 'lb', regions: ['us', 'eu']}");

        assertThat(as("oncall")
                        .post(ROOT + "/templates/release/preview", values)
                        .expect(200)
                        .get("phases"))
                .hasSize(4);
        JsonNode rollout = as("oncall")
                .post(ROOT + "/templates/release/launch?wait=finished", values)
                .expect(202);
        String id = rollout.get("id").asString();
        assertThat(RAN)
                .containsExactly("us db1 db.migrate", "us lb1 app.deploy", "eu db1 db.migrate", "eu lb1 app.deploy");
        assertThat(SALT.get("us").callsOf("app.deploy").toString()).contains("hunter2");

        String newer = api.post(
                        ROOT + "/templates/release/launch?wait=finished",
                        Json.fields("parameters: {key: 'another', tier: 'lb'}"))
                .expect(202)
                .get("id")
                .asString();
        assertThat(tell(api, id, "rollback", "").expect(409).get("detail").asString())
                .contains(newer);
        after(newer, "rollback", "");
        assertThat(after(id, "rollback", "")).isEqualTo("rolled_back/rolled_back");

        assertThat(api.get(Api.ROLLOUTS + "/" + id + "/request")
                        .expect(200)
                        .at("/phases/1/kwarg/value")
                        .asString())
                .isEqualTo("********");
        for (JsonNode batch : api.rollout(id).get("batches")) {
            String path = Api.BATCHES + "/" + batch.get("jid").asString();
            assertThat(api.get(path + "/results").body()).contains("********").doesNotContain("hunter2");
            assertThat(api.get(path + "/request").body().replace("hunter2-again", ""))
                    .doesNotContain("hunter2");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {name: 'a', fun: '${params.x}'}            | request.phases[0].fun
            {name: '${params.x}'}                      | request.phases[0].name
            {name: 'a', approval: '${params.x}'}       | request.phases[0].approval
            {name: 'a', ignore_pools: true}            | request.ignore_pools
            {name: 'a'}, {name: 'b', batch: 0}         | request.phases[1].batch
            """)
    void aTemplateIsCheckedInEachPhase(String phases, String field) {
        String template =
                "parameters: {x: {enum: ['a.b']}}, request: {master: 'eu', batch: 1, tgt: '*', fun: 'a.b', phases: ["
                        + phases + "]}";

        assertThat(api.send("PUT", ROOT + "/templates/wrong", Json.fields(template))
                        .expect(400)
                        .get("field")
                        .asString())
                .isEqualTo(field);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        masters | type: 'array', items: {type: 'string', pattern: '^[a-z]{2}$'}
        master  | type: 'string', pattern: '^[a-z]{2}$'
        """)
    void aTemplateMayLeaveItsMastersToTheLaunchWhereNoneIsCalledDefault(String field, String schema) {
        api.send(
                        "PUT",
                        ROOT + "/templates/anywhere",
                        Json.fields("parameters: {where: {" + schema + "}}, request: {" + QUICK + field
                                + ": '${params.where}', tgt: 'lb1', fun: 'a.b'}"))
                .expect(200);

        api.post(
                        ROOT + "/templates/anywhere/launch?wait=finished",
                        Map.of("parameters", Map.of("where", field.equals("master") ? "us" : List.of("us"))))
                .expect(202);

        assertThat(RAN).containsExactly("us lb1 a.b");
    }

    @Test
    void aNewerLaunchStopsARolloutThatIsCatchingUp() {
        api.send(
                        "PUT",
                        ROOT + "/templates/patient",
                        Json.fields("request: {" + QUICK + "lost_after: 5, master: 'eu', wait_for_down: 600, phases: ["
                                + APP + ", " + RELOAD + "]}"))
                .expect(200);
        Supplier<String> launch = () -> api.post(ROOT + "/templates/patient/launch", null)
                .expect(202)
                .get("id")
                .asString();
        setUp("eu", "web2", false);
        SLOW.add("eu web2 app.deploy");
        String older = launch.get();
        api.awaitRollout(older, "/state", "waiting_for_down");
        setUp("eu", "web2", true);
        awaitJob("eu web2 app.deploy");
        SLOW.clear();

        String newer = launch.get();
        api.awaitRollout(older, "/state", "stopping");
        finish("eu web2 app.deploy");

        assertThat(Api.outcome(api.ended(older))).isEqualTo("failed/replaced");
        api.ended(newer);
        assertThat(RAN).containsOnlyOnce("eu lb1 lb.reload");
    }

    @Test
    void aScheduleLaunchesItAndSkipsWhileItStandsBetweenTwoPhases() {
        SLOW.add("eu db1 db.migrate");
        api.send("PUT", ROOT + "/templates/nightly", Json.fields("request: {" + RELEASE + "exclusive: true}"))
                .expect(200);
        String hour = String.valueOf(LocalTime.now(ZoneOffset.UTC).plusHours(6).getHour());
        JsonNode schedule = api.send(
                        "PUT",
                        ROOT + "/schedules/nightly",
                        Json.fields("template: 'nightly', zone: 'UTC', cron: '0 " + hour + " * * *'"))
                .expect(200);
        ScheduleFirings firings = service.bean(ScheduleFirings.class);

        firings.fire(Instant.parse(schedule.at("/next/0").asString()));
        String id = api.get(ROOT + "/schedules/nightly")
                .expect(200)
                .at("/history/0/batch")
                .asString();
        awaitJob("eu db1 db.migrate");
        tell(api, id, "pause", "");
        finish("eu db1 db.migrate");
        api.finished(id);
        firings.fire(Instant.parse(schedule.at("/next/1").asString()));

        assertThat(api.get(ROOT + "/schedules/nightly")
                        .expect(200)
                        .get("history")
                        .findValuesAsString("outcome"))
                .containsExactly("skipped", "launched");
        tell(api, id, "resume", "");
        JsonNode rollout = api.ended(id);
        assertThat(RAN).isEqualTo(ALL_OF_IT);
        assertThat(rollout.get("batches")
                        .valueStream()
                        .map(batch -> api.get(
                                        Api.BATCHES + "/" + batch.get("jid").asString() + "/request")
                                .expect(200)
                                .has("start_by")))
                .containsExactly(true, false, false, false, false);
    }
}
