package dev.saltbatch.machine;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.salt.format.ReturnDigest;
import dev.saltbatch.store.returns.AttemptId;
import dev.saltbatch.store.returns.Outline;
import dev.saltbatch.store.returns.ReturnOpener;
import dev.saltbatch.store.returns.StoredReturns;
import dev.saltbatch.store.sql.Rows;
import dev.saltbatch.store.sql.Sql;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What a machine's history reads. Every method blocks. */
@Component
record HistoryRows(Sql sql, StoredReturns returns) {

    /** The notable states of one job's return. They are null if that has been removed, or cannot be read. */
    record States(
            Jid batch, boolean executor, int job, @Nullable List<ReturnDigest.NotableState> states) {}

    /** Newest first. Only an executor's last attempt at a job says how that ended. Previews are in no rollout, and so are left out. */
    List<MachineRun.Part> parts(MinionId id, HistoryFilter filter, MachineRun.@Nullable Position after, int limit) {
        return sql.run(jdbc -> jdbc.sql("""
                WITH job AS (
                    SELECT batch, minion, started_at, finished_at,
                           CASE WHEN attempt = max(attempt) OVER (PARTITION BY batch, minion, step) THEN state END AS state
                    FROM attempt WHERE run_on = :id
                ), part AS (
                    SELECT batch, false AS executor, state, reason_code, reason, NULL::int AS served, started_at, finished_at
                    FROM minion WHERE id = :id
                    UNION ALL
                    SELECT batch, true,
                           CASE WHEN bool_or(state = 'failed') THEN 'failed' WHEN bool_or(state = 'timed_out') THEN 'timed_out' ELSE 'succeeded' END,
                           NULL, NULL, count(DISTINCT minion)::int, min(started_at), max(finished_at)
                    FROM job GROUP BY batch
                )
                SELECT part.*, at
                FROM part,
                     -- The LIMIT keeps PostgreSQL from starting with the batches, and working out the parts anew for each.
                     LATERAL (SELECT * FROM batch WHERE jid = part.batch LIMIT 1) AS batch,
                     coalesce(part.started_at, part.finished_at, batch.started_at, batch.created_at) AS at
                WHERE batch.rollout IS NOT NULL AND batch.master = coalesce(:master, batch.master)
                  AND coalesce(part.finished_at, batch.finished_at, 'infinity') >= coalesce(:since::timestamptz, '-infinity')
                  AND at < coalesce(:until::timestamptz, 'infinity')
                  AND (at, part.batch, executor) < (coalesce(:at::timestamptz, 'infinity'), :batch, :executor)
                ORDER BY at DESC, part.batch DESC, executor DESC
                LIMIT :limit
                """)
                .param("id", id.value())
                .param("master", filter.master())
                .param("since", stamp(filter.since()))
                .param("until", stamp(filter.until()))
                .param("at", stamp(after == null ? null : after.at()))
                .param("batch", after == null ? "" : after.batch().value())
                .param("executor", after != null && after.executor())
                .param("limit", limit)
                .query((row, number) -> new MachineRun.Part(
                        new MachineRun.Position(
                                requireNonNull(Rows.time(row, "at")),
                                new Jid(row.getString("batch")),
                                row.getBoolean("executor")),
                        Text.constant(MinionState.class, row.getString("state")),
                        Rows.reason(row, "reason_code", "reason"),
                        row.getObject("served", Integer.class),
                        Rows.time(row, "started_at"),
                        Rows.time(row, "finished_at")))
                .list());
    }

    private static @Nullable OffsetDateTime stamp(@Nullable Instant time) {
        return time == null ? null : time.atOffset(ZoneOffset.UTC);
    }

    /** Each batch's approvers, in the order in which they first approved. */
    Map<Jid, List<String>> approvers(Collection<Jid> batches) {
        return sql.run(jdbc -> jdbc
                .sql("""
                SELECT batch, actor FROM history WHERE batch = ANY (:batches) AND kind = 'approved' AND actor IS NOT NULL
                GROUP BY batch, actor ORDER BY min(number)
                """)
                .param("batches", texts(batches))
                .query((row, number) -> Map.entry(new Jid(row.getString("batch")), row.getString("actor")))
                .list()
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList()))));
    }

    /** Of the jobs that ran on that machine itself, in their order. An executor's equal outlines are read once. */
    List<States> states(MinionId id, Collection<Jid> batches) {
        @SuppressWarnings("ArrayRecordComponent") // rows are never compared
        record Row(
                Jid batch,
                boolean executor,
                AttemptId id,
                byte @Nullable [] sealed,
                @Nullable String clear) {}
        List<Row> rows = sql.run(jdbc -> jdbc.sql("""
                SELECT batch, false AS executor, minion, step, attempt, sealed_outline, outline FROM attempt
                WHERE batch = ANY (:batches) AND minion = :id AND run_on IS NULL AND outline_digest IS NOT NULL
                UNION ALL
                (SELECT DISTINCT ON (batch, step, outline_digest) batch, true, minion, step, attempt, sealed_outline, outline FROM attempt
                 WHERE batch = ANY (:batches) AND run_on = :id AND outline_digest IS NOT NULL)
                ORDER BY step, attempt
                """)
                .param("id", id.value())
                .param("batches", texts(batches))
                .query((row, number) -> new Row(
                        new Jid(row.getString("batch")),
                        row.getBoolean("executor"),
                        new AttemptId(row.getString("minion"), row.getInt("step"), row.getInt("attempt")),
                        row.getBytes("sealed_outline"),
                        row.getString("outline")))
                .list());
        var openers = new HashMap<String, ReturnOpener>();
        return rows.stream()
                .map(row -> new States(
                        row.batch(),
                        row.executor(),
                        row.id().step(),
                        openers.computeIfAbsent(row.batch().value(), returns::opener)
                                .outline(row.id(), row.sealed(), null, row.clear())
                                .map(Outline::states)
                                .orElse(null)))
                .toList();
    }

    private static String[] texts(Collection<Jid> batches) {
        return batches.stream().map(Jid::value).toArray(String[]::new);
    }
}
