package dev.saltbatch.pool;

import dev.saltbatch.batch.state.Checkpoint;
import dev.saltbatch.store.format.StoredJson;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * A batch that waits for a pool.
 *
 * @param since none while some of its minions are at work
 */
@Schema(name = "HeldBatch")
public record HeldBatch(
        String jid,
        @Nullable String name,
        List<String> pools,
        String reason,
        @Nullable Instant since) {

    /** Oldest first. */
    public static List<HeldBatch> allOn(JdbcClient jdbc, String master) {
        return jdbc.sql(
                        "SELECT jid, name, reason, checkpoint FROM batch WHERE master = ? AND finished_at IS NULL AND reason_code = 'pool' ORDER BY jid")
                .param(master)
                .query((row, number) -> {
                    Checkpoint.Pools held = StoredJson.read(row.getString("checkpoint"), Checkpoint.class)
                            .pools();
                    return new HeldBatch(
                            row.getString("jid"),
                            row.getString("name"),
                            held == null ? List.of() : held.awaited(),
                            row.getString("reason"),
                            held == null ? null : held.heldSince());
                })
                .list();
    }
}
