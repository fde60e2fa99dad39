package dev.saltbatch.salt;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A master's events as they come, with every loss and silence. A {@link StreamMonitor} makes them fit to rely on. */
public interface EventSource {
    /**
     * Opens a new event stream, which ends with {@link BusEvent.Closed} or when the returned action is run. The
     * consumer may block, which slows the reading down. A master that cannot replay ignores the cursor.
     */
    Runnable listen(@Nullable String cursor, Consumer<BusEvent> events);
}
