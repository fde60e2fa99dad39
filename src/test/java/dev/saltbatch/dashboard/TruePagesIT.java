package dev.saltbatch.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.Scratch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What a page says is so, and what a confirmation promises happens. */
class TruePagesIT extends InBrowser {
    @Test
    void anEndedBatchShowsWhatAnotherPersonStartsAndEveryPageShowsAFreeze() {
        String jid = submit(api, fleet("ended", 2) + "fun: 'test.fail', batch: 2, rollback: [{fun: 'a.undo'}]");
        api.ended(jid);
        browser.open("/batches/" + jid);
        String retry = bob.steer(jid, "retry").expect(202).get("jid").asString();
        browser.awaitText("#other-" + retry, "Retry");
        api.ended(jid);
        String rollback = bob.steer(jid, "rollback").expect(202).get("jid").asString();
        browser.awaitText("#other-" + rollback, "Rollback");

        for (String page : List.of("/batches/" + jid, "/calendars", "/new")) {
            browser.open(page);
            store(bob, "/masters/default/freeze", "comment: 'Incident'");
            browser.awaitText("#freezes", "frozen by bob");
            bob.send("DELETE", ROOT + "/masters/default/freeze", null).expect(200);
            Patience.until(() -> browser.text("#freezes").isBlank());
        }
    }

    @Test
    void aCommentIsShownOnlyForTheMinionsThatHadIt() {
        jobs((job, minion) -> SimulatedMaster.Work.taking(
                0,
                Map.of(
                        "pkg_|-app_|-app_|-latest",
                                Map.of(
                                        "result",
                                        true,
                                        "changes",
                                        Map.of("app", "new"),
                                        "comment",
                                        "Upgraded to " + (minion.matches("pkg[25]") ? "3.0.9" : "3.0.1")),
                        "cmd_|-check_|-check_|-run",
                                Map.of("result", !minion.matches("pkg[45]"), "comment", "Checked")),
                minion.matches("pkg[45]") ? 2 : 0));
        String jid = submit(api, fleet("pkg", 5) + "fun: 'state.apply', batch: 5");
        api.finished(jid);
        browser.open("/batches/" + jid);

        assertThat(browser.text("#states").replaceAll("\\s+", " "))
                .contains("Upgraded to 3.0.1 pkg1 pkg3 pkg4", "Upgraded to 3.0.9 pkg2 pkg5");
        assertThat(read("/batches/" + jid + "/summary")
                        .get("states")
                        .valueStream()
                        .map(state -> state.get("comment").asString() + " " + Json.texts(state.get("minions"))))
                .containsExactly(
                        "Checked [pkg4, pkg5]",
                        "Upgraded to 3.0.1 [pkg1, pkg3, pkg4]",
                        "Upgraded to 3.0.9 [pkg2, pkg5]");
    }

    @Test
    void aReturnShowsItsEndPlainNumbersAndNoColourCodes() {
        String noise = "\033[32mcompiling\033[0m\n".repeat(600);
        Map<String, Object> returns = Map.of(
                "out1",
                noise + "\033[1;31mfatal: disk full\033[m",
                "out2",
                new TreeMap<>(Map.of("retcode", 1, "stderr", noise + "no such user", "stdout", noise)),
                "out3",
                Map.of("bytes", 1e10, "share", 1e-5));
        jobs((job, minion) -> SimulatedMaster.Work.taking(0, returns.get(minion), minion.equals("out3") ? 0 : 1));
        String jid = submit(api, fleet("out", 3) + "fun: 'a.b', arg: [1e10], batch: 3");
        api.finished(jid);

        browser.open("/batches/" + jid);
        assertThat(browser.text("#causes")).contains("fatal: disk full", "no such user", "10000000000.0", "0.00001");
        assertThat(browser.text("main")).doesNotContain("\033", "[32m", "[0m", "E10", "E+10", "E-5");
        browser.open("/batches/" + jid + "/minion?id=out1");
        assertThat(browser.text("pre")).endsWith("compiling\nfatal: disk full");
    }

    @ParameterizedTest
    @CsvSource({"soon, true, 2", "once, false, 1"})
    void aMinionThatIsDownAtThePreviewRunsJustIfThatWasPromised(String name, boolean later, int promised) {
        fleet(name, 2);
        setUp(name + 2, false);
        browser.open("/new");
        browser.type("tgt", name + "*");
        browser.type("fun", name + ".job");
        browser.type(
                "more",
                "approval: true\nbatch_delay: 0\nbatch_presence_ping_timeout: 2\n"
                        + (later ? "not_before: " + Instant.now().plusSeconds(25) : ""));
        browser.follow("#preview");
        String promise = browser.text("#others");
        assertThat(promise)
                .startsWith(later ? "Of those that are down now, 1 minion will run too" : "No other minion runs");
        browser.follow("#start");
        String jid = shownJid();
        api.awaitValue(jid, "/state", "paused");

        browser.open("/batches/" + jid + "/confirm/approve");
        assertThat(browser.text("#others")).as("what the approver is told").isEqualTo(promise);
        setUp(name + 2, true);
        bob.steer(jid, "approve").expect(200);
        api.finished(jid);
        assertThat(ran(name + ".job")).hasSize(promised);
    }

