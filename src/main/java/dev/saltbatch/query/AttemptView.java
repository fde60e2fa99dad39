package dev.saltbatch.query;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An attempt that has ended.
 *
 * @param returnJson none if no return came
 */
public record AttemptView(
        MinionId minion,
        int step,
        int attempt,
        Jid jid,
        MinionState state,
        @Nullable Reason reason,
        @Nullable Integer retcode,
        @Nullable String returnJson,
        boolean late,
        Instant startedAt,
        Instant finishedAt) {}
