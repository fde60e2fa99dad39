package dev.saltbatch.metrics;

import dev.saltbatch.batch.model.BatchState;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.store.sql.Sql;
import java.util.EnumMap;
import java.util.Map;
import org.springframework.stereotype.Component;

/** What the database says about a master at this moment. It blocks. */
@Component
class BatchStatistics {
    /**
     * One master's figures.
     *
     * @param batches the unfinished ones
     * @param minions those of the unfinished batches
     * @param setAside the batches that cannot be run
     * @param owned whether any replica holds the lease
     * @param reachable whether the owner finds nothing wrong with the master
     */
    record Count(
            Map<BatchState, Integer> batches,
            Map<MinionState, Long> minions,
            int setAside,
            double outboxSeconds,
            boolean owned,
            boolean reachable,
            boolean frozen,
            int outsideWindow,
            int atGate) {}

    private final Sql sql;

    BatchStatistics(Sql sql) {
        this.sql = sql;
    }

    Count of(String master) {
        var batches = new EnumMap<BatchState, Integer>(BatchState.class);
        var minions = new EnumMap<MinionState, Long>(MinionState.class);
        return sql.run(jdbc -> {
            jdbc.sql("""
                    SELECT state, count(*) AS batches, sum(pinging) AS pinging, sum(queued) AS queued,
                           sum(running) AS running, sum(succeeded) AS succeeded, sum(failed) AS failed,
                           sum(timed_out) AS timed_out, sum(down) AS down, sum(skipped) AS skipped
                    FROM batch WHERE master = ? AND finished_at IS NULL GROUP BY state
                    """).param(master).query(row -> {
                batches.put(Text.constant(BatchState.class, row.getString("state")), row.getInt("batches"));
                for (MinionState state : MinionState.values()) {
                    minions.merge(state, row.getLong(Text.word(state)), Long::sum);
                }
            });
            return jdbc.sql("""
                    SELECT (SELECT count(*) FROM batch
                            WHERE master = :master AND finished_at IS NULL AND reason_code = 'internal_error'),
                           (SELECT extract(epoch FROM now() - min(created_at)) FROM outbox
                            WHERE master = :master AND data IS NOT NULL),
                           count(*) > 0, count(*) > count(problem), EXISTS (SELECT FROM master_freeze WHERE master = :master),
                        (SELECT count(*) FROM batch WHERE master = :master AND finished_at IS NULL AND reason_code = 'outside_window'),
                           (SELECT count(*) FROM batch WHERE master = :master AND finished_at IS NULL AND reason_code = 'gate')
                    FROM lease WHERE master = :master AND owner IS NOT NULL AND expires_at > now()
                    """)
                    .param("master", master)
                    .query((row, number) -> new Count(
                            batches,
                            minions,
                            row.getInt(1),
                            row.getDouble(2),
                            row.getBoolean(3),
                            row.getBoolean(4),
                            row.getBoolean(5),
                            row.getInt(6),
                            row.getInt(7)))
                    .single();
        });
    }

    /** How long the oldest undelivered message has waited, or 0. */
    double webhookSeconds() {
        return sql.run(jdbc -> jdbc.sql("""
                SELECT coalesce(extract(epoch FROM now() - min(at)), 0) FROM webhook JOIN history USING (batch, number)
                WHERE due_at IS NOT NULL
                """).query(Double.class).single());
    }
}
