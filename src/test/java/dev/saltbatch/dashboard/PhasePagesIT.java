package dev.saltbatch.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import java.util.List;
import org.junit.jupiter.api.Test;

class PhasePagesIT extends InBrowser {
    private static String phases(String prefix) {
        return """
                phases:
                  - {name: migrate, tgt: '%1$sdb*', subset: 1, fun: %1$s.migrate, rollback: [{fun: %1$s.unmigrate}]}
                  - {name: <b>app</b>, tgt: '%1$sweb*', fun: %1$s.deploy, rollback: [{fun: %1$s.undo}]}
                  - {name: reload, tgt: lb1, fun: %1$s.reload}
                batch_delay: 0
                """.formatted(prefix);
    }

    @Test
    void aStartFromThePreviewTakesOnlyItsMinionsAndTheGridFollowsItThroughARetryAndARollback() {
        fleet("shopdb", 2);
        fleet("shopweb", 2);
        jobs((job, minion) -> SimulatedMaster.Work.taking(0, "out", minion.equals("shopweb2") ? 1 : 0));
        browser.open("/new");
        browser.awaitEditor();
        browser.type("more", phases("shop"));
        browser.follow("#preview");
        assertThat(browser.text("main"))
                .contains(
                        "It would run 3 batches",
                        "Phase <b>app</b> on master default: 2 minions",
                        "These phases have no rollback");

        salt.with(master -> List.of("shopdb0", "shopweb0").forEach(master::add));
        browser.follow("#start");
        browser.awaitText("#reason", "Not begun: phase reload on master default");
        assertThat(browser.text("#phase-1") + browser.text("#phase-2") + browser.text("#phase-3"))
                .containsSubsequence("succeeded", "1 done", "failed", "1 done, 1 failed", "pending");
        assertThat(ran("shop.migrate")).containsExactly("shopdb1");
        assertThat(ran("shop.deploy")).containsExactly("shopweb1", "shopweb2");

        jobs((job, minion) -> SimulatedMaster.Work.taking(0, "out", 0));
        browser.follow("#retry");
        assertThat(browser.text("main")).contains("1 minion failed", "The phases that have not begun run too");
        browser.follow("#confirm");
        browser.awaitText("h1", "succeeded");
        assertThat(ran("shop.reload")).containsExactly("lb1");

        browser.follow("#rollback");
        browser.follow("#confirm");
        browser.awaitText("h1", "rolled back");
        assertThat(ran("shop.undo")).containsExactly("shopweb1", "shopweb2");
        assertThat(ran("shop.unmigrate")).containsExactly("shopdb1");

        browser.follow("#again");
        browser.follow("#preview");
        assertThat(browser.text("main")).contains("Phase <b>app</b> on master default: 3 minions");
    }

    @Test
    void theApproverSeesEveryPhaseAndThePageSaysWhyItWaitsBetweenTwo() {
        fleet("blogdb", 1);
        fleet("blogweb", 2);
        jobs((job, minion) -> SimulatedMaster.Work.taking(job.fun().equals("blog.migrate") ? 3_600_000 : 0, "out", 0));
        String id = bob.post(Api.ROLLOUTS, Json.yaml(phases("blog") + "batch: 1\napproval: true\non_failure: rollback"))
                .expect(202)
                .get("id")
                .asString();
        api.awaitRollout(id, "/state", "paused");

        browser.open("/batches/" + id + "/confirm/approve");
        assertThat(browser.text("main"))
                .contains(
                        "Approve this rollout?",
                        "Asked for by bob",
                        "blogweb1, blogweb2",
                        "blog.reload",
                        "A failure rolls everything back")
                .doesNotContain("only if somebody asks");
        browser.follow("#confirm");
        browser.awaitText("#phase-1", "1 running");
        browser.follow("#pause");
        salt.with(master -> master.finish("blogdb1", new SimulatedMaster.Result("out", 0)));
        browser.awaitText("#phase-1", "succeeded");
        assertThat(browser.text("#reason")).isEqualTo("Paused by portal.");

        browser.follow("#cancel");
        browser.follow("#confirm");
        browser.awaitText("h1", "cancelled");
        assertThat(browser.text("#minions")).contains("Its phase has not begun.");
        assertThat(ran("blog.deploy")).isEmpty();
    }

    @Test
    void aRetryGoesOnAfterACancelThatLeftNoMinionBehind() {
        fleet("wikidb", 1);
        fleet("wikiweb", 1);
        jobs((job, minion) -> SimulatedMaster.Work.taking(job.fun().equals("wiki.migrate") ? 3_600_000 : 0, "out", 0));
        String id = api.post(Api.ROLLOUTS, Json.yaml(phases("wiki") + "batch: 1"))
                .expect(202)
                .get("id")
                .asString();
        Patience.until(() -> !ran("wiki.migrate").isEmpty());
        api.post(Api.ROLLOUTS + "/" + id + "/cancel", null);
        salt.with(master -> master.finish("wikidb1", new SimulatedMaster.Result("out", 0)));
        api.ended(id);

        browser.open("/rollouts/" + id);
        browser.follow("#retry");
        browser.follow("#confirm");

        browser.awaitText("h1", "succeeded");
        assertThat(ran("wiki.migrate")).hasSize(1);
    }
}
