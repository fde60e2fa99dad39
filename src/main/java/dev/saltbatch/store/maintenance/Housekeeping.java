package dev.saltbatch.store.maintenance;

import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.logging.Redacted;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Does the database's chores. After each piece it rests for twice as long as the piece took. */
@Component
@EnableScheduling
public class Housekeeping {
    private static final Logger log = LoggerFactory.getLogger(Housekeeping.class);

    /** Work that every replica may do at the same time. */
    public interface Chore {
        /** Returns whether there may be more to do. */
        boolean doPiece();
    }

    private final List<Chore> chores;
    private volatile boolean stopping;

    Housekeeping(List<Chore> chores) {
        this.chores = chores;
    }

    @Scheduled(fixedDelay = 5, timeUnit = TimeUnit.MINUTES)
    void doChores() {
        for (Chore chore : chores) {
            try {
                for (long start = System.nanoTime(); !stopping && chore.doPiece(); start = System.nanoTime()) {
                    LockSupport.parkNanos(2 * (System.nanoTime() - start));
                }
            } catch (StoreUnavailable away) {
                log.debug("The database does not answer; its chores wait for the next round.");
            } catch (RuntimeException e) {
                log.error("A chore of the database failed.", Redacted.of(e));
            }
        }
    }

    @EventListener(ContextClosedEvent.class)
    void stop() {
        stopping = true;
    }
}
