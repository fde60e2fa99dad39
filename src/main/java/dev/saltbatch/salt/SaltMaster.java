package dev.saltbatch.salt;

import dev.saltbatch.batch.master.MasterProfile;
import java.time.Duration;

/**
 * One Salt master, as its ports. No method of a port blocks; each call answers through its consumer exactly once, on any
 * thread. A call with a {@code permit} asks it at the last moment, and sends nothing if it says no.
 *
 * @param publishSpacing the least time from one publish to the next
 * @param deafAfter how long a stream may be silent, when an event is known to be on the bus, before it counts as deaf
 */
public record SaltMaster(
        String name,
        MasterProfile profile,
        Duration publishSpacing,
        Duration deafAfter,
        Publisher publisher,
        EventSource events,
        JobCache cache,
        HostCaller hosts,
        Announcer announcer) {}
