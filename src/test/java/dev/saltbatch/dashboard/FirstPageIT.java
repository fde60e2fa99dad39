package dev.saltbatch.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.lab.Patience;
import java.time.LocalDateTime;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The first page says what needs a person, and stops saying so once that is mended. */
@TestMethodOrder(MethodOrderer.MethodName.class)
class FirstPageIT extends InBrowser {
    private static String need(String title) {
        return "#part-" + title.replace(' ', '-');
    }

    @Test
    void itListsApprovalsPausesFailuresMachinesThatAreLeftAndWhatRunsTonight() {
        browser.open("/");
        assertThat(browser.text("#needs")).contains("Nothing waits");
        String web = fleet("web", 3);
        String balanced = "batch: 3, steps: [{fun: 'lb.drain', run_on: 'lb1'}, {fun: 'app.change'}";
        jobs((job, minion) ->
                SimulatedMaster.Work.taking(0, "out", job.fun().equals("app.change") && minion.equals("web2") ? 1 : 0));

        submit(bob, web + "name: 'by bob', fun: 'a.b', batch: 1, approval: true");
        submit(api, web + "name: 'by me', fun: 'a.b', batch: 1, approval: true");
        api.ended(submit(
                api, web + "name: 'cleaned up', " + balanced + "], always: [{fun: 'lb.undrain', run_on: 'lb1'}]"));
        String drained =
                submit(api, web + "name: 'not cleaned up', " + balanced + ", {fun: 'lb.undrain', run_on: 'lb1'}]");
        api.ended(drained);
        String patch = fleet("db", 2) + SHORT_PING + "name: 'patch', fun: 'a.b', batch: 2";
        setUp("db2", false);
        api.ended(submit(api, patch));
        api.ended(submit(
                api, SHORT_PING + "tgt: 'db*', name: 'only a test', fun: 'state.apply', dry_run: true, batch: 2"));
        submit(api, web + "name: 'tonight', fun: 'a.b', batch: 1, not_before: '" + inHours(6) + ":00Z'");
        submit(api, web + "name: 'next week', fun: 'a.b', batch: 1, not_before: '" + inHours(168) + ":00Z'");
        store(api, "/templates/t", "request: {" + web + "fun: 'a.b', batch: 1}");
        store(
                api,
                "/schedules/soon",
                "template: 't', zone: 'UTC', cron: '0 "
                        + LocalDateTime.parse(inHours(3)).getHour() + " * * *'");

        browser.awaitText(need("In the next 24 hours"), "schedule soon");
        assertThat(browser.text(need("In the next 24 hours")))
                .containsSubsequence("soon", inHours(6).substring(0, 10), "tonight")
                .doesNotContain("next week");
        assertThat(browser.text(need("For your approval"))).contains("by bob").doesNotContain("by me");
        assertThat(browser.text(need("Paused"))).contains("by me", "second person");
        assertThat(browser.text(need("Failed in the last 7 days"))).contains("not cleaned up");
        assertThat(browser.text(need("May be left drained"))).contains("not cleaned up", "web2");
        assertThat(browser.count(need("May be left drained") + " li")).isOne();
        assertThat(browser.text(need("Left behind"))).contains("patch", "web2").doesNotContain("db1", "only a test");

        jobs((job, minion) -> SimulatedMaster.Work.taking(0, "out", 0));
        setUp("db2", true);
        api.ended(submit(api, "tgt: 'db2', name: 'other work', fun: 'a.b', batch: 1"));
        api.steer(drained, "retry").expect(202);
        Patience.until(() -> browser.count(need("May be left drained")) == 0);
        assertThat(browser.text(need("Left behind"))).contains("db2");
        api.ended(submit(api, patch));
        Patience.until(() -> !browser.text(need("Left behind")).contains("db2"));

        jobs((job, minion) -> SimulatedMaster.Work.taking(0, "out", job.fun().equals("clean.up") ? 1 : 0));
        submit(api, fleet("app", 1) + "batch: 1, steps: [{fun: 'a.b'}], always: [{fun: 'clean.up'}]");
        browser.awaitText(need("May be left drained"), "app1");
    }

    @Test
    void thenASuccessThatCameFirstMendsNothingAndAFailedFiringIsNamed() {
        String job = fleet("slow", 1) + "name: 'twice', batch: 1, steps: [{fun: 'a.b'}], always: [{fun: 'clean.up'}]";
        String approvedLater = submit(api, job + ", approval: true");
        api.awaitValue(approvedLater, "/state", "paused");
        api.ended(submit(api, job));
        jobs((work, minion) -> SimulatedMaster.Work.taking(0, "out", work.fun().equals("clean.up") ? 1 : 0));
        bob.steer(approvedLater, "approve").expect(200);
        browser.open("/");
        browser.awaitText(need("May be left drained"), "slow1");

        store(api, "/templates/later", "request: {tgt: 'lb1', fun: 'a.b', batch: 1}");
        store(api, "/schedules/broken", "template: 'later', zone: 'UTC', cron: '0 0 29 2 *'");
        store(
                api,
                "/templates/later",
                "parameters: {v: {type: 'integer'}}, request: {tgt: 'lb1', fun: 'a.b', batch: '${params.v}'}");
        database.jdbc()
                .sql("UPDATE schedule SET due_at = date_trunc('second', now()) WHERE name = 'broken'")
                .update();
        browser.awaitText(need("Schedules that launched nothing"), "parameters.v");
    }
}
