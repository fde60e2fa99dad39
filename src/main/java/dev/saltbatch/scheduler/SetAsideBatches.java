package dev.saltbatch.scheduler;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Reason;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.logging.BatchLog;
import dev.saltbatch.logging.Redacted;
import dev.saltbatch.setup.SetupException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Batches that threw. Each is left alone for a while, then taken up afresh from the database. */
final class SetAsideBatches {
    private static final Duration STAY = Duration.ofSeconds(30);
    private static final Logger log = LoggerFactory.getLogger(SetAsideBatches.class);

    private final InstantSource clock;
    private final Map<Jid, Instant> until = new HashMap<>();

    /** For each batch that is known to be cancelled, how often it has thrown since. */
    private final Map<Jid, Integer> throwsSinceCancel = new HashMap<>();

    private final Map<Jid, Reason> unexplained = new LinkedHashMap<>();

    SetAsideBatches(InstantSource clock) {
        this.clock = clock;
    }

    void admit(Jid batch, RuntimeException cause) {
        BatchLog.write(
                log.atError().setCause(Redacted.of(cause)), batch, "It is set aside for " + Text.seconds(STAY) + ".");
        throwsSinceCancel.computeIfPresent(batch, (key, times) -> times + 1);
        until.put(batch, clock.instant().plus(STAY));
        String detail = cause instanceof SetupException ? " " + cause.getMessage() : " See the service's log.";
        unexplained.put(
                batch,
                Reason.Code.INTERNAL_ERROR.because("The batch cannot be run, and is tried again shortly." + detail));
    }

    /** A cancel makes the batch be tried again at once. */
    void cancelled(Jid batch) {
        if (throwsSinceCancel.putIfAbsent(batch, 0) == null) {
            until.remove(batch);
        }
    }

    boolean isCancelled(Jid batch) {
        return throwsSinceCancel.containsKey(batch);
    }

    /** Whether it is cancelled and has thrown again, so that it will end in no orderly way. */
    boolean isHopeless(Jid batch) {
        return throwsSinceCancel.getOrDefault(batch, 0) > 0;
    }

    void forgetAllBut(List<Jid> unfinished) {
        throwsSinceCancel.keySet().retainAll(new HashSet<>(unfinished));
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
