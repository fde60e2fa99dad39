package dev.saltbatch.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Http;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.upgrade.Migrations;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Phases and masters through the API: their order, their controls and their undoing, judged by the jobs that the machines get. */
class PhasesTest extends TwoRegions {
    /** After an outage of the master, which one test brings about, a ping waits this long for silent minions. */
    private static final String SOON_DOWN = "lost_after: 5, ";

    @Test
    void eachMasterGoesThroughThePhasesAndOneThatNamesItsMasterRunsOnce() {
        JsonNode rollout = api.ended(submit(RELEASE));

        assertThat(RAN).isEqualTo(ALL_OF_IT);
        assertThat(Api.outcome(rollout)).isEqualTo("succeeded");
        assertThat(batchesOf(rollout))
                .containsExactly(
                        "migrate eu first succeeded",
                        "app eu first succeeded",
                        "reload eu first succeeded",
                        "app us first succeeded",
                        "reload us first succeeded");
        assertThat(words(rollout, "name", "fun", "created_by"))
                .isEqualTo("release db.migrate,db.undo,app.deploy,app.undo,lb.reload portal");
        assertThat(rollout.at("/counts/done").asInt()).isEqualTo(7);

        var standings = new ArrayList<String>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = api.get(
                            Api.ROLLOUTS + "/" + rollout.get("id").asString() + "/minions?limit=2&cursor=" + cursor)
                    .expect(200);
            page.get("items").forEach(one -> standings.add(words(one, "master", "id", "phase", "standing")));
            cursor = page.get("next").asString(null);
        }
        assertThat(standings)
                .containsExactly(
                        "eu db1 migrate done",
                        "eu web1 app done",
                        "eu web2 app done",
                        "eu lb1 reload done",
                        "us web1 app done",
                        "us web2 app done",
                        "us lb1 reload done");
        for (String filter : List.of("master=us", "fun=lb.*", "minion=lb1", "master=us&fun=app.deploy&minion=web2")) {
            assertThat(api.get(Api.ROLLOUTS + "?limit=1&" + filter).expect(200).at("/items/0/id"))
                    .as(filter)
                    .isEqualTo(rollout.get("id"));
        }
    }

    @Test
    void oneApprovalCoversJustTheMinionsThatWereShown() {
        setUp("us", "web2", false);
        String id = submit(RELEASE + SOON_DOWN + "approval: true");
        JsonNode waiting = api.awaitRollout(id, "/reason_code", "awaiting_approval");
        JsonNode plan = ada.get(Api.ROLLOUTS + "/" + id + "/preview").expect(200);

        assertThat(plan.get("phases")
                        .valueStream()
                        .map(phase -> words(phase, "name", "master") + phase.get("order") + phase.get("down")))
                .containsExactly(
                        "migrate eu[\"db1\"][]",
                        "app eu[\"web1\",\"web2\"][]",
                        "reload eu[\"lb1\"][]",
                        "app us[\"web1\"][\"web2\"]",
                        "reload us[\"lb1\"][]");
        assertThat(plan.get("notes").toString())
                .contains("These phases have no rollback, and stay as they are if the rollout is rolled back: reload.");
        assertThat(waiting.at("/counts/pending").asInt()).isEqualTo(7);
        tell(api, id, "approve", "").expect(403);
        tell(as("europe"), id, "approve", "").expect(403);
        tell(ada, id, "resume", "").expect(409);
        tell(ada, id, "approve", "pause_id: 'older'").expect(409);
        assertThat(ada.steer(id, "approve").expect(409).get("detail").asString())
                .contains("approve the rollout");
        assertThat(RAN).isEmpty();

        SALT.values().forEach(salt -> salt.with(master -> List.of("db0", "web0").forEach(master::add)));
        setUp("us", "web2", true);
        tell(ada, id, "approve", "pause_id: " + waiting.get("pause_id"));

        JsonNode rollout = api.ended(id);
        assertThat(RAN).isEqualTo(ALL_OF_IT);
        assertThat(Api.outcome(rollout)
                        + rollout.get("approved_by")
                        + rollout.get("approvals").size())
                .isEqualTo("succeeded[\"ada\"]1");
    }

    @Test
    void aRetryAndARollbackEachNeedOneApprovalThatShowsAllOfThem() {
        BROKEN.add("eu web2 app.deploy");
        String id = submit(RELEASE + "approval: true");
        approve(id);
        assertThat(Api.outcome(api.ended(id))).isEqualTo("failed/max_failures");
        BROKEN.clear();

        tell(api, id, "retry", "").expect(202);
        assertThat(approve(id)).containsExactly("app eu retry", "reload eu first", "app us first", "reload us first");
        assertThat(Api.outcome(api.ended(id))).isEqualTo("succeeded");

        RAN.clear();
        tell(api, id, "rollback", "").expect(202);
        api.awaitRollout(id, "/reason_code", "awaiting_approval");
        tell(ada, id, "refuse", "");
        assertThat(Api.outcome(api.ended(id))).isEqualTo("succeeded");
        assertThat(RAN).isEmpty();

        tell(api, id, "rollback", "").expect(202);
        assertThat(approve(id)).containsExactly("app us rollback", "app eu rollback", "migrate eu rollback");
        assertThat(Api.outcome(api.ended(id))).isEqualTo("rolled_back/rolled_back");
    }

    /** Returns what the approver was shown. */
    private static List<String> approve(String id) {
        api.awaitRollout(id, "/reason_code", "awaiting_approval");
        JsonNode plan = ada.get(Api.ROLLOUTS + "/" + id + "/preview").expect(200);
        assertThat(tell(ada, id, "approve", "").status()).isIn(200, 202);
        return plan.get("phases")
                .valueStream()
                .map(phase -> words(phase, "name", "master", "kind"))
                .toList();
    }

    @Test
    void aPhaseCanWaitForASecondPersonOfItsOwn() {
        String id =
                submit(QUICK + "master: 'eu', phases: [" + APP + ", " + RELOAD.replace("}", ", approval: true}") + "]");
        api.awaitRollout(id, "/reason_code", "awaiting_approval");

        assertThat(RAN).containsExactly("eu web1 app.deploy", "eu web2 app.deploy");
        tell(api, id, "approve", "").expect(403);
        assertThat(approve(id)).containsExactly("reload eu first");
        assertThat(Api.outcome(api.ended(id))).isEqualTo("succeeded");
    }

    @Test
    void aFailureInTheSecondRegionUndoesBothLastFirstAndChatHearsOfTheWhole() {
        BROKEN.add("us web1 app.deploy");
        JsonNode rollout = api.ended(submit(RELEASE.replace("'release'", "'told'") + "on_failure: 'rollback'"));

        assertThat(RAN.subList(5, RAN.size()))
                .containsExactly("us web1 app.undo", "eu web2 app.undo", "eu web1 app.undo", "eu db1 db.undo");
        assertThat(Api.outcome(rollout)).isEqualTo("rolled_back/rolled_back");
        assertThat(rollout.get("reason").asString())
                .contains(
                        "These have no rollback, and stay as they are: phase reload on master eu (lb1).",
                        "Phase app on master us: 1 minion failed");
        Patience.until(() -> CHAT.stream().anyMatch(text -> text.contains("has ended")));
        assertThat(CHAT)
                .map(text -> text.lines().findFirst().orElseThrow())
                .containsExactly(
                        "Rollout `told` has started.",
                        "Rollout `told` is being rolled back.",
                        "Rollout `told` has ended: *rolled back*.");
        assertThat(CHAT).allMatch(text -> text.contains("The phases `migrate, app, reload` on the masters `eu, us`"));
    }

    @Test
    void nothingIsUndoneUnderARollbackThatHasFailed() {
        String id = submit(RELEASE);
        api.ended(id);
        BROKEN.add("eu web1 app.undo");

        assertThat(after(id, "rollback", "")).isEqualTo("rollback_failed/rollback_failed");
        assertThat(RAN).containsExactly("us web2 app.undo", "us web1 app.undo", "eu web2 app.undo", "eu web1 app.undo");
        assertThat(api.rollout(id).get("reason").asString())
                .contains("Not undone: phase migrate on master eu (db1); phase app on master eu (web1).");

        assertThat(after(id, "rollback", "forgive: true")).isEqualTo("rollback_failed/rollback_failed");
        assertThat(RAN).containsExactly("eu db1 db.undo");

        BROKEN.clear();
        assertThat(after(id, "rollback", "")).isEqualTo("rolled_back/rolled_back");
        assertThat(RAN).containsExactly("eu web1 app.undo");
    }

    @Test
    void aRetryGoesOnFromThePhaseThatFailed() {
        BROKEN.add("eu web2 app.deploy");
        String id = submit(RELEASE);
        assertThat(api.ended(id).get("reason").asString())
                .contains(
                        "Phase app on master eu: 1 minion failed",
                        "Not begun: phase reload on master eu; phase app on master us;");
        assertThat(after(id, "retry", "")).isEqualTo("failed/max_failures");
        BROKEN.clear();
        RAN.clear();

        Http keyed = api.with("Idempotency-Key", "once");
        keyed.post(Api.ROLLOUTS + "/" + id + "/retry?wait=finished", null).expect(202);
        assertThat(Api.outcome(keyed.post(Api.ROLLOUTS + "/" + id + "/retry?wait=finished", null)
                        .expect(202)))
                .isEqualTo("succeeded");
        assertThat(RAN).isEqualTo(ALL_OF_IT.subList(2, 7));
        tell(api, id, "retry", "").expect(409);
    }

    @Test
    void aMachineThatStaysBrokenHoldsTheLaterPhasesUntilItIsForgiven() {
        BROKEN.add("eu web1 app.deploy");
        String id = submit(RELEASE);
        api.ended(id);

        assertThat(after(id, "retry", "states: ['skipped']")).isEqualTo("failed/minions_failed");
        assertThat(RAN).containsExactly("eu web2 app.deploy");
        assertThat(tell(api, id, "retry", "states: ['skipped']")
                        .expect(409)
                        .get("detail")
                        .asString())
                .contains("give forgive");

        assertThat(after(id, "retry", "forgive: true")).isEqualTo("failed/minions_failed");
        assertThat(RAN).isEqualTo(ALL_OF_IT.subList(3, 7));
    }

    @Test
    void aPauseOutlastsItsPhaseAndACancelEndsTheRest() {
        SLOW.addAll(List.of("eu db1 db.migrate", "eu lb1 lb.reload"));
        String id = submit(RELEASE);
        awaitJob("eu db1 db.migrate");
        assertThat(Api.outcome(tell(api, id, "pause", "").json())).isEqualTo("paused/paused");
        finish("eu db1 db.migrate");
        api.finished(id);

        JsonNode paused = settled(id);
        assertThat(Api.outcome(paused) + batchesOf(paused)).isEqualTo("paused/paused[migrate eu first succeeded]");
        assertThat(api.get(Api.ROLLOUTS + "?state=paused").expect(200).findValuesAsString("id"))
                .contains(id);
        tell(api, id, "resume", "pause_id: " + paused.get("pause_id"));

        awaitJob("eu lb1 lb.reload");
        tell(api, id, "cancel", "");
        finish("eu lb1 lb.reload");
        assertThat(Api.outcome(api.ended(id))).isEqualTo("cancelled/cancelled");
        assertThat(RAN).isEqualTo(ALL_OF_IT.subList(0, 4));
        assertThat(after(id, "retry", "")).isEqualTo("succeeded");
        assertThat(RAN).isEqualTo(ALL_OF_IT.subList(4, 7));
    }

    @Test
    void aFreezeAClosedCalendarAndAMasterOutOfReachEachHoldItWithAReason() {
        api.send("PUT", ROOT + "/masters/us/freeze", Json.fields("comment: 'Incident'"))
                .expect(200);
        api.send(
                        "PUT",
                        ROOT + "/calendars/later",
                        Json.fields("zone: 'UTC', deny: [{from: '"
                                + LocalDate.now(ZoneOffset.UTC).minusDays(1) + "', to: '"
                                + LocalDate.now(ZoneOffset.UTC).plusDays(2) + "'}]"))
                .expect(200);
        String id = submit(QUICK + "phases: [" + MIGRATE + ", " + APP.replace("tgt", "master: 'us', tgt") + ", "
                + RELOAD.replace("tgt", "master: 'eu', calendar: 'later', tgt") + "]");

        assertThat(api.awaitRollout(id, "/reason_code", "frozen").get("reason").asString())
                .startsWith("Phase app on master us:");
        api.send("DELETE", ROOT + "/calendars/later", null).expect(409);
        api.send("DELETE", ROOT + "/masters/us/freeze", null).expect(200);
        api.awaitRollout(id, "/reason_code", "outside_window");
        assertThat(RAN).containsExactly("eu db1 db.migrate", "us web1 app.deploy", "us web2 app.deploy");
        tell(api, id, "cancel", "");
        api.ended(id);

        RAN.clear();
        SALT.get("us").fault = (call, passOn) -> SimulatedSaltApi.Reply.page(503, "Salt Master is not available.");
        try {
            id = submit(RELEASE + "on_failure: 'rollback'");
            assertThat(api.awaitRollout(id, "/reason_code", "master_unreachable")
                            .get("reason")
                            .asString())
                    .startsWith("Phase app on master us:");
        } finally {
            SALT.get("us").fault = (call, passOn) -> passOn.get();
        }
        assertThat(Api.outcome(api.ended(id))).isEqualTo("succeeded");
        assertThat(RAN).isEqualTo(ALL_OF_IT);
    }

    @Test
    void aPhaseInWhichNobodyRunsStopsTheRollout() {
        String id = submit(RELEASE.replace("web*", "shop*"));

        assertThat(Api.outcome(api.ended(id))).isEqualTo("failed/no_match");
        assertThat(RAN).containsExactly("eu db1 db.migrate");
        SALT.values().forEach(salt -> salt.with(master -> master.add("shop1")));
        assertThat(after(id, "retry", "")).isEqualTo("succeeded");
        assertThat(RAN)
                .containsExactly("eu shop1 app.deploy", "eu lb1 lb.reload", "us shop1 app.deploy", "us lb1 lb.reload");
    }

    @ParameterizedTest
    @CsvSource({"stop, failed/max_failures", "pause, paused/max_failures"})
    void aFailureOnOneOfTwoMastersStartsNoFurtherMinionOnTheOther(String onFailure, String outcome) {
        SLOW.addAll(List.of("eu web1 app.deploy", "us web1 app.deploy"));
        BROKEN.add("eu web1 app.deploy");
        String id = submit(
                QUICK + "masters: ['eu', 'us'], masters_at_once: 2, tgt: 'web*', fun: 'app.deploy', on_failure: '"
                        + onFailure + "'");
        awaitJob("us web1 app.deploy");
        finish("eu web1 app.deploy");
        String other = api.awaitRollout(id, "/batches/1/state", onFailure.equals("stop") ? "stopping" : "paused")
                .at("/batches/1/jid")
                .asString();
        finish("us web1 app.deploy");
        api.awaitValue(other, "/counts/succeeded", 1);

        assertThat(Api.outcome(onFailure.equals("stop") ? api.ended(id) : settled(id)))
                .isEqualTo(outcome);
        assertThat(RAN).hasSize(2);
        tell(api, id, onFailure.equals("stop") ? "retry" : "resume", onFailure.equals("stop") ? "forgive: true" : "");
        assertThat(Api.outcome(api.ended(id))).isEqualTo("failed/minions_failed");
        assertThat(RAN).hasSize(4).doesNotHaveDuplicates();
    }

    @Test
    void theNextPhaseWaitsForMinionsThatAreDownButTheNextMasterDoesNot() {
        setUp("eu", "web2", false);
        SALT.get("eu").with(master -> master.kill(master.add("lb2")));
        String id = submit(RELEASE + SOON_DOWN + "wait_for_down: 600");

        assertThat(api.awaitRollout(id, "/state", "waiting_for_down")
                        .get("reason")
                        .asString())
                .startsWith("Phase app on master eu: Waiting for 1 minion");
        assertThat(RAN).isEqualTo(ALL_OF_IT.subList(0, 2));
        setUp("eu", "web2", true);
        awaitJob("us lb1 lb.reload");
        api.awaitRollout(id, "/state", "waiting_for_down");
        setUp("eu", "lb2", true);

        assertThat(Api.outcome(api.ended(id))).isEqualTo("succeeded");
        assertThat(RAN)
                .startsWith(ALL_OF_IT.toArray(String[]::new))
                .endsWith("eu lb2 lb.reload")
                .hasSize(8);
    }

    @Test
    void aMachineThatHasMissedAPhaseGetsNoLaterOneBeforeIt() {
        setUp("eu", "web2", false);
        SLOW.add("eu web1 disk.snapshot");
        String id = submit(
                QUICK + SOON_DOWN
                        + "master: 'eu', tgt: 'web*', phases: [{name: 'snapshot', fun: 'disk.snapshot'}, {name: 'upgrade', fun: 'app.deploy'}]");
        awaitJob("eu web1 disk.snapshot");
        api.awaitValue(id, "/counts/down", 1);
        setUp("eu", "web2", true);
        finish("eu web1 disk.snapshot");

        assertThat(Api.outcome(api.ended(id))).isEqualTo("partial/minions_down");
        assertThat(RAN).containsExactly("eu web1 disk.snapshot", "eu web1 app.deploy");
        assertThat(after(id, "retry", "")).isEqualTo("succeeded");
        assertThat(RAN).containsExactly("eu web2 disk.snapshot", "eu web2 app.deploy");
    }

    @Test
    void aMachineHasHadNoSuccessIfOneOfItsPhasesFailedAndItsPoolStillCountsIt() {
        SALT.get("eu").with(master -> master.add("mq1"));
        api.send("PUT", ROOT + "/pools/queue", Json.fields("master: 'eu', tgt: 'mq*', max_unavailable: 1"))
                .expect(200);
        BROKEN.add("eu mq1 app.deploy");
        JsonNode rollout = api.ended(
                submit(
                        QUICK
                                + "master: 'eu', tgt: 'mq*', max_failures: 1, phases: [{name: 'upgrade', fun: 'app.deploy'}, {name: 'report', fun: 'app.report'}]"));

        assertThat(Api.outcome(rollout) + RAN).isEqualTo("failed/minions_failed[eu mq1 app.deploy, eu mq1 app.report]");
        JsonNode machine = api.get(ROOT + "/minions?id=mq1").expect(200).at("/items/0");
        assertThat(machine.get("last_success") + " "
                        + machine.at("/last_run/standing").asString())
                .isEqualTo("null failed");
        assertThat(api.get(ROOT + "/pools/queue")
                        .expect(200)
                        .at("/members/0/state")
                        .asString())
                .isEqualTo("failed");
        assertThat(api.send("DELETE", ROOT + "/pools/queue", null).status()).isEqualTo(204);
    }

    @Test
    void theNextPhaseComesOnlyAfterWaitAfter() {
        JsonNode rollout = api.ended(submit(
                QUICK + "master: 'eu', phases: [" + APP.replace("tgt", "wait_after: 1.5, tgt") + ", " + RELOAD + "]"));

        Instant lastReturn = Instant.parse(api.minion(rollout.get("id").asString(), "web2")
                .get("finished_at")
                .asString());
        assertThat(Instant.parse(rollout.at("/batches/1/created_at").asString()))
                .isAfterOrEqualTo(lastReturn.plusMillis(1500));
    }

    @ParameterizedTest
    @CsvSource({"false, false", "true, false", "false, true"})
    void noRetryGetsPastAGateThatFailsAfterThePhasesLastMinion(boolean oneIsDown, boolean approval) {
        setUp("eu", "web2", !oneIsDown);
        String last = oneIsDown ? "eu web1 app.deploy" : "eu web2 app.deploy";
        SLOW.add(last);
        String gated = APP.replace(
                "tgt",
                "gates: [{monitor: 'metrics', query: 'errors_" + oneIsDown + approval
                        + "', max: 1}], gate_timeout: 0, tgt");
        String id = submit(
                QUICK + SOON_DOWN + "master: 'eu', phases: [" + gated + ", " + RELOAD + "], approval: " + approval);
        if (approval) {
            approve(id);
        }
        awaitJob(last);
        ERRORS.set(9);
        finish(last);
        assertThat(Api.outcome(api.ended(id))).isEqualTo("failed/gate_failed");

        Supplier<JsonNode> retried = () -> {
            tell(api, id, "retry", "").expect(202);
            if (approval) {
                assertThat(api.awaitRollout(id, "/reason_code", "awaiting_approval")
                                .at("/phases/0/state")
                                .asString())
                        .isEqualTo("paused");
                assertThat(ada.get(Api.ROLLOUTS + "/" + id + "/preview")
                                .expect(200)
                                .toString())
                        .contains("only makes up for the watch")
                        .doesNotContain("would stop");
                approve(id);
            }
            return api.ended(id);
        };
        RAN.clear();
        assertThat(Api.outcome(retried.get()) + RAN).isEqualTo("failed/gate_failed[]");
        ERRORS.set(0);

        JsonNode rollout = retried.get();
        assertThat(RAN).containsExactly("eu lb1 lb.reload");
        assertThat(List.of(
                        rollout.get("state").asString(),
                        rollout.at("/phases/0/state").asString()))
                .containsOnly(oneIsDown ? "partial" : "succeeded");
    }

    @Test
    void aRetryWaitsAnewAfterACancelHasCutTheWaitShort() {
        String id = submit(
                QUICK + "master: 'eu', phases: [" + APP.replace("tgt", "wait_after: 600, tgt") + ", " + RELOAD + "]");
        api.awaitRollout(id, "/reason_code", "stage_wait");
        tell(api, id, "cancel", "");
        JsonNode phase = api.ended(id).at("/phases/0");
        assertThat(phase.get("state").asString()).isEqualTo("cancelled");
        assertThat(phase.get("reason").asString()).contains("A retry watches anew");

        tell(api, id, "retry", "").expect(202);

        assertThat(batchesOf(api.awaitRollout(id, "/reason_code", "stage_wait")))
                .containsExactly("app eu first cancelled", "app eu retry running");
        assertThat(RAN).containsExactly("eu web1 app.deploy", "eu web2 app.deploy");
        assertThat(tell(api, id, "cancel", "").expect(200).get("state").asString())
                .isIn("stopping", "cancelled");
        api.ended(id);
    }

    @ParameterizedTest
    @ValueSource(strings = {"phases: [" + MIGRATE + "]", "master: 'eu', tgt: 'db*', subset: 1, fun: 'db.migrate'"})
    void aRetryTakesTheDrawnMinionThatWasDownAfterTheApproval(String work) {
        String id = submit(QUICK + SOON_DOWN + "approval: true, " + work);
        api.awaitRollout(id, "/reason_code", "awaiting_approval");
        setUp("eu", "db1", false);
        approve(id);
        assertThat(Api.outcome(api.ended(id))).isEqualTo("failed/nobody_answered");
        setUp("eu", "db1", true);

        tell(api, id, "retry", "").expect(202);
        approve(id);

        assertThat(Api.outcome(api.ended(id)) + RAN).isEqualTo("succeeded[eu db1 db.migrate]");
    }

    @Test
    void aForgivenMachineIsSparedUntilTheRestIsDone() {
        BROKEN.addAll(List.of("eu web2 app.deploy", "us web1 app.deploy"));
        String id = submit(RELEASE);
        api.ended(id);
        assertThat(after(id, "retry", "forgive: true")).isEqualTo("failed/max_failures");
        BROKEN.remove("us web1 app.deploy");

        assertThat(after(id, "retry", "") + RAN)
                .isEqualTo("failed/minions_failed[us web1 app.deploy, us web2 app.deploy, us lb1 lb.reload]");
        BROKEN.clear();
        assertThat(after(id, "retry", "") + RAN).isEqualTo("succeeded[eu web2 app.deploy]");
    }

    @Test
    void aMachineHasHadNoSuccessWhileAPhaseOfItsMasterHasNotBegun() {
        SALT.get("eu").with(master -> master.add("app1"));
        BROKEN.add("eu lb1 lb.reload");
        String id = submit(QUICK + "master: 'eu', tgt: 'app1', phases: [{name: 'install', fun: 'app.install'}, "
                + RELOAD + ", {name: 'activate', fun: 'app.activate'}]");
        Supplier<JsonNode> success =
                () -> api.get(ROOT + "/minions?id=app1").expect(200).at("/items/0/last_success");
        api.ended(id);
        assertThat(success.get().isNull()).isTrue();

        BROKEN.clear();
        after(id, "retry", "");

        assertThat(success.get().get("rollout").asString()).isEqualTo(id);
    }

    @Test
    void afterARestoreNoPhaseFollowsByItself() {
        SLOW.add("eu db1 db.migrate");
        String id = submit(RELEASE + "on_failure: 'rollback'");
        awaitJob("eu db1 db.migrate");
        tell(api, id, "pause", "");
        finish("eu db1 db.migrate");
        api.finished(id);
        settled(id);

        Migrations.stopUnfinished(database.jdbc());

        assertThat(Api.outcome(api.ended(id))).isEqualTo("failed/restored");
        assertThat(RAN).containsExactly("eu db1 db.migrate");
    }
}
