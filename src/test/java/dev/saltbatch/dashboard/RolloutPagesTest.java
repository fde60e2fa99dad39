package dev.saltbatch.dashboard;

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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The pages and forms of rollouts, over HTTP. Each test has minions of its own, and each job is noted as "minion function". */
class RolloutPagesTest {
    private static final String UNDO = ", rollback: [{fun: 'app.undo'}]";
    private static final List<String> RAN = new CopyOnWriteArrayList<>();
    private static final Set<String> FAILING = ConcurrentHashMap.newKeySet();
    private static final Set<String> HANGING = ConcurrentHashMap.newKeySet();

    private static SimulatedSaltApi salt;
    private static TestDatabase database;
    private static ServiceInJvm service;
    private static Api api;
    private static Http operator;

    @BeforeAll
    static void start() {
        salt = new SimulatedSaltApi(Stream.concat(
                        "abcdefghi"
                                .chars()
                                .boxed()
                                .flatMap(group -> Stream.of(1, 2, 3).map(number -> Character.toString(group) + number)),
                        IntStream.rangeClosed(100, 201).mapToObj(number -> "n<b>&" + number))
                .toList());
        salt.with(master -> master.work = (job, minion) -> {
            String run = minion + " " + job.fun();
            RAN.add(run + (job.kwarg().containsKey("test") ? " test" : ""));
            return SimulatedMaster.Work.taking(
                    HANGING.contains(run) ? 3_600_000 : 0, "out", FAILING.contains(run) ? 1 : 0);
        });
        database = TestDatabase.create();
        service = new ServiceInJvm(
                database,
                Json.merged(
                        salt.settings("default"),
                        Map.of(
                                "saltbatch.tokens.bea.secret",
                                "bea",
                                "saltbatch.tokens.bea.role",
                                "operator",
                                "saltbatch.tokens.otto.secret",
                                "otto",
                                "saltbatch.tokens.otto.role",
                                "auditor")));
        api = service.api();
        operator = api.signedIn(Api.OPERATOR);
    }

    @AfterAll
    static void stop() {
        service.close();
        salt.close();
    }

    private static String submit(String fields) {
        return api.submit("batch_delay: 0, exclusive: false, batch_presence_ping_timeout: 0.3, " + fields);
    }

    private static Page open(String path) {
        return Page.open(operator, path);
    }

    /** The rollout's page, once it is in that state. */
    private static Page once(String id, String state) {
        Patience.until(
                () -> api.get("/api/v1/rollouts/" + id).expect(200),
                rollout -> rollout.get("state").asString().equals(state));
        return open("/rollouts/" + id);
    }

    private static String jidOf(Page page) {
        return page.path().replaceFirst("/\\w+/", "");
    }

    private static List<String> ranOn(String group) {
        return RAN.stream().filter(run -> run.startsWith(group)).toList();
    }

    private static void finish(String jid, String minion, int retcode) {
        salt.with(master -> master.fire(new SimulatedMaster.Returned(
                master.cache.get(jid).recorded, minion, new SimulatedMaster.Result("out", retcode))));
    }

