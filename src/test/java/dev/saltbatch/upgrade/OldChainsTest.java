package dev.saltbatch.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.fleet.SimulatedSaltApi;
import dev.saltbatch.lab.Api;
import dev.saltbatch.lab.Json;
import dev.saltbatch.lab.Patience;
import dev.saltbatch.lab.ServiceInJvm;
import dev.saltbatch.lab.TestDatabase;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The migration gives each stored batch its rollout. */
class OldChainsTest {
    private final TestDatabase database = TestDatabase.create();

    @AutoClose
    private final SimulatedSaltApi salt = ReleasedData.fleet();

    private String jid(String name) {
        return database.jdbc()
                .sql("SELECT min(jid) FROM batch WHERE name = ?")
                .param(name)
                .query(String.class)
                .single();
    }

    /** A copy of the dump's batch in which m4 has failed, as a later batch in which those minions have succeeded. */
    private String copy(int number, String retryOf, String rollbackOf, String minions) {
        String jid = "2027010100000000000" + number;
        database.jdbc()
                .sql("""
                CREATE TEMPORARY TABLE copy AS SELECT * FROM batch WHERE jid = '%1$s';
                CREATE TEMPORARY TABLE rows AS SELECT * FROM minion WHERE batch = '%1$s' AND id ~ '%5$s';
                UPDATE copy SET jid = '%2$s', name = 'copy', retry_of = nullif('%3$s', ''), rollback_of = nullif('%4$s', ''), state = 'succeeded',
                                reason_code = NULL, reason = NULL, failed = 0, succeeded = (SELECT count(*) FROM rows),
                                finished_at = finished_at + interval '%6$d minutes';
                INSERT INTO batch TABLE copy;
                INSERT INTO minion (batch, id, state, late, started_at, finished_at, step)
                SELECT '%2$s', id, 'succeeded', false, started_at, finished_at, step FROM rows;
                DROP TABLE copy, rows
                """.formatted(jid("finished"), jid, retryOf, rollbackOf, minions, number))
                .update();
        return jid;
    }

    @Test
    void chainsAreJoinedAlsoIfTheyAreUnfinishedOrHaveLostTheirFirstBatch() throws SQLException {
        ReleasedData.load(ReleasedData.DUMPS.resolve("0.2.sql"), database);
        database.jdbc().sql("DELETE FROM home").update();
        String mended = jid("finished");
        String retry = copy(1, mended, "", "m4");
        String undone = copy(2, "", "", "m[12]");
        String rollback = copy(3, "", undone, "m1");
        copy(4, rollback, "", "m2");
        String orphan = copy(5, "20200101000000000000", "", "m1");
        copy(6, "20200101000000000000", "", "m2");
        String goingOn = copy(7, "", "", "m1");
        String paused = jid("paused");
        database.jdbc()
                .sql("UPDATE batch SET retry_of = ? WHERE jid = ?")
                .params(goingOn, paused)
                .update();

        try (var service = new ServiceInJvm(
                database, Json.merged(salt.settings("default"), Map.of("saltbatch.retention", "forever")))) {
            Api api = service.api();
            assertThat(Stream.of(mended, undone, orphan, goingOn).map(api::rollout))
                    .map(rollout -> rollout.get("state").asString() + " "
                            + rollout.get("batches").findValuesAsString("kind"))
                    .containsExactly(
                            "succeeded [first, retry]",
                            "rolled_back [first, rollback, rollback]",
                            "succeeded [retry, retry]",
                            "paused [first, retry]");
            assertThat(api.batch(retry).get("rollout").asString()).isEqualTo(mended);
            assertThat(api.rollout(mended).get("finished_at"))
                    .isEqualTo(api.batch(retry).get("finished_at"));
            assertThat(database.count("rollout_history")).isZero();

            api.post(Api.ROLLOUTS + "/" + goingOn + "/resume", null);
            assertThat(Api.outcome(api.ended(goingOn))).isEqualTo("succeeded");
        }

        database.jdbc().sql("""
                UPDATE rollout SET finished_at = now() - interval '9 days' WHERE id = '%s';
                UPDATE batch SET finished_at = now() - interval '9 days' WHERE jid = '%s';
                UPDATE outbox SET data = NULL
                """.formatted(undone, goingOn)).update();
        try (var service = new ServiceInJvm(
                database, Json.merged(salt.settings("default"), Map.of("saltbatch.retention", "7d")))) {
            Patience.until(
                    () -> database.count("batch WHERE jid BETWEEN '" + undone + "' AND '20270101000000000004'") == 0);
            service.api().get(Api.ROLLOUTS + "/" + undone).expect(404);
            assertThat(service.api().rollout(goingOn).get("batches")).hasSize(2);
        }
    }

    @Test
    void aBatchThatIsAloneGetsItsCountsAndAMinionThatFailedAtItsCheckIsUntouched() throws SQLException {
        ReleasedData.load(ReleasedData.DUMPS.resolve("0.2.sql"), database);
        database.jdbc().sql("""
                INSERT INTO minion (batch, id, state, reason_code, reason, late, step)
                SELECT '%s', 'at ' || step, 'failed', 'job_failed', '', false, step FROM generate_series(1, 2) AS step
                """.formatted(jid("delegated"))).update();

        Schema.flyway(Flyway.configure(), database.dataSource()).migrate();

        assertThat(database.jdbc()
                        .sql("SELECT id FROM minion WHERE untouched")
                        .query(String.class)
                        .list())
                .containsExactly("at 1");
        assertThat(Json.toMap(Json.strict(database.jdbc()
                        .sql("SELECT counts FROM rollout WHERE id = ?")
                        .param(jid("finished"))
                        .query(String.class)
                        .single())))
                .containsAllEntriesOf(Json.fields("done: 3, failed: 1, pending: 0"));
        assertThat(database.count("rollout WHERE template = 'patch'")).isOne();
    }
}
