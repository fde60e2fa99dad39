package dev.saltbatch.salt;

/**
 * One Salt master, as its ports. No method of a port blocks; each call answers through its consumer exactly once, on any
 * thread. A call with a {@code permit} asks it at the last moment, and sends nothing if it says no.
 *
 * @param name its address without the scheme
 */
public record SaltPeer(
        String name,
        Publisher publisher,
        PublishLog log,
        EventSource events,
        JobCache cache,
        HostCaller hosts,
        Announcer announcer,
        Heartbeat heartbeat) {}