    @Test
    void aRetryMendsTheRolloutAndTheFailedBatchSaysSo() {
        api.send("PUT", "/api/v1/calendars/always", Json.fields("zone: 'UTC'")).expect(200);
        FAILING.add("a2 app.patch");
        String id = submit("name: 'mend', tgt: 'a*', fun: 'app.patch', batch: 1, max_failures: 0, calendar: 'always'");
        assertThat(once(id, "failed").text())
                .contains("3 minions ✓ 1 done ✕ 1 failed · 1 pending", "It needs no second person");
        Page batch = open("/?name=mend").follow("b" + id);
        assertThat(batch.path()).as("one batch tells the whole story").isEqualTo("/batches/" + id);
        assertThat(batch.text()).contains("Retry these…");

        Page form = batch.follow("its-rollout").follow("retry");
        assertThat(form.text()).contains("1 minion failed", "1 minion pending (skipped)", "Calendar");
        assertThat(form.click("confirm", "failed", "", "skipped", "").text()).contains("Tick the minions");
        FAILING.remove("a2 app.patch");
        Page retry = form.click("confirm", "comment", "disk freed");

        Page rollout = once(id, "succeeded");
        assertThat(rollout.text())
                .containsSubsequence(
                        "✓ 3 done", "First batch", "✕ failed", "Retry", "✓ succeeded", "History", "disk freed");
        assertThat(rollout.html()).contains("/batches/" + id + "/minion?id=a1", retry.path() + "/minion?id=a2");
        assertThat(ranOn("a")).containsExactly("a1 app.patch", "a2 app.patch", "a2 app.patch", "a3 app.patch");
        assertThat(api.batch(jidOf(retry)).get("calendar").asString()).isEqualTo("always");
        assertThat(batch.reloaded().text())
                .contains("rollout " + id + " : ✓ succeeded Later batches have mended")
                .doesNotContain("Retry…", "Retry these");
        assertThat(retry.reloaded().text())
                .contains("This is a retry of rollout " + id)
                .doesNotContain("mended");
        Page list = open("/?name=mend&state=succeeded");
        assertThat(list.text()).contains("2 batches", "3 done");
        assertThat(list.follow("b" + id).path()).isEqualTo("/rollouts/" + id);
        assertThat(open("/?name=mend&state=failed").text()).contains("No rollout matches");
        assertThat(open("/rollouts/" + id + "/confirm/retry").text()).contains("No minion is left");
    }

    @Test
    void aRollbackThatFailedIsTriedAgainAndThenTheChangeIs() {
        FAILING.addAll(List.of("b2 app.patch", "b1 app.undo"));
        String id = submit("tgt: 'b*', fun: 'app.patch', batch: 1, max_failures: 0" + UNDO);
        Page form = once(id, "failed").follow("rollback");
        assertThat(form.text()).contains("1 minion done", "1 minion failed");
        Page rollback = form.click("confirm");

        Page rollout = once(id, "rollback_failed");
        assertThat(rollout.text())
                .contains(
                        "↩ 1 rolled back ✕ 1 rollback failed · 1 pending", "Retry the change…", "Roll back the rest…");
        assertThat(rollout.follow("rollback").text()).contains("1 minion failed, in the change or in its rollback");
        assertThat(rollout.follow("standing-rollback_failed").ids())
                .contains("minion-b1")
                .doesNotContain("minion-b2", "minion-b3");
        assertThat(rollback.reloaded().text())
                .contains("Try the rollback again…", "Try the rollback again on these…")
                .doesNotContain("Retry");
        Page again = rollback.reloaded().follow("retry");
        assertThat(again.text()).contains("Try the rollback again?", "1 minion on which the rollback failed");
        FAILING.removeAll(List.of("b2 app.patch", "b1 app.undo"));
        again.click("confirm");

        assertThat(once(id, "rolled_back").ids()).doesNotContain("rollback");
        assertThat(rollback.reloaded().ids()).doesNotContain("retry");
        assertThat(open("/rollouts/" + id + "/confirm/rollback").text()).contains("No minion is left to roll back");
        Page retry = open("/batches/" + id).follow("retry");
        assertThat(retry.text())
                .contains("Try the change again?", "2 minions rolled back", "1 minion pending (skipped)");
        retry.click("confirm");
        once(id, "succeeded");
        assertThat(ranOn("b"))
                .containsExactly(
                        "b1 app.patch",
                        "b2 app.patch",
                        "b2 app.undo",
                        "b1 app.undo",
                        "b1 app.undo",
                        "b1 app.patch",
                        "b2 app.patch",
                        "b3 app.patch");
    }

