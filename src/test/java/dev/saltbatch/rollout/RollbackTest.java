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
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Rollbacks, retries from a step, and what is shown of steps, on real PostgreSQL and a simulated fleet. */
class RollbackTest {
    private static final String ROLLOUT =
            "tgt: 'web*', batch: 1, batch_delay: 0, max_failures: 0, rollback: [{fun: 'app.undo'}], rescue: [{fun: 'app.mend'}],"
                    + "steps: [{name: 'drain', run_on: 'lb', fun: 'lb.drain', arg: ['${minion.id}']}, {name: 'patch', fun: 'app.patch'}, {name: 'reboot', fun: 'app.reboot', onlyif: {fun: 'app.needs'}}]";
    private static final List<String> RAN = new CopyOnWriteArrayList<>();
    private static SimulatedSaltApi salt;
    private static ServiceInJvm service;
    private static Api api;

    @BeforeAll
    static void start() {
        salt = new SimulatedSaltApi(List.of("web1", "web2", "web3", "web4", "lb"));
        salt.with(master -> master.work = (job, minion) -> {
            RAN.add(minion + " " + job.fun());
            return SimulatedMaster.Work.taking(
                    0,
                    job.fun().equals("app.needs") ? false : job.fun(),
                    job.fun().equals("app.patch") && minion.equals("web3") ? 1 : 0);
        });
        service = new ServiceInJvm(
                TestDatabase.create(),
                Json.merged(
                        salt.settings("default"),
                        Map.of(
                                "saltbatch.tokens.ci.secret",
                                "limited",
                                "saltbatch.tokens.ci.role",
                                "operator",
                                "saltbatch.tokens.ci.functions",
                                "app.*")));
        api = service.api();
    }

    @AfterAll
    static void stop() {
        service.close();
        salt.close();
    }

    @BeforeEach
    void forgetJobs() {
        RAN.clear();
    }

    @Test
    void theBudgetRollsBackThoseThatBeganLastFirstAndOnlyOnce() {
        String jid = api.submit(ROLLOUT + ", on_failure: 'rollback'");
        JsonNode rollback = Patience.until(
                () -> api.get(Api.BATCHES + "?rollback_of=" + jid).expect(200).at("/items/0"),
                found -> found.hasNonNull("finished_at"));

        assertThat(rollback.get("rollback_of").asString()).isEqualTo(jid);
        assertThat(api.steer(jid, "rollback").expect(202).get("jid")).isEqualTo(rollback.get("jid"));
        assertThat(RAN)
                .filteredOn(job -> job.endsWith("undo"))
                .containsExactly("web3 app.undo", "web2 app.undo", "web1 app.undo");
    }

    @Test
    void twoRollbacksAtOnceAreOne() {
        String jid = api.submit(ROLLOUT);
        api.finished(jid);

        assertThat(IntStream.range(0, 6)
                        .parallel()
                        .mapToObj(click -> api.steer(jid, "rollback?wait=finished")
                                .expect(202)
                                .get("jid"))
                        .distinct())
                .hasSize(1);
        assertThat(RAN).filteredOn(job -> job.endsWith("undo")).hasSize(3);
    }

