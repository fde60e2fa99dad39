package dev.saltbatch.calendar;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.definition.DefinitionStore;
import java.util.List;

/** Calendars and freezes. Each change wakes the masters' owners. */
public interface CalendarStore extends DefinitionStore {
    /** A few of the unfinished batches that name it. */
    List<Jid> usersOf(String name);

    List<Freeze> freezes();

    void freeze(Freeze freeze);

    void thaw(String master);
}