    @Test
    void aConfirmationStartsNothingOnceALateReturnOrAnotherPersonHasChangedWhomItTakes() {
        FAILING.add("c1 app.patch");
        HANGING.add("c2 app.patch");
        String id =
                submit("tgt: 'c*', fun: 'app.patch', batch: 3, job_timeout: 0.5, timeout: 0.1, gather_job_timeout: 0.2"
                        + UNDO);
        Page retry = once(id, "failed").follow("retry");
        Page rollback = open("/rollouts/" + id).follow("rollback");
        assertThat(retry.text()).contains("1 minion failed", "1 minion unknown (timed out)");
        finish(id, "c2", 1);
        api.awaitValue(id, "/counts/failed", 2);

        assertThat(rollback.click("confirm").text()).contains("that click did nothing", "2 minions failed");
        Page fresh = retry.click("confirm");
        assertThat(fresh.status()).isEqualTo(409);
        assertThat(fresh.text()).contains("that click did nothing", "2 minions failed");
        new Api(api.url(), "bea")
                .post("/api/v1/rollouts/" + id + "/retry", Json.fields("not_before: '2999-01-01T00:00:00Z'"))
                .expect(202);
        Page busy = fresh.click("confirm");
        assertThat(busy.text()).contains("that click did nothing", "by bea", "The rollout is at work");
        assertThat(busy.ids()).doesNotContain("confirm");
        assertThat(ranOn("c")).hasSize(3);
    }

    @Test
    void theFormStartsARolloutThatWaitsAndThePageSteersTheWait() {
        salt.with(master -> Stream.of("d2", "d3").map(master.minions::get).forEach(master::kill));
        String[] typed = {
            "tgt",
            "d*",
            "fun",
            "app.patch",
            "batch",
            "3",
            "master",
            "default",
            "more",
            "batch_presence_ping_timeout: 0.3\nbatch_delay: 0"
        };
        Page form = open("/new");
        assertThat(form.click("preview", with(typed, "wait_for_down", "soon")).text())
                .contains("Time to wait for down minions: ");
        Page preview = form.click("preview", with(typed, "wait_for_down", "604800"));
        assertThat(preview.text())
                .contains(
                        "Waits for down minions 7 d",
                        "Start on up to 3 minions",
                        "2 minions will run too if back within 7 d");
        Page batch = preview.click("start", typed);
        String id = jidOf(batch);
        assertThat(batch.path()).isEqualTo("/batches/" + id);

        Page rollout = once(id, "waiting_for_down");
        assertThat(rollout.text()).containsPattern("It waits for 2 minions until 20\\S+ \\S+ UTC: d2, d3");
        assertThat(batch.reloaded().text()).contains("▽ waiting for down Waiting for 2 minions");
        Page list = open("/?state=waiting_for_down");
        assertThat(list.ids()).containsSubsequence("part-Waiting-for-down-minions", "row-" + id);
        assertThat(list.follow("b" + id).path()).isEqualTo(rollout.path());

        Page paused = rollout.click("pause");
        Page pausedAgain = paused.click("resume").click("pause");
        assertThat(paused.click("resume").text()).contains("that click did nothing");
        pausedAgain.click("resume");
        salt.with(master -> master.revive(master.minions.get("d2")));
        Patience.until(
                () -> rollout.reloaded().text(),
                text -> text.contains("catch-up: succeeded") && text.contains("▽ waiting for down"));

        Page cancel = rollout.reloaded().follow("cancel");
        assertThat(cancel.text()).contains("Stop waiting?", "1 minion will not get the job");
        Page ended = cancel.click("confirm", "comment", "d3 is scrapped");
        assertThat(ended.text()).contains("– cancelled", "d3 is scrapped").doesNotContain("It waits for");
        assertThat(cancel.click("confirm").path()).as("a second click").isEqualTo(rollout.path());
        assertThat(ended.follow("retry").text()).contains("1 minion pending (down)");
        assertThat(ended.follow("again").html()).contains("name=\"wait_for_down\" value=\"604800\"");
        assertThat(ranOn("d")).containsExactly("d1 app.patch", "d2 app.patch");
    }

    private static String[] with(String[] typed, String... more) {
        return Stream.concat(Stream.of(typed), Stream.of(more)).toArray(String[]::new);
    }

