package dev.saltbatch.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Retries, rollbacks and catch-ups together, on two replicas and real PostgreSQL, judged by the simulated machines. */
class RolloutTest {
    private static final List<String> WEB = List.of("web1", "web2", "web3");
    private static final String RELEASE =
            "tgt: 'web*', batch: 1, batch_delay: 0, batch_presence_ping_timeout: 1, rollback: [{fun: 'app.undo'}],"
                    + "steps: [{name: 'drain', fun: 'app.drain'}, {name: 'deploy', fun: 'app.deploy', arg: [2]}, {name: 'check', fun: 'app.check'}]";
    private static final String WAITS = RELEASE + ", wait_for_down: 600";

    private static final List<String> RAN = new CopyOnWriteArrayList<>();
    private static final Map<String, Object> VERSIONS = new ConcurrentHashMap<>();

    /** Jobs that fail, such as "web2 check". */
    private static final Set<String> BROKEN = ConcurrentHashMap.newKeySet();

    private static final TestDatabase DATABASE = TestDatabase.create();
    private static SimulatedSaltApi salt;
    private static List<ServiceInJvm> replicas;
    private static Api api;
    private static Api ada;

    @BeforeAll
    static void start() {
        salt = new SimulatedSaltApi(WEB);
        salt.with(master -> master.work = (job, minion) -> {
            String run = minion + " " + job.fun().toString().replace("app.", "");
            RAN.add(run);
            if (!BROKEN.contains(run) && run.matches(".* (deploy|undo)")) {
                VERSIONS.put(minion, job.arg().isEmpty() ? 1 : job.arg().get(0));
            }
            return SimulatedMaster.Work.taking(0, true, BROKEN.contains(run) ? 1 : 0);
        });
        var settings = Json.merged(
                salt.settings("default"),
                Map.of("saltbatch.tokens.ada.secret", "ada", "saltbatch.tokens.ada.role", "operator"));
        replicas = List.of(new ServiceInJvm(DATABASE, settings), new ServiceInJvm(DATABASE, settings));
        api = replicas.get(0).api();
        ada = new Api(replicas.get(1).url(), "ada");
    }

    @AfterAll
    static void stop() {
        replicas.forEach(ServiceInJvm::close);
        salt.close();
    }

    @BeforeEach
    void mendAll() {
        api.get(Api.ROLLOUTS + "?state=waiting_for_down,paused,scheduled")
                .expect(200)
                .get("items")
                .forEach(left -> {
                    post(left.get("id").asString(), "cancel", "");
                    api.ended(left.get("id").asString());
                });
        WEB.forEach(RolloutTest::turnOn);
        WEB.forEach(minion -> VERSIONS.put(minion, 1));
        BROKEN.clear();
        RAN.clear();
    }

    private static void turnOff(String minion) {
        salt.with(master -> master.kill(master.minions.get(minion)));
    }

    private static void turnOn(String minion) {
        salt.with(master -> master.revive(master.minions.get(minion)));
    }

    private static Http.Answer post(String rollout, String verb, String fields) {
        return api.post(Api.ROLLOUTS + "/" + rollout + "/" + verb, Json.fields(fields));
    }

    private static String after(String rollout, String verb, String fields) {
        post(rollout, verb, fields).expect(202);
        return Api.outcome(api.ended(rollout));
    }

    private static String failedOn(String job, String more) {
        BROKEN.add(job);
        String id = api.submit(RELEASE + more);
        assertThat(api.ended(id).get("state").asString()).isEqualTo("failed");
        BROKEN.clear();
        RAN.clear();
        return id;
    }

    private static String waitingFor(String minion, String more) {
        turnOff(minion);
        String id = api.submit(WAITS + more);
        api.awaitRollout(id, "/state", "waiting_for_down");
        RAN.clear();
        return id;
    }

    private static List<String> standings(String rollout) {
        return api.get(Api.ROLLOUTS + "/" + rollout + "/minions").expect(200).findValuesAsString("standing");
    }

    private static List<String> listed(String query) {
        return api.get(Api.ROLLOUTS + "?" + query).expect(200).findValuesAsString("id");
    }

    private static List<Object> versions() {
        return WEB.stream().map(VERSIONS::get).toList();
    }