    @Test
    void aMinionThatIsStillDownAtTheApprovalRunsIfItIsBackAtTheStart() {
        String target = fleet("night", 2) + SHORT_PING;
        setUp("night2", false);
        String jid = submit(
                bob,
                target + "fun: 'night.job', batch: 2, approval: true, not_before: '"
                        + Instant.now().plusSeconds(25) + "'");
        api.awaitValue(jid, "/state", "paused");
        browser.open("/batches/" + jid + "/confirm/approve");
        assertThat(browser.text("#others")).contains("1 minion will run too if back for the ping at the batch's start");
        browser.follow("#confirm");
        api.awaitValue(jid, "/state", "scheduled");
        api.finished(submit(api, target + "fun: 'a.b', batch: 2")); // a whole ping's time passes

        setUp("night2", true);
        api.finished(jid);
        assertThat(ran("night.job")).containsExactly("night1", "night2");
    }

    @Test
    void aCancelSaysWhatItWillDoAndKeepsThatCurrent() {
        String target = fleet("stop", 4);
        String scheduled = submit(api, target + "fun: 'never.job', batch: 1, not_before: '" + inHours(30) + ":00Z'");
        for (String kind : List.of("batches", "rollouts")) {
            browser.open("/" + kind + "/" + scheduled + "/confirm/cancel");
            assertThat(browser.text("#effect"))
                    .contains("no minion will get the job")
                    .doesNotContain("0 minions");
        }
        browser.follow("#confirm");
        assertThat(Api.outcome(api.finished(scheduled))).startsWith("cancelled");
        assertThat(ran("never.job")).isEmpty();

        String jid = submit(api, target + "fun: 'test.sleep', batch: 1");
        api.awaitValue(jid, "/counts/running", 1);
        browser.open("/batches/" + jid + "/confirm/cancel");
        assertThat(browser.text("#effect")).contains("3 minions will be skipped, and 1 at work");
        bob.send("PATCH", Api.BATCHES + "/" + jid, Json.fields("batch: 3")).expect(200);
        browser.awaitText("#effect", "1 minion will be skipped, and 3 at work");
        browser.follow("#confirm");
        api.awaitValue(jid, "/counts/skipped", 1);
    }

    @Test
    void aCommandThatBeginsWithAnAssignmentIsSentAsTheCommand() {
        fleet("lang", 1);
        browser.open("/new");
        browser.type("tgt", "lang1");
        browser.type("fun", "test.echo");
        browser.type("text", "LANG=C date");
        browser.follow("#preview");
        assertThat(browser.text("#problem")).contains("Salt would read it as a keyword");
        browser.type("fun", "cmd.run");
        browser.type("arg", "/tmp");
        browser.follow("#preview");
        assertThat(browser.text("#problem")).contains("must be other keywords");
        browser.type("arg", "cwd=/tmp");
        browser.follow("#preview");
        browser.follow("#start");

        api.ended(shownJid());
        JsonNode call = salt.callsOf("cmd.run").get(0);
        assertThat(call.get("arg")).isEmpty();
        assertThat(call.get("kwarg")).isEqualTo(Json.tree("{cmd: 'LANG=C date', cwd: '/tmp'}"));
        browser.follow("#again");
        assertThat(browser.value("text")).isEqualTo("LANG=C date");
        assertThat(api.post(Api.BATCHES, Json.fields("tgt: 'lang1', fun: 'cmd.run', arg: ['LANG=C date'], batch: 1"))
                        .expect(400)
                        .get("detail")
                        .asString())
                .contains("would get no command");
    }

    @Test
    void runAgainHasWhatWasTyped() {
        fleet("again", 4);
        String more =
                "subset: \"50%\"\nmax_down: \"25%\"\nsteps:\n- name: \"one\"\n  fun: \"state.sls\"\n- fun: \"state.apply\"\n";
        browser.open("/new");
        browser.type("tgt", "again*");
        browser.type("more", more);
        browser.set("dry_run", "true");
        browser.follow("#preview");
        browser.follow("#start");
        api.ended(shownJid());
        browser.follow("#for-real");
        browser.follow("#confirm");
        api.ended(shownJid());

        browser.follow("#again");
        assertThat(browser.value("more").lines())
                .containsExactlyInAnyOrderElementsOf(more.lines().toList());
        assertThat(browser.text("#content")).doesNotContain("limit");

        String limited =
                submit(api, "tgt: 'again*', limit_to: ['again2'], fun: 'state.apply', dry_run: 'True', batch: 1");
        browser.open("/new?again=" + limited);
        assertThat(browser.value("dry_run")).isEqualTo("true");
        assertThat(browser.value("more")).as("a limit that the person did set").contains("limit_to:\n- \"again2\"");
    }

