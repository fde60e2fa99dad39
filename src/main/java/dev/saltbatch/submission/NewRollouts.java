package dev.saltbatch.submission;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.Submission;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Signals;
import dev.saltbatch.store.sql.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Stores the rollout of a first batch, in that batch's transaction. */
public final class NewRollouts {
    private NewRollouts() {}

    /** {@code master} is the first batch's. {@code masters} are given for a rollout with phases or masters. */
    public static void store(
            JdbcClient jdbc,
            Jid id,
            String master,
            @Nullable List<String> masters,
            @Nullable Launch launch,
            boolean dryRun,
            @Nullable Duration wait) {
        jdbc.sql(
                        "INSERT INTO rollout (id, master, masters, template, dry_run, wait_millis) VALUES (?, ?, ?::text[], ?, ?, ?::bigint)")
                .params(id.value(), master)
                .param(masters == null ? null : masters.toArray(String[]::new))
                .param(launch == null ? null : launch.template())
                .param(dryRun)
                .param(wait == null ? null : wait.toMillis())
                .update();
        if (launch != null && !dryRun) {
            replaceWaits(
                    jdbc, id, requireNonNullElse(masters, List.of(master)).toArray(String[]::new), launch.template());
        }
    }

    /**
     * The locks keep the older rollouts from starting a catch-up before they can see the new one. A catch-up that they have started
     * is cancelled here, so its owner never sees the new batch without that command.
     */
    private static void replaceWaits(JdbcClient jdbc, Jid id, String[] masters, String template) {
        String[] older = jdbc.sql("""
                SELECT id FROM rollout
                WHERE coalesce(masters, ARRAY[master]) && ?::text[] AND template = ? AND id < ? AND finished_at IS NULL AND wait_millis IS NOT NULL
                ORDER BY id FOR NO KEY UPDATE
                """)
                .params(masters, template, id.value())
                .query(String.class)
                .list()
                .toArray(String[]::new);
        if (older.length == 0) {
            return;
        }
        var cancel = new Command(
                Command.Kind.CANCEL,
                Submission.ITSELF,
                null,
                "Rollout " + id + " of the same template replaces it.",
                null);
        jdbc.sql("""
                WITH news AS (INSERT INTO rollout_news (rollout) SELECT unnest(:older))
                INSERT INTO command (batch, master, command)
                SELECT jid, master, :cancel FROM batch WHERE rollout = ANY (:older) AND master = ANY (:masters) AND kind = 'catch_up' AND finished_at IS NULL
                """)
                .params(Map.of("older", older, "masters", masters, "cancel", StoredJson.write(cancel)))
                .update();
        Sql.signal(jdbc, Signals.Topic.NEWS, List.of(masters));
    }
}
