package dev.saltbatch.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedMaster;
import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** PostgreSQL expects one row of a batch that is newer than its statistics, and a plan for one row can read the batch once for each. */
class StaleStatisticsTest {
    private static final int MINIONS = 2000;
    private static final String TWO_STEPS =
            "tgt: '*', name: 'patch', batch: '100%', batch_delay: 0, steps: [{fun: 'test.ping'}, {fun: 'state.apply'}]";

    private final TestDatabase database = TestDatabase.create();

    /** Every other minion fails, each in its own way. */
    private static SimulatedMaster.Work stateRun(String minion) {
        int number = Integer.parseInt(minion.substring(1));
        boolean fails = number % 2 == 0;
        var state = Json.fields("result: %s, comment: 'Done', changes: {new: 2}".formatted(!fails));
        return SimulatedMaster.Work.taking(0, Map.of("pkg_|-p" + number + "x_|-p_|-installed", state), fails ? 2 : 0);
    }

    @Test
    void noReadOfANewBatchGrowsWithTheSquareOfItsMinions() {
        try (var salt = new SimulatedSaltApi(IntStream.rangeClosed(1, MINIONS)
                        .mapToObj(number -> "m" + number)
                        .toList());
                var service = new ServiceInJvm(database, salt.settings("default"))) {
            database.jdbc()
                    .sql(
                            "ALTER TABLE minion SET (autovacuum_enabled = off); ALTER TABLE attempt SET (autovacuum_enabled = off)")
                    .update();
            Api api = service.api();
            api.finished(api.submit(TWO_STEPS));
            database.jdbc().sql("ANALYZE minion, attempt").update();

            salt.with(master -> master.work =
                    (job, minion) -> job.arg().isEmpty() ? SimulatedMaster.Work.taking(0, true, 0) : stateRun(minion));
            String jid = api.submit(TWO_STEPS.replace("'state.apply'", "'state.apply', arg: ['web']"));
            assertThat(api.finished(jid).at("/counts/failed").asInt()).isEqualTo(MINIONS / 2);
            api.finished(api.post(Api.BATCHES + "/" + jid + "/retry", Map.of())
                    .expect(202)
                    .get("jid")
                    .asString());
            api.finished(api.submit(TWO_STEPS + ", order: 'slowest_first'"));

            assertThat(api.get(Api.BATCHES + "/" + jid + "/summary?limit=1000")
                            .expect(200)
                            .get("results"))
                    .hasSize(1000);
            List.of(
                            Api.BATCHES + "/" + jid + "/minions?limit=1000",
                            Api.BATCHES + "/" + jid + "/results",
                            Api.ROLLOUTS + "/" + jid,
                            Api.ROLLOUTS + "/" + jid + "/minions?limit=1000",
                            "/api/v1/minions?limit=1000")
                    .forEach(path -> assertThat(api.get(path).status()).as(path).isEqualTo(200));
        }

        awaitCounters();
        assertThat(database.jdbc().sql("""
                        SELECT (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relname IN ('minion', 'attempt'))
                             + (SELECT sum(seq_tup_read) FROM pg_stat_user_tables WHERE relname IN ('minion', 'attempt'))
                        """).query(Long.class).single()).isBetween((long) MINIONS, 200L * MINIONS);
    }

    @Test
    void aNewBatchLooksAtOnlyTheLatestOfThoseLikeIt() {
        int stored = 3000;
        String request = "tgt: '*', fun: 'a.b', batch: 1";
        try (var salt = new SimulatedSaltApi(List.of("m1"));
                var service = new ServiceInJvm(database, salt.settings("default"))) {
            salt.with(master -> master.work = (job, minion) -> SimulatedMaster.Work.taking(0, true, 0));
            Api api = service.api();
            api.finished(api.submit(request + ", name: 'patch'"));
            database.jdbc().sql("""
                    WITH ids AS (SELECT '2020010100000000' || lpad(n::text, 4, '0') AS id FROM generate_series(1, ?) AS n),
                         rollouts AS (INSERT INTO rollout (id, master, dry_run, state, finished_at) SELECT id, 'default', false, 'succeeded', now() FROM ids)
                    INSERT INTO batch SELECT copy.* FROM batch, ids, jsonb_populate_record(batch, jsonb_build_object('jid', id, 'rollout', id)) AS copy
                    """).param(stored).update();
            database.jdbc().sql("ANALYZE batch, rollout").update();

            api.finished(api.submit(request + ", order: 'slowest_first', name: 'patch'"));
            api.finished(api.submit(request + ", order: 'slowest_first'"));
        }

        awaitCounters();
        assertThat(database.jdbc()
                        .sql("SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = 'batch_by_rollout'")
                        .query(Long.class)
                        .single())
                .isBetween(1L, stored / 3L);
    }

    /** A session reports what it has read at the latest when it ends. */
    private void awaitCounters() {
        Patience.until(() ->
                database.count("pg_stat_activity WHERE datname = current_database() AND application_name = 'saltbatch'")
                        == 0);
    }
}
