package dev.saltbatch.salt;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.CacheRead;
import dev.saltbatch.batch.master.CacheResult;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.master.HostCall;
import dev.saltbatch.batch.master.HostResult;
import dev.saltbatch.batch.master.MasterProfile;
import dev.saltbatch.batch.master.Publish;
import dev.saltbatch.batch.master.PublishResult;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One Salt master. No method blocks; each answers through its consumer exactly once, on any thread. A call with a
 * {@code permit} asks it at the last moment, and sends nothing if it says no.
 */
public interface SaltMaster {
    String name();

    MasterProfile profile();

    /** How long a stream may be silent, when an event is known to be on the bus, before it counts as deaf. */
    Duration deafAfter();

    /** The least time from one publish to the next. */
    Duration publishSpacing();

    /** Opens a new event stream, which ends with {@link BusEvent.Closed} or when the returned action is run. The
     * consumer may block, which slows the reading down. A master that cannot replay ignores the cursor. */
    Runnable listen(@Nullable String cursor, Consumer<BusEvent> events);

    void publish(Publish publish, BooleanSupplier permit, Consumer<PublishResult> reply);

    /** The reply comes when the hosts have done the work, or after the call's timeout. */
    void callHosts(HostCall call, BooleanSupplier permit, Consumer<HostResult> reply);

    void readCache(CacheRead read, Consumer<CacheResult> reply);

    void announce(Announcement announcement, BooleanSupplier permit, Consumer<Optional<CallFailure>> reply);
}
