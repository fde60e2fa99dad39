package dev.saltbatch.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import org.junit.jupiter.api.Test;

class PoolPagesIT extends InBrowser {

    @Test
    void aHeldBatchLeadsToItsPoolWhereTheFailedMemberIsCleared() {
        String db = fleet("db", 3);
        browser.open("/pools");
        browser.follow("#new");
        browser.type("name", "postgres");
        browser.awaitEditor();
        browser.type("definition", "tgt: db*\ngroup_by: cluster\nmax_unavailable: 1\n");
        browser.follow("#save");
        browser.awaitText("#note", "No member of pool postgres has the grain cluster");

        jobs((job, minion) -> SimulatedMaster.Work.taking(0, "out", minion.equals("db1") ? 1 : 0));
        String jid = submit(api, db + "fun: 'pkg.upgrade', batch: 3");
        browser.open("/batches/" + jid);
        browser.awaitText("#reason", "db1 failed in batch " + jid);
        browser.open("/");
        browser.awaitText("#part-Held-by-a-pool", "db1 failed");
        browser.open("/rollouts/" + jid);
        browser.follow("#awaited-pools a");
        assertThat(browser.text("#member-db1")).contains("failed");
        assertThat(browser.text("#member-db2")).contains("available");

        browser.follow("#member-db1 .clear");
        browser.type("comment", "<b>Mended</b> by hand");
        browser.follow("#confirm");

        browser.awaitText("#history", "portal cleared db1. <b>Mended</b> by hand");
        browser.awaitText("#member-db1", "available");
        assertThat(api.finished(jid).at("/counts/succeeded").asInt()).isEqualTo(2);
    }

    @Test
    void anOldPageDoesNotClearANewerFailure() {
        String queue = fleet("mq", 2);
        store(api, "/pools/queue", queue + "max_unavailable: 1");
        api.finished(submit(api, "tgt: 'mq1', fun: 'test.fail', batch: 1"));
        browser.open("/pools/form?name=queue&member=mq1");
        String newer = submit(api, "tgt: 'mq1', fun: 'test.fail', batch: 1");
        api.finished(newer);

        browser.type("comment", "Mended");
        browser.follow("#confirm");

        assertThat(browser.text("main")).contains("mq1 has failed anew, in batch " + newer);
        assertThat(read("/pools/queue").at("/members/0/state").asString()).isEqualTo("failed");
        assertThat(browser.errors()).allMatch(error -> error.contains("409"));
    }
}
