package dev.saltbatch.schedule;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.definition.DefinitionStore;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Schedules and their firings. */
public interface ScheduleStore extends DefinitionStore {
    /**
     * A firing whose time has come.
     *
     * @param lostUntil after a restore, firings up to then may have run without a record
     */
    record Due(
            String schedule,
            long version,
            Instant at,
            String editor,
            @Nullable Instant lostUntil) {}

    List<Due> due(Instant now);

    /** Moves the schedule on, and locks it until the transaction ends. False if another replica has, or if it was edited. */
    boolean moveOn(Due due, @Nullable Instant next);

    void record(String schedule, Firing firing, boolean announce);

    /** Newest first. */
    List<Firing> history(String schedule, int limit);

    Optional<Jid> unfinishedBatchOf(String schedule);

    List<String> namesUsing(String template);
}
