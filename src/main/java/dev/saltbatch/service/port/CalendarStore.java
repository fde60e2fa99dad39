package dev.saltbatch.service.port;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.service.view.CalendarView;
import dev.saltbatch.service.view.Freeze;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Calendars and freezes. Each change wakes the masters' owners. Every method blocks. */
public interface CalendarStore {
    List<CalendarView> all();

    Optional<CalendarView> find(String name);

    /** Empty, having stored nothing, if somebody else has changed it meanwhile, or its version is not {@code expected}. */
    Optional<CalendarView> put(
            String name, Map<String, ?> definition, @Nullable Long expected, String by, List<String> masters);

    /** A few of the unfinished batches that name it. */
    List<Jid> usersOf(String name);

    void delete(String name);

    List<Freeze> freezes();

    void freeze(Freeze freeze);

    void thaw(String master);
}