    @Test
    void eightRetriesAtOnceRunTheFailedMinionOnceAndThenNobodyRuns() {
        String id = failedOn("web2 check", "");
        List<String> bodies =
                List.of("", "states: ['failed']", "like: 'web2'", "states: ['failed', 'down'], from_step: 'deploy'");

        List<Integer> answers = IntStream.range(0, 8)
                .mapToObj(click -> CompletableFuture.supplyAsync(
                        () -> (click < 4 ? api : ada)
                                .post(Api.BATCHES + "/" + id + "/retry", Json.fields(bodies.get(click % 4)))
                                .status(),
                        work -> new Thread(work).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
        JsonNode rollout = api.ended(id);

        assertThat(answers).contains(202).isSubsetOf(202, 409);
        assertThat(rollout.get("batches").findValuesAsString("kind")).containsExactly("first", "retry");
        assertThat(Api.outcome(rollout)).isEqualTo("succeeded");
        assertThat(listed("state=succeeded")).contains(id);
        assertThat(listed("state=failed")).doesNotContain(id);
        bodies.forEach(body ->
                api.post(Api.BATCHES + "/" + id + "/retry", Json.fields(body)).expect(409));
        assertThat(RAN).containsOnlyOnce("web2 deploy").allMatch(run -> run.startsWith("web2"));
    }

    @Test
    void anIdempotencyKeyNamesItsRetryAfterThatHasMendedEverything() {
        String id = failedOn("web2 check", "");
        Http once = api.with("Idempotency-Key", "mend " + id);
        String path = Api.BATCHES + "/" + id + "/retry?wait=finished";

        JsonNode retry = once.post(path, null).expect(202);

        assertThat(once.post(path, null).expect(202).get("jid")).isEqualTo(retry.get("jid"));
        once.post(path, Json.fields("states: ['succeeded']")).expect(422);
    }

    @Test
    void aRetryAfterARollbackPutsEveryMinionOnTheNewVersionFromTheFirstStep() {
        String id = failedOn("web2 check", ", failhard: true");

        assertThat(after(id, "rollback", "")).isEqualTo("rolled_back/rolled_back");
        assertThat(versions()).containsOnly(1);
        assertThat(standings(id)).containsExactly("rolled_back", "rolled_back", "pending");

        assertThat(after(id, "retry", "from_step: 'failed'")).isEqualTo("succeeded");
        assertThat(versions()).containsOnly(2);
        assertThat(RAN).contains("web1 drain", "web2 drain", "web3 drain");
    }

    @Test
    void aRollbackOfAnyBatchUndoesEachChangedMinionOnce() {
        String id = failedOn("web2 check", ", failhard: true");
        after(id, "retry", "");
        String retry = api.ended(id).at("/batches/1/jid").asString();
        RAN.clear();

        api.steer(id, "rollback?wait=finished").expect(202);
        api.steer(retry, "rollback?wait=finished").expect(202);

        assertThat(RAN).containsExactly("web3 undo", "web2 undo", "web1 undo");
        assertThat(api.ended(retry).get("state").asString()).isEqualTo("rolled_back");
    }

    @Test
    void aMinionThatNeverBeganStartsAtTheFirstStep() {
        String id = failedOn("web2 deploy", ", failhard: true");

        after(id, "retry", "from_step: 'deploy'");

        assertThat(RAN).containsExactly("web2 deploy", "web2 check", "web3 drain", "web3 deploy", "web3 check");
    }

    @Test
    void onlyTheForemostMinionsGoPastTheStepAtWhichTheyFailed() {
        BROKEN.add("web1 drain");
        String id = failedOn("web2 deploy", "");

        after(id, "retry", "from_step: 'check'");

        assertThat(RAN).containsExactly("web1 drain", "web1 deploy", "web1 check", "web2 check");
        assertThat(api.rollout(id).get("warning").asString())
                .startsWith("On web2, from_step goes past the step that had failed.");
    }

    @Test
    void aStepThatTheMasterRefusedIsNotGonePast() {
        salt.fault = (call, passOn) -> call.path("fun").asString("").equals("app.deploy")
                ? SimulatedSaltApi.Reply.page(401, "Refused.")
                : passOn.get();
        String id = api.submit(RELEASE);
        assertThat(Api.outcome(api.ended(id))).isEqualTo("failed/refused");
        salt.fault = (call, passOn) -> passOn.get();

        assertThat(after(id, "retry", "from_step: 'check'")).isEqualTo("succeeded");
        assertThat(versions()).containsOnly(2);
    }

    @Test
    void theAutomaticRollbackComesBeforeARetryAtTheVeryEnd() {
        BROKEN.add("web2 check");
        String id = api.submit(RELEASE + ", failhard: true, on_failure: 'rollback', approval: true");
        api.awaitRollout(id, "/reason_code", "awaiting_approval");
        ada.post(Api.ROLLOUTS + "/" + id + "/approve", Json.fields("comment: 'CHG-1'"))
                .expect(200);

        api.finished(id);
        Http.Answer retry = api.steer(id, "retry");

        if (retry.status() == 202) { // the rollback was quicker than this test
            post(id, "cancel", "");
        } else {
            assertThat(retry.expect(409).get("detail").asString()).contains("its rollback", "has not ended");
        }
        JsonNode rollout = api.ended(id);
        assertThat(rollout.at("/batches/1/kind").asString()).isEqualTo("rollback");
        assertThat(versions()).containsOnly(1);
        assertThat(Json.texts(rollout.get("approved_by"))).containsExactly("ada");
        assertThat(api.with("Accept", "text/csv")
                        .get(Api.ROLLOUTS + "/" + id + "/minions")
                        .body())
                .containsPattern("ada at .*Z: CHG-1");
        assertThat(listed("approved_by=ADA")).contains(id);
        assertThat(listed("approved_by=portal")).isEmpty();
        assertThat(api.get(Api.ROLLOUTS + "/" + id + "/history").expect(200).findValuesAsString("kind"))
                .containsSubsequence("submitted", "approved", "finished", "rolling_back", "finished", "ended");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFailedRollbackIsTriedAgainWhereItFailedAndNeverDeploys(boolean byRetryOfTheRollback) {
        BROKEN.addAll(List.of("web2 check", "web1 undo"));
        String id = api.submit(RELEASE + ", failhard: true, on_failure: 'rollback'");
        JsonNode failed = api.ended(id);
        String rollback = failed.at("/batches/1/jid").asString();
        assertThat(Api.outcome(failed)).isEqualTo("rollback_failed/rollback_failed");
        assertThat(standings(id)).containsExactly("rollback_failed", "rolled_back", "pending");
        BROKEN.clear();
        RAN.clear();

        api.steer(rollback, byRetryOfTheRollback ? "retry" : "rollback").expect(202);

        assertThat(api.ended(id).get("state").asString()).isEqualTo("rolled_back");
        api.steer(rollback, "retry").expect(409);
        post(rollback, "retry", "").expect(409);
        assertThat(RAN).containsExactly("web1 undo");
    }

    @Test
    void aRefusedRollbackLeavesTheRolloutAsItWas() {
        String id = api.submit(RELEASE + ", approval: true");
        api.awaitRollout(id, "/reason_code", "awaiting_approval");
        ada.post(Api.ROLLOUTS + "/" + id + "/approve", null).expect(200);
        api.ended(id);

        post(id, "rollback", "").expect(202);
        api.awaitRollout(id, "/reason_code", "awaiting_approval");
        ada.post(Api.ROLLOUTS + "/" + id + "/refuse", null).expect(200);

        assertThat(Api.outcome(api.ended(id))).isEqualTo("succeeded");
        assertThat(versions()).containsOnly(2);
    }

    @Test
    void aMinionThatARollbackCannotReachStillHasTheChange() {
        String id = failedOn("web2 check", "");
        turnOff("web1");

        assertThat(after(id, "rollback", "")).isEqualTo("rollback_failed/rollback_failed");
        assertThat(standings(id)).containsExactly("done", "rolled_back", "rolled_back");
        assertThat(api.get(Api.ROLLOUTS + "/" + id + "/minions")
                        .expect(200)
                        .at("/items/0/reason")
                        .asString())
                .startsWith("The rollback did not reach it");
    }

    @Test
    void aMinionThatComesBackGetsTheJobOnceUnderTheSameApprovalAndFreeze() {
        turnOff("web2");
        String id = api.submit(WAITS.replace("tgt: 'web*'", "tgt: 'web*', tgt_type: 'compound'") + ", approval: true");
        api.awaitRollout(id, "/reason_code", "awaiting_approval");
        ada.post(Api.ROLLOUTS + "/" + id + "/approve", null).expect(200);
        assertThat(api.awaitRollout(id, "/state", "waiting_for_down")
                        .get("awaited")
                        .asInt())
                .isOne();
        assertThat(api.get(Api.ROLLOUTS + "/" + id + "/minions?standing=pending")
                        .expect(200)
                        .findValuesAsString("id"))
                .containsExactly("web2");
        RAN.clear();

        api.send("PUT", "/api/v1/masters/default/freeze", Json.fields("comment: 'Not now.'"))
                .expect(200);
        turnOn("web2");
        api.awaitRollout(id, "/reason_code", "frozen");
        assertThat(RAN).isEmpty();
        api.send("DELETE", "/api/v1/masters/default/freeze", null);

        JsonNode rollout = api.ended(id);
        assertThat(Api.outcome(rollout)).isEqualTo("succeeded");
        assertThat(rollout.get("batches").findValuesAsString("kind")).containsExactly("first", "catch_up");
        assertThat(RAN).containsExactly("web2 drain", "web2 deploy", "web2 check");
    }

    @Test
    void aPausedWaitStartsNoCatchUpUntilItIsResumed() {
        String id = waitingFor("web2", "");
        String pause = post(id, "pause", "").expect(200).get("pause_id").asString();
        turnOn("web2");
        Patience.until(() -> api.rollout(id).get("reason").asString().contains("1 minion came back"));
        assertThat(listed("state=paused")).containsExactly(id);

        post(id, "resume", "pause_id: 'other'").expect(409);
        assertThat(RAN).isEmpty();
        post(id, "resume", "pause_id: '" + pause + "'").expect(200);

        assertThat(Api.outcome(api.ended(id))).isEqualTo("succeeded");
    }

    @ParameterizedTest
    @CsvSource({"cancel, cancelled", "rollback, rolled_back"})
    void cancelAndRollbackEndTheWait(String verb, String state) {
        String id = waitingFor("web2", "");

        post(id, verb, "");

        assertThat(api.ended(id).get("state").asString()).isEqualTo(state);
        assertThat(DATABASE.count("rollout WHERE awaited <> '{}' OR back <> '{}'"))
                .isZero();
        post(id, "cancel", "").expect(409);
    }

    @Test
    void aWaitEndsWithItsTimeAndNeverBeginsAfterAStop() {
        turnOff("web2");
        JsonNode over = api.ended(api.submit(RELEASE + ", wait_for_down: 0.5"));
        BROKEN.add("web1 check");
        JsonNode stopped = api.ended(api.submit(WAITS + ", failhard: true"));

        assertThat(Api.outcome(over)).isEqualTo("partial/minions_down");
        assertThat(over.get("reason").asString()).contains("The wait for down minions ended");
        assertThat(Api.outcome(stopped)).isEqualTo("failed/max_failures");

        BROKEN.clear();
        String id = stopped.get("id").asString();
        assertThat(after(id, "retry", "states: ['failed', 'skipped']")).isEqualTo("partial/minions_down");
        assertThat(api.rollout(id).get("reason").asString()).contains("Nobody is awaited");
        post(id, "retry", "").expect(202);
        api.awaitRollout(id, "/state", "waiting_for_down");
    }

    @Test
    void aRolloutWhoseRequestIsDamagedEndsAndSaysSo() {
        String id = waitingFor("web2", "");
        DATABASE.jdbc()
                .sql("UPDATE batch SET spec = substring(spec FOR 40) WHERE jid = ?")
                .param(id)
                .update();

        turnOn("web2");

        assertThat(api.ended(id).get("reason").asString()).contains("No catch-up can be started", "damaged");
        assertThat(RAN).isEmpty();
    }

    @Test
    void catchUpsShareTheFailureBudget() {
        turnOff("web3");
        BROKEN.addAll(List.of("web1 check", "web2 check"));
        String id = waitingFor("web2", ", max_failures: 1");

        turnOn("web2");

        assertThat(Api.outcome(api.ended(id))).isEqualTo("failed/max_failures");
    }

    @Test
    void minionsThatComeBackOneByOneDoNotGetPastAStageUnapproved() {
        turnOff("web2");
        turnOff("web3");
        String id = api.submit(WAITS.replace("batch: 1,", "batch: [2, 3], approve_stages: true, approval: true,"));
        api.awaitRollout(id, "/reason_code", "awaiting_approval");
        ada.post(Api.ROLLOUTS + "/" + id + "/approve", null).expect(200);
        api.awaitRollout(id, "/state", "waiting_for_down");
        turnOn("web2");
        api.awaitRollout(id, "/counts/done", "2");

        turnOn("web3");
        api.awaitRollout(id, "/reason_code", "awaiting_approval");
        post(id, "approve", "").expect(403);
        assertThat(versions()).containsExactly(2, 2, 1);
        ada.post(Api.ROLLOUTS + "/" + id + "/approve", null).expect(200);

        assertThat(Api.outcome(api.ended(id))).isEqualTo("succeeded");
    }

    @Test
    void aRetryOfAFewHasTheBudgetOfTheWholeAndDoesNotRollAllBack() {
        String id = failedOn("web2 check", ", max_failures: '50%', on_failure: 'rollback'");
        BROKEN.add("web2 check");

        assertThat(after(id, "retry", "")).isEqualTo("failed/minions_failed");
        assertThat(RAN).noneMatch(run -> run.endsWith("undo"));
    }

    @Test
    void aRetrysTimeLimitIsNotThatOfTheMinionsThatAreStillAwaited() {
        BROKEN.add("web1 check");
        String id = waitingFor("web2", "");
        BROKEN.clear();
        Instant soon = Instant.now().plusSeconds(3600);
        post(id, "retry", "states: ['failed'], not_after: '" + soon + "'").expect(202);
        api.awaitRollout(id, "/counts/done", "2");

        turnOn("web2");

        assertThat(api.get(Api.BATCHES + "/"
                                + api.ended(id).at("/batches/2/jid").asString() + "/request")
                        .expect(200)
                        .has("not_after"))
                .isFalse();
    }

    @Test
    void aNewerLaunchReplacesTheWaitAndTheCatchUpThatHasNotStarted() {
        String request = WAITS.replace("arg: [2]", "arg: ['${params.version}']");
        api.send(
                        "PUT",
                        "/api/v1/templates/release",
                        Json.fields("parameters: {version: {type: 'integer'}}, request: {" + request + "}"))
                .expect(200);
        turnOff("web2");
        String older = launch("release", 2);
        api.awaitRollout(older, "/state", "waiting_for_down");
        api.send("PUT", "/api/v1/masters/default/freeze", Json.fields("comment: 'Not now.'"))
                .expect(200);
        turnOn("web2");
        api.awaitRollout(older, "/reason_code", "frozen");
        RAN.clear();

        String newer = launch("release", 3);
        api.send("DELETE", "/api/v1/masters/default/freeze", null);

        assertThat(Api.outcome(api.ended(newer))).isEqualTo("succeeded");
        assertThat(Api.outcome(api.ended(older))).isEqualTo("partial/minions_down");
        assertThat(api.rollout(older).get("reason").asString()).contains(newer);
        assertThat(versions()).containsOnly(3);
        assertThat(RAN).containsOnlyOnce("web2 deploy");
        assertThat(post(older, "retry", "").expect(409).get("detail").asString())
                .contains(newer, "web2");
        assertThat(listed("template=release")).containsExactly(newer, older);
    }

    private static String launch(String template, int version) {
        return api.post(
                        "/api/v1/templates/" + template + "/launch",
                        Json.fields("parameters: {version: " + version + "}"))
                .expect(202)
                .get("rollout")
                .asString();
    }

    /** Waits for the launch's end. Every condition is true here, so "onlyif" deploys and "unless" does not. */
    private static String deployed(String template, int version, String condition) {
        String request = "tgt: 'web*', batch: 3, batch_delay: 0, rollback: [{fun: 'app.undo'}],"
                + "steps: [{fun: 'app.deploy', arg: ['${params.version}'], " + condition + ": {fun: 'app.ask'}}]";
        api.send(
                        "PUT",
                        "/api/v1/templates/" + template,
                        Json.fields("parameters: {version: {type: 'integer'}}, request: {" + request + "}"))
                .expect(200);
        String id = launch(template, version);
        api.ended(id);
        return id;
    }

    @Test
    void aLaunchIsNotRolledBackUnderALaterOneUntilThatIsRolledBack() {
        String older = deployed("overtaken", 2, "onlyif");
        String newer = deployed("overtaken", 3, "onlyif");

        assertThat(post(older, "rollback", "").expect(409).get("detail").asString())
                .contains(newer, "web1 and 2 more");
        assertThat(versions()).containsOnly(3);

        assertThat(after(newer, "rollback", "")).startsWith("rolled_back");
        assertThat(after(older, "rollback", "")).startsWith("rolled_back");
    }

    @Test
    void aLaterLaunchOfTheSameStepsHoldsUpOnlyARollbackAndOnlyIfItHasChangedAMachine() {
        String first = deployed("weekly", 2, "onlyif");
        String second = deployed("weekly", 2, "onlyif");
        assertThat(after(first, "retry", "states: ['succeeded']")).isEqualTo("succeeded");
        assertThat(post(first, "rollback", "").expect(409).get("detail").asString())
                .contains(second);

        deployed("weekly", 2, "unless");
        assertThat(after(second, "rollback", "")).startsWith("rolled_back");
        assertThat(versions()).containsOnly(1);
    }

    @Test
    void aCalendarStaysWhileARolloutWaitsWithIt() {
        api.send("PUT", "/api/v1/calendars/always", Json.fields("zone: 'UTC', allow: [{from: '00:00', to: '24:00'}]"))
                .expect(200);
        String id = waitingFor("web2", ", calendar: 'always'");

        api.send("DELETE", "/api/v1/calendars/always", null).expect(409);
        turnOn("web2");

        assertThat(api.batch(api.ended(id).at("/batches/1/jid").asString())
                        .get("calendar")
                        .asString())
                .isEqualTo("always");
    }

    @Test
    void minionsOutsideASubsetAreNotInTheRollout() {
        JsonNode rollout = api.post(Api.ROLLOUTS + "?wait=finished", Json.fields(RELEASE + ", subset: 2"))
                .expect(202);

        assertThat(Api.outcome(rollout)).isEqualTo("succeeded");
        assertThat(rollout.at("/counts/targeted").asInt()).isEqualTo(2);
        assertThat(standings(rollout.get("id").asString())).containsExactly("done", "done");
    }

    @Test
    void theReportPagesFiltersAndKeepsTextAsText() {
        String id = failedOn("web2 check", ", name: '=cmd|x', metadata: {ticket: 'OPS-7', odd: '\\u0000', n: 7}");
        String minions = Api.ROLLOUTS + "/" + id + "/minions";

        JsonNode page = api.with("Accept", "*/*")
                .get(minions + "?standing=done&limit=1")
                .expect(200);
        assertThat(page.findValuesAsString("id")).containsExactly("web1");
        assertThat(api.get(minions + "?standing=done&cursor=" + page.get("next").asString())
                        .expect(200)
                        .findValuesAsString("id"))
                .containsExactly("web3");
        assertThat(api.get(minions + "?standing=succeeded")
                        .expect(400)
                        .get("field")
                        .asString())
                .isEqualTo("standing");
        assertThat(api.with("Accept", "text/csv").get(minions).body().lines())
                .hasSize(4)
                .element(2, InstanceOfAssertFactories.STRING)
                .startsWith("\"web2\",\"default\",,\"failed\",\"" + id)
                .contains("\"'=cmd|x\"", "\"portal\"");
        assertThat(listed("metadata.ticket=OPS-7&metadata.n=7")).containsExactly(id);
        assertThat(listed("metadata.ticket=OPS")).isEmpty();
        api.get(Api.ROLLOUTS + "?metdata.ticket=OPS-7").expect(400);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            wait_for_down: 60, subset: 1          | subset
            wait_for_down: 60, transport: 'both'  | salt-ssh
            wait_for_down: -1                     | -1
            wait_for_down: 99999999               | a year
            """)
    void aWaitThatCannotWorkIsRefused(String fields, String why) {
        assertThat(api.post(Api.ROLLOUTS, Json.fields(RELEASE + ", " + fields))
                        .expect(400)
                        .get("detail")
                        .asString())
                .contains("wait_for_down", why);
    }
}