    @Test
    void whoAskedAndWhoApprovedIsOnEveryPageAndInTheFilters() {
        api.send(
                        "PUT",
                        "/api/v1/templates/release",
                        Json.fields("request: {tgt: 'e*', fun: 'app.patch', batch: 3, approval: true" + UNDO + "}"))
                .expect(200);
        String id = api.post("/api/v1/templates/release/launch", Json.fields("comment: 'CHG-7 <b>'"))
                .expect(202)
                .get("jid")
                .asString();
        Page own = once(id, "paused");
        assertThat(own.text()).contains("Asked for by portal CHG-7 <b>", "Nobody has approved it.", "template release");
        assertThat(own.ids()).contains("cancel").doesNotContain("review", "approve", "resume");
        Page audited = Page.open(api.signedIn("otto"), own.path());
        assertThat(audited.ids()).contains("csv").doesNotContain("actions");
        assertThat(audited.follow("waiting-plan").text()).contains("It would run on 3 minions");

        Http bea = api.signedIn("bea");
        assertThat(Page.open(bea, "/").ids()).containsSubsequence("part-For-your-approval", "row-" + id);
        Page.open(bea, own.path()).follow("review").click("confirm", "comment", "no");
        assertThat(once(id, "succeeded").text()).contains("Approved by bea no");
        assertThat(open("/batches/" + id).text()).contains("by portal · approved by bea");
        assertThat(open("/?approved_by=BE&template=release").text()).contains("by portal approved by bea");
        assertThat(open("/?approved_by=portal").text()).contains("No rollout matches");
        assertThat(open("/?template=other").text()).contains("No rollout matches");
        assertThat(own.follow("csv").html()).contains("\"e1\"", "\"portal\",\"bea\"");

        own.reloaded().follow("rollback").click("confirm");
        once(id, "paused");
        Page review = Page.open(bea, own.path()).follow("review");
        assertThat(review.text()).contains("Approve this rollback?");
        review.click("refuse");
        assertThat(once(id, "succeeded").text())
                .contains("✓ 3 done", "Refused by bea.", "Approved by bea no batch " + id);
        assertThat(ranOn("e")).hasSize(3);
    }

    @Test
    void aCancelThatWasMeantForTheChangeDoesNotStopItsRollback() {
        HANGING.addAll(List.of("f2 app.patch", "f2 app.undo"));
        String id = submit("tgt: 'f*', fun: 'app.patch', batch: 1, max_failures: 0, on_failure: 'rollback'" + UNDO);
        Patience.until(() -> RAN.contains("f2 app.patch"));
        Page cancel = open("/rollouts/" + id).follow("cancel");
        assertThat(cancel.text())
                .contains("Cancel this rollout?", "1 minion will be skipped, and 1 at work may finish");
        finish(id, "f2", 1);
        Patience.until(() -> RAN.contains("f2 app.undo"));

        Page warned = cancel.click("confirm");
        assertThat(warned.text()).contains("that click did nothing", "Cancel the rollback?", "keep the change");
        assertThat(once(id, "rolling_back").text()).contains("Cancel the rollback…");
        String rollback = api.get("/api/v1/rollouts/" + id)
                .expect(200)
                .at("/batches/1/jid")
                .asString();
        assertThat(open("/batches/" + rollback).follow("cancel").text()).contains("This batch is a rollback");
        warned.click("confirm");
        finish(rollback, "f2", 0);
        assertThat(once(id, "cancelled").text()).contains("✓ 1 done ↩ 1 rolled back");
    }

    @Test
    void aStageIsApprovedFromTheRolloutsPageAndAStepsReturnsAreOneClickAway() {
        String id = submit(
                "tgt: 'g*', steps: [{fun: 'app.drain'}, {fun: 'app.patch'}], batch: [1, 2], approve_stages: true");
        Page batch = once(id, "paused").follow("approve").click("confirm");
        once(id, "succeeded");
        String download = batch.path() + "/results.csv?step=steps.2";
        assertThat(batch.reloaded().html()).contains(download);
        assertThat(open(download).html()).contains("\"g3\"");
    }

    @Test
    void aDryRunIsRunForRealOnceAndOnTheMinionsThatWereShown() {
        salt.with(master -> Stream.of("h2", "h3").map(master.minions::get).forEach(master::kill));
        String id = submit("tgt: 'h*', fun: 'state.apply', batch: 3, dry_run: true" + UNDO);
        assertThat(once(id, "partial").ids()).contains("for-real").doesNotContain("rollback");
        Page form = open("/batches/" + id).follow("for-real");
        assertThat(form.text()).contains("whatever it found there: h1 It leaves out the 2 minions");
        salt.with(master -> master.revive(master.minions.get("h2")));
        api.post("/api/v1/rollouts/" + id + "/retry?wait=finished", null).expect(202);

        Page fresh = form.click("confirm");
        assertThat(fresh.text()).contains("that click did nothing", "h1, h2", "Run for real on 2 minions");
        assertThat(fresh.click("confirm", "not_before", "tonight").text()).contains("Not before: ");
        salt.with(master -> master.revive(master.minions.get("h3")));
        Page real = fresh.click("confirm");
        assertThat(once(jidOf(real), "partial").ids()).doesNotContain("for-real");
        assertThat(fresh.click("confirm").path()).isEqualTo(real.path());
        assertThat(ranOn("h"))
                .containsExactlyInAnyOrder(
                        "h1 state.apply test", "h2 state.apply test", "h1 state.apply", "h2 state.apply");
    }

