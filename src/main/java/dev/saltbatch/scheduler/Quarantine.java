package dev.saltbatch.scheduler;

import dev.saltbatch.BatchLog;
import dev.saltbatch.Redacted;
import dev.saltbatch.SetupException;
import dev.saltbatch.batch.Jid;
import dev.saltbatch.batch.Reason;
import dev.saltbatch.batch.Text;
import dev.saltbatch.scheduler.port.Lease;
import dev.saltbatch.scheduler.port.OwnerStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Batches that threw. Each is left alone for a while, then taken up afresh from the database. */
final class Quarantine {
    private static final Duration STAY = Duration.ofSeconds(30);
    private static final Logger log = LoggerFactory.getLogger(Quarantine.class);

    private final InstantSource clock;
    private final Map<Jid, Instant> until = new HashMap<>();
    private final Map<Jid, Reason> unexplained = new LinkedHashMap<>();

    Quarantine(InstantSource clock) {
        this.clock = clock;
    }

    void admit(Jid batch, RuntimeException cause) {
        BatchLog.write(
                log.atError().setCause(Redacted.of(cause)), batch, "It is set aside for " + Text.seconds(STAY) + ".");
        until.put(batch, clock.instant().plus(STAY));
        String detail = cause instanceof SetupException ? " " + cause.getMessage() : " See the service's log.";
        unexplained.put(
                batch,
                Reason.Code.INTERNAL_ERROR.because("The batch cannot be run, and is tried again shortly." + detail));
    }

    boolean holds(Jid batch) {
        until.values().removeIf(end -> !end.isAfter(clock.instant()));
        return until.containsKey(batch);
    }

    /** Whether {@link #explain} will write a reason, which an older commit must not replace. */
    boolean hasNews() {
        return !unexplained.isEmpty();
    }

    void explain(OwnerStore store, Lease lease) {
        unexplained.forEach((batch, reason) -> store.explain(lease, batch, reason));
        unexplained.clear();
    }
}
