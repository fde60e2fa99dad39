package dev.saltbatch.query;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.state.MinionRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A minion as lists show it.
 *
 * @param step the job that it is at, or ended with; none before it first takes a slot
 */
public record MinionView(
        MinionId id,
        MinionState state,
        @Nullable String group,
        @Nullable Integer step,
        @Nullable Reason reason,
        @Nullable Integer retcode,
        boolean late,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        boolean rescued) {
    public static MinionView of(MinionRecord row) {
        return new MinionView(
                row.id(),
                row.state(),
                row.group(),
                row.work() == null ? null : row.work().step(),
                row.reason(),
                row.retcode(),
                row.late(),
                row.startedAt(),
                row.finishedAt(),
                row.rescued());
    }
}
