package dev.saltbatch.machine;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.sql.Sql;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Finds the machines that recent rollouts have left drained or behind, and that no later run of the same work has mended. */
@Service
public class LeftMachines {
    /**
     * Those of one rollout.
     *
     * @param drained whether they may be drained; otherwise they lack a change that others have
     * @param first the first few of them
     */
    public record Left(Jid rollout, boolean drained, int count, List<String> first) {}

    private final DatabaseThreads database;
    private final Sql sql;

    LeftMachines(DatabaseThreads database, Sql sql) {
        this.database = database;
        this.sql = sql;
    }

    /**
     * Of the rollouts that had not ended by then, newest first. A machine may be drained if its clean-up failed, or if it failed
     * after a job on an executor and the last such job did not succeed. The same work is that of the same rollout, name or template, in a phase of the same name.
     */
    public Mono<List<Left>> since(Instant time) {
        return database.run(() -> sql.run(jdbc -> jdbc.sql("""
                WITH troubled_batch AS MATERIALIZED (
                    SELECT batch.jid, batch.rollout, batch.master, batch.phase, rollout.template, nullif(coalesce(first.series, first.name), '') AS series,
                           rollout.state IN ('partial', 'failed', 'cancelled', 'waiting_for_down') AND batch.kind <> 'rollback'
                               AND EXISTS (SELECT FROM batch AS part WHERE part.rollout = rollout.id AND part.succeeded > 0)
                               AND NOT EXISTS (SELECT FROM batch AS part WHERE part.rollout = rollout.id AND part.kind = 'rollback' AND part.phase_number IS NOT DISTINCT FROM batch.phase_number AND part.number > batch.number)
                               AS leaves_behind,
                           batch.skipped > 0 AS has_skipped, coalesce(batch.started_at, batch.created_at) AS start,
                           (SELECT max(job) FROM json_array_elements(batch.step_titles::json) WITH ORDINALITY AS jobs (title, job)
                            WHERE title #>> '{place,kind}' = 'JOB' AND title #>> '{place,run_on}' IS NOT NULL) AS last_on_executor
                    FROM rollout JOIN batch AS first ON first.jid = rollout.id JOIN batch ON batch.rollout = rollout.id
                    WHERE rollout.state <> 'succeeded' AND NOT rollout.dry_run AND (rollout.finished_at IS NULL OR rollout.finished_at > :since)
                      AND batch.failed + batch.timed_out + batch.down + batch.skipped > 0),
                recent_batch AS MATERIALIZED (
                    SELECT batch.jid, batch.rollout, batch.master, batch.phase, batch.kind, batch.finished_at, rollout.template, coalesce(batch.series, batch.name) AS series
                    FROM batch JOIN rollout ON rollout.id = batch.rollout
                    WHERE batch.succeeded > 0 AND NOT batch.dry_run AND (batch.finished_at IS NULL OR batch.finished_at > (SELECT min(start) FROM troubled_batch))),
                same_work AS MATERIALIZED (
                    SELECT troubled.jid AS troubled, other.jid, other.kind FROM troubled_batch AS troubled JOIN recent_batch AS other
                    ON other.master = troubled.master AND other.jid <> troubled.jid AND other.phase IS NOT DISTINCT FROM troubled.phase AND coalesce(other.finished_at, 'infinity') > troubled.start
                        AND (other.rollout = troubled.rollout OR other.template = troubled.template OR other.series = troubled.series)),
                candidate AS MATERIALIZED (
                    SELECT batch.jid, batch.rollout, leaves_behind, minion.id, coalesce(minion.finished_at, batch.start) AS left_at,
                           minion.reason_code IS NOT DISTINCT FROM 'cleanup_failed' OR (
                               minion.state IN ('failed', 'timed_out') AND last_on_executor IS NOT NULL AND (
                                   SELECT coalesce(bool_or(state <> 'skipped') AND NOT bool_or(step = last_on_executor AND state = 'succeeded'), false)
                                   FROM attempt WHERE attempt.batch = batch.jid AND attempt.minion = minion.id AND run_on IS NOT NULL)) AS drained
                    FROM troubled_batch AS batch, LATERAL (
                        SELECT id, state, reason_code, finished_at FROM minion WHERE minion.batch = batch.jid AND troubled
                        UNION ALL
                        SELECT id, state, reason_code, finished_at FROM minion
                        WHERE leaves_behind AND has_skipped AND minion.batch = batch.jid AND state = 'skipped' AND reason_code <> 'subset') AS minion),
                unmended AS (
                    SELECT rollout, id, bool_or(drained) AS drained FROM candidate
                    WHERE (drained OR leaves_behind) AND NOT EXISTS (
                        SELECT FROM same_work AS later JOIN minion ON minion.batch = later.jid
                        WHERE later.troubled = candidate.jid AND minion.id = candidate.id AND minion.state = 'succeeded' AND minion.finished_at > left_at
                          AND (later.kind <> 'rollback' OR EXISTS (
                              SELECT FROM attempt WHERE attempt.batch = later.jid AND attempt.minion = minion.id AND run_on IS NOT NULL AND state = 'succeeded')))
                    GROUP BY rollout, id)
                SELECT rollout, drained, count(*), (array_agg(id ORDER BY id))[1 : 8] FROM unmended GROUP BY rollout, drained ORDER BY rollout DESC
                """)
                .param("since", time.atOffset(ZoneOffset.UTC))
                .query((row, number) ->
                        new Left(new Jid(row.getString(1)), row.getBoolean(2), row.getInt(3), List.of((String[])
                                row.getArray(4).getArray())))
                .list()));
    }
}
