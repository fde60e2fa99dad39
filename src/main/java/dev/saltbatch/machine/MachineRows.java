package dev.saltbatch.machine;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.batch.model.BatchKind;
import dev.saltbatch.batch.model.Glob;
import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.rollout.standing.MinionStanding;
import dev.saltbatch.rollout.standing.Outcome;
import dev.saltbatch.rollout.standing.Run;
import dev.saltbatch.store.sql.Rows;
import dev.saltbatch.store.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** What the list of machines reads. Every method blocks. Where {@code only} is null, it reads the rows of all machines. */
@Component
record MachineRows(Sql sql) {

    /** Previews are in no rollout, and so are left out. */
    List<BatchOutline> batches(@Nullable String name) {
        return sql.run(jdbc -> jdbc.sql("""
                SELECT batch.jid, batch.rollout, batch.kind, batch.master, batch.phase_number, first.name, batch.fun,
                       coalesce(batch.started_at, batch.created_at) AS start, batch.finished_at,
                       NOT batch.dry_run AND (:name::text IS NULL OR first.name ~ :name) AS counts,
                       batch.pinging + batch.queued + batch.running + batch.succeeded + batch.failed + batch.timed_out
                           + batch.down + batch.skipped AS targeted
                FROM batch JOIN batch AS first ON first.rollout = batch.rollout AND first.number = 1
                ORDER BY batch.number
                """)
                .param("name", name == null ? null : Glob.holdingInAnyCase(name))
                .query((row, number) -> new BatchOutline(
                        new Jid(row.getString("jid")),
                        new Jid(row.getString("rollout")),
                        Text.constant(BatchKind.class, row.getString("kind")),
                        row.getString("master"),
                        row.getInt("phase_number"),
                        row.getString("name"),
                        row.getString("fun"),
                        row.getBoolean("counts"),
                        row.getInt("targeted"),
                        requireNonNull(Rows.time(row, "start")),
                        Rows.time(row, "finished_at")))
                .list());
    }

    /** The minions and the executors of those batches. */
    List<Machine> machinesOf(List<BatchOutline> batches, @Nullable Collection<Machine> only) {
        return sql.run(jdbc -> statement(jdbc, """
                SELECT DISTINCT id, master
                FROM (SELECT id, batch FROM minion UNION ALL SELECT run_on, batch FROM attempt WHERE run_on IS NOT NULL) AS part
                JOIN batch ON batch.jid = part.batch
                WHERE part.batch = ANY (:batches)
                """, batches, only)
                .query((row, number) -> new Machine(new MinionId(row.getString("id")), row.getString("master")))
                .list());
    }

    /** What each of those rollouts says of each of its machines. */
    List<MachineStatus> statusesIn(List<CountedRollout> rollouts, @Nullable Collection<Machine> only) {
        List<BatchOutline> batches =
                rollouts.stream().flatMap(rollout -> rollout.batches().stream()).toList();
        Map<Jid, List<Run>> runs = runsIn(batches, only).stream().collect(Collectors.groupingBy(Run::batch));
        var statuses = new ArrayList<MachineStatus>();
        for (CountedRollout rollout : rollouts) {
            var byMachine = new HashMap<Machine, MachineStatus>();
            for (List<BatchOutline> phase : rollout.batches().stream()
                    .collect(Collectors.groupingBy(BatchOutline::phase))
                    .values()) {
                List<Run> own = phase.stream()
                        .flatMap(batch -> runs.getOrDefault(batch.jid(), List.of()).stream())
                        .toList();
                for (MinionStanding minion : MinionStanding.allOf(own)) {
                    var machine = new Machine(minion.id(), phase.get(0).master());
                    byMachine.merge(machine, MachineStatus.of(machine, rollout, minion), MachineStatus::withOtherPhase);
                }
            }
            Set<String> unfinished = mastersWithPhasesLeft(rollout);
            byMachine.forEach((machine, status) ->
                    statuses.add(unfinished.contains(machine.master()) ? status.withoutSuccess() : status));
        }
        return statuses;
    }

    /** Nobody knows which machines a phase is for before it has begun. */
    private Set<String> mastersWithPhasesLeft(CountedRollout rollout) {
        if (rollout.batches().get(0).phase() == 0) {
            return Set.of();
        }
        Integer[] begun = rollout.batches().stream()
                .filter(batch -> batch.targeted() > 0)
                .map(BatchOutline::phase)
                .toArray(Integer[]::new);
        return sql.run(jdbc -> jdbc.sql(
                        "SELECT master FROM rollout_phase WHERE rollout = ? AND number <> ALL (?) AND NOT (status::json ->> 'passed_over')::boolean")
                .params(rollout.id().value(), begun)
                .query((row, number) -> row.getString(1))
                .set());
    }

    private List<Run> runsIn(List<BatchOutline> batches, @Nullable Collection<Machine> only) {
        Map<String, BatchOutline> byJid =
                batches.stream().collect(Collectors.toMap(batch -> batch.jid().value(), batch -> batch));
        return sql.run(jdbc -> statement(jdbc, """
                SELECT batch, id, state, untouched, reason_code, reason, started_at, finished_at FROM minion WHERE batch = ANY (:batches)
                """, batches, only)
                .query((row, number) -> runOf(row, requireNonNull(byJid.get(row.getString("batch")))))
                .list());
    }

    private static Run runOf(ResultSet row, BatchOutline batch) throws SQLException {
        Reason reason = Rows.reason(row, "reason_code", "reason");
        var outcome = Outcome.of(
                batch.kind(),
                Text.constant(MinionState.class, row.getString("state")),
                row.getBoolean("untouched"),
                reason);
        return new Run(
                new MinionId(row.getString("id")),
                batch.jid(),
                outcome,
                reason,
                Rows.time(row, "started_at"),
                Rows.time(row, "finished_at"));
    }

    private static JdbcClient.StatementSpec statement(
            JdbcClient jdbc, String query, List<BatchOutline> batches, @Nullable Collection<Machine> only) {
        JdbcClient.StatementSpec statement = only == null
                ? jdbc.sql(query)
                : jdbc.sql(query + "AND id = ANY (:ids)")
                        .param(
                                "ids",
                                only.stream()
                                        .map(machine -> machine.id().value())
                                        .toArray(String[]::new));
        return statement.param(
                "batches", batches.stream().map(batch -> batch.jid().value()).toArray(String[]::new));
    }
}
