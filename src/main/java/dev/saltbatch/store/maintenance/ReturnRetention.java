package dev.saltbatch.store.maintenance;

import dev.saltbatch.store.sql.Sql;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Removes the returns of old rollouts, a few at a time. Who ran what where, and how it ended, stays. */
@Component
record ReturnRetention(Sql sql, RetentionSettings settings) implements Housekeeping.Chore {
    private static final String WARNING =
            "Its returns have been removed, because saltbatch.return-retention has passed.";

    /** The lock on the batch keeps a late return from being stored unnoticed. */
    @Override
    public boolean doPiece() {
        Duration kept = settings.returns;
        return kept != null
                && sql.inTransaction(jdbc -> {
                    Optional<String> batch = jdbc.sql("""
                    SELECT jid FROM batch JOIN rollout ON rollout.id = batch.rollout
                    WHERE has_returns AND batch.finished_at < now() - :kept::interval AND rollout.finished_at < now() - :kept::interval
                    ORDER BY batch.finished_at LIMIT 1 FOR NO KEY UPDATE OF batch SKIP LOCKED
                    """)
                            .param("kept", kept.toString())
                            .query(String.class)
                            .optional();
                    batch.ifPresent(jid -> removePiece(jdbc, jid));
                    return batch.isPresent();
                });
    }

    /** A keyed digest stays, so that a summary still knows who answered alike. One that is not keyed yet would confirm a guess. */
    private static void removePiece(JdbcClient jdbc, String jid) {
        int removed = jdbc.sql("""
                UPDATE attempt
                SET (sealed_return, return_bytes, sealed_outline, returned, error, outline) = (NULL, NULL, NULL, NULL, NULL, NULL),
                    digest = CASE WHEN returned IS NULL THEN digest END,
                    outline_digest = CASE WHEN returned IS NULL THEN outline_digest WHEN outline_digest IS NOT NULL THEN 0 END
                WHERE ctid = ANY (ARRAY(SELECT ctid FROM attempt WHERE batch = ? AND (sealed_return IS NOT NULL OR returned IS NOT NULL) LIMIT 500))
                """).param(jid).update();
        if (removed > 0) {
            jdbc.sql(
                            "UPDATE batch SET warning = concat_ws(' ', warning, :text::text) WHERE jid = :jid AND strpos(coalesce(warning, ''), :text) = 0")
                    .params(Map.of("jid", jid, "text", WARNING))
                    .update();
        } else {
            jdbc.sql(
                            "WITH samples AS (DELETE FROM return_sample WHERE batch = :jid) UPDATE batch SET has_returns = false WHERE jid = :jid")
                    .param("jid", jid)
                    .update();
        }
    }
}