    @Test
    void theSearchFindsAnyLetterCaseAndAJid() {
        salt.with(master -> master.add("Köln-1"));
        String jid = submit(api, "name: 'ÄNDERUNG (Οδός) a.b', tgt: 'Köln-1', fun: 'test.fail', batch: 1");
        api.ended(jid);
        String retry = api.steer(jid, "retry").expect(202).get("jid").asString();
        for (String typed : List.of("änderung", "ÄNDERUNG (ΟΔΌΣ", jid, " " + retry)) {
            browser.open("/");
            browser.type("name", typed);
            browser.follow("#filter");
            assertThat(browser.run("return [...document.querySelectorAll('#batches tr[id]')].map(row => row.id)"))
                    .as(typed)
                    .isEqualTo(List.of("row-" + jid));
        }
        browser.open("/?minion=KÖLN");
        assertThat(browser.count("#row-" + jid)).isOne();
        browser.open("/?name=ä.derung");
        assertThat(browser.text("#batches")).contains("No rollout matches");
        browser.open("/minions?name=änderung&id=KÖLN");
        assertThat(browser.text("#machines")).contains("Köln-1");
    }

    @Test
    void aDownloadThatWasAskedForWhileSignedOutComesAfterTheSignIn() {
        String jid = submit(api, fleet("file", 1) + "fun: 'a.b', batch: 1");
        api.finished(jid);
        Path folder = Scratch.folder();
        browser.downloadTo(folder);
        browser.forgetCookies();

        signIn("/batches/" + jid + "/results.csv?step=steps.1");
        assertThat(browser.text("h1")).isEqualTo("You are signed in");
        Path file = folder.resolve(Patience.until(
                        () -> List.of(folder.toFile().list((in, name) -> name.endsWith(".csv"))),
                        names -> !names.isEmpty())
                .get(0));
        assertThat(Scratch.read(file)).contains("file1");
        browser.open("/download?file=https://example.org/batches/1/results.csv");
        assertThat(browser.count("#download")).isZero();
    }

    @Test
    void timesAreInTheReadersZoneAndSayWhich() {
        store(api, "/templates/zoned", "request: {tgt: 'lb1', fun: 'a.b', batch: 1}");
        browser.useZone("Asia/Tokyo");
        try {
            browser.open("/templates/zoned/launch");
            browser.awaitText("footer", "Times are in Asia/Tokyo");
            assertThat(browser.text("#fields")).contains("Not before (Asia/Tokyo)");
            browser.set("not_before", "2099-03-01T08:30");
            browser.follow("#preview");
            assertThat(browser.text("#plan")).contains("2099-03-01 08:30:00 JST");
            browser.follow("#start");
            browser.awaitText("#reason", "It starts at 2099-03-01 08:30:00 JST.");
            assertThat(api.batch(shownJid()).get("reason").asString()).contains("2099-02-28T23:30:00Z");
            assertThat(browser.text("main")).doesNotContain("UTC");
        } finally {
            browser.useZone("UTC");
            browser.open("/");
            browser.awaitText("footer", "UTC");
        }
    }

