package dev.saltbatch.submission;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.spec.BatchSpec;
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
final class NewRollouts {
    private NewRollouts() {}

    static void store(JdbcClient jdbc, Jid id, String master, @Nullable Launch launch, BatchSpec spec) {
        Duration wait = spec.controls().waitForDown();
        jdbc.sql("INSERT INTO rollout (id, master, template, dry_run, wait_millis) VALUES (?, ?, ?, ?, ?::bigint)")
                .params(id.value(), master)
                .param(launch == null ? null : launch.template())
                .param(spec.dryRun())
                .param(wait == null ? null : wait.toMillis())
                .update();
        if (launch != null && !spec.dryRun()) {
            replaceWaits(jdbc, id, master, launch.template());
        }
    }

    /**
     * The locks keep the older rollouts from starting a catch-up before they can see the new one. A catch-up that they have started
     * is cancelled here, so its owner never sees the new batch without that command.
     */
    private static void replaceWaits(JdbcClient jdbc, Jid id, String master, String template) {
        String[] older = jdbc.sql("""
                SELECT id FROM rollout
                WHERE master = ? AND template = ? AND id < ? AND finished_at IS NULL AND wait_millis IS NOT NULL
                ORDER BY id FOR NO KEY UPDATE
                """)
                .params(master, template, id.value())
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
                SELECT jid, master, :cancel FROM batch WHERE rollout = ANY (:older) AND kind = 'catch_up' AND finished_at IS NULL
                """)
                .params(Map.of("older", older, "cancel", StoredJson.write(cancel)))
                .update();
        Sql.signal(jdbc, Signals.Topic.NEWS, List.of(master));
    }
}
