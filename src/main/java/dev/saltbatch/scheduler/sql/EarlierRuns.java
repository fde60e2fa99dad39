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

    private EarlierRuns() {}

    /** For each minion that has any, the median of its latest runs. Each read asks only for those that still lack some. */
    static Map<MinionId, Duration> of(JdbcClient jdbc, Jid batch, List<MinionId> minions) {
        List<String> earlier = alike(jdbc, batch, "name");
        var runs = new HashMap<String, List<Long>>();
        String[] lacking = minions.stream().map(MinionId::value).toArray(String[]::new);
        for (String jid : earlier.isEmpty() ? alike(jdbc, batch, "fun") : earlier) {
            jdbc.sql("""
                    SELECT id, (date_part('epoch', finished_at - started_at) * 1000)::bigint
                    FROM minion JOIN unnest(?) AS wanted (id) USING (id)
                    WHERE batch = ? AND state = 'succeeded' AND NOT late AND reason IS DISTINCT FROM ?
                    """).params(lacking, jid, Reason.UNCHANGED.text()).query(row -> {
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

    /** The master's latest batches with the same value in that column, and a success. */
    private static List<String> alike(JdbcClient jdbc, Jid batch, String column) {
        return jdbc.sql("""
                SELECT earlier.jid FROM batch AS this, LATERAL (
                    SELECT jid FROM batch
                    WHERE left(%1$s, 100) = left(this.%1$s, 100) AND %1$s = this.%1$s AND master = this.master
                      AND succeeded > 0 AND NOT expired AND dry_run = this.dry_run
                    ORDER BY jid DESC LIMIT ?) AS earlier
                WHERE this.jid = ? ORDER BY earlier.jid DESC
                """.formatted(column))
                .params(BATCHES, batch.value())
                .query((row, number) -> row.getString(1))
                .list();
    }
}