    @Test
    void whatRunsCanBeReadOnThePreviewTheApprovalAndTheRollback() {
        fleet("shop", 3);
        String template = """
                parameters: {v: {type: 'string'}, pin: {type: 'string', secret: true, default: 's3cret'}},
                request: {tgt: 'shop*', batch: 3, batch_delay: 0, approval: true,
                  steps: [{name: 'drain', fun: 'lb.drain', run_on: 'lb1', arg: ['${minion.id}']},
                          {name: 'upgrade', fun: 'shop.upgrade', kwarg: {v: '${params.v}', code: '${params.pin}'}, onlyif: 'test -f /ok'}],
                  rescue: [{name: 'restart', fun: 'shop.restart', unless: {fun: 'shop.runs', arg: ['web']}}],
                  always: [{name: 'undrain', fun: 'lb.undrain', run_on: 'lb1', kwarg: {env: {API_PASSWORD: '/ok'}}}],
                  rollback: [{name: 'downgrade', fun: 'shop.downgrade', kwarg: {code: '${params.pin}'}}]}
                """;
        jobs((job, minion) -> SimulatedMaster.Work.taking(0, job.fun().equals("cmd.retcode") ? (Object) 0 : "x", 0));
        store(api, "/templates/shop", template);
        String[] story = {
            "Steps",
            "drain",
            "lb.drain",
            "on lb1",
            "upgrade",
            "only if",
            "test -f /ok",
            "Rescue",
            "restart",
            "unless",
            "shop.runs \"web\"",
            "Always",
            "undrain",
            "Rollback",
            "downgrade"
        };
        browser.open("/templates/shop/launch");
        browser.type("p.v", "1.0");
        browser.type("limit_to", "shop1, shop2");
        browser.follow("#preview");
        assertThat(browser.text("#job"))
                .containsSubsequence(story)
                .doesNotContain("cmd.retcode", "test.ping", "s3cret");
        browser.follow("#start");
        String first = shownJid();
        api.awaitValue(first, "/state", "paused");
        bob.steer(first, "approve").expect(200);
        api.ended(first);
        assertThat(browser.run("return document.title")).isEqualTo("drain, upgrade · Saltbatch");
        assertThat(browser.text("#job")).containsSubsequence(story);
        browser.follow("#rollback");
        assertThat(browser.text("#job")).contains("downgrade", "********").doesNotContain("upgrade", "s3cret");
        for (String page : List.of(
                "/",
                "/minions?id=shop1",
                "/minion?id=shop1",
                "/rollouts/" + first,
                "/batches/" + first + "/minion?id=shop1")) {
            browser.open(page);
            assertThat(browser.text("main"))
                    .as(page)
                    .contains("drain, upgrade")
                    .doesNotContain("cmd.retcode", "test.ping", "shop.downgrade");
        }

        store(bob, "/templates/shop", template.replace("/ok", "/other"));
        String second = bob.post(ROOT + "/templates/shop/launch", Json.fields("parameters: {v: '2.0'}"))
                .expect(202)
                .get("jid")
                .asString();
        api.awaitValue(second, "/state", "paused");
        browser.open("/batches/" + second + "/confirm/approve");
        assertThat(browser.text("#job")).contains("drain", "test -f /other", "downgrade");
        assertThat(browser.text("#since-approval"))
                .contains("approved by bob", "version 1", "version 2", "Now also targeted: shop3");
        assertThat(browser.run(
                                "return [...document.querySelectorAll('ins')].map(line => line.innerText.replace(/ +/, ' '))")
                        .toString())
                .isEqualTo(
                        "[+ v: \"2.0\", + onlyif: \"test -f /other\", + API_PASSWORD: \"******** (changed; see below)\"]");
        assertThat(browser.text("main")).doesNotContain("s3cret");
    }

    @Test
    void aShuffledPreviewPromisesNoCanaryAndALaterStageKeepsItsNumber() {
        fleet("mix", 3);
        browser.open("/new");
        browser.type("tgt", "mix*");
        browser.type("fun", "mix.job");
        browser.type("batch", "1, 100%");
        browser.type("more", "order: shuffle\napproval: true\napprove_stages: true");
        browser.follow("#preview");
        assertThat(browser.text("#plan")).contains("drawn anew");
        browser.follow("#start");
        String jid = shownJid();
        api.awaitValue(jid, "/state", "paused");
        browser.open("/batches/" + jid + "/confirm/approve");
        String plan = browser.text("#plan");
        assertThat(browser.count("#confirm")).as("for the submitter").isZero();

        bob.steer(jid, "approve").expect(200);
        api.awaitValue(jid, "/stage", 2);
        assertThat(plan)
                .containsPattern("Stage 1: 1 at a time\\s+" + ran("mix.job").get(0))
                .doesNotContain("drawn anew");
        browser.reload();
        assertThat(browser.text("#plan")).contains("Stage 2").doesNotContain("Stage 1");
    }

    @Test
    void aRollbackIsPromisedOnlyForFailuresBeyondThoseAllowed() {
        fleet("spare", 1);
        browser.open("/new");
        browser.type("tgt", "spare1");
        browser.type("fun", "test.fail");
        browser.type("max_failures", "1");
        browser.type("more", "on_failure: rollback\nrollback: [{fun: spare.undo}]");
        browser.follow("#preview");
        assertThat(browser.text("#job")).contains("starts by itself if more minions fail than are allowed");
        browser.follow("#start");
        assertThat(api.ended(shownJid()).get("state").asString()).isEqualTo("failed");
        assertThat(ran("spare.undo")).isEmpty();
    }

    @Test
    void aYearPastAllCalendarsInTheAddressGetsAMessage() {
        browser.open("/?since=%2B999999999-01-01T00:00");
        assertThat(browser.text("#problem")).startsWith("From: ").contains("Give a date and a time");
    }
}
