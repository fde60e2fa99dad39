package dev.saltbatch.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** A click acts only on what was shown, and says what it did. */
class StaleClicksIT extends InBrowser {
    private static final String JOB = "request: {tgt: 'lb1', fun: 'a.b', batch: 1}";

    @Test
    void aConflictOutlastsGoingAwayAndBack() {
        store(api, "/templates/shared", "description: 'first', " + JOB);
        browser.open("/templates/edit?name=shared");
        browser.type("definition", browser.value("definition").replace("first", "mine"));
        store(bob, "/templates/shared", "description: 'bobs', " + JOB);
        browser.follow("#save");
        assertThat(browser.text("#problem")).contains("bob has changed template shared");

        browser.follow("#versions");
        assertThat(browser.text("#definition")).contains("bobs");
        browser.back();
        browser.awaitText("#restored", "as you left it");
        browser.follow("#save");

        assertThat(read("/templates/shared").get("description").asString()).isEqualTo("bobs");
        assertThat(browser.text("#theirs")).contains("bobs");
        assertThat(browser.text("#conflict ins")).contains("mine");
        assertThat(browser.value("definition")).contains("mine");

        store(bob, "/templates/shared", "description: 'third', " + JOB);
        browser.follow("#overwrite");
        assertThat(browser.text("#theirs"))
                .as("it overwrites only what it has shown")
                .contains("third");
        browser.follow("#overwrite");
        assertThat(browser.text("#note")).isEqualTo("The template shared is saved.");
        assertThat(read("/templates/shared").get("description").asString()).isEqualTo("mine");
    }

    @Test
    void enterInTheCommentOfAnApprovalDecidesNothing() {
        String jid = submit(bob, fleet("enter", 1) + "fun: 'enter.job', batch: 1, approval: true");
        api.awaitValue(jid, "/state", "paused");
        browser.open("/batches/" + jid + "/confirm/approve");
        browser.run("document.addEventListener('submit', () => window.sent = true)");
        browser.type("comment", "Not tonight", Keys.ENTER);
        assertThat(browser.run("return window.sent")).isNull();

        browser.follow("#refuse");
        assertThat(Api.outcome(api.finished(jid))).startsWith("cancelled");
        assertThat(browser.text("#history")).contains("Refused.", "Not tonight");
        assertThat(ran("enter.job")).isEmpty();
    }

    @Test
    void aRefusalAfterAnApprovalIsTooLateAndOffersToCancel() {
        String jid = submit(api, fleet("late", 2) + "fun: 'test.sleep', batch: 1, approval: true");
        api.awaitValue(jid, "/state", "paused");
        browser.open("/batches/" + jid + "/confirm/approve");
        bob.steer(jid, "approve").expect(200);
        api.awaitValue(jid, "/counts/running", 1);

        browser.follow("#refuse");
        assertThat(browser.text("#content")).contains("Too late", "too late to refuse", "Approved. (bob)");
        browser.follow("#cancel");
        assertThat(browser.text("#effect")).contains("1 minion will be skipped, and 1 at work");
        browser.follow("#confirm");
        api.awaitValue(jid, "/state", "stopping");
        assertThat(api.batch(jid).at("/counts/skipped").asInt()).isOne();
    }

    @Test
    void ofAnApprovalAndARefusalAtOnceTheLoserIsTold() {
        String target = fleet("race", 1);
        for (int round = 0; round < 8; round++) {
            String jid = submit(api, target + "fun: 'test.sleep', batch: 1, approval: true");
            api.awaitValue(jid, "/state", "paused");
            var approval = CompletableFuture.supplyAsync(() -> bob.steer(jid, "approve"));
            int refusal = api.steer(jid, "refuse").status();
            approval.join();
            boolean stopped = api.batch(jid).path("reason").asString("").startsWith("Refused");
            assertThat(refusal).as("202 only says that it is stored").isIn(202, stopped ? 200 : 409);
        }
    }

    @Test
    void anOldPageDoesNotLiftANewerFreeze() {
        store(api, "/masters/default/freeze", "comment: 'Old incident'");
        browser.open("/templates");
        browser.run("window.old = document.querySelector('#freezes form')");
        store(bob, "/masters/default/freeze", "comment: 'New incident'");
        browser.run(
                "document.querySelector('#content').append(old); old.querySelector('button').click()"); // as if it had
        // not been
        // updated yet

        browser.awaitText("#notice", "stays frozen, because bob has frozen it anew: New incident");
        browser.awaitText("#freezes", "New incident");
        api.send("DELETE", ROOT + "/masters/default/freeze?id=1", null).expect(409);
        api.send("DELETE", ROOT + "/masters/default/freeze?id=", null).expect(400);
        assertThat(read("/masters").at("/items/0/freeze/id").asInt()).isEqualTo(2);

        Patience.until(() -> browser.count("[aria-busy]") == 0);
        browser.follow("#freezes button");
        browser.awaitText("#notice", "no longer frozen");
        assertThat(browser.path()).isEqualTo("/templates");
        browser.open("/freezes");
        assertThat(browser.text("#history"))
                .containsSubsequence("portal unfroze", "bob froze", "New incident", "portal froze", "Old incident");
        assertThat(read("/masters/default/freezes").get("items").findValuesAsString("by"))
                .containsExactly("portal", "bob", "portal");
    }

