package dev.saltbatch.store;

import dev.saltbatch.Redacted;
import dev.saltbatch.scheduler.port.StoreUnavailable;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Does the database's chores on one thread. After each piece it rests for as long as the piece took, twice over. */
@Component
class Housekeeping implements SmartLifecycle {
    private static final Duration BETWEEN_ROUNDS = Duration.ofMinutes(5);
    private static final Logger log = LoggerFactory.getLogger(Housekeeping.class);

    /** Work that every replica may do at the same time. */
    interface Chore {
        /** Returns whether there may be more to do. */
        boolean doPiece();
    }

    private final List<Chore> chores;
    private final Thread thread = new Thread(this::run, "housekeeping");

    Housekeeping(List<Chore> chores) {
        this.chores = chores;
    }

    private void run() {
        try {
            while (true) {
                for (Chore chore : chores) {
                    finish(chore);
                }
                TimeUnit.MILLISECONDS.sleep(BETWEEN_ROUNDS.toMillis());
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private static void finish(Chore chore) throws InterruptedException {
        try {
            for (long start = System.nanoTime(); chore.doPiece(); start = System.nanoTime()) {
                TimeUnit.NANOSECONDS.sleep(2 * (System.nanoTime() - start));
            }
        } catch (StoreUnavailable away) {
            log.debug("The database does not answer; its chores wait for the next round.");
        } catch (RuntimeException e) {
            log.error("A chore of the database failed.", Redacted.of(e));
        }
    }

    @Override
    public void start() {
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void stop() {
        thread.interrupt();
    }

    @Override
    public boolean isRunning() {
        return thread.isAlive();
    }
}