    @Test
    void aRolloutFromTheGatewayAsksForItsUsersPassword() {
        FAILING.add("i1 state.apply");
        String id = submit("tgt: 'i1', fun: 'state.apply', batch: 1, dry_run: true");
        Page rollout = once(id, "failed");
        assertThat(List.of("retry", "for-real"))
                .noneMatch(form -> rollout.follow(form).ids().contains("credentials"));
        database.jdbc()
                .sql("UPDATE batch SET origin = 'local_async' WHERE jid = ?")
                .param(id)
                .update();
        assertThat(List.of("retry", "for-real"))
                .allMatch(form -> rollout.follow(form).ids().contains("credentials"));
    }

    @Test
    void aPreviewHasABatchsPageAndNoRollout() {
        open("/new").click("preview", "tgt", "i2", "fun", "app.patch", "master", "default");
        String jid = database.jdbc()
                .sql("SELECT max(jid) FROM batch WHERE origin = 'preview'")
                .query(String.class)
                .single();
        assertThat(open("/batches/" + jid).ids()).contains("progress").doesNotContain("its-rollout", "retry");
        assertThat(open("/rollouts/" + jid).status()).isEqualTo(404);
    }

    @Test
    void minionsComeInPagesAndTheirNamesStayText() {
        String id = api.submit("tgt: 'n*', fun: 'app.patch', batch: '100%'");
        once(id, "succeeded");
        Page first = Page.open(api.signedIn(Api.VIEWER), "/rollouts/" + id).follow("standing-done");
        assertThat(first.ids()).filteredOn(row -> row.startsWith("minion-")).hasSize(100);
        assertThat(first.html()).doesNotContain("n<b>", "class=\"button");
        Page second = first.follow("more");
        assertThat(second.text())
                .contains("Minions: done", "n<b>&200", "n<b>&201")
                .doesNotContain("n<b>&199", "More →");
        assertThat(second.follow("machine-n&lt;b&gt;&amp;200").text()).contains("n<b>&200", "app.patch");
        assertThat(open("/batches/" + id + "/minion?id=n%3Cb%3E%26200")
                        .follow("machine")
                        .text())
                .contains("n<b>&200", "app.patch");
        assertThat(second.follow("all").text()).contains("n<b>&100").doesNotContain("Show all");
        assertThat(open("/rollouts/" + id + "?standing=failed").text()).contains("Minions: failed", "None.");
        assertThat(List.of(id + "?standing=fine", id + "?after=%00", "123"))
                .map(path -> open("/rollouts/" + path).status())
                .containsExactly(400, 400, 404);
    }

    @Test
    void aMachineThatMayBeDrainedComesFirstAndItsCleanupIsOffered() {
        salt.with(master -> master.add("stranded1"));
        FAILING.add("stranded1 lb.join");
        String id = submit("tgt: 'stranded1', batch: 1, steps: [{fun: 'app.patch'}], always: [{fun: 'lb.join'}]");
        assertThat(once(id, "failed").text()).contains("stranded1 may still be drained");
        Page form = open("/batches/" + id).follow("cleanup");
        assertThat(form.text())
                .contains("These minions may still be drained: stranded1", "fit to serve. lb.join Comment");

        FAILING.remove("stranded1 lb.join");
        form.click("confirm");
        assertThat(once(id, "succeeded").text()).doesNotContain("Run just the clean-up");
        assertThat(ranOn("stranded1")).containsExactly("stranded1 app.patch", "stranded1 lb.join", "stranded1 lb.join");
    }
}
