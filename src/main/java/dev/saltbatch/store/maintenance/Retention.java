package dev.saltbatch.store.maintenance;

import dev.saltbatch.store.sql.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Removes old rollouts. Each statement takes a small piece and commits, so no running batch waits for one. */
@Component
class Retention implements Housekeeping.Chore {
    /** Nobody waits longer for a preview; the rest were abandoned. */
    private static final Duration PREVIEWS = Duration.ofDays(1);

    /** The tables that grow with a batch's minions. The batch's row takes the small ones with it. */
    private static final List<String> LARGE_TABLES = List.of("event", "attempt", "minion");

    private final Sql sql;
    private final @Nullable Duration kept;

    Retention(Sql sql, RetentionSettings settings) {
        this.sql = sql;
        this.kept = settings.rollouts;
    }

    @Override
    public boolean doPiece() {
        return sql.run(jdbc -> {
            Optional<String> hidden = jdbc.sql("SELECT jid FROM batch WHERE expired LIMIT 1")
                    .query(String.class)
                    .optional();
            hidden.ifPresent(jid -> removePiece(jdbc, jid));
            return hidden.isPresent() || hide(jdbc) > 0 || removeFirings(jdbc) > 0;
        });
    }

    /** First a rollout's batches are hidden together, so that nobody reads a part of it. One with a message still to send waits. */
    private int hide(JdbcClient jdbc) {
        return jdbc.sql("""
                WITH old AS (
                    SELECT id FROM rollout
                    WHERE finished_at < now() - :kept::interval
                      AND NOT EXISTS (SELECT FROM batch JOIN outbox ON outbox.batch = jid WHERE rollout = rollout.id AND data IS NOT NULL)
                      AND NOT EXISTS (SELECT FROM webhook WHERE webhook.rollout = rollout.id)
                    LIMIT 100 FOR UPDATE SKIP LOCKED),
                rollouts AS (DELETE FROM rollout WHERE id IN (TABLE old)),
                news AS (DELETE FROM rollout_news WHERE rollout IN (TABLE old))
                UPDATE batch SET expired = true, idempotency_key = NULL, rollout = NULL
                WHERE rollout = ANY (ARRAY(TABLE old))
                   OR (rollout IS NULL AND NOT expired AND finished_at < now() - least(:kept::interval, :previews::interval)
                            AND NOT EXISTS (SELECT FROM rollout_phase WHERE preview = batch.jid))
                """)
                .param("kept", Objects.toString(kept, null))
                .param("previews", PREVIEWS.toString())
                .update();
    }

    private static void removePiece(JdbcClient jdbc, String jid) {
        for (String table : LARGE_TABLES) {
            String piece = "DELETE FROM %1$s WHERE ctid = ANY (ARRAY(SELECT ctid FROM %1$s WHERE batch = ? LIMIT 500))";
            if (jdbc.sql(piece.formatted(table)).param(jid).update() > 0) {
                return;
            }
        }
        jdbc.sql("DELETE FROM batch WHERE jid = ?").param(jid).update();
    }

    private int removeFirings(JdbcClient jdbc) {
        return jdbc.sql(
                        "DELETE FROM firing WHERE ctid = ANY (ARRAY(SELECT ctid FROM firing WHERE due_at < now() - ?::interval LIMIT 500))")
                .param(Objects.toString(kept, null))
                .update();
    }
}
