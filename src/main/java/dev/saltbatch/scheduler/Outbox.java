package dev.saltbatch.scheduler;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.master.Announcement;
import dev.saltbatch.batch.master.CallFailure;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.time.Backoff;
import dev.saltbatch.logging.BatchLog;
import dev.saltbatch.salt.Announcer;
import dev.saltbatch.salt.SaltMaster;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the stored start and done events on the master's bus: one at a time, oldest first, at least once. */
final class Outbox {
    private static final int PAGE = 16;
    private static final int MOST_ERRORS = 5;

    private static final Logger log = LoggerFactory.getLogger(Outbox.class);

    private final SaltMaster master;
    private final Announcer announcer;
    private final OwnerStore store;
    private final HeldLease heldLease;
    private final InstantSource clock;
    private final Backoff backoff;
    private final Deque<Announcement> page = new ArrayDeque<>();
    private final List<OwnerStore.Announced> done = new ArrayList<>();
    private boolean mayHaveMore = true;
    private boolean sending;
    private int errors;
    private @Nullable Instant dueSince;

    Outbox(
            SaltMaster master,
            Announcer announcer,
            OwnerStore store,
            HeldLease heldLease,
            InstantSource clock,
            RandomGenerator random) {
        this.master = master;
        this.announcer = announcer;
        this.store = store;
        this.heldLease = heldLease;
        this.clock = clock;
        this.backoff = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(15), random);
    }

    void filled() {
        mayHaveMore = true;
    }

    boolean isSending() {
        return sending;
    }

    /** Call only when all that {@link #takeDone} gave is committed. Returns when to call again. */
    Instant send(Instant now, Duration yields) {
        if (page.isEmpty() && mayHaveMore) {
            page.addAll(store.outbox(master.name(), PAGE));
            mayHaveMore = page.size() == PAGE;
        }
        if (sending || page.isEmpty()) {
            return Instant.MAX;
        }
        if (!backoff.allows(now)) {
            return backoff.retryAt();
        }
        dueSince = requireNonNullElse(dueSince, now);
        if (now.isBefore(dueSince.plus(yields))) {
            return dueSince.plus(yields);
        }
        dueSince = null;
        sending = true;
        announcer.announce(page.element(), heldLease::isValid, failure -> replied(failure.orElse(null)));
        return Instant.MAX;
    }

    private void replied(@Nullable CallFailure failure) {
        sending = false;
        boolean hopeless = failure != null
                && (failure.kind() == CallFailure.Kind.REFUSED
                        || (failure.kind() == CallFailure.Kind.ERROR && ++errors >= MOST_ERRORS));
        if (failure != null && !hopeless) {
            backoff.failed(clock.instant());
            return;
        }
        Announcement sent = page.remove();
        String warning = null;
        if (failure != null) {
            warning = "The " + Text.word(sent.kind()) + " event was not sent. "
                    + failure.reason().text();
            BatchLog.write(log.atWarn(), sent.batch(), warning);
        }
        done.add(new OwnerStore.Announced(sent.batch(), sent.kind(), warning));
        errors = 0;
        backoff.reset();
    }

    List<OwnerStore.Announced> takeDone() {
        List<OwnerStore.Announced> taken = List.copyOf(done);
        done.clear();
        return taken;
    }
}
