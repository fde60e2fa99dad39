package dev.saltbatch.query;

import dev.saltbatch.batch.state.MinionRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A minion, the attempt that it is at, and all its attempts that have a record. */
public record MinionDetails(MinionView minion, MinionRecord.@Nullable Work work, List<AttemptView> attempts) {}