    @Test
    void aDeletionNamesTheUsersAndChecksTheVersion() {
        store(api, "/calendars/doomed", "zone: 'UTC'");
        store(api, "/templates/doomed", "request: {tgt: 'lb1', fun: 'a.b', batch: 1, calendar: 'doomed'}");
        String schedule = "template: 'doomed', cron: '0 3 29 2 *', zone: 'UTC'";
        store(api, "/schedules/doomed", schedule);
        browser.open("/calendars/form?name=doomed");
        browser.follow("#delete");
        assertThat(browser.text("#users")).contains("template doomed", "schedule doomed");
        assertThat(browser.count("#confirm")).isZero();

        browser.open("/schedules/delete?name=doomed");
        bob.send("DELETE", ROOT + "/schedules/doomed?version=7", null).expect(409);
        bob.send("DELETE", ROOT + "/schedules/doomed?version=0", null).expect(204);
        store(bob, "/schedules/doomed", schedule + ", description: 'made anew, with the same version'");
        browser.follow("#confirm");
        assertThat(browser.text("#content")).contains("bob has changed schedule doomed", "made anew");
        browser.follow("#confirm");
        assertThat(browser.text("#note")).isEqualTo("The schedule doomed is deleted.");

        browser.open("/templates/edit?name=doomed");
        browser.follow("#delete");
        assertThat(browser.text("#users")).contains("No schedule uses it", "oncall");
        store(bob, "/templates/doomed", JOB);
        browser.follow("#confirm");
        assertThat(read("/templates/doomed").get("version").asInt()).isEqualTo(2);
        browser.follow("#confirm");
        api.get(ROOT + "/templates/doomed").expect(404);
    }

    @Test
    void resizeShowsTheCurrentValuesAndRefusesATimeThatHasPassed() {
        String limit = inHours(5);
        String jid = submit(
                api,
                fleet("size", 4) + "fun: 'test.sleep', batch: 1, max_failures: '50%', not_after: '" + limit + ":30Z'");
        api.awaitValue(jid, "/counts/running", 1);
        browser.open("/batches/" + jid + "/confirm/change");
        assertThat(Stream.of("batch", "max_failures", "batch_delay", "not_after")
                        .map(browser::value))
                .containsExactly("1", "50%", "0", limit);

        browser.set("not_after", inHours(-1));
        browser.follow("#confirm");
        assertThat(browser.text("#problem")).startsWith("Start no minion after").contains("has passed");
        assertThat(browser.text("#limit")).contains(limit.replace('T', ' '));
        api.send("PATCH", Api.BATCHES + "/" + jid, Json.fields("not_after: '2020-01-01T00:00:00Z'"))
                .expect(400);
        assertThat(api.batch(jid).get("state").asString()).isEqualTo("running");

        browser.set("not_after", limit);
        browser.type("batch", "3");
        bob.send("PATCH", Api.BATCHES + "/" + jid, Json.fields("batch: 2, max_failures: 3"))
                .expect(200);
        browser.follow("#confirm");
        assertThat(browser.text("#content")).contains("that click did nothing", "Window: now 2");
        browser.follow("#confirm");
        assertThat(browser.text("#history")).as("only what was edited").contains("Changed batch to 3. (portal)");
    }

    @Test
    void backKeepsAllThatWasTypedIntoANewBatch() {
        fleet("back", 2);
        Map<String, String> typed = Map.of(
                "tgt",
                "back*",
                "fun",
                "back.job",
                "name",
                "Kept",
                "text",
                "a\nb",
                "arg",
                "n=3",
                "batch",
                "2",
                "more",
                "# why\nbatch_delay: 0");
        browser.open("/new");
        typed.forEach(browser::type);
        browser.set("dry_run", "false");
        browser.follow("#preview");
        browser.follow("a[href='/minions']");
        browser.back();

        browser.awaitText(".CodeMirror", "# why");
        typed.forEach((field, value) -> assertThat(browser.value(field)).isEqualTo(value));
        assertThat(browser.value("dry_run")).isEqualTo("false");
        assertThat(browser.count("#start")).as("an old preview").isZero();
        browser.follow("#preview");
        browser.follow("#start");
        assertThat(api.finished(shownJid()).get("name").asString()).isEqualTo("Kept");

        browser.open("/new");
        assertThat(browser.value("tgt")).isEmpty();
    }

    @Test
    void afterBackASecretMustBeTypedAgainAndDoesNotGiveWayToItsDefault() {
        store(
                api,
                "/templates/secretive",
                "parameters: {pin: {type: 'string', secret: true, default: 'usual'}}, request: {tgt: 'lb1', fun: 'a.b', batch: 1, kwarg: {p: '${params.pin}'}}");
        browser.open("/templates/secretive/launch");
        browser.type("p.pin", "typed-pin");
        browser.follow("a[href='/minions']");
        assertThat(browser.run("return JSON.stringify(sessionStorage)").toString())
                .contains("secretive")
                .doesNotContain("typed-pin");
        browser.back();
        browser.awaitText("#restored", "Type pin again.");
        assertThat(browser.run("return document.querySelector('#content').checkValidity()"))
                .isEqualTo(false);
    }
}