    @Test
    void aRetryBeginsAtEachMinionsFailedStepAndEveryRunIsShown() {
        String jid = api.submit(ROLLOUT);
        String path = Api.BATCHES + "/" + jid;
        api.finished(jid);

        assertThat(api.get(path + "/summary").expect(200).get("steps"))
                .extracting(step ->
                        step.get("fun").asString() + " " + step.get("run_on").asString("-") + " "
                                + step.get("succeeded") + step.get("passed_over") + step.get("failed"))
                .containsExactly("lb.drain lb 300", "app.patch - 201", "app.reboot - 020", "app.mend - 100");
        assertThat(Json.toMap(api.minion(jid, "web3")))
                .containsAllEntriesOf(Json.fields(
                        "state: 'failed', rescued: true, step: 2, step_name: 'patch', return: 'app.patch'"));
        assertThat(api.minion(jid, "web1").get("attempts"))
                .extracting(run -> run.get("kind").asString() + " " + run.get("step") + " "
                        + run.get("state").asString())
                .containsExactly(
                        "check 0 succeeded",
                        "job 1 succeeded",
                        "job 2 succeeded",
                        "onlyif 3 succeeded",
                        "job 3 skipped");
        Http browser = api.signedIn(Api.OPERATOR);
        assertThat(browser.get("/batches/" + jid).body()).contains("drain (lb.drain) on lb", "It was rescued.");
        assertThat(browser.get("/batches/" + jid + "/minion?id=web1").body())
                .contains("Passed over, because onlyif is false.");
        api.get("/api/v1/rollouts/" + jid + "?wait=finished").expect(200);
        assertThat(browser.get("/batches/" + jid + "/confirm/rollback").body())
                .contains("2 minions done", "1 minion failed");
        assertThat(browser.get("/batches/" + jid + "/confirm/retry").body()).contains("Step 2: patch (app.patch)");

        api.post(path + "/retry", Json.fields("from_step: 'nothing'")).expect(400);
        RAN.clear();
        api.post(path + "/retry?wait=finished", Json.fields("from_step: 'failed', states: ['failed']"))
                .expect(202);
        assertThat(RAN).containsExactly("web3 app.patch", "web3 app.mend");
    }

    @Test
    void aPreviewListsEachMinionsStepsAndNamesAMissingExecutor() {
        JsonNode plan = api.post(Api.BATCHES + "/preview", Json.fields(ROLLOUT.replace("'lb'", "'typo'")))
                .expect(200);

        assertThat(plan.at("/minion_steps/1/steps/0/arguments").asString()).contains("[\"web2\"]");
        assertThat(plan.at("/minion_steps/1/steps/2/conditional").asBoolean()).isTrue();
        assertThat(plan.at("/notes/0").asString()).contains("no accepted key for the executor typo");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            steps: [{fun: 'app.a', onlyif: 'true'}]                             | cmd.retcode
            steps: [{fun: 'app.a', unless: {fun: 'x.y'}}]                       | x.y
            steps: [{fun: 'app.a', run_on: 'lb', arg: ['${minion.grains.k}']}]  | grains.get
            fun: 'app.a', rescue: [{fun: 'x.y'}]                                | x.y
            fun: 'app.a', always: [{fun: 'x.y', run_on: 'lb'}]                  | x.y
            fun: 'app.a', rollback: [{fun: 'x.y'}]                              | x.y
            """)
    void aTokensLimitsCoverEveryJob(String fields, String function) {
        assertThat(new Api(api.url(), "limited")
                        .post(Api.BATCHES, Json.fields("tgt: '*', batch: 1, " + fields))
                        .expect(403)
                        .get("detail")
                        .asString())
                .contains("add " + function + " to");
    }

    @Test
    void aRollbackAndARetryOfOneBatchNeverRunTogether() {
        String jid = api.submit(ROLLOUT);
        api.finished(jid);
        api.post(Api.BATCHES + "/" + jid + "/retry", Json.fields("not_before: '2999-01-01T00:00:00Z'"))
                .expect(202);

        assertThat(api.steer(jid, "rollback").expect(409).toString()).contains("has not ended");
    }

    @Test
    void aMissingExecutorOfAnAutomaticRollbackIsFoundBeforeAnyMinionStarts() {
        String jid = api.submit(
                "tgt: 'web*', fun: 'app.patch', batch: 1, failhard: true, on_failure: 'rollback', rollback: [{run_on: 'typo', fun: 'app.undo'}]");

        assertThat(Api.outcome(api.finished(jid))).isEqualTo("failed/executor_down");
        assertThat(RAN).isEmpty();
    }
}
