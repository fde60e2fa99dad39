package dev.saltbatch.scheduler.sql;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/** How long minions took in the earlier batches that are like one. Only runs that did their work in time are a measure, and a dry run only for another. */
final class EarlierRuns {
    private static final int BATCHES = 20;
    private static final int RUNS = 3;

    /** The name without a schedule's date. It is empty for a template that has no name. */
    private static final String SERIES = "coalesce(series, name)";

    private EarlierRuns() {}

    /** For each minion that has any, the median of its latest runs. Each read asks only for those that still lack some. */
    static Map<MinionId, Duration> of(JdbcClient jdbc, Jid batch, List<MinionId> minions) {
        List<String[]> earlier = alike(jdbc, batch, SERIES, "name IS NOT NULL");
        var runs = new HashMap<String, List<Long>>();
        String[] lacking = minions.stream().map(MinionId::value).toArray(String[]::new);
        for (String[] jids : earlier.isEmpty() ? alike(jdbc, batch, "fun", "true") : earlier) {
            jdbc.sql("""
                    SELECT id, (date_part('epoch', finished_at - started_at) * 1000)::bigint
                    FROM minion JOIN unnest(?) AS wanted (id) USING (id)
                    WHERE batch = ANY (?) AND state = 'succeeded' AND NOT late AND reason IS DISTINCT FROM ?
                    """).params(lacking, jids, Reason.UNCHANGED.text()).query(row -> {
                runs.computeIfAbsent(row.getString(1), name -> new ArrayList<>(RUNS))
                        .add(row.getLong(2));
            });
            lacking = Stream.of(lacking)
                    .filter(name -> runs.getOrDefault(name, List.of()).size() < RUNS)
                    .toArray(String[]::new);
            if (lacking.length == 0) {
                break;
            }
        }
        var medians = new HashMap<MinionId, Duration>();
        runs.forEach((name, millis) -> {
            Collections.sort(millis);
            long median = (millis.get((millis.size() - 1) / 2) + millis.get(millis.size() / 2)) / 2;
            medians.put(new MinionId(name), Duration.ofMillis(median));
        });
        return medians;
    }

    /**
     * The master's latest batches that have a success and the same value of that expression. A first batch comes together with its
     * rollout's catch-ups, or many small ones would crowd out all else. {@code indexed} is the condition of the expression's index.
     * The planner is kept from guessing at the other conditions: it would expect no match, and read every batch in place of the latest.
     */
    private static List<String[]> alike(JdbcClient jdbc, Jid batch, String expression, String indexed) {
        return jdbc.sql("""
                        SELECT earlier.jids FROM (SELECT %1$s AS wanted, master, dry_run, phase FROM batch WHERE jid = ?) AS this, LATERAL (
                            SELECT jid, jids FROM batch, LATERAL (
                                SELECT array_agg(part.jid) AS jids FROM batch AS part
                                WHERE part.rollout = batch.rollout AND part.succeeded > 0
                                  AND (part.jid = batch.jid OR (batch.kind = 'first' AND part.kind = 'catch_up' AND part.phase_number IS NOT DISTINCT FROM batch.phase_number))) AS parts
                            WHERE left(%1$s, 100) = left(wanted, 100) AND %2$s AND jids IS NOT NULL
                              AND coalesce(%1$s = wanted AND master = this.master AND dry_run = this.dry_run
                                           AND phase IS NOT DISTINCT FROM this.phase AND kind <> 'catch_up', false)
                            ORDER BY jid DESC LIMIT ?) AS earlier
                        WHERE wanted <> '' ORDER BY earlier.jid DESC
                        """.formatted(expression, indexed))
                .params(batch.value(), BATCHES)
                .query((row, number) -> (String[]) row.getArray(1).getArray())
                .list();
    }
}
